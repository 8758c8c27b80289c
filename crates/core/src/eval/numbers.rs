//! Disc patterns' numbers, updated as moves are made, which is cheaper than reading a board afresh.

use super::EvalKernels;
use super::patterns::{DISC_GROUPS, DISCS, DiscNumbers};
use super::shapes::{ByRank, add};
use crate::board::kernels::Bitboard;
use crate::board::{Board, Square};

static POWERS: ByRank<DISC_GROUPS> = ByRank::new(DISCS);

/// A board's numbers as each side sees them, since the sides change places with every move.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
pub struct Numbers {
    mover: DiscNumbers,
    opponent: DiscNumbers,
}

impl Numbers {
    #[inline(always)]
    pub fn of<K: EvalKernels>(k: K, board: Board) -> Self {
        Self { mover: k.disc_numbers(board), opponent: k.disc_numbers(board.passed()) }
    }

    /// For the children of `board`, whose numbers these are.
    #[inline(always)]
    pub fn siblings(&self, board: Board) -> Siblings {
        Siblings { passed: board.passed(), numbers: self.opponent }
    }

    #[inline(always)]
    pub fn passed(&self) -> Self {
        Self { mover: self.opponent, opponent: self.mover }
    }

    /// A side's own discs are the digit 1 and the other's 2. So for the side that moved, a flip takes 1 off a
    /// digit and the new disc adds 1; for the other side they add 1 and 2.
    #[inline(always)]
    pub fn after<K: EvalKernels>(&self, k: K, square: Square, flips: Bitboard) -> Self {
        let (placed, flipped) = (POWERS.of_square(square.index()), POWERS.of_set(k, flips.0));
        let mut opponent = add(k, self.mover, placed);
        for group in 0..DISC_GROUPS {
            opponent[group] = k.subtract_numbers(opponent[group], flipped[group]);
        }
        Self { mover: add(k, add(k, self.opponent, flipped), add(k, placed, placed)), opponent }
    }
}

/// A node's numbers as its opponent sees them, from which the numbers of each child follow cheaply.
pub struct Siblings {
    passed: Board,
    numbers: DiscNumbers,
}

impl Siblings {
    #[inline(always)]
    pub fn new<K: EvalKernels>(k: K, parent: Board) -> Self {
        Self { passed: parent.passed(), numbers: k.disc_numbers(parent.passed()) }
    }

    /// The numbers of `child`, which follows a move on `square`, or else a pass.
    #[inline(always)]
    pub(super) fn numbers_of<K: EvalKernels>(
        &self,
        k: K,
        child: Board,
        square: Option<Square>,
    ) -> DiscNumbers {
        let Some(square) = square else { return self.numbers };
        let (placed, flipped) =
            (POWERS.of_square(square.index()), POWERS.of_set(k, child.mover ^ self.passed.mover));
        add(k, add(k, self.numbers, flipped), add(k, placed, placed))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::kernels::{Isa, Kernels, Portable, with_kernels};
    use crate::board::naive::random_board;

    #[test]
    fn kept_up_numbers_are_those_of_the_board() {
        let mut rng = fastrand::Rng::with_seed(3);
        for board in (0..300).map(|index| random_board(&mut rng, index % 60)) {
            let numbers = Numbers::of(Portable, board);
            assert_eq!(numbers.passed(), Numbers::of(Portable, board.passed()));
            for square in board.legal_squares() {
                let flips = Portable.flips(board, square);
                let expected = Numbers::of(Portable, board.after(square, flips));
                for isa in Isa::available() {
                    assert_eq!(with_kernels!(isa, k => numbers.after(k, square, flips)), expected, "{isa:?}");
                    let child = board.after(square, flips);
                    let found =
                        with_kernels!(isa, k => Siblings::new(k, board).numbers_of(k, child, Some(square)));
                    assert_eq!(found, expected.mover, "{isa:?}");
                }
            }
        }
    }
}
