//! A board that stays in the kernels' own registers.

use super::tables::BITS;
use super::{Bitboard, Kernels};
use crate::board::{Board, Square};

#[derive(Clone, Copy)]
pub struct HeldBoard<K: Kernels> {
    pub mover: K::Held,
    pub opponent: K::Held,
}

impl<K: Kernels> HeldBoard<K> {
    #[inline(always)]
    pub fn new(k: K, board: Board) -> Self {
        Self { mover: k.hold(board.mover_discs()), opponent: k.hold(board.opponent_discs()) }
    }

    #[inline(always)]
    pub fn release(self, k: K) -> Board {
        Board { mover: k.release(self.mover).0, opponent: k.release(self.opponent).0 }
    }

    /// The board after a move on `square` that turns `flips`.
    #[inline(always)]
    pub fn after(self, k: K, square: Square, flips: K::Held) -> Self {
        let played = k.toggle(self.mover, k.hold(Bitboard(BITS[square.index()])));
        Self { mover: k.toggle(self.opponent, flips), opponent: k.toggle(played, flips) }
    }

    /// The board after a legal move.
    #[inline(always)]
    pub fn play(self, k: K, square: Square) -> Self {
        self.after(k, square, k.held_flips(self, square))
    }
}
