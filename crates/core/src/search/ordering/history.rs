//! The history heuristic, which orders the last plies of an unpruned search without making any move.

use crate::board::kernels::Bitboard;
use crate::board::{Score, Square};
use crate::search::units::Value;

/// How each square has lately done against alpha, for odd and even numbers of empties.
/// Neighbouring leaves differ by a few discs, so a move that refuted one leaf tends to refute the next.
pub(in crate::search) struct History([[i16; 64]; 2]);

impl History {
    /// Corners start two discs up, and their neighbours two down.
    pub fn new() -> Self {
        const START: [i16; 64] = {
            let mut start = [0; 64];
            let mut index = 0;
            while index < 64 {
                if Bitboard::CORNERS.contains(Square::from_index(index)) {
                    start[index] = 2 * Score::DISC as i16;
                } else if Bitboard::CORNERS.adjacent().contains(Square::from_index(index)) {
                    start[index] = -2 * Score::DISC as i16;
                }
                index += 1;
            }
            start
        };
        Self([START; 2])
    }

    #[inline(always)]
    pub fn best_of(&self, parity: usize, moves: Bitboard) -> Square {
        // With the square in the low six bits, one maximum finds it with no branch.
        let mut best = i32::MIN;
        for square in moves {
            best = best.max(i32::from(self.0[parity][square.index()]) * 64 + square.index() as i32);
        }
        Square::from_index(best as usize)
    }

    /// Moves the square's running average towards its latest `lead` over alpha.
    #[inline(always)]
    pub fn learn(&mut self, parity: usize, square: Square, lead: Value) {
        let average = &mut self.0[parity][square.index()];
        *average += (lead.0.clamp(-8 * Score::DISC, 8 * Score::DISC) as i16 - *average) / 4;
    }
}
