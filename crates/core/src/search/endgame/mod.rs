//! Exact null-window search of the last empties, in whole discs.
//!
//! Nothing here is selective, shared or ever aborted, so every bound in the cache is true.

mod cache;
mod last_five;
mod middle;
mod replies;
mod sweep;

use std::io;

use cache::Cache;
use middle::ChildLists;
pub(super) use replies::{ReplyCosts, ReplyWeights};
use sweep::{AnswerWeights, Sweep};

use super::tuning::{Tuning, stability};
use super::units::{Units, WholeDiscs};
use crate::board::kernels::{Bitboard, Kernels, LaneKernels};
use crate::board::{Board, Square};

/// Above this, the evaluation orders moves and the shared table is worth its cache misses.
pub const MAX_EMPTIES: u32 = 12;
/// Lower than any score: no move has been found.
const NO_MOVE: WholeDiscs = Units(-65);

/// One thread's solver for up to [`MAX_EMPTIES`] empties. It needs neither weights nor the shared table.
pub struct Solver {
    cache: Cache,
    children: ChildLists,
    sweep: Box<Sweep>,
    answer_weights: AnswerWeights,
    /// Present only while a fitter tries other weights than the defaults.
    tuned_weights: Option<ReplyWeights>,
    /// Visited in the present call.
    nodes: u64,
}

impl Solver {
    pub fn new(tuning: &Tuning) -> io::Result<Self> {
        let tuned_weights =
            Some(ReplyWeights::of(tuning)).filter(|&weights| weights != ReplyWeights::DEFAULT);
        let sweep = bytemuck::try_zeroed_box().map_err(|()| io::ErrorKind::OutOfMemory)?;
        Ok(Self {
            cache: Cache::new()?,
            children: ChildLists::default(),
            sweep,
            answer_weights: AnswerWeights::of(tuning),
            tuned_weights,
            nodes: 0,
        })
    }

    /// Makes node counts repeat. No result depends on it.
    pub fn clear(&mut self) {
        self.cache.clear();
        self.sweep.transpositions.clear();
    }

    /// A bound on the final score that tells whether it exceeds `alpha`. The work is added to `nodes`.
    #[inline(always)]
    pub fn test<K: Kernels>(&mut self, k: K, board: Board, alpha: WholeDiscs, nodes: &mut u64) -> WholeDiscs {
        let score = self.solve(k, board, alpha);
        *nodes += std::mem::take(&mut self.nodes);
        score
    }

    /// For a board that looks hopeless: an upper bound that does not exceed `alpha`, unless the sweep fails to show one.
    /// All work is added to `nodes`, and that in vector lanes to `swept` too.
    #[inline(always)]
    pub(super) fn sweep<K: LaneKernels>(
        &mut self,
        k: K,
        board: Board,
        alpha: WholeDiscs,
        [nodes, swept]: [&mut u64; 2],
    ) -> Option<WholeDiscs> {
        let before = *swept;
        let is_lost = sweep::prove_lost(k, self, board, alpha, swept);
        *nodes += std::mem::take(&mut self.nodes) + *swept - before;
        is_lost.then_some(Units(alpha.0 & !1))
    }

    #[inline(always)]
    fn solve<K: Kernels>(&mut self, k: K, board: Board, alpha: WholeDiscs) -> WholeDiscs {
        debug_assert!(board.empties() <= MAX_EMPTIES);
        let score = if board.empties() > 5 {
            self.cache.used = true;
            let odd = odd_quadrants(board.empty_squares());
            middle::solve(k, self, board, alpha, k.moves(board), odd, board.empties() as usize)
        } else {
            last_five::solve_any(k, &mut self.nodes, board, alpha)
        };
        debug_assert!(score.abs() <= WholeDiscs::WIPEOUT && score.0 % 2 == 0);
        score
    }
}

/// The upper bound `64 - 2 * (the opponent's stable discs)`, if it does not exceed `alpha`.
#[inline(always)]
pub(super) fn stability_bound<K: Kernels>(
    k: K,
    board: Board,
    alpha: WholeDiscs,
    empties: u32,
) -> Option<WholeDiscs> {
    if board.opponent_discs().len()
        < DISCS_WORTH_COUNTING[empties as usize][usize::from(alpha.0 as u8)].into()
    {
        return None;
    }
    let bound = Units(64 - 2 * k.stable(board.passed()).len() as i32);
    (bound <= alpha).then_some(bound)
}

/// The quadrants with an odd number of empties. Who moves first in one tends to move last too.
#[inline(always)]
fn odd_quadrants(Bitboard(empty): Bitboard) -> Bitboard {
    // Folds each quadrant onto its first square by exclusive or, then spreads the parity over the quadrant.
    let mut folded = empty ^ empty >> 1;
    folded ^= folded >> 2;
    folded ^= folded >> 8;
    folded ^= folded >> 16;
    Bitboard((folded & 0x11_0000_0011) * 0x0f0f_0f0f)
}

/// By empties and alpha's low byte: the discs that the opponent needs for a count to be worth its time.
static DISCS_WORTH_COUNTING: [[u8; 256]; 65] = {
    let mut discs = [[u8::MAX; 256]; 65];
    let mut empties = 0;
    while empties <= 64 {
        let mut alpha = stability::LEAST_ALPHA + 2 * empties;
        while alpha <= 64 {
            // Each stable disc takes 2 off the best possible score, so they must take off `needed` in all.
            // Only some discs are stable, so counting them pays only if all of them would take off far more.
            let (needed, surplus) = (64 - alpha, stability::SURPLUS + stability::SURPLUS_PER_EMPTY * empties);
            let surplus = if surplus < needed * 3 / 4 { surplus } else { needed * 3 / 4 };
            discs[empties as usize][alpha as u8 as usize] = ((needed + surplus + 1) / 2) as u8;
            alpha += 1;
        }
        empties += 1;
    }
    discs
};

#[inline(always)]
fn quadrant_of(square: Square) -> Bitboard {
    Bitboard(0x0f0f_0f0f << (square.index() & 0o44))
}

/// Tells the optimiser that the branch which calls it is seldom taken.
#[cold]
#[inline]
fn cold_path() {}
