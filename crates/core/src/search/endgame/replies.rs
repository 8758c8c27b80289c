//! Fastest first: near the end of the game, try the move that leaves the fewest replies.

use crate::board::kernels::Bitboard;
use crate::board::{Board, Square};
use crate::search::Tuning;

/// The larger the subtree, the more terms it pays to work out.
const EXPOSURE_EMPTIES: usize = 9;
const FRONTIER_EMPTIES: usize = 11;

/// The constants of [`Tuning`] whose names begin with `late_`.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::search) struct ReplyWeights {
    pass: i32,
    corner_reply: i32,
    isolated_reply: i32,
    even_quadrant: i32,
    no_corner: i32,
    x_square: i32,
    exposed_disc: i32,
    frontier_square: i32,
}

impl ReplyWeights {
    pub const DEFAULT: Self = Self::of(&Tuning::DEFAULT);

    pub const fn of(tuning: &Tuning) -> Self {
        Self {
            pass: tuning.late_pass,
            corner_reply: tuning.late_corner_reply,
            isolated_reply: tuning.late_isolated_reply,
            even_quadrant: tuning.late_even_quadrant,
            no_corner: tuning.late_no_corner,
            x_square: tuning.late_x_square,
            exposed_disc: tuning.late_exposed_disc,
            frontier_square: tuning.late_frontier_square,
        }
    }
}

/// Prices the moves of one node.
pub(in crate::search) struct ReplyCosts {
    weights: ReplyWeights,
    beside_empty: Bitboard,
    odd: Bitboard,
    empties: usize,
}

impl ReplyCosts {
    /// `odd` holds the quadrants with an odd number of empties.
    #[inline(always)]
    pub fn new(weights: ReplyWeights, empty: Bitboard, odd: Bitboard, empties: usize) -> Self {
        Self { weights, beside_empty: empty.adjacent(), odd, empties }
    }

    /// How late to try the move on `square` that leads to `child`, where the opponent has `replies`.
    /// Up to twelve empties, the constants' ranges keep it between 0 and 4096.
    #[inline(always)]
    pub fn of(&self, square: Square, child: Board, replies: Bitboard) -> i32 {
        let count = |set: Bitboard| set.len() as i32;
        let on = |set: Bitboard| i32::from(set.contains(square));
        let weights = self.weights;
        // A reply's cost of 16 is the unit of all the weights.
        let mobility = if replies.is_empty() { weights.pass } else { 16 * count(replies) };
        let mut cost = mobility
            + weights.corner_reply * count(replies & Bitboard::CORNERS)
            + weights.even_quadrant * on(!self.odd)
            + weights.no_corner * on(!Bitboard::CORNERS);
        // The turn has changed in the child, so the discs of the side that moved are `opponent_discs`.
        let own = child.opponent_discs();
        if self.empties >= EXPOSURE_EMPTIES {
            cost += weights.isolated_reply * count(replies & !self.beside_empty)
                + weights.x_square * on(Bitboard::X_SQUARES)
                + weights.exposed_disc * count(own & self.beside_empty);
        }
        if self.empties >= FRONTIER_EMPTIES {
            cost += weights.frontier_square * count(own.adjacent() & child.empty_squares());
        }
        cost
    }
}
