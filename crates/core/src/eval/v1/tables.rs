//! The linear model: each row holds one score, and the scores are added up.

use bytemuck::{Pod, Zeroable};

use super::{Features, ROWS};
use crate::eval::patterns::MAX_EMPTIES;

pub const EMPTIES_PER_PHASE: usize = 4;
pub const PHASES: usize = MAX_EMPTIES / EMPTIES_PER_PHASE + 1;

/// By phase and row, in score units.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Tables(pub [[i16; ROWS]; PHASES]);

impl Tables {
    #[inline(always)]
    pub(super) fn evaluate(&self, features: &Features) -> i32 {
        let scores = &self.0[features.empties / EMPTIES_PER_PHASE];
        let mut total = 0;
        for row in features.rows {
            total += i32::from(scores[row]);
        }
        total
    }
}
