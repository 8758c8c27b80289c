//! The sweep: a proof that a hopeless position is lost, made eight positions at a time.
//!
//! Most nodes of a solve follow several blunders, so that almost any move wins for the other side, the
//! *prover*. There alpha-beta has little to decide, and its time goes on branches that the CPU guessed wrong.
//! A sweep assumes that the prover's first choice always wins. That fixes the whole tree in advance, so it is
//! built breadth first in vector lanes. The few lines that turn out to fail are then searched as usual.

mod answers;
mod doubts;
mod queue;
mod transpositions;

pub(in crate::search) use answers::AnswerWeights;
use answers::{Answers, answer};
use bytemuck::Zeroable;
use doubts::{Doubts, Node, ROOT, Suspects};
use queue::{Positions, Queue};
use transpositions::{Seen, Transpositions};

use super::{MAX_EMPTIES, Solver};
use crate::board::kernels::{Kernels, LaneKernels, Lanes, WIDTH, per_isa};
use crate::board::{Bitboard, Board};
use crate::search::units::WholeDiscs;

/// A sweep that needs more nodes is given up.
const MOST_NODES: usize = 4096;
/// The endings are judged once this many are waiting, which keeps them in the CPU's nearest cache.
const ENDINGS_AT_ONCE: usize = 64;
/// The most positions that one step adds to a queue, with the lanes that packing writes past them.
const STEP_ROOM: usize = WIDTH * (MAX_SWEPT_EMPTIES as usize + 2);
/// The top of the range of `sweep_most_empties`.
const MAX_SWEPT_EMPTIES: u32 = 16;

/// With fewer empties, looking for a transposition costs more than the subtree that it might save.
const TRANSPOSITION_EMPTIES: u64 = 8;
/// Stable discs are counted if this many lanes have this many empties, and this many discs to spare.
const STABILITY_LANES: u32 = 2;
const STABILITY_EMPTIES: u64 = 5;
const STABILITY_SURPLUS: u64 = 4;

#[derive(Zeroable)]
pub(super) struct Sweep {
    /// The tree: every position with the prover to move, in the order found. A node is an index here.
    nodes: Queue<{ MOST_NODES + STEP_ROOM }>,
    /// Positions with at most one empty, or with no move for either side.
    endings: Queue<{ ENDINGS_AT_ONCE + STEP_ROOM }>,
    doubts: Doubts,
    pub(super) transpositions: Transpositions,
}

per_isa! {
    /// Whether the score of `board` was shown not to exceed `alpha`.
    pub(super) fn prove_lost<K: LaneKernels>(s: &mut Solver, board: Board, alpha: WholeDiscs, swept: &mut u64) -> bool = sweep_and_mend
}

#[inline(always)]
fn sweep_and_mend<K: LaneKernels>(
    k: K,
    s: &mut Solver,
    board: Board,
    alpha: WholeDiscs,
    swept: &mut u64,
) -> bool {
    if k.moves(board).is_empty() {
        return false;
    }
    let alpha = alpha.opposite_alpha();
    // score = 2 * discs - 64, where the empties of a finished game count as the winner's discs.
    let needed = ((alpha.0 + 64).div_euclid(2) + 1) as u64;
    s.sweep.grow(k, board, needed, s.answer_weights, swept) && holds(k, s, ROOT, alpha)
}

per_isa! {
    /// Whether the move that the sweep chose at `node` beats `alpha` after all.
    fn holds<K: Kernels>(s: &mut Solver, node: Node, alpha: WholeDiscs) -> bool = mend
}

#[inline(always)]
fn mend<K: Kernels>(k: K, s: &mut Solver, node: Node, alpha: WholeDiscs) -> bool {
    let Suspects::From(mut suspect) = s.sweep.doubts.below(node) else { return false };
    while let Some(child) = suspect {
        let board = s.sweep.nodes.board(child);
        if !holds(k, s, child, alpha) && (board.empties() > MAX_EMPTIES || s.solve(k, board, alpha) <= alpha)
        {
            return false;
        }
        suspect = s.sweep.doubts.after(child);
    }
    true
}

impl Sweep {
    /// Builds the tree below `board`, and notes where the prover may end with fewer discs than `needed`.
    /// Returns false if the tree is too large.
    #[inline(always)]
    fn grow<K: LaneKernels>(
        &mut self,
        k: K,
        board: Board,
        needed: u64,
        weights: AnswerWeights,
        swept: &mut u64,
    ) -> bool {
        self.nodes.start_with(board);
        self.doubts.begin();
        self.transpositions.begin(needed);
        for square in k.moves(board) {
            self.nodes.push_one(k.play(board, square), ROOT);
        }
        let (needed, mut next) = (Lanes::new(k, [needed; WIDTH]), 1);
        while next < self.nodes.len() && self.nodes.len() <= MOST_NODES {
            let (positions, live) = self.nodes.lanes_from(k, next);
            let first = next;
            next = self.nodes.len().min(next + WIDTH);
            self.step(first, positions, live, needed, weights, swept);
            if self.endings.len() >= ENDINGS_AT_ONCE {
                self.judge_endings(k, needed, swept);
            }
        }
        self.judge_endings(k, needed, swept);
        if next < self.nodes.len() {
            self.transpositions.clear();
            return false;
        }
        self.doubts.spread_to_twins(&self.nodes, &mut self.transpositions);
        true
    }

