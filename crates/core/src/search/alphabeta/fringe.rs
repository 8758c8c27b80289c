//! The fringe: the last few plies of a selective search, where nearly all of its nodes are.
//!
//! Evaluating every move in order to sort them would be most of the work here. So moves wait in a queue
//! under the value that the policy expects of them, and one is evaluated only when it comes to the front.
//! If it then looks good it is searched, and otherwise it queues again under its true value.

use super::anchor::Anchor;
use super::null_window::NullWindow;
use super::probcut;
use super::reductions::reduction;
use crate::board::kernels::{Bitboard, per_isa};
use crate::board::{Board, Square};
use crate::eval::{EvalKernels, Numbers};
use crate::search::ordering::{Candidate, Candidates, LocalMove};
use crate::search::table::Entry;
use crate::search::units::{Units, Value};
use crate::search::worker::Worker;
use crate::search::{Searched, Tuning, endgame};

/// Above the priority of any other move.
const TABLE_MOVE_PRIORITY: Value = Value::discs(1000);

/// An evaluated position, with the pattern numbers and moves that the evaluation worked out.
struct Node {
    numbers: Numbers,
    board: Board,
    moves: Bitboard,
    evaluation: Value,
}

#[inline(always)]
pub(super) fn is_fringe(board: Board, depth: u32, tuning: &Tuning) -> bool {
    depth as i32 <= tuning.fringe_depth || is_worth_solving(board, depth, tuning)
}

/// The way in from the main search.
#[inline(always)]
pub(super) fn scout_fringe<K: EvalKernels>(
    k: K,
    w: &mut Worker,
    board: Board,
    evaluation: Value,
    window: NullWindow,
) -> Searched {
    if let Some(bound) = settled(k, w, board, evaluation, window) {
        return Ok(bound);
    }
    descend(k, w, &Node { numbers: Numbers::of(k, board), board, moves: k.moves(board), evaluation }, window)
}

/// The node's bound, if its evaluation is answer enough.
#[inline(always)]
fn settled<K: EvalKernels>(
    k: K,
    w: &mut Worker,
    board: Board,
    evaluation: Value,
    window: NullWindow,
) -> Option<Value> {
    if window.depth == 0 {
        Some(evaluation)
    } else if let Some(bound) = probcut::by_evaluation(w, board, window, evaluation) {
        Some(bound)
    } else if is_worth_solving(board, window.depth, w.shared.tuning) {
        Some(w.solve_small(k, board, window.alpha))
    } else {
        None
    }
}

/// Near the end the evaluation is at its worst, and the solver costs little more than a search to `depth`.
#[inline(always)]
pub(super) fn is_worth_solving(board: Board, depth: u32, tuning: &Tuning) -> bool {
    let reach = tuning.solved_empties + tuning.solved_empties_per_ply * depth as i32;
    board.empties() <= endgame::MAX_EMPTIES.min(reach as u32 / 1000)
}

#[inline(always)]
fn descend<K: EvalKernels>(k: K, w: &mut Worker, node: &Node, window: NullWindow) -> Searched {
    if window.depth == 1 { last_ply(k, w, node, window) } else { earlier_ply(k, w, node, window) }
}

per_isa!(fn last_ply<K: EvalKernels>(w: &mut Worker, node: &Node, window: NullWindow) -> Searched = search::<K, true>);
per_isa!(fn earlier_ply<K: EvalKernels>(w: &mut Worker, node: &Node, window: NullWindow) -> Searched = search::<K, false>);

#[inline(always)]
fn search<K: EvalKernels, const LAST: bool>(
    k: K,
    w: &mut Worker,
    node: &Node,
    window: NullWindow,
) -> Searched {
    let Node { board, moves, evaluation, .. } = *node;
    let (tuning, alpha) = (w.shared.tuning, window.alpha);
    let depth = if LAST { 1 } else { window.depth };
    if moves.is_empty() {
        let moves = k.moves(board.passed());
        if moves.is_empty() {
            return Ok(Value::final_score(board));
        }
        let passed =
            Node { numbers: node.numbers.passed(), board: board.passed(), moves, evaluation: -evaluation };
        return Ok(-descend(k, w, &passed, window.reversed(0))?);
    }

    let uses_table = !LAST && depth as i32 >= tuning.table_depth;
    let mut table_move = Bitboard::EMPTY;
    if uses_table {
        w.poll()?;
        if let Some(entry) = w.shared.table.probe(board) {
            if let Some(bound) = entry.cutoff(depth, w.selectivity, alpha) {
                return Ok(bound);
            }
            table_move = entry.best_move() & moves;
        }
    }
    if !LAST && let Some(bound) = probcut::by_probe(k, w, board, window, evaluation)? {
        return Ok(bound);
    }

    let anchor = Anchor::new(evaluation, depth, tuning);
    let inner = NullWindow { depth, alpha: anchor.for_search(alpha), ..window };
    let (searched, best) = try_moves::<K, LAST>(k, w, node, table_move, inner)?;
    // Rounding must not carry the mean across alpha.
    let mean = anchor.mean(searched);
    let score = if searched > inner.alpha { mean.max(alpha + Value::STEP) } else { mean.min(alpha) };
    if uses_table {
        w.store(board, Entry::new(depth, w.selectivity, [alpha, alpha + Value::STEP], score, best));
    }
    Ok(score)
}

