//! Six to ten empties: the move that leaves the fewest replies goes first.

use arrayvec::ArrayVec;

use super::{NO_MOVE, last_five, odd_quadrants, stability_bound};
use crate::board::kernels::{Kernels, shim};
use crate::board::{Board, CORNERS, Square, neighbours, squares};
use crate::search::worker::Worker;

const X_SQUARES: u64 = 0x0042_0000_0000_4200;

/// How early to try the move on `square` that leads to `child`, where the opponent has `replies`.
#[inline(always)]
pub(in crate::search) fn cheap_rank(child: Board, square: Square, replies: u64, odd: u64) -> i32 {
    let on = |set: u64| (set >> square.index() & 1) as i32;
    let frontier = (neighbours(child.opponent) & child.empty()).count_ones() as i32;
    let place = 4 * on(odd) + 6 * on(!neighbours(child.empty())) + 10 * on(CORNERS) - 4 * on(X_SQUARES);
    place - 16 * replies.count_ones() as i32 - 10 * (replies & CORNERS).count_ones() as i32 - 2 * frontier
}

shim! {
    /// `moves` are the mover's, which the parent has worked out for its ordering.
    pub(super) fn solve<K: Kernels>(w: &mut Worker, board: Board, alpha: i32, moves: u64) -> i32 = search
}

#[inline(always)]
fn search<K: Kernels>(k: K, w: &mut Worker, board: Board, alpha: i32, moves: u64) -> i32 {
    w.work.nodes += 1;
    if moves == 0 {
        let replies = k.moves(board.passed());
        return if replies == 0 {
            board.final_score()
        } else {
            -solve(k, w, board.passed(), -alpha - 1, replies)
        };
    }
    let slot = w.cache.index(board);
    let known = w.cache.get(slot, board);
    if let Some(bound) = stability_bound(k, board, alpha) {
        return bound;
    }
    if i32::from(known.lower) > alpha {
        return known.lower.into();
    }
    if i32::from(known.upper) <= alpha {
        return known.upper.into();
    }

    // A key is a rank above the child's place in `children`, so the largest names the next child.
    let mut children = ArrayVec::<(Board, u64, Square), 16>::new();
    let mut keys = [i16::MIN; 16];
    let (odd, last_level) = (odd_quadrants(board.empty()), board.empties() == 6);
    for square in squares(moves) {
        let child = k.play(board, square);
        if !last_level {
            let proven = -i32::from(w.cache.get(w.cache.index(child), child).upper);
            if proven > alpha {
                w.work.nodes += children.len() as u64 + 1;
                return proven;
            }
        }
        let replies = k.moves(child);
        let hinted = if square.index() == usize::from(known.best) { 512 } else { 0 };
        keys[children.len() % 16] =
            ((cheap_rank(child, square, replies, odd) + hinted) * 16) as i16 + children.len() as i16;
        children.push((child, replies, square));
    }
    w.work.nodes += children.len() as u64;

    let (mut best, mut best_square) = (NO_MOVE, Square::first_of(moves));
    for _ in 0..children.len() {
        let mut next = i16::MIN;
        for &key in &keys[..children.len()] {
            next = next.max(key);
        }
        let place = next as usize % 16;
        keys[place] = i16::MIN;
        let (child, replies, square) = children[place];
        let score = if last_level {
            -last_five::five(k, &mut w.work.nodes, child, -alpha - 1, replies)
        } else {
            -solve(k, w, child, -alpha - 1, replies)
        };
        best = best.max(score);
        if score > alpha {
            best_square = square;
            break;
        }
    }
    w.cache.set(slot, board, known.and(alpha, best, best_square));
    best
}
