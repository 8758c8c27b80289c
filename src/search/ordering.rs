//! The children of a node, and the order to try them in.

use arrayvec::ArrayVec;

use super::endgame::{self, cheap_rank};
use super::lookahead::look_ahead;
use super::scout::Test;
use super::worker::Worker;
use crate::board::kernels::shim;
use crate::board::{Board, CORNERS, Score, Square, neighbours, squares};
use crate::eval::{EvalKernels, evaluate_with};

/// A move evaluated this far under the border gets no search to order it.
const HOPELESS_LEAD: i32 = -12 * Score::DISC;
/// The window of an ordering search, around the border. Outside it the exact lead matters little.
const SEARCHED_LEADS: [i32; 2] = [-8 * Score::DISC, 16 * Score::DISC];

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
    /// For a node whose order matters. The larger its subtree, the more it can afford.
    #[inline(always)]
    pub fn full(test: Test) -> Self {
        match (test.solving, test.depth) {
            (true, ..=endgame::MAX_EMPTIES) => Self::Replies,
            (true, empties) => Self::Plies((empties.saturating_sub(13) / 4).min(4)),
            (false, depth) => Self::Plies((depth / 9).min(2)),
        }
    }

    /// For a solved node whose evaluation is `lead` above the border. Far below it, no move is
    /// likely to refute, and then the order makes no difference.
    #[inline(always)]
    pub fn for_lead(test: Test, lead: i32) -> Self {
        match lead / Score::DISC {
            ..=-10 => Self::Replies,
            -9..=-6 => Self::Plies(0),
            _ => Self::full(test),
        }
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
        if plies > 0 && lead > HOPELESS_LEAD {
            let [low, high] = SEARCHED_LEADS.map(|lead| -border - lead);
            let searched = -look_ahead(k, w, child.board, plies, high, low) - border;
            lead = (lead + 3 * searched) / 4;
        }
        child.rank = rank(child.board, moves, lead, test.solving);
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

/// In score units: the move's `lead` over the border, less the cost of searching `child`.
#[inline(always)]
fn rank(child: Board, [replies, own_moves]: [u64; 2], lead: i32, solving: bool) -> i32 {
    let replies = (replies.count_ones() + (replies & CORNERS).count_ones()) as i32;
    if !solving {
        return lead - 32 * replies;
    }
    // Once a move is nearly sure to refute, the size of its proof matters more.
    let worth = lead - (lead - 8 * Score::DISC).max(0) / 2;
    let frontier = (neighbours(child.opponent) & child.empty()).count_ones() as i32;
    worth - 220 * replies - 40 * frontier + 50 * own_moves.count_ones() as i32
}
