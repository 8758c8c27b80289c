//! The eight ways to turn and mirror the board.

use super::{Board, Square};

/// One of the eight ways to turn and mirror the board.
///
/// They are numbered from 0 to 7. Bit 0 of the number mirrors the columns, then bit 1 mirrors the rows,
/// and then bit 2 exchanges columns with rows.
///
/// ```
/// # use flank_core as flank;
/// use flank::{Position, Symmetry};
///
/// let [f5, c4] = ["f5", "c4"].map(|name| Position::START.play(name.parse().unwrap()).unwrap());
/// assert_eq!(f5.transformed(Symmetry::from_index(3)), c4);
/// assert_eq!(f5.canonical().0, c4.canonical().0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symmetry(u8);

impl Symmetry {
    /// The symmetry that changes nothing.
    pub const IDENTITY: Self = Self(0);

    /// The symmetry numbered `index` modulo 8.
    pub const fn from_index(index: u8) -> Self {
        Self(index & 7)
    }

    /// Its number, from 0 to 7.
    pub const fn index(self) -> u8 {
        self.0
    }

    /// All eight, in the order of their numbers.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..8).map(Self)
    }

    /// The symmetry that undoes this one.
    #[must_use]
    pub const fn inverse(self) -> Self {
        match self.0 {
            5 => Self(6),
            6 => Self(5),
            _ => self,
        }
    }

    /// The image of a set of squares.
    #[inline]
    pub const fn bitboard(self, mut set: u64) -> u64 {
        if self.0 & 1 != 0 {
            set = set.reverse_bits().swap_bytes();
        }
        if self.0 & 2 != 0 {
            set = set.swap_bytes();
        }
        if self.0 & 4 != 0 {
            set = swap_bits(set, 0x00aa_00aa_00aa_00aa, 7);
            set = swap_bits(set, 0x0000_cccc_0000_cccc, 14);
            set = swap_bits(set, 0x0000_0000_f0f0_f0f0, 28);
        }
        set
    }

    /// The image of a square.
    pub const fn square(self, square: Square) -> Square {
        Square::first_of(self.bitboard(square.bit()))
    }

    #[doc(hidden)]
    pub const fn board(self, board: Board) -> Board {
        Board { mover: self.bitboard(board.mover), opponent: self.bitboard(board.opponent) }
    }
}

/// Exchanges the bits of `mask` with those `distance` above them.
const fn swap_bits(set: u64, mask: u64, distance: u32) -> u64 {
    let differing = (set ^ (set >> distance)) & mask;
    set ^ differing ^ (differing << distance)
}

impl Board {
    /// The one board that stands for all eight images of this one, and the way to it.
    pub fn canonical(self) -> (Self, Symmetry) {
        let images = Symmetry::all().map(|symmetry| (symmetry.board(self), symmetry));
        images.min_by_key(|&(image, _)| image).unwrap_or((self, Symmetry::IDENTITY))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::naive::random_board;

    #[test]
    fn symmetries_keep_the_rules_and_can_be_undone() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let board = random_board(&mut rng, 30);
            let images: std::collections::HashSet<_> = Symmetry::all().map(|s| s.board(board)).collect();
            assert_eq!(images.len(), 8);
            for symmetry in Symmetry::all() {
                let image = symmetry.board(board);
                assert_eq!(image.legal_squares().0, symmetry.bitboard(board.legal_squares().0));
                assert_eq!(symmetry.inverse().board(image), board);
                assert_eq!(image.canonical().0, board.canonical().0);
            }
        }
    }
}
