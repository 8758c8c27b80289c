//! The pattern-fed network.
//!
//! Each pattern picks a row of 64 bytes. For each quarter turn, its rows and the context rows are added,
//! and the positive sums are squared. The squares of the four turns and of two neighbouring lanes are added
//! into 32 pooled values. A head for the number of empties turns the pooled values into a score, through 16 hidden units
//! and directly.

use bytemuck::{Pod, Zeroable};

use super::EvalKernels;
use super::patterns::{DISCS, Features, MAX_EMPTIES, ROWS, for_each_shape};
use super::shapes::TURNS;
use crate::board::kernels::prefetch;

pub const LANES: usize = 64;
pub const POOLED: usize = LANES / 2;
pub const HIDDEN: usize = 16;

/// The integer that stands for 1.0 in a row. Sums of rows are bytes too: each addition saturates at ±1.0.
pub const ROW_ONE: i32 = 128;
/// A pair of squares is shifted down by this much, so that the pairs of four turns add up within 16 bits.
pub const SQUARE_SHIFT: i32 = 2;
pub const POOLED_ONE: i32 = (ROW_ONE * ROW_ONE) >> SQUARE_SHIFT;
/// The integer that stands for 1.0 in a weight of a head.
pub const WEIGHT_ONE: i32 = 512;
/// Brings a hidden unit back to the scale of the pooled values.
pub const HIDDEN_SHIFT: i32 = WEIGHT_ONE.ilog2() as i32;
/// From the output, where 1.0 is 16 discs, to score units.
pub const OUTPUT_SHIFT: i32 = 10;

/// One cache line.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Row(pub [i8; LANES]);

pub type Rows = [Row; ROWS];
pub type Pooled = [i16; POOLED];

/// All sums in a head wrap, so that any file gives the same scores on every CPU.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Head {
    /// By pair of pooled values, hidden unit and value of the pair: the order of a multiply-add instruction.
    pub hidden: [[[i16; 2]; HIDDEN]; POOLED / 2],
    pub hidden_bias: [i32; HIDDEN],
    pub output: [i32; HIDDEN],
    /// From the pooled values straight to the output.
    pub bypass: Pooled,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Heads {
    pub by_empties: [Head; MAX_EMPTIES + 1],
    /// In score units, by empties; padded to a whole cache line.
    pub output_bias: [i32; 64],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Network {
    pub rows: Rows,
    pub heads: Heads,
}

impl Network {
    /// Fetches the rows of the disc shapes. The access and context rows are so few that they stay in the cache.
    #[inline(always)]
    pub(super) fn prefetch(&self, features: &Features) {
        // Hidden from the optimiser, which would extract each number from a vector rather than load it.
        let features = std::hint::black_box(features);
        for_each_shape!(shape => {
            for turn in 0..if shape < DISCS.len() { TURNS } else { 0 } {
                prefetch(self.rows.as_ptr().wrapping_byte_add(features.offset(shape, turn)));
            }
        });
    }

    #[inline(always)]
    pub(super) fn evaluate<K: EvalKernels>(&self, k: K, features: &Features) -> i32 {
        let (heads, empties) = (&self.heads, features.empties());
        let output = k.head(&heads.by_empties[empties], &k.pool(&self.rows, features));
        (output >> OUTPUT_SHIFT).wrapping_add(heads.output_bias[empties])
    }
}