    /// Chooses the prover's move at the `live` ones of the nodes from `first`, and queues every reply.
    #[inline(always)]
    fn step<K: LaneKernels>(
        &mut self,
        first: usize,
        positions: Positions<K>,
        mut live: Lanes<K>,
        needed: Lanes<K>,
        weights: AnswerWeights,
        swept: &mut u64,
    ) {
        let number = |value| needed.all(value);
        self.doubts.add_nodes(first);
        let empties = positions.empty().count();
        let Answers { prover, opponent, mut replies, passed } =
            answer(positions, empties, live, weights, swept);
        let after = Positions { prover, opponent, parent: needed.counting_from(first as u64) };

        let promising = live
            & !empties.less(number(STABILITY_EMPTIES))
            & !prover.count().less(needed + STABILITY_SURPLUS);
        if promising.bits().count_ones() >= STABILITY_LANES {
            live = live & prover.stable(after.empty()).count().less(needed);
        }

        let large = (live & !empties.less(number(TRANSPOSITION_EMPTIES))).bits();
        if large != 0 {
            let (mut known, provers, opponents) = (0, prover.values(), opponent.values());
            for lane in Bitboard(large.into()).into_iter().map(|lane| lane.index() % WIDTH) {
                let (board, node) =
                    (Board { mover: opponents[lane], opponent: provers[lane] }, (first + lane) as Node);
                match self.transpositions.visit(board, node) {
                    Seen::Never => continue,
                    Seen::Proved => {}
                    Seen::At(original) => self.doubts.add_twin(node, original),
                }
                known |= 1 << lane;
            }
            live = live & (needed.lane_bits() & known).is_empty();
        }

        // After the prover's move, `empties - 1` squares are left, unless he passed: a mask adds -1.
        let left = empties + !passed;
        replies = replies & live;
        self.queue(after, live & replies.is_empty(), passed | left.less(number(2)));
        let ends = left.less(number(3));
        loop {
            let moving = !replies.is_empty();
            if moving.bits() == 0 {
                return;
            }
            *swept += u64::from(moving.bits().count_ones());
            let square = replies.first();
            let flips = opponent.flips(prover, square);
            self.queue(
                Positions { prover: prover ^ flips, opponent: opponent | flips | square, ..after },
                moving,
                ends,
            );
            replies = replies ^ square;
        }
    }

    /// Adds the lanes in the mask `chosen`: those in `ends` as endings, and the others as nodes.
    #[inline(always)]
    fn queue<K: LaneKernels>(&mut self, positions: Positions<K>, chosen: Lanes<K>, ends: Lanes<K>) {
        let (chosen, ends) = (chosen.bits(), ends.bits());
        self.nodes.push(positions, chosen & !ends);
        self.endings.push(positions, chosen & ends);
    }

    /// Plays out the last square of each ending, and doubts the move that led to any that the prover loses.
    #[inline(always)]
    fn judge_endings<K: LaneKernels>(&mut self, k: K, needed: Lanes<K>, swept: &mut u64) {
        for first in (0..self.endings.len()).step_by(WIDTH) {
            let (ending, live) = self.endings.lanes_from(k, first);
            let lost = (live & final_discs(ending, live).less(needed)).bits();
            for lane in Bitboard(lost.into()) {
                let node = self.endings.parent(first + lane.index());
                self.doubts.refute(node, &self.nodes, &mut self.transpositions);
            }
        }
        *swept += self.endings.len() as u64;
        self.endings.clear();
    }
}

/// The prover's discs at the end of the game, with his share of any empties.
#[inline(always)]
fn final_discs<K: LaneKernels>(ending: Positions<K>, live: Lanes<K>) -> Lanes<K> {
    let (Positions { prover, opponent, .. }, square) = (ending, ending.empty().first() & live);
    let won = prover.flips(opponent, square);
    let discs = (prover | won | square & !won.is_empty()).count();
    let left = square & won.is_empty();
    if left.is_empty().bits() == u8::MAX {
        return discs;
    }
    let lost = opponent.flips(prover, left);
    let (own, other, empties) = (prover.count(), opponent.count(), ending.empty().count());
    let unplayed = own + (empties & other.less(own)) + (empties >> 1 & (own ^ other).is_empty());
    left.is_empty().choose(discs, lost.is_empty().choose(unplayed, (prover ^ lost).count()))
}
