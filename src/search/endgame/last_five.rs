//! The last five empties: moves go in order of parity, with no list and no table.

use super::{NO_MOVE, isolated, odd_quadrants, prefer, stability_bound};
use crate::board::kernels::{Kernels, shim};
use crate::board::{Board, CORNERS, Square};

shim! {
    /// For any number of empties up to five, and out of line: passes come through here.
    pub(super) fn solve_any<K: Kernels>(nodes: &mut u64, board: Board, alpha: i32) -> i32 = by_empties
}

#[inline(always)]
fn by_empties<K: Kernels>(k: K, nodes: &mut u64, board: Board, alpha: i32) -> i32 {
    match board.empties() {
        0 => board.final_score(),
        1 => one(k, nodes, board.mover, Square::first_of(board.empty()), alpha),
        2 => two(k, nodes, board, board.empty(), alpha),
        3 => three(k, nodes, board, alpha),
        4 => four(k, nodes, board, alpha),
        _ => five(k, nodes, board, alpha, k.moves(board)),
    }
}

shim!(#[cold] fn after_pass<K: Kernels>(nodes: &mut u64, board: Board, alpha: i32) -> i32 = pass);

#[inline(always)]
fn pass<K: Kernels>(k: K, nodes: &mut u64, board: Board, alpha: i32) -> i32 {
    if k.moves(board.passed()) == 0 {
        board.final_score()
    } else {
        -solve_any(k, nodes, board.passed(), -alpha - 1)
    }
}

/// Only the mover's discs are needed: every other square but `square` is the opponent's.
#[inline(always)]
fn one<K: Kernels>(k: K, nodes: &mut u64, discs: u64, square: Square, alpha: i32) -> i32 {
    *nodes += 1;
    let without_square = 2 * discs.count_ones() as i32 - 64;
    let flips = k.last_flip_count(discs, square);
    if flips != 0 {
        return without_square + 2 * flips + 2;
    }
    let unplayed = without_square + if without_square >= 0 { 2 } else { 0 };
    if unplayed <= alpha {
        return unplayed;
    }
    match k.last_flip_count(!discs, square) {
        0 => unplayed,
        lost => without_square - 2 * lost,
    }
}

#[inline(always)]
fn two<K: Kernels>(k: K, nodes: &mut u64, board: Board, empty: u64, alpha: i32) -> i32 {
    *nodes += 1;
    let (first, second) = (Square::first_of(empty), Square::first_of(empty & (empty - 1)));
    let (first_flips, second_flips) = (k.flips(board, first), k.flips(board, second));
    let mut best = NO_MOVE;
    if first_flips != 0 {
        best = -one(k, nodes, board.opponent ^ first_flips, second, -alpha - 1);
        if best > alpha || second_flips == 0 {
            return best;
        }
    } else if second_flips == 0 {
        return after_pass(k, nodes, board, alpha);
    }
    best.max(-one(k, nodes, board.opponent ^ second_flips, first, -alpha - 1))
}

shim!(fn three<K: Kernels>(nodes: &mut u64, board: Board, alpha: i32) -> i32 = try_squares::<K, 3>);
shim!(fn four<K: Kernels>(nodes: &mut u64, board: Board, alpha: i32) -> i32 = try_squares::<K, 4>);

/// So few squares are tried directly, with no move generation.
#[inline(always)]
fn try_squares<K: Kernels, const EMPTIES: usize>(k: K, nodes: &mut u64, board: Board, alpha: i32) -> i32 {
    *nodes += 1;
    if EMPTIES == 4
        && let Some(bound) = stability_bound(k, board, alpha)
    {
        return bound;
    }
    let empty = board.empty();
    let lone = isolated(empty);
    // All flips first: the tests of the later ones then need not wait for them.
    let (mut untried, mut tries) = (empty, [(Square::from_index(0), 0); EMPTIES]);
    for next in &mut tries {
        let square = Square::first_of(prefer(untried, lone));
        untried ^= square.bit();
        *next = (square, k.flips(board, square));
    }
    let mut best = NO_MOVE;
    for (square, flips) in tries {
        if flips != 0 {
            let child = board.after(square, flips);
            let score = if EMPTIES == 4 {
                -three(k, nodes, child, -alpha - 1)
            } else {
                -two(k, nodes, child, empty ^ square.bit(), -alpha - 1)
            };
            if score > alpha {
                return score;
            }
            best = best.max(score);
        }
    }
    if best == NO_MOVE { after_pass(k, nodes, board, alpha) } else { best }
}

shim!(pub(super) fn five<K: Kernels>(nodes: &mut u64, board: Board, alpha: i32, moves: u64) -> i32 = try_moves);

#[inline(always)]
fn try_moves<K: Kernels>(k: K, nodes: &mut u64, board: Board, alpha: i32, mut moves: u64) -> i32 {
    *nodes += 1;
    if moves == 0 {
        return after_pass(k, nodes, board, alpha);
    }
    if let Some(bound) = stability_bound(k, board, alpha) {
        return bound;
    }
    let (lone, odd) = (isolated(board.empty()), odd_quadrants(board.empty()));
    let mut best = NO_MOVE;
    loop {
        let square = Square::first_of(prefer(prefer(prefer(moves, lone), odd), CORNERS));
        moves ^= square.bit();
        best = best.max(-four(k, nodes, k.play(board, square), -alpha - 1));
        if best > alpha || moves == 0 {
            return best;
        }
    }
}
