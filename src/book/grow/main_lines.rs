//! Growth along the main lines, with the longest searches where the answer is in doubt.
//!
//! A line's *loss* is the larger of the two sides' sums of the discs that they give up along it. The
//! *main lines* are those whose loss is within a margin.

use std::collections::HashMap;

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
}

/// The discs that the mover and the opponent have given up along a line, in the units of a score.
type Conceded = [i32; 2];

/// The most urgent jobs, of which at most `room` add a position.
pub(super) fn plan(draft: &Draft, growth: &Growth, lines: &MainLines, root: Board, room: usize) -> Vec<Job> {
    let deepens = lines.depth > growth.effort.depth;
    let reach = lines.within.units() + if deepens { DOUBT } else { 0 };
    // Transpositions can reach a position with the losses shared out differently, so each has a list.
    let mut layer = HashMap::from([(root, vec![[0, 0]])]);
    let (mut jobs, mut visited) = (Vec::new(), 0);
    while !layer.is_empty() {
        for (board, ways) in std::mem::take(&mut layer) {
            if growth.is_overdue() {
                return Vec::new();
            }
            let Some(record) = draft.find(board) else { continue };
            visited += 1;
            for edge in draft.edges(record) {
                let longer = ways.iter().map(|&[mover, opponent]| [mover + edge.loss, opponent]);
                if edge.is_leaf {
                    let (before, after) = (least_loss(ways.iter().copied()), least_loss(longer));
                    let is_alternative =
                        before <= lines.within.units() && edge.loss <= lines.alternatives.units();
                    let is_wanted = after <= lines.within.units() || is_alternative;
                    let lateness = (64 - board.empties() as i32) * PRICE_OF_A_MOVE;
                    if is_wanted && growth.may_extend(board) {
                        jobs.extend(
                            (room > 0)
                                .then(|| (after.min(lines.within.units()) + lateness, Job::Add(edge.child))),
                        );
                    } else if after <= reach {
                        jobs.extend(
                            longer_search(&record, after, growth, lines).map(|job| (after + lateness, job)),
                        );
                    }
                    continue;
                }
                for [mover, opponent] in longer.filter(|&way| least_loss([way].into_iter()) <= reach) {
                    let way = if edge.passed { [mover, opponent] } else { [opponent, mover] };
                    add_way(layer.entry(edge.child).or_default(), way);
                }
            }
        }
    }
    jobs.sort_unstable();
    jobs.into_iter().take(FEWEST_JOBS.max(visited / POSITIONS_PER_JOB)).map(|(_, job)| job).collect()
}

fn least_loss(ways: impl Iterator<Item = Conceded>) -> i32 {
    ways.map(|[mover, opponent]| mover.max(opponent)).min().unwrap_or(i32::MAX)
}

/// Keeps only the ways that no other betters for both sides.
fn add_way(ways: &mut Vec<Conceded>, new: Conceded) {
    let is_no_worse = |a: Conceded, b: Conceded| a[0] <= b[0] && a[1] <= b[1];
    if !ways.iter().any(|&known| is_no_worse(known, new)) {
        ways.retain(|&known| !is_no_worse(new, known));
        ways.push(new);
    }
}

/// The search that a leaf is due, at the end of a line with this loss, unless it has had it.
fn longer_search(record: &Record, loss: i32, growth: &Growth, lines: &MainLines) -> Option<Job> {
    let empties = record.board().empties();
    let depth = match loss <= lines.within.units() {
        true if empties <= lines.solved_empties => empties as u8,
        true => lines.depth,
        false => growth.effort.depth.midpoint(lines.depth),
    };
    (record.leaf()?.effort.depth < depth.min(empties as u8)).then_some(Job::Repeat(record.board(), depth))
}
