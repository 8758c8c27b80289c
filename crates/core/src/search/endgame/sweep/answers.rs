//! The prover's choice of a move in a sweep. It aims at a small proof, and needs only to avoid disasters.

use super::queue::Positions;
use crate::board::Bitboard;
use crate::board::kernels::{LaneKernels, Lanes};
use crate::search::Tuning;

/// With fewer empties in every lane, a move is chosen by its square alone.
const COMPARED_EMPTIES: u64 = 7;

/// The constants of [`Tuning`] whose names begin with `sweep_cost_`.
#[derive(Clone, Copy)]
pub(in crate::search) struct AnswerWeights {
    pass: u64,
    corner_reply: u64,
    isolated_reply: u64,
    inner_square: u64,
    x_square: u64,
}

impl AnswerWeights {
    pub fn of(tuning: &Tuning) -> Self {
        Self {
            pass: tuning.sweep_cost_pass as u64,
            corner_reply: tuning.sweep_cost_corner_reply as u64,
            isolated_reply: tuning.sweep_cost_isolated_reply as u64,
            inner_square: tuning.sweep_cost_inner_square as u64,
            x_square: tuning.sweep_cost_x_square as u64,
        }
    }
}

/// The positions after the prover's moves.
pub(super) struct Answers<K: LaneKernels> {
    pub prover: Lanes<K>,
    pub opponent: Lanes<K>,
    pub replies: Lanes<K>,
    /// A mask of the lanes in which he had no move.
    pub passed: Lanes<K>,
}

/// Chooses in the `live` lanes of `positions`, which have `empties`. The moves tried are added to `swept`.
#[inline(always)]
pub(super) fn answer<K: LaneKernels>(
    positions: Positions<K>,
    empties: Lanes<K>,
    live: Lanes<K>,
    weights: AnswerWeights,
    swept: &mut u64,
) -> Answers<K> {
    let (Positions { prover, opponent, .. }, empty) = (positions, positions.empty());
    let (mut moves, beside_empty) = (prover.moves(opponent, live), empty.adjacent());
    let passed = moves.is_empty();
    if (live & !empties.less(live.all(COMPARED_EMPTIES))).bits() == 0 {
        let square =
            prefer(prefer(prefer(moves, !beside_empty), odd_quadrants(empty)), live.all(Bitboard::CORNERS.0))
                .first();
        let flips = prover.flips(opponent, square);
        let (prover, opponent) = (prover | flips | square, opponent ^ flips);
        *swept += u64::from((!passed).bits().count_ones());
        return Answers { prover, opponent, replies: opponent.moves(prover, live), passed };
    }

    let (mut least, mut changed, mut replies) = (live.all(u64::MAX >> 1), live.all(0), live.all(0));
    // A lane that has to pass goes through the first round with no square.
    let mut trying = live;
    while trying.bits() != 0 {
        *swept += u64::from(trying.bits().count_ones());
        let square = moves.first();
        let taken = prover.flips(opponent, square) | square;
        let (own, other) = (prover | taken, opponent & !taken);
        let answers = other.moves(own, trying);
        // The three sets share no square, so one count serves for all.
        let weaknesses = own & beside_empty | own.adjacent() & (empty ^ square) | other & Bitboard::EDGES.0;
        let cost = (answers.count() << 3)
            + weaknesses.count()
            + (answers.is_empty() & weights.pass)
            + (!(answers & Bitboard::CORNERS.0).is_empty() & weights.corner_reply)
            + (!(answers & !beside_empty).is_empty() & weights.isolated_reply)
            + ((square & Bitboard::EDGES.0).is_empty() & weights.inner_square)
            + (!(square & Bitboard::X_SQUARES.0).is_empty() & weights.x_square);
        let better = trying & cost.less(least);
        (least, changed, replies) =
            (better.choose(cost, least), better.choose(taken, changed), better.choose(answers, replies));
        moves = moves ^ square;
        trying = !moves.is_empty();
    }
    Answers { prover: prover | changed, opponent: opponent & !changed, replies, passed }
}

/// `set` narrowed to `preferred`, unless that leaves nothing.
#[inline(always)]
fn prefer<K: LaneKernels>(set: Lanes<K>, preferred: Lanes<K>) -> Lanes<K> {
    (set & preferred).is_empty().choose(set, set & preferred)
}

/// The quadrants with an odd number of empties.
#[inline(always)]
fn odd_quadrants<K: LaneKernels>(mut empty: Lanes<K>) -> Lanes<K> {
    // Folds each quadrant onto its first square by exclusive or, then spreads the parity over the quadrant.
    for step in [1, 2, 8, 16] {
        empty = empty ^ empty >> step;
    }
    let mut odd = empty & 0x11_0000_0011;
    for step in [1, 2, 8, 16] {
        odd = odd | odd << step;
    }
    odd
}
