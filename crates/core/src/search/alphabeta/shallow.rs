//! The last plies before the evaluation: plain alpha-beta with no table, too short to abort.

use crate::board::Board;
use crate::board::kernels::per_isa;
use crate::eval::EvalKernels;
use crate::search::units::Value;
use crate::search::worker::Worker;

per_isa! {
    /// The score `depth` plies ahead, where `depth` is at least 1.
    pub(in crate::search) fn shallow_search<K: EvalKernels>(w: &mut Worker, board: Board, depth: u32, alpha: Value, beta: Value) -> Value = search
}

#[inline(always)]
fn search<K: EvalKernels>(
    k: K,
    w: &mut Worker,
    board: Board,
    depth: u32,
    alpha: Value,
    beta: Value,
) -> Value {
    debug_assert!(depth >= 1 && alpha < beta);
    w.counts.nodes += 1;
    let mut moves = k.moves(board);
    if moves.is_empty() {
        return if k.moves(board.passed()).is_empty() {
            Value::final_score(board)
        } else {
            -shallow_search(k, w, board.passed(), depth, -beta, -alpha)
        };
    }
    let parity = board.empties() as usize % 2;
    let mut best = -Value::INFINITY;
    while !moves.is_empty() && best < beta {
        let square = w.history.best_of(parity, moves);
        moves.remove(square);
        let child = k.play(board, square);
        let alpha = alpha.max(best);
        let score = if depth == 1 {
            w.counts.nodes += 1;
            -w.evaluate(k, child)
        } else {
            -shallow_search(k, w, child, depth - 1, -beta, -alpha)
        };
        w.history.learn(parity, square, score - alpha);
        best = best.max(score);
    }
    best
}
