//! The eight ways to turn and mirror the board.

use super::{Board, Square};

/// Bit 0 mirrors the files, then bit 1 the ranks, then bit 2 swaps files with ranks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Symmetry(u8);

impl Symmetry {
    /// The symmetry numbered `index` modulo 8; 0 changes nothing.
    pub const fn from_index(index: u8) -> Self {
        Self(index & 7)
    }

    pub fn all() -> impl Iterator<Item = Self> {
        (0..8).map(Self)
    }

    pub const fn inverse(self) -> Self {
        match self.0 {
            5 => Self(6),
            6 => Self(5),
            _ => self,
        }
    }

    pub const fn set(self, mut set: u64) -> u64 {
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

    pub const fn square(self, square: Square) -> Square {
        Square::first_of(self.set(square.bit()))
    }

    pub const fn board(self, board: Board) -> Board {
        Board { mover: self.set(board.mover), opponent: self.set(board.opponent) }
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
        images.min_by_key(|&(image, _)| image).unwrap_or((self, Symmetry(0)))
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
                assert_eq!(image.moves(), symmetry.set(board.moves()));
                assert_eq!(symmetry.inverse().board(image), board);
                assert_eq!(image.canonical().0, board.canonical().0);
            }
        }
    }
}
