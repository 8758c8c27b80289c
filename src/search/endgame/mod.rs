//! Exact null-window search of the last empties, in whole discs.
//!
//! Nothing here is selective, shared or ever aborted, so what the cache holds is always true.

mod cache;
mod last_five;
mod middle;

pub(super) use cache::Cache;
pub(super) use middle::reluctance;

use super::worker::Worker;
use crate::board::Board;
use crate::board::kernels::Kernels;

/// Above this, the evaluation orders moves and the shared table is worth its cache misses.
pub(super) const MAX_EMPTIES: u32 = 12;
/// Lower than any score: no move has been found.
const NO_MOVE: i32 = -65;

/// A bound on the final score that tells whether it exceeds `alpha`.
#[inline(always)]
pub(super) fn solve<K: Kernels>(k: K, w: &mut Worker, board: Board, alpha: i32) -> i32 {
    if board.empties() > 5 {
        w.cache.used = true;
        middle::solve(k, w, board, alpha, k.moves(board), board.empties() as usize)
    } else {
        last_five::solve_any(k, &mut w.work.nodes, board, alpha)
    }
}

/// The most that the opponent's stable discs leave the mover, if that is no more than `alpha`.
#[inline(always)]
pub(super) fn stability_bound<K: Kernels>(k: K, board: Board, alpha: i32, empties: u32) -> Option<i32> {
    // Not worth working out unless the opponent has discs to spare: the more, the earlier it is and
    // the more of them must be stable.
    let (empties, needed) = (empties as i32, 64 - alpha);
    let spare = 2 * board.opponent.count_ones() as i32 - needed;
    if spare < (4 + 3 * empties).min(needed * 3 / 4) || alpha < 2 * empties - 8 {
        return None;
    }
    let bound = 64 - 2 * k.stable(board.passed()).count_ones() as i32;
    (bound <= alpha).then_some(bound)
}

/// The quadrants with an odd number of empties. Who moves first in one tends to move last too.
#[inline(always)]
fn odd_quadrants(empty: u64) -> u64 {
    let mut folded = empty ^ empty >> 1;
    folded ^= folded >> 2;
    folded ^= folded >> 8;
    folded ^= folded >> 16;
    (folded & 0x11_0000_0011) * 0x0f0f_0f0f
}
