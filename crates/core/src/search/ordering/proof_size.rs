//! Ordering the moves of a solve by how large a proof each would need.
//!
//! Most cut nodes have several refutations, and their proofs differ severalfold in size. The side
//! that proves must answer every reply, but with only one move each, so a proof's size is a sum over
//! the replies of a minimum over the answers. This is the recursion of proof-number search, cut off
//! after a few plies. A *cost* is the logarithm of a size, and a *round* is a reply with its answer.

use arrayvec::ArrayVec;

use crate::board::kernels::{Bitboard, Mobility, per_isa};
use crate::board::{Board, Score};
use crate::eval::{EvalKernels, Siblings};
use crate::search::Tuning;
use crate::search::units::Value;
use crate::search::worker::Worker;

/// This much more cost means a proof of twice the size.
const DOUBLING: i32 = 256;
/// At the last round, `cost = cheapest answer + min(gap to the second, MOST_GAP) / GAP_DIVISOR`.
const MOST_GAP: i32 = 300;
const GAP_DIVISOR: i32 = 5;
/// Higher than any estimate.
const UNBOUNDED: i32 = 100 * DOUBLING;

/// A float's bits are close to its logarithm, and unlike `exp2` they are the same on every system.
#[inline(always)]
fn size_of(cost: i32) -> f32 {
    f32::from_bits(((cost + 127 * DOUBLING) as u32) << 15)
}

#[inline(always)]
fn cost_of(size: f32) -> i32 {
    (size.to_bits() >> 15) as i32 - 127 * DOUBLING
}

/// The cost of the move to `child`, with no search, if it is evaluated `lead` over the threshold.
#[inline(always)]
pub(super) fn static_proof_cost(child: Board, mobility: Mobility, lead: Value, tuning: &Tuning) -> i32 {
    let count = |set: Bitboard| set.len() as i32;
    // In the child the opponent is to move.
    let (replies, own_moves) = (mobility.mover, mobility.opponent);
    let (own, empty) = (child.opponent_discs(), child.empty_squares());
    let (frontier, exposed) =
        (count(own.adjacent() & empty), count(own & empty.adjacent() & !Bitboard::EDGES));
    let breadth = tuning.cost_per_reply * count(replies)
        - tuning.early_reply_discount * count(replies).min(3)
        + tuning.cost_of_no_reply * i32::from(replies.is_empty());
    // A wide lead shrinks the proof, and a narrow one adds the risk that there is none.
    let lead = lead.0.clamp(-14 * Score::DISC, 50 * Score::DISC);
    let shortfall = (tuning.safe_lead * Score::DISC - lead).max(0);
    let risk = (tuning.cost_per_unsafe_disc * shortfall - tuning.saving_per_disc * lead) / Score::DISC;
    breadth + tuning.cost_per_frontier_square * frontier + tuning.cost_per_exposed_disc * exposed
        - tuning.saving_per_own_move * count(own_moves)
        + risk
}

/// A closer look at the moves of one node whose static costs are nearly the least: the rivals.
pub(super) struct ProofSizeSearch {
    threshold: Value,
    /// The larger the proof, the more rounds its choice can afford.
    rounds: u32,
    /// The least cost so far.
    least: i32,
}

impl ProofSizeSearch {
    /// `None` for a node that is too small to repay the search.
    #[inline(always)]
    pub fn new(threshold: Value, empties: u32, tuning: &Tuning) -> Option<Self> {
        // Near a wipeout, stable discs cut proofs short, as if there were fewer empties.
        let empties = empties.saturating_sub((threshold.0 / Score::DISC).unsigned_abs().saturating_sub(40));
        let beyond = empties.checked_sub(tuning.proof_search_empties as u32)?;
        let rounds = (1 + beyond / tuning.empties_per_round as u32).min(3);
        Some(Self { threshold, rounds, least: UNBOUNDED })
    }

    /// A move whose static cost is over the least by more than this is no rival.
    #[inline(always)]
    pub fn rival_gap(&self, tuning: &Tuning) -> i32 {
        tuning.rival_gap + tuning.rival_gap_per_round * self.rounds as i32
    }

    /// The cost of the move to `child`. A cost well above an earlier rival's is only a lower bound.
    #[inline(always)]
    pub fn cost<K: EvalKernels>(&mut self, k: K, w: &mut Worker, child: Board) -> i32 {
        let tuning = w.shared.tuning;
        let cost =
            against_every_reply(k, w, child, self.threshold, self.rounds, self.least + tuning.abandon_gap);
        self.least = self.least.min(cost);
        cost
    }
}

per_isa! {
    /// The cost of answering all replies in `child`, or any value past `limit` if it is more.
    fn against_every_reply<K: EvalKernels>(w: &mut Worker, child: Board, threshold: Value, rounds: u32, limit: i32) -> i32 = sum_over_replies
}

#[inline(always)]
fn sum_over_replies<K: EvalKernels>(
    k: K,
    w: &mut Worker,
    child: Board,
    threshold: Value,
    rounds: u32,
    limit: i32,
) -> i32 {
    let replies = k.moves(child);
    if replies.is_empty() {
        return cheapest_answer(k, w, child.passed(), threshold, rounds) + w.shared.tuning.cost_of_pass;
    }
    let mut total = 0.0;
    for square in replies {
        w.counts.nodes += 1;
        total += size_of(cheapest_answer(k, w, k.play(child, square), threshold, rounds));
        if total > size_of(limit) {
            break;
        }
    }
    cost_of(total)
}

#[inline(always)]
fn cheapest_answer<K: EvalKernels>(k: K, w: &mut Worker, board: Board, threshold: Value, rounds: u32) -> i32 {
    let tuning = w.shared.tuning;
    let (siblings, mut answers) = (Siblings::new(k, board), ArrayVec::<_, 64>::new());
    for square in k.moves(board) {
        answers.push(w.begin_evaluation(k, &siblings, k.play(board, square), Some(square)));
    }
    if answers.is_empty() {
        answers.push(w.begin_evaluation(k, &siblings, board.passed(), None));
    }
    w.counts.nodes += answers.len() as u64;

    // key = cost << 6 | index, so that the two least keys name the two cheapest answers.
    let (mut best, mut second) = (UNBOUNDED << 6, UNBOUNDED << 6);
    for (index, answer) in answers.iter().enumerate() {
        let lead = -w.finish_evaluation(k, answer) - threshold;
        let key = static_proof_cost(answer.board, answer.mobility, lead, tuning) << 6 | index as i32;
        (best, second) = (best.min(key), second.min(best.max(key)));
    }
    let gap = (second >> 6) - (best >> 6);
    if rounds == 1 {
        // A static cost may be wrong, and then it helps to have a second answer that is nearly as cheap.
        return (best >> 6) + gap.min(MOST_GAP) / GAP_DIVISOR;
    }
    // Any order will do for a search that is about to be abandoned.
    if w.poll().is_err() {
        return best >> 6;
    }
    let mut least = UNBOUNDED;
    for key in &[best, second][..if gap < tuning.second_answer_gap && answers.len() > 1 { 2 } else { 1 }] {
        let answer = answers[(key & 63) as usize].board;
        least = least.min(against_every_reply(k, w, answer, threshold, rounds - 1, least));
    }
    least
}
