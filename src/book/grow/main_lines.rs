//! Growth along the main lines, with the longest searches where the answer is in doubt.
//!
//! A line's *loss* is the larger of the two sides' sums of the discs that they give up along it. The
//! *main lines* are those whose loss is within a margin. The lines of both sides' repertoires for that
//! margin are completed too, though their losses add up to more.

use std::collections::HashMap;

use super::draft::Edge;
use super::{Draft, Growth, Job};
use crate::board::{Board, Score};
use crate::book::{Positions, Record};

/// A line whose loss is at most this much over the margin may be a main line that a short search has
/// misjudged. Its leaf gets a depth halfway between that of the main lines and the usual one.
const DOUBT: i32 = 2 * Score::DISC;
/// In the order of the work, each move into the game weighs as much as this loss.
const PRICE_OF_A_MOVE: i32 = Score::DISC / 4;
/// A round takes a job for each so many positions that its pass visits.
const POSITIONS_PER_JOB: usize = 16;
const FEWEST_JOBS: usize = 64;

#[derive(Clone, Copy)]
pub(crate) struct MainLines {
    /// The greatest loss of a main line.
    pub within: Score,
    /// In a main line, every move that is at most this much worse than the best gets a score.
    pub alternatives: Score,
    /// The depth for the leaves that main lines end in.
    pub depth: u8,
    /// Such leaves are solved if they have at most this many empties.
    pub solved_empties: u32,
    /// Leaves out the lines that cannot show a move of best play, in this many plies, to be misjudged.
    pub verified_plies: Option<u32>,
}

impl MainLines {
    /// Whether `way` may go on along `edge`, which is played after `ply` moves.
    fn admits(&self, way: Way, edge: &Edge, ply: u32, is_first_best: bool) -> bool {
        self.verified_plies.is_none_or(|plies| match (way.mover, way.opponent) {
            (0, 0) => edge.loss == 0 || ply < plies,
            // To refute a move takes one answer to each of its player's later tries.
            (_, 0) => true,
            _ => is_first_best,
        })
    }
}

/// What a line to a position has cost.
#[derive(Clone, Copy)]
struct Way {
    /// The sums that the side to move and the other have given up, in the units of a score.
    mover: i32,
    opponent: i32,
    /// One side has given up nothing, and the other no more than the margin in any one move.
    is_in_repertoire: bool,
}

impl Way {
    fn loss(self) -> i32 {
        self.mover.max(self.opponent)
    }

    fn along(self, edge: &Edge, margin: i32) -> Self {
        let (moved, other) = (self.mover + edge.loss, self.opponent);
        let is_in_repertoire = self.is_in_repertoire && edge.loss <= margin && moved.min(other) == 0;
        let (mover, opponent) = if edge.passed { (moved, other) } else { (other, moved) };
        Self { mover, opponent, is_in_repertoire }
    }

    fn is_no_worse_than(self, other: Self) -> bool {
        self.mover <= other.mover
            && self.opponent <= other.opponent
            && self.is_in_repertoire >= other.is_in_repertoire
    }
}

/// The most urgent jobs. They add no position unless the book `has_room`.
pub(super) fn plan(
    draft: &Draft,
    growth: &Growth,
    lines: &MainLines,
    root: Board,
    has_room: bool,
) -> Vec<Job> {
    let margin = lines.within.units();
    let reach = margin + if lines.depth > growth.effort.depth { DOUBT } else { 0 };
    let start = Way { mover: 0, opponent: 0, is_in_repertoire: lines.verified_plies.is_none() };
    // Transpositions can reach a position with the losses shared out differently, so each has a list.
    let mut layer = HashMap::from([(root, vec![start])]);
    let (mut jobs, mut visited) = (Vec::new(), 0);
    while !layer.is_empty() {
        for (board, ways) in std::mem::take(&mut layer) {
            if growth.is_overdue() {
                return Vec::new();
            }
            let Some(record) = draft.find(board) else { continue };
            let is_main = ways.iter().any(|way| way.loss() <= margin);
            visited += 1;
            let (ply, mut has_best) = (Board::START.empties().saturating_sub(board.empties()), false);
            for edge in draft.edges(record) {
                let is_first_best = edge.loss == 0 && !std::mem::replace(&mut has_best, true);
                let admitted = ways.iter().filter(|&&way| lines.admits(way, &edge, ply, is_first_best));
                let mut longer = admitted.map(|way| way.along(&edge, margin));
                if !edge.is_leaf {
                    let followed = longer.filter(|way| way.loss() <= reach || way.is_in_repertoire);
                    followed.for_each(|way| add_way(layer.entry(edge.child).or_default(), way));
                    continue;
                }
                let Some(loss) = longer.clone().map(Way::loss).min() else { continue };
                let is_urgent = loss <= margin || is_main && edge.loss <= lines.alternatives.units();
                let lateness = ply as i32 * PRICE_OF_A_MOVE;
                if growth.may_extend(board) && (is_urgent || longer.any(|way| way.is_in_repertoire)) {
                    let loss = if is_urgent { loss.min(margin) } else { loss };
                    jobs.extend(has_room.then_some((loss + lateness, Job::Add(edge.child))));
                } else if loss <= reach {
                    jobs.extend(
                        longer_search(&record, loss, growth, lines).map(|job| (loss + lateness, job)),
                    );
                }
            }
        }
    }
    jobs.sort_unstable();
    jobs.into_iter().take(FEWEST_JOBS.max(visited / POSITIONS_PER_JOB)).map(|(_, job)| job).collect()
}

fn add_way(ways: &mut Vec<Way>, new: Way) {
    if !ways.iter().any(|known| known.is_no_worse_than(new)) {
        ways.retain(|&known| !new.is_no_worse_than(known));
        ways.push(new);
    }
}

/// The search that a leaf is due, at the end of a line with this loss, unless it has had it.
fn longer_search(record: &Record, loss: i32, growth: &Growth, lines: &MainLines) -> Option<Job> {
    let empties = record.board().empties();
    // One more ply would make the search a solve, which can take a thousand times as long.
    let deepest_estimate = empties as u8 - 1;
    let depth = match loss <= lines.within.units() {
        true if empties <= lines.solved_empties => empties as u8,
        true => lines.depth.min(deepest_estimate),
        false => growth.effort.depth.midpoint(lines.depth).min(deepest_estimate),
    };
    (record.leaf()?.effort.depth < depth).then_some(Job::Repeat(record.board(), depth))
}
