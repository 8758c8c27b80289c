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

use super::network::{Head, Pooled, Rows};
use super::patterns::{DISC_POWERS, DiscNumbers, Features};
use super::shapes::Group;
use crate::board::Board;
pub use fitting::{Fine, FittingKernels, Floats};

pub trait EvalKernels: FittingKernels {
    /// Each disc pattern's squares read as a number in base 3.
    #[inline(always)]
    fn disc_numbers(self, board: Board) -> DiscNumbers {
        DISC_POWERS.of_sides(self, board.mover, board.opponent)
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
