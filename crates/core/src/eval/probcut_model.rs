//! How far a shallow search is off from a deep one. ProbCut prunes by it.

use bytemuck::{Pod, Zeroable};

/// Two linear fits to the logarithm of the standard deviation, in discs.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct ProbCutModel {
    /// Against a deeper search that ends in evaluations.
    pub midgame: [f32; ProbCutModel::TERMS],
    /// Against the exact score.
    pub exact: [f32; ProbCutModel::TERMS],
}

impl ProbCutModel {
    pub const TERMS: usize = 5;
    /// The most empties at which exact scores are sampled. The fit is held level beyond.
    pub const MAX_EXACT_EMPTIES: u32 = 22;
    /// About five discs everywhere, for weights that have not been calibrated.
    pub const UNCALIBRATED: Self =
        Self { midgame: [1.6, 0.0, 0.0, 0.0, 0.0], exact: [1.6, 0.0, 0.0, 0.0, 0.0] };

    /// The terms of the linear fit. A `deep` equal to `empties` stands for the exact score.
    pub fn terms(empties: u32, shallow: u32, deep: u32) -> [f32; Self::TERMS] {
        let (phase, gap) = if deep >= empties {
            (empties.min(Self::MAX_EXACT_EMPTIES), 1)
        } else {
            (empties.min(56), deep.saturating_sub(shallow).clamp(1, 12))
        };
        let phase = phase as f32 / 30.0;
        [1.0, phase, phase * phase, libm::sqrtf(shallow.min(10) as f32), libm::logf(gap as f32)]
    }

    /// The standard deviation of the deep score minus the shallow one, in discs.
    pub fn sigma(&self, empties: u32, shallow: u32, deep: u32) -> f32 {
        let fit = if deep >= empties { &self.exact } else { &self.midgame };
        // libm, so that every platform prunes alike.
        libm::expf(
            fit.iter().zip(Self::terms(empties, shallow, deep)).map(|(weight, term)| weight * term).sum(),
        )
    }
}
