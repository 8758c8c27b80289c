//! The fringe: the last few plies of a selective search, where nearly all of its nodes are.
//!
//! Evaluating every move in order to sort them would be most of the work here. So moves wait in a queue
//! under the policy's guess at their value, and are evaluated only when they come to the front. Those that will
//! probably all be needed are evaluated together, so that they wait for memory at the same time.

use arrayvec::ArrayVec;

use super::anchor::Anchor;
use super::null_window::NullWindow;
use super::probcut;
use super::reductions::reduction;
use crate::board::kernels::{Bitboard, per_isa};
use crate::board::{Board, Square};
use crate::eval::{EvalKernels, Numbers, Pending};
use crate::search::ordering::{Candidate, Candidates, LocalMove};
use crate::search::table::Entry;
use crate::search::units::{Units, Value};
use crate::search::worker::Worker;
use crate::search::{Searched, Tuning, endgame};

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
    let mut unlisted = node.moves;
    let (mut score, mut best) = (-Value::INFINITY, Square::from_index(0));
    let (mut searched, mut highest) = (0, -Value::INFINITY);
    loop {
        // The table's move usually cuts, and then the others need no listing.
        let listed = if searched == 0 && !table_move.is_empty() { table_move } else { unlisted };
        for square in listed & unlisted {
            let flips = k.flips(board, square);
            let local = LocalMove::new(board, square, flips);
            let candidate = Candidate { square, flips, local, replies: Bitboard::EMPTY };
            candidates.push(candidate, origin + w.gains.expected(local, tuning));
        }
        unlisted = unlisted & !listed;

        while let Some(guess) = candidates.best_guess()
            && candidates.best_value().is_none_or(|value| is_undecided::<LAST>(value, guess, alpha, tuning))
        {
            let hope = guess + futility_margin(node.evaluation - highest, window.depth, tuning);
            if hope < alpha && highest > -Value::INFINITY {
                score = score.max(hope);
                candidates.drop_guessed();
                break;
            }
            let futile = alpha - futility_margin(node.evaluation - highest.max(guess), window.depth, tuning);
            let floor = futile.max(guess - batch_gap::<LAST>(alpha - guess, searched, tuning));
            let batch = candidates.take_guessed(floor);
            evaluate_batch::<K, LAST>(k, w, node, &mut candidates, batch, origin, window.depth);
            highest = candidates.best_value().map_or(highest, |value| highest.max(value));
        }
        if LAST {
            return Ok((score.max(highest), best));
        }

        let Some(value) = candidates.best_value() else { return Ok((score, best)) };
        let candidate = candidates.best_evaluated();
        let found = follow(k, w, node, candidate, value, searched, window)?;
        if found > alpha {
            return Ok((found, candidate.square));
        }
        if found > score {
            (score, best) = (found, candidate.square);
        }
        searched += 1;
        candidates.drop_best_evaluated();
    }
}

/// Whether to evaluate a move with this `guess` before going on with one of this `value`.
#[inline(always)]
fn is_undecided<const LAST: bool>(value: Value, guess: Value, alpha: Value, tuning: &Tuning) -> bool {
    if LAST {
        return value <= alpha;
    }
    (value - alpha).0 < tuning.search_at_once_lead && (value - guess).0 < tuning.requeue_penalty
}

/// How far below the best guess a batch reaches. The less likely a cut, the more moves will be needed.
#[inline(always)]
fn batch_gap<const LAST: bool>(deficit: Value, searched: usize, tuning: &Tuning) -> Value {
    if LAST {
        return Units(tuning.last_batch_gap) + deficit.share(tuning.last_batch_gap_per_deficit);
    }
    let after_failure = if searched > 0 { tuning.batch_gap_after_failure } else { 0 };
    Units(tuning.batch_gap + after_failure) + deficit.share(tuning.batch_gap_per_deficit)
}

/// Gives a value to each candidate whose place has a bit in `batch`, and teaches the policy its gain over `origin`.
#[inline(always)]
fn evaluate_batch<K: EvalKernels, const LAST: bool>(
    k: K,
    w: &mut Worker,
    parent: &Node,
    candidates: &mut Candidates,
    batch: u64,
    origin: Value,
    depth: u32,
) {
    let (tuning, siblings) = (w.shared.tuning, parent.numbers.siblings(parent.board));
    w.counts.nodes += u64::from(batch.count_ones());
    w.counts.fringe_nodes += u64::from(batch.count_ones());
    let mut begun = ArrayVec::<_, 64>::new();
    for place in Bitboard(batch).into_iter().map(Square::index) {
        let Candidate { square, flips, local, .. } = candidates[place];
        let board = parent.board.after(square, flips);
        if !LAST && depth as i32 > tuning.table_depth {
            w.shared.table.prefetch(board);
        }
        if let Some(known) = w.evaluations.get(board) {
            if !LAST {
                candidates[place].replies = k.moves(board);
            }
            candidates.set_value(place, -known);
            w.gains.learn(local, -known - origin, tuning);
            continue;
        }
        begun.push((Pending::begin(k, &siblings, board, Some(square)), place));
        if let Some((pending, _)) = begun.last().filter(|_| !batch.is_power_of_two()) {
            pending.prefetch(w.shared.evaluator);
        }
    }
    w.counts.evaluations += begun.len() as u64;
    for &(ref pending, place) in &begun {
        let evaluation = w.finish_evaluation(k, pending);
        w.evaluations.set(pending.board, evaluation);
        candidates[place].replies = pending.mobility.mover;
        candidates.set_value(place, -evaluation);
        w.gains.learn(candidates[place].local, -evaluation - origin, tuning);
    }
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
    Candidate { square, flips, replies, .. }: Candidate,
    value: Value,
    index: usize,
    window: NullWindow,
) -> Searched {
    let (board, in_full) = (parent.board.after(square, flips), window.for_child(index));
    let mut reply = in_full.reduced(reduction(index, window.alpha - value, replies, window, w.shared.tuning));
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