/// Tries moves until one beats alpha or the rest look futile. Returns the best bound and its move.
#[inline(always)]
fn try_moves<K: EvalKernels, const LAST: bool>(
    k: K,
    w: &mut Worker,
    node: &Node,
    table_move: Bitboard,
    window: NullWindow,
) -> Searched<(Value, Square)> {
    let (tuning, board, alpha) = (w.shared.tuning, node.board, window.alpha);
    // Gains are counted from here. An evaluation far from alpha is partly its own error.
    let origin = alpha.towards(node.evaluation, tuning.gain_origin);
    let mut candidates = Candidates::new();
    for square in node.moves {
        let flips = k.flips(board, square);
        let local = LocalMove::new(board, square, flips);
        let candidate = Candidate { square, flips, local, evaluated: None };
        candidates.push(candidate, origin + w.gains.expected(local, tuning));
    }
    if !table_move.is_empty() {
        candidates.queue((node.moves & Bitboard(table_move.0 - 1)).len() as usize, TABLE_MOVE_PRIORITY);
    }

    let (mut score, mut best) = (-Value::INFINITY, Square::from_index(0));
    let (mut searched, mut highest) = (0, -Value::INFINITY);
    while let Some((place, priority)) = candidates.pop() {
        let Candidate { square, flips, local, evaluated } = candidates[place];
        let evaluated = match evaluated {
            Some(known) if !LAST => known,
            _ => {
                let hope = priority + futility_margin(node.evaluation - highest, window.depth, tuning);
                if hope < alpha && highest > -Value::INFINITY {
                    score = score.max(hope);
                    if LAST {
                        break;
                    }
                    continue;
                }
                if !LAST && window.depth as i32 > tuning.table_depth {
                    w.shared.table.prefetch(board.after(square, flips));
                }
                let (value, replies) = evaluate_move(k, w, node, square, flips);
                w.gains.learn(local, value - origin, tuning);
                highest = highest.max(value);
                if !LAST && (value - alpha).0 < tuning.search_at_once_lead && !table_move.contains(square) {
                    candidates[place].evaluated = Some((value, replies));
                    candidates.queue(place, value - Units(tuning.requeue_penalty));
                    continue;
                }
                (value, replies)
            }
        };
        let found = if LAST {
            evaluated.0
        } else {
            follow(k, w, node, (square, flips), evaluated, searched, window)?
        };
        searched += 1;
        if found > alpha {
            return Ok((found, square));
        }
        if found > score {
            (score, best) = (found, square);
        }
    }
    Ok((score, best))
}

/// A move's value for the side that plays it, and the replies to it.
#[inline(always)]
fn evaluate_move<K: EvalKernels>(
    k: K,
    w: &mut Worker,
    parent: &Node,
    square: Square,
    flips: Bitboard,
) -> (Value, Bitboard) {
    w.counts.nodes += 1;
    let board = parent.board.after(square, flips);
    let mobility = k.mobility(board);
    if let Some(known) = w.evaluations.get(board) {
        return (-known, mobility.mover);
    }
    let evaluation = w.evaluate_numbered(k, board, mobility, &parent.numbers.after(k, square, flips));
    w.evaluations.set(board, evaluation);
    (-evaluation, mobility.mover)
}

/// How far a move may turn out above the policy's guess. `shortfall` is the parent's evaluation less the best
/// move's so far: if it is large, the evaluation has seen a better move that is still to come.
#[inline(always)]
fn futility_margin(shortfall: Value, depth: u32, tuning: &Tuning) -> Value {
    let by_depth = tuning.futility_margin + tuning.futility_margin_per_ply * (depth as i32 - 1);
    Units(by_depth) + shortfall.clamp(Units(0), Value::discs(16)).share(tuning.futility_per_shortfall)
}

/// The bound that move number `index`, evaluated at `value`, gives its parent.
#[inline(always)]
fn follow<K: EvalKernels>(
    k: K,
    w: &mut Worker,
    parent: &Node,
    (square, flips): (Square, Bitboard),
    (value, replies): (Value, Bitboard),
    index: usize,
    window: NullWindow,
) -> Searched {
    let (board, in_full) = (parent.board.after(square, flips), window.for_child(index));
    let mut reply = in_full.reduced(reduction(index, window.alpha - value, window, w.shared.tuning));
    loop {
        let found = -match settled(k, w, board, -value, reply) {
            Some(bound) => bound,
            None => {
                let numbers = parent.numbers.after(k, square, flips);
                descend(k, w, &Node { numbers, board, moves: replies, evaluation: -value }, reply)?
            }
        };
        if found <= window.alpha || reply.depth == in_full.depth {
            return Ok(found);
        }
        reply = in_full;
    }
}
