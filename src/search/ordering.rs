//! The children of a node, and the order to try them in.

use arrayvec::ArrayVec;

use super::endgame::cheap_rank;
use super::lookahead::look_ahead;
use super::scout::Test;
use super::tune::t;
use super::worker::Worker;
use crate::board::kernels::shim;
use crate::board::{Board, CORNERS, Score, Square, neighbours, squares};
use crate::eval::{EvalKernels, evaluate_with};

#[derive(Clone, Copy)]
pub(super) struct Child {
    pub board: Board,
    /// The move that leads here.
    pub square: Square,
    /// The evaluation of `board`, for its own mover, if ordering has worked it out.
    pub estimate: Option<i16>,
    /// Higher goes first.
    rank: i32,
}

impl Child {
    #[inline(always)]
    pub fn new(board: Board, square: Square) -> Self {
        Self { board, square, estimate: None, rank: 0 }
    }

    /// A node that no move leads to.
    #[inline(always)]
    pub fn estimated(board: Board, estimate: i32) -> Self {
        Self { estimate: Some(estimate as i16), ..Self::new(board, Square::from_index(0)) }
    }
}

/// Room for the moves of any set-up position.
pub(super) type Children = ArrayVec<Child, 64>;

/// Appends the children for `moves`, starting with those in `hint`.
#[inline(always)]
pub(super) fn expand<K: EvalKernels>(k: K, board: Board, moves: u64, hint: u64, children: &mut Children) {
    for group in [moves & hint, moves & !hint] {
        for square in squares(group) {
            children.push(Child::new(k.play(board, square), square));
        }
    }
}

/// How much to spend on ordering.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Effort {
    /// Count replies: enough where every move will be searched anyway.
    Replies,
    /// Evaluate each child, and search this many plies below it.
    Plies(u32),
}

impl Effort {
    /// For a node whose order matters.
    #[inline(always)]
    pub fn full(test: Test) -> Self {
        if test.solving && test.depth <= super::endgame::MAX_EMPTIES {
            return Self::Replies;
        }
        Self::Plies(if test.solving {
            if test.depth < t(10, 17) as u32 {
                0
            } else {
                (1 + (test.depth - t(10, 17) as u32) / t(11, 4) as u32).min(4)
            }
        } else {
            (test.depth / t(12, 9) as u32).min(2)
        })
    }
}

shim! {
    /// Puts first the children that are likely to beat alpha, and to do so with a small tree.
    pub(super) fn order<K: EvalKernels>(w: &mut Worker, children: &mut [Child], test: Test, effort: Effort) = rank_and_sort
}

#[inline(always)]
fn rank_and_sort<K: EvalKernels>(k: K, w: &mut Worker, children: &mut [Child], test: Test, effort: Effort) {
    if children.len() < 2 {
        return;
    }
    w.work.nodes += children.len() as u64;
    let border = test.border();
    for child in children.iter_mut() {
        let Effort::Plies(plies) = effort else {
            child.rank = cheap_rank(child.board, child.square, k.moves(child.board), 0);
            continue;
        };
        let moves = k.moves_of_both(child.board);
        let estimate = evaluate_with(k, w.shared.evaluator, child.board, moves);
        w.work.evaluations += 1;
        child.estimate = Some(estimate as i16);
        let mut lead = -estimate - border;
        let (low, high) = (-t(13, 8) * Score::DISC, t(14, 16) * Score::DISC);
        if plies > 0 && lead > low - t(15, 4) * Score::DISC {
            let searched = -look_ahead(k, w, child.board, plies, -border - high, -border - low) - border;
            lead = (lead * t(16, 1) + searched * (4 - t(16, 1))) / 4;
        }
        let replies =
            (moves[0].count_ones() * 2 + (moves[0] & CORNERS).count_ones() * t(22, 2) as u32) as i32;
        child.rank = if test.solving {
            // Once a move is sure to refute, only the size of its proof matters.
            let worth = lead - (lead - t(17, 8) * Score::DISC).max(0) * t(18, 4) / 8;
            let frontier = (neighbours(child.board.opponent) & child.board.empty()).count_ones() as i32;
            let cost = if t(23, 0) > 0 {
                LOG[replies as usize % 64] as i32 * t(23, 0) / 8
            } else {
                replies * t(19, 110)
            };
            worth - cost - frontier * t(20, 40) + moves[1].count_ones() as i32 * t(24, 50)
        } else {
            lead - replies * t(21, 16)
        };
    }
    // An insertion sort inlines, and the lists are short.
    for sorted in 1..children.len() {
        let (child, mut place) = (children[sorted], sorted);
        while place > 0 && children[place - 1].rank < child.rank {
            children[place] = children[place - 1];
            place -= 1;
        }
        children[place] = child;
    }
}
static LOG: [i16; 64] = {
    let mut l = [0; 64];
    let mut i = 1;
    while i < 64 {
        l[i] = l[i - 1] + (1500 / (i + 3)) as i16;
        i += 1;
    }
    l
};
