//! Five and six empties: moves go in order of parity, with no list and no table.

use super::{NO_MOVE, last_four, odd_quadrants, prefer, stability_bound};
use crate::board::kernels::{Kernels, shim};
use crate::board::{Board, CORNERS, Square};

pub(super) const MAX_EMPTIES: u32 = 6;

/// For any number of empties up to [`MAX_EMPTIES`].
#[inline(always)]
pub(super) fn solve_any<K: Kernels>(k: K, nodes: &mut u64, board: Board, alpha: i32) -> i32 {
    if board.empties() > 4 {
        solve(k, nodes, board, alpha, k.moves(board))
    } else {
        last_four::solve_any(k, nodes, board, alpha)
    }
}

shim!(pub(super) fn solve<K: Kernels>(nodes: &mut u64, board: Board, alpha: i32, moves: u64) -> i32 = search);

#[inline(always)]
fn search<K: Kernels>(k: K, nodes: &mut u64, board: Board, alpha: i32, mut moves: u64) -> i32 {
    *nodes += 1;
    if moves == 0 {
        let replies = k.moves(board.passed());
        return if replies == 0 {
            board.final_score()
        } else {
            -solve(k, nodes, board.passed(), -alpha - 1, replies)
        };
    }
    if let Some(bound) = stability_bound(k, board, alpha) {
        return bound;
    }
    let odd = odd_quadrants(board.empty());
    let last_level = board.empties() == 5;
    let mut best = NO_MOVE;
    loop {
        let square = Square::first_of(prefer(prefer(moves, odd), CORNERS));
        moves ^= square.bit();
        let child = k.play(board, square);
        let score = if last_level {
            -last_four::four(k, nodes, child, -alpha - 1)
        } else {
            -solve(k, nodes, child, -alpha - 1, k.moves(child))
        };
        best = best.max(score);
        if score > alpha || moves == 0 {
            return best;
        }
    }
}
