//! The evaluation's arithmetic, once for each instruction set. All give the same integers.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod floats;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
#[cfg(test)]
mod tests;

use super::network::{Head, LANES, Rows};
use super::patterns::{Features, PATTERNS};
use crate::board::Board;
pub(crate) use floats::{FloatKernels, Floats};

pub(crate) trait EvalKernels: FloatKernels {
    /// Each pattern's squares read as a number in base 3. Working them out afresh has no branch,
    /// which makes it as fast as updating them disc by disc, and the search keeps no state for it.
    fn pattern_numbers(self, board: Board) -> [u16; PATTERNS];

    /// The network's first layer.
    fn pool(self, rows: &Rows, features: &Features) -> [i16; LANES];

    /// The network's output, before its last shift and bias.
    fn head(self, head: &Head, pooled: &[i16; LANES]) -> i32;
}
