//! The network of format 1. Its rows have 32 lanes, which are summed in 16 bits and pooled singly.

use bytemuck::{Pod, Zeroable};

use super::{Features, PATTERNS, ROWS};
use crate::eval::network::{Heads, POOLED, Pooled};
use crate::eval::{EvalKernels, TURNS};

/// The ending has rows of its own below this many empties.
const STAGE_BORDER: usize = 26;
/// Sums of rows, in which 1.0 is 256, are clipped to `0..=CLIP`.
const CLIP: i16 = 255;
const SQUARE_SHIFT: i32 = 4;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Network {
    stages: [[[i8; POOLED]; ROWS]; 2],
    heads: Heads,
}

impl Network {
    #[inline(always)]
    pub(super) fn evaluate<K: EvalKernels>(&self, k: K, features: &Features) -> i32 {
        let rows = &self.stages[usize::from(features.empties >= STAGE_BORDER)];
        let (mut context, mut pooled) = ([0; POOLED], [0; POOLED]);
        for &row in &features.rows[PATTERNS..] {
            add_row(k, &mut context, &rows[row]);
        }
        for turn in 0..TURNS {
            let mut sum = context;
            for shape in 0..PATTERNS / TURNS {
                add_row(k, &mut sum, &rows[features.rows[shape * TURNS + turn]]);
            }
            let mut squares = [0; POOLED];
            for lane in 0..POOLED {
                let clipped = sum[lane].clamp(0, CLIP) as u16;
                squares[lane] = ((clipped * clipped) >> SQUARE_SHIFT) as i16;
            }
            pooled = k.add_fine(pooled, squares);
        }
        self.heads.score(k, features.empties, &pooled)
    }
}

#[inline(always)]
fn add_row<K: EvalKernels>(k: K, sum: &mut Pooled, row: &[i8; POOLED]) {
    let mut widened = [0; POOLED];
    for lane in 0..POOLED {
        widened[lane] = row[lane].into();
    }
    *sum = k.add_fine(*sum, widened);
}
