//! Fastest first: near the end of the game, try the move that leaves the fewest replies.

use crate::board::kernels::Bitboard;
use crate::board::{Board, Square};
use crate::search::Tuning;

/// The larger the subtree, the more terms it pays to work out.
const EXPOSURE_EMPTIES: usize = 9;
const FRONTIER_EMPTIES: usize = 11;

/// What the moves of one node are judged by.
pub(in crate::search) struct ReplyCosts<'a> {
    tuning: &'a Tuning,
    beside_empty: Bitboard,
    odd: Bitboard,
    empties: usize,
}

impl<'a> ReplyCosts<'a> {
    /// `odd` holds the quadrants with an odd number of empties.
    #[inline(always)]
    pub fn new(tuning: &'a Tuning, empty: Bitboard, odd: Bitboard, empties: usize) -> Self {
        Self { tuning, beside_empty: empty.adjacent(), odd, empties }
    }

    /// How late to try the move on `square` that leads to `child`, where the opponent has `replies`.
    /// Up to twelve empties, the constants' ranges keep it between 0 and 4096.
    #[inline(always)]
    pub fn of(&self, square: Square, child: Board, replies: Bitboard) -> i32 {
        let count = |set: Bitboard| set.len() as i32;
        let on = |set: Bitboard| i32::from(set.contains(square));
        let tuning = self.tuning;
        // The unit of all the other terms.
        let mobility = if replies.is_empty() { tuning.late_pass } else { 16 * count(replies) };
        let mut cost = mobility
            + tuning.late_corner_reply * count(replies & Bitboard::CORNERS)
            + tuning.late_even_quadrant * on(!self.odd)
            + tuning.late_no_corner * on(!Bitboard::CORNERS);
        // In the child the opponent is to move, so the discs of the side that is ordering are its opponent's.
        let own = child.opponent_discs();
        if self.empties >= EXPOSURE_EMPTIES {
            cost += tuning.late_isolated_reply * count(replies & !self.beside_empty)
                + tuning.late_x_square * on(Bitboard::X_SQUARES)
                + tuning.late_exposed_disc * count(own & self.beside_empty);
        }
        if self.empties >= FRONTIER_EMPTIES {
            cost += tuning.late_frontier_square * count(own.adjacent() & child.empty_squares());
        }
        cost
    }
}
