//! From a position and limits to the best moves.

mod limits;
mod report;

pub use limits::{Cancel, Clock, Limits};
pub use report::{Certainty, Line, Report};

use crate::board::{Board, Move, Score, squares};
use std::time::{Duration, Instant};

/// Plain alpha-beta on mobility and corners.
pub(crate) fn search(
    board: Board,
    limits: &Limits,
    cancel: &Cancel,
    progress: &mut dyn FnMut(&Report),
) -> Report {
    let start = Instant::now();
    let time = limits.clock.map(|c| c.remaining / 100).or(limits.time).unwrap_or(Duration::MAX);
    let mut nodes = 0;
    let mut report = Report { lines: Vec::new(), nodes, elapsed: Duration::ZERO };
    for depth in 1..=limits.depth.unwrap_or(64).min(board.empties()).max(1) {
        let stop = |nodes| {
            depth > 1
                && (cancel.is_cancelled()
                    || start.elapsed() > time
                    || limits.nodes.is_some_and(|n| nodes > n))
        };
        let certainty =
            if depth >= board.empties() || board.is_over() { Certainty::Exact } else { Certainty::Estimate };
        let mut masks: Vec<_> = squares(board.moves() & limits.first_moves).map(|s| s.bit()).collect();
        if masks.is_empty() {
            masks = squares(board.moves()).map(|s| s.bit()).collect();
        }
        if masks.is_empty() {
            masks.push(0);
        }
        let mut lines = Vec::new();
        for mask in masks {
            let Some((score, moves)) = alpha_beta(board, mask, depth, -9000, 9000, &mut nodes, &stop) else {
                return report;
            };
            lines.push(Line { moves, score: Score::from_units(score), depth, certainty });
        }
        lines.sort_by_key(|line| -line.score);
        lines.truncate(limits.lines);
        report = Report { lines, nodes, elapsed: start.elapsed() };
        progress(&report);
    }
    report
}

pub(crate) fn evaluate(b: Board) -> i32 {
    let side = |b: Board| {
        (b.moves().count_ones() * 150
            + b.stable().count_ones() * 100
            + (b.mover & crate::board::CORNERS).count_ones() * 500) as i32
    };
    (side(b) - side(b.passed())).clamp(-8000, 8000)
}

fn alpha_beta(
    b: Board,
    mask: u64,
    depth: u32,
    mut alpha: i32,
    beta: i32,
    nodes: &mut u64,
    stop: &dyn Fn(u64) -> bool,
) -> Option<(i32, Vec<Move>)> {
    *nodes += 1;
    if depth > 2 && stop(*nodes) {
        return None;
    }
    if b.is_over() {
        return Some((b.final_score() * 128, vec![]));
    }
    if depth == 0 {
        return Some((evaluate(b), vec![]));
    }
    let mut children: Vec<_> =
        squares(b.moves() & mask).map(|s| (Move::Place(s), b.play(s), depth - 1)).collect();
    if children.is_empty() {
        children.push((Move::Pass, b.passed(), depth));
    }
    children.sort_by_cached_key(|c| c.1.moves().count_ones());
    let mut best = (-9999, vec![]);
    for (played, child, depth) in children {
        let (score, mut line) = alpha_beta(child, !0, depth, -beta, -alpha, nodes, stop)?;
        if -score > best.0 {
            line.insert(0, played);
            best = (-score, line);
            alpha = alpha.max(-score);
        }
        if alpha >= beta {
            break;
        }
    }
    Some(best)
}
