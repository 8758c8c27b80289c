//! Move ordering. Alpha-beta is fast only if a cut node tries a refutation first.

mod candidates;
mod children;
mod gains;
mod history;
mod proof_size;

use arrayvec::ArrayVec;
pub(super) use candidates::{Candidate, Candidates};
use children::sort;
pub(super) use children::{Child, Children, expand};
pub(super) use gains::{Gains, LocalMove};
pub(super) use history::History;
use proof_size::{ProofSizeSearch, static_proof_cost};

use super::alphabeta::{NullWindow, shallow_search};
use super::endgame::{ReplyCosts, ReplyWeights};
use super::units::{Units, Value};
use super::worker::Worker;
use super::{Tuning, endgame};
use crate::board::Board;
use crate::board::kernels::{Bitboard, per_isa};
use crate::eval::{EvalKernels, Siblings};

/// How much to spend on ordering.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Method {
    /// Count replies: enough where every move will be searched anyway.
    Replies,
    /// Evaluate each child.
    Evaluation,
    /// Also look below the promising ones, the further the larger the node.
    Search,
}

impl Method {
    /// For a node whose order matters.
    #[inline(always)]
    pub fn thorough(window: NullWindow) -> Self {
        if window.solving && window.depth <= endgame::MAX_EMPTIES { Self::Replies } else { Self::Search }
    }

    /// For a node of a solve that is evaluated `lead` above the threshold. Far below it the node is
    /// probably an all node, where the order makes no difference.
    #[inline(always)]
    pub fn for_lead(lead: Value, tuning: &Tuning) -> Self {
        if -lead >= Value::discs(tuning.replies_only_deficit) {
            Self::Replies
        } else if -lead >= Value::discs(tuning.static_only_deficit) {
            Self::Evaluation
        } else {
            Self::Search
        }
    }
}

per_isa! {
    /// Puts first the children of `board` that are likely to beat alpha, and to do so with a small tree.
    pub(super) fn order<K: EvalKernels>(w: &mut Worker, board: Board, children: &mut [Child], window: NullWindow, method: Method) = by_method
}

#[inline(always)]
fn by_method<K: EvalKernels>(
    k: K,
    w: &mut Worker,
    board: Board,
    children: &mut [Child],
    window: NullWindow,
    method: Method,
) {
    if children.len() < 2 {
        return;
    }
    w.counts.nodes += children.len() as u64;
    if method == Method::Replies {
        return by_replies(k, children, w.shared.tuning);
    }
    if window.solving {
        by_proof_size(k, w, board, children, window, method);
    } else {
        by_score(k, w, children, window, method);
    }
}

#[inline(always)]
fn by_replies<K: EvalKernels>(k: K, children: &mut [Child], tuning: &Tuning) {
    let empty = children[0].board.empty_squares() | children[0].square.into();
    let costs = ReplyCosts::new(ReplyWeights::of(tuning), empty, Bitboard::ALL, usize::MAX);
    for child in children.iter_mut() {
        child.priority = -costs.of(child.square, child.board, k.moves(child.board));
    }
    sort(children);
}

/// For the midgame: the best score first, with a little off for each reply that it allows.
#[inline(always)]
fn by_score<K: EvalKernels>(
    k: K,
    w: &mut Worker,
    children: &mut [Child],
    window: NullWindow,
    method: Method,
) {
    let (tuning, alpha) = (w.shared.tuning, window.alpha);
    let plies = if method == Method::Search {
        (window.depth / tuning.depth_per_ordering_ply as u32).min(2)
    } else {
        0
    };
    for child in children.iter_mut() {
        let (replies, evaluation) = (k.moves(child.board), w.recall_or_evaluate(k, child.board));
        child.set_evaluation(evaluation);
        let mut lead = -evaluation - alpha;
        if plies > 0 && lead.0 > -tuning.hopeless_deficit {
            let (low, high) =
                (alpha - Units(tuning.ordering_window_below), alpha + Units(tuning.ordering_window_above));
            let searched = -shallow_search(k, w, child.board, plies, -high, -low) - alpha;
            lead = (lead + searched * 3) / 4;
        }
        let replies = replies.len() + (replies & Bitboard::CORNERS).len();
        child.priority = lead.0 - tuning.reply_penalty * replies as i32;
    }
    sort(children);
}

/// For a solve: the smallest expected proof first.
#[inline(always)]
fn by_proof_size<K: EvalKernels>(
    k: K,
    w: &mut Worker,
    board: Board,
    children: &mut [Child],
    window: NullWindow,
    method: Method,
) {
    let (tuning, threshold) = (w.shared.tuning, window.threshold());
    let (siblings, mut pending) = (Siblings::new(k, board), ArrayVec::<_, 64>::new());
    for child in children.iter() {
        pending.push(w.begin_evaluation(k, &siblings, child.board, Some(child.square)));
    }
    for (child, pending) in children.iter_mut().zip(&pending) {
        let (mobility, evaluation) = (pending.mobility, w.finish_evaluation(k, pending));
        child.set_evaluation(evaluation);
        child.priority = -static_proof_cost(child.board, mobility, -evaluation - threshold, tuning);
    }
    sort(children);

    let empties = window.depth - w.selectivity.empties_saved();
    if method == Method::Search
        && let Some(mut search) = ProofSizeSearch::new(threshold, empties, tuning)
    {
        let floor = children[0].priority - search.rival_gap(tuning);
        let count = children.partition_point(|child| child.priority >= floor);
        if let rivals @ [_, _, ..] = &mut children[..count] {
            for child in rivals.iter_mut() {
                child.priority = -search.cost(k, w, child.board);
            }
            sort(rivals);
        }
    }
}
