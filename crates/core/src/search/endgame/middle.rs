//! Six to twelve empties: the move that leaves the fewest replies goes first.
//!
//! Each number of empties has its own copy of the routine. The tests on `EMPTIES` vanish, and
//! the CPU predicts the branches of each copy apart.

use super::{
    MAX_EMPTIES, NO_MOVE, ReplyCosts, ReplyWeights, Solver, cold_path, last_five, quadrant_of,
    stability_bound,
};
use crate::board::kernels::{Bitboard, HeldBoard, Kernels, per_isa};
use crate::board::{Board, Square};
use crate::search::tuning::stability;
use crate::search::units::WholeDiscs;

/// A node's children with their replies. Each number of empties has one such list in the solver, so
/// that no node spends time on setting up its own.
pub(super) type ChildLists = [[(Board, Bitboard); 16]; MAX_EMPTIES as usize + 1];

/// `moves` are the mover's, which a parent has worked out for its ordering. `odd` holds the
/// quadrants with an odd number of empties.
#[inline(always)]
pub(super) fn solve<K: Kernels>(
    k: K,
    s: &mut Solver,
    board: Board,
    alpha: WholeDiscs,
    moves: Bitboard,
    odd: Bitboard,
    empties: usize,
) -> WholeDiscs {
    match empties {
        ..=5 => last_five::solve_five(k, &mut s.nodes, board, alpha, moves, odd),
        6 => solve_with::<K, 6>(k, s, board, alpha, moves, odd),
        7 => solve_with::<K, 7>(k, s, board, alpha, moves, odd),
        8 => solve_with::<K, 8>(k, s, board, alpha, moves, odd),
        9 => solve_with::<K, 9>(k, s, board, alpha, moves, odd),
        10 => solve_with::<K, 10>(k, s, board, alpha, moves, odd),
        11 => solve_with::<K, 11>(k, s, board, alpha, moves, odd),
        _ => solve_with::<K, 12>(k, s, board, alpha, moves, odd),
    }
}

per_isa! {
    fn solve_with<K: Kernels, const EMPTIES: usize>(s: &mut Solver, board: Board, alpha: WholeDiscs, moves: Bitboard, odd: Bitboard) -> WholeDiscs = search::<K, EMPTIES>
}

#[inline(always)]
fn search<K: Kernels, const EMPTIES: usize>(
    k: K,
    s: &mut Solver,
    board: Board,
    alpha: WholeDiscs,
    moves: Bitboard,
    odd: Bitboard,
) -> WholeDiscs {
    s.nodes += 1;
    if moves.is_empty() {
        return match k.moves(board.passed()) {
            Bitboard::EMPTY => WholeDiscs::final_score(board),
            replies => -solve_with::<K, EMPTIES>(k, s, board.passed(), alpha.opposite_alpha(), replies, odd),
        };
    }
    if let Some(bound) = s.cache.get(board, EMPTIES, alpha) {
        return bound;
    }
    if let Some(bound) = stability_bound(k, board, alpha, EMPTIES as u32) {
        return bound;
    }
    let score = if moves.0.is_power_of_two() {
        let (child, replies) = child_with_replies(k, board, moves.first());
        -solve(k, s, child, alpha.opposite_alpha(), replies, odd ^ quadrant_of(moves.first()), EMPTIES - 1)
    } else if let Some(weights) = s.tuned_weights {
        cold_path();
        try_in_order::<K, EMPTIES>(k, s, board, alpha, moves, odd, weights)
    } else {
        // A second copy, compiled with the default weights as constants, makes a solve 4 % faster.
        try_in_order::<K, EMPTIES>(k, s, board, alpha, moves, odd, ReplyWeights::DEFAULT)
    };
    s.cache.set(board, EMPTIES, alpha, score);
    score
}

/// The board after a move on `square`, and the replies to it.
#[inline(always)]
fn child_with_replies<K: Kernels>(k: K, board: Board, square: Square) -> (Board, Bitboard) {
    let child = HeldBoard::new(k, board).play(k, square);
    (child.release(k), k.beyond_runs(child) & (board.empty_squares() ^ square.into()))
}

#[inline(always)]
fn try_in_order<K: Kernels, const EMPTIES: usize>(
    k: K,
    s: &mut Solver,
    board: Board,
    alpha: WholeDiscs,
    moves: Bitboard,
    odd: Bitboard,
    weights: ReplyWeights,
) -> WholeDiscs {
    // key = cost << 4 | index into the list, so that the least key names the next child to try.
    let mut keys = [u16::MAX; 16];
    let (mut untried, mut next) = (0, u16::MAX);
    let costs = ReplyCosts::new(weights, board.empty_squares(), odd, EMPTIES);
    for square in moves {
        let (child, replies) = child_with_replies(k, board, square);
        if let Some(bound) = known_refutation::<K, EMPTIES>(k, s, child, alpha) {
            s.nodes += untried as u64 + 1;
            return bound;
        }
        let key = costs.of(square, child, replies) as u16 * 16 + untried as u16;
        (s.children[EMPTIES][untried % 16], keys[untried % 16]) = ((child, replies), key);
        next = next.min(key);
        untried += 1;
    }
    s.nodes += untried as u64;

    let mut best = NO_MOVE;
    loop {
        let (child, replies) = s.children[EMPTIES][usize::from(next % 16)];
        let square = (board.empty_squares() ^ child.empty_squares()).first();
        best = best.max(-solve(
            k,
            s,
            child,
            alpha.opposite_alpha(),
            replies,
            odd ^ quadrant_of(square),
            EMPTIES - 1,
        ));
        untried -= 1;
        if best > alpha || untried == 0 {
            return best;
        }
        // Find the least key above `next`. Subtracting makes the keys already tried wrap round to large
        // numbers, so none needs removing, and the loop is one vector minimum.
        let mut step = u16::MAX;
        for key in &keys[..EMPTIES.next_multiple_of(8)] {
            step = step.min(key.wrapping_sub(next + 1));
        }
        next += step + 1;
    }
}

/// The bound that the move to `child` gives, if the cache or its stable discs show that it beats alpha.
#[inline(always)]
fn known_refutation<K: Kernels, const EMPTIES: usize>(
    k: K,
    s: &Solver,
    child: Board,
    alpha: WholeDiscs,
) -> Option<WholeDiscs> {
    if EMPTIES > 6
        && let Some(bound) = s.cache.get(child, EMPTIES - 1, alpha.opposite_alpha())
        && -bound > alpha
    {
        return Some(-bound);
    }
    if alpha.0 >= stability::CHILD_ALPHA {
        return None;
    }
    Some(-stability_bound(k, child, alpha.opposite_alpha(), EMPTIES as u32 - 1)?)
}
