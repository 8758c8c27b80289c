//! The evaluation's arithmetic, once for each instruction set. All give the same integers.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod fitting;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
#[cfg(target_feature = "simd128")]
mod simd128;
#[cfg(test)]
mod tests;

use std::array::from_fn;

use super::network::{Head, Pooled, Row, Rows};
use super::patterns::{ACCESS_POWERS, AccessNumbers, DISC_POWERS, DiscNumbers, Features};
use super::shapes::Group;
use crate::board::Board;
use crate::board::kernels::{LaneKernels, Mobility};
pub use fitting::{Fine, FittingKernels, Floats};

pub trait EvalKernels: FittingKernels + LaneKernels {
    /// Each disc pattern's squares read as a number in base 3.
    #[inline(always)]
    fn disc_numbers(self, board: Board) -> DiscNumbers {
        DISC_POWERS.of_sides(self, board.mover, board.opponent)
    }

    /// Each access pattern's squares read as a number in base 4.
    #[inline(always)]
    fn access_numbers(self, moves: Mobility) -> AccessNumbers {
        let [numbers] = ACCESS_POWERS.of_sides(self, moves.mover.0, moves.opponent.0);
        from_fn(|pattern| numbers[pattern].into())
    }

    #[inline(always)]
    fn add_numbers(self, a: Group, b: Group) -> Group {
        from_fn(|pattern| a[pattern].wrapping_add(b[pattern]))
    }

    #[inline(always)]
    fn subtract_numbers(self, a: Group, b: Group) -> Group {
        from_fn(|pattern| a[pattern].wrapping_sub(b[pattern]))
    }

    #[inline(always)]
    fn least_numbers(self, a: Group, b: Group) -> Group {
        from_fn(|pattern| a[pattern].min(b[pattern]))
    }

    /// The network's first layer.
    fn pool(self, rows: &Rows, features: &Features) -> Pooled;

    /// The network's output, before its last shift and bias.
    fn head(self, head: &Head, pooled: &Pooled) -> i32;
}

/// The row that one pattern picks.
#[inline(always)]
fn row_of<'a>(rows: &'a Rows, features: &Features, shape: usize, turn: usize) -> &'a Row {
    // SAFETY: an offset is a whole number of rows, and a pattern's row is always within `Rows`.
    unsafe { &*rows.as_ptr().byte_add(features.offset(shape, turn)) }
}
