//! The board operations that the search spends its time in, once for each instruction set.
//!
//! Code that uses them is generic over [`Kernels`] and is compiled once for each; see [`dispatch`].
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod dispatch;
mod edges;
mod held;
mod lanes;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
#[cfg(target_feature = "simd128")]
mod simd128;
mod tables;
#[cfg(test)]
mod tests;

pub use super::Bitboard;
pub use dispatch::Cpu;
pub use dispatch::{Isa, UnsupportedCpu, per_isa, with_kernels};
pub use held::HeldBoard;
pub use lanes::{LaneKernels, Lanes, WIDTH};
#[cfg(target_arch = "aarch64")]
pub use neon::Neon;
pub use portable::Portable;
#[cfg(target_feature = "simd128")]
pub use simd128::Simd128;
#[cfg(target_arch = "x86_64")]
pub use {avx2::Avx2, avx512::Avx512};

use super::{Board, Square};

/// The squares that each side could play if it were to move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mobility {
    pub mover: Bitboard,
    pub opponent: Bitboard,
}

/// A zero-sized token for one instruction set. Only feature detection makes one, so holding it
/// proves that the CPU has the instructions. Every implementation gives the same answers.
pub trait Kernels: Copy + Send + Sync + 'static {
    const CPU: Cpu;

    /// A set of squares in the kind of register that these kernels work in. Moving a set between
    /// a vector and an ordinary register takes as long as a third of a flip, so the solver keeps
    /// its boards in this form from one ply to the next.
    type Held: Copy;

    fn hold(self, set: Bitboard) -> Self::Held;

    fn release(self, set: Self::Held) -> Bitboard;

    /// The squares that are in one set but not in both.
    fn toggle(self, set: Self::Held, by: Self::Held) -> Self::Held;

    /// The squares just past a run of the opponent's discs that starts at one of the mover's.
    /// The empty ones among them are the legal moves; which others are included may vary.
    fn beyond_runs(self, board: HeldBoard<Self>) -> Bitboard;

    /// The discs turned by a move on the empty `square`; none if it is illegal.
    fn held_flips(self, board: HeldBoard<Self>, square: Square) -> Self::Held;

    /// How many discs the owner of `discs` turns by playing `square`, the only empty one.
    fn last_flip_count(self, discs: Self::Held, square: Square) -> i32;

    /// Discs of the mover that can never flip. It may miss some, and never names a wrong one.
    fn stable(self, board: Board) -> Bitboard;

    /// The squares the mover can play.
    #[inline(always)]
    fn moves(self, board: Board) -> Bitboard {
        self.beyond_runs(HeldBoard::new(self, board)) & board.empty_squares()
    }

    #[inline(always)]
    fn flips(self, board: Board, square: Square) -> Bitboard {
        self.release(self.held_flips(HeldBoard::new(self, board), square))
    }

    /// The moves of the mover and of the opponent.
    #[inline(always)]
    fn mobility(self, board: Board) -> Mobility {
        Mobility { mover: self.moves(board), opponent: self.moves(board.passed()) }
    }

    /// The board after a legal move.
    #[inline(always)]
    fn play(self, board: Board, square: Square) -> Board {
        board.after(square, self.flips(board, square))
    }
}

/// Starts loading `item` into the cache.
#[inline(always)]
pub fn prefetch<T>(item: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of x86-64, and a prefetch has no effect that a program can see.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(item.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch has no effect that a program can see.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) item, options(nostack, readonly, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = item;
}
