//! Six to twelve empties: the move that leaves the fewest replies goes first.
//!
//! Each number of empties has its own copy of the routine. Its tests on that number vanish, and
//! the CPU predicts the branches of each copy apart.

use super::{MAX_EMPTIES, NO_MOVE, cold_path, last_five, quadrant_of, stability_bound};
use crate::board::kernels::{Bitboard, HeldBoard, Kernels, per_isa};
use crate::board::{Board, Square};
use crate::search::ordering::ReplyCosts;
use crate::search::tuning::{Tuning, stability};
use crate::search::units::Discs;
use crate::search::worker::Worker;

/// A node's children with their replies. Each number of empties has one such list, which lasts, so
/// that no node spends time on setting up its own.
pub(in crate::search) type Broods = [[(Board, Bitboard); 16]; MAX_EMPTIES as usize + 1];

/// `moves` are the mover's, which a parent has worked out for its ordering. `odd` holds the
/// quadrants with an odd number of empties.
#[inline(always)]
pub(super) fn solve<K: Kernels>(
    k: K,
    w: &mut Worker,
    board: Board,
    alpha: Discs,
    moves: Bitboard,
    odd: Bitboard,
    empties: usize,
) -> Discs {
    match empties {
        ..=5 => last_five::solve_five(k, &mut w.counts.nodes, board, alpha, moves, odd),
        6 => solve_with::<K, 6>(k, w, board, alpha, moves, odd),
        7 => solve_with::<K, 7>(k, w, board, alpha, moves, odd),
        8 => solve_with::<K, 8>(k, w, board, alpha, moves, odd),
        9 => solve_with::<K, 9>(k, w, board, alpha, moves, odd),
        10 => solve_with::<K, 10>(k, w, board, alpha, moves, odd),
        11 => solve_with::<K, 11>(k, w, board, alpha, moves, odd),
        _ => solve_with::<K, 12>(k, w, board, alpha, moves, odd),
    }
}

per_isa! {
    fn solve_with<K: Kernels, const EMPTIES: usize>(w: &mut Worker, board: Board, alpha: Discs, moves: Bitboard, odd: Bitboard) -> Discs = search::<K, EMPTIES>
}

#[inline(always)]
fn search<K: Kernels, const EMPTIES: usize>(
    k: K,
    w: &mut Worker,
    board: Board,
    alpha: Discs,
    moves: Bitboard,
    odd: Bitboard,
) -> Discs {
    w.counts.nodes += 1;
    if moves.is_empty() {
        return match k.moves(board.passed()) {
            Bitboard::EMPTY => Discs::final_score(board),
            replies => -solve_with::<K, EMPTIES>(k, w, board.passed(), alpha.opposite_alpha(), replies, odd),
        };
    }
    if let Some(bound) = w.cache.get(board, EMPTIES, alpha) {
        return bound;
    }
    if let Some(bound) = stability_bound(k, board, alpha, EMPTIES as u32) {
        return bound;
    }
    let score = if moves.0.is_power_of_two() {
        let (child, replies) = child_with_replies(k, board, moves.first());
        -solve(k, w, child, alpha.opposite_alpha(), replies, odd ^ quadrant_of(moves.first()), EMPTIES - 1)
    } else if !w.shared.has_usual_reply_costs {
        cold_path();
        try_in_order::<K, EMPTIES>(k, w, board, alpha, moves, odd, w.shared.tuning)
    } else {
        // The same with the weights as constants, which makes a solve 4 % faster.
        try_in_order::<K, EMPTIES>(k, w, board, alpha, moves, odd, &Tuning::DEFAULT)
    };
    w.cache.set(board, EMPTIES, alpha, score);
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
    w: &mut Worker,
    board: Board,
    alpha: Discs,
    moves: Bitboard,
    odd: Bitboard,
    tuning: &Tuning,
) -> Discs {
    // key = cost << 4 | index into the brood, so that the least key names the next child to try.
    let mut keys = [u16::MAX; 16];
    let (mut untried, mut next) = (0, u16::MAX);
    let costs = ReplyCosts::new(tuning, board.empty_squares(), odd, EMPTIES);
    for square in moves {
        let (child, replies) = child_with_replies(k, board, square);
        if let Some(bound) = known_refutation::<K, EMPTIES>(k, w, child, alpha) {
            w.counts.nodes += untried as u64 + 1;
            return bound;
        }
        let key = costs.of(square, child, replies) as u16 * 16 + untried as u16;
        (w.broods[EMPTIES][untried % 16], keys[untried % 16]) = ((child, replies), key);
        next = next.min(key);
        untried += 1;
    }
    w.counts.nodes += untried as u64;

    let mut best = NO_MOVE;
    loop {
        let (child, replies) = w.broods[EMPTIES][usize::from(next % 16)];
        let square = (board.empty_squares() ^ child.empty_squares()).first();
        best = best.max(-solve(
            k,
            w,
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
        // Find the least key above `next`. Subtracting makes those already tried wrap round to large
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
    w: &Worker,
    child: Board,
    alpha: Discs,
) -> Option<Discs> {
    if EMPTIES > 6
        && let Some(bound) = w.cache.get(child, EMPTIES - 1, alpha.opposite_alpha())
        && -bound > alpha
    {
        return Some(-bound);
    }
    if alpha.0 >= stability::CHILD_ALPHA {
        return None;
    }
    Some(-stability_bound(k, child, alpha.opposite_alpha(), EMPTIES as u32 - 1)?)
}
