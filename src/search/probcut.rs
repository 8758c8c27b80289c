//! Multi-ProbCut: when a shallow search is far outside the window, assume the deep one would be.

use super::scout::{Test, scout};
use super::worker::Worker;
use super::{Searched, ordering::Child};
use crate::board::{Board, Score};
use crate::eval::{EvalKernels, Spread};

/// A solve prunes nothing with fewer empties: the probe would cost as much as the proof.
pub(super) const MIN_PRUNED_EMPTIES: u32 = 14;

/// How sure a shallow search must be to stand in for a deep one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Selectivity {
    Percent73,
    Percent87,
    Percent95,
    Percent99,
    /// Nothing is pruned.
    None,
}

impl Selectivity {
    pub fn percent(self) -> u8 {
        [73, 87, 95, 99, 100][self as usize]
    }

    /// A pruned solve is about as large as an exact one with this many fewer empties.
    #[inline(always)]
    pub fn empties_saved(self) -> u32 {
        [6, 3, 1, 0, 0][self as usize]
    }

    /// The half-width of that share of a normal distribution, in tenths of a standard deviation.
    #[inline(always)]
    fn width(self) -> i32 {
        [11, 15, 20, 26, 0][self as usize]
    }
}

/// The depth of the probe for a search of `depth`.
#[inline(always)]
fn probe_depth(depth: u32, solving: bool) -> u32 {
    if solving { depth.saturating_sub(8) / 5 } else { depth * 9 / 20 }
}

/// What counts as one standard deviation, in score units, by empties and depth: for the evaluation
/// and for the probe.
pub(super) struct Margins(Vec<[[i16; 2]; 64]>);

impl Margins {
    pub fn new(spread: &Spread) -> Self {
        let sigmas = |empties, depth: u32| {
            let solving = depth >= empties;
            // A mistake near the root is the likelier to change the move.
            let care = if solving { 1.1 } else { 0.9 + 0.03 * depth.min(24) as f32 };
            let units = |shallow| care * spread.sigma(empties, shallow, depth) * Score::DISC as f32;
            // The evaluation alone must be surer than a probe, as its errors have the heavier tails.
            let tails = if solving { 1.2 } else { 1.7 };
            [(tails * units(0)) as i16, units(probe_depth(depth, solving)) as i16]
        };
        Self(
            (0..64)
                .map(|empties| std::array::from_fn(|depth| sigmas(empties, (depth as u32).min(empties))))
                .collect(),
        )
    }
}

/// The bound to return in place of a search, if the evaluation or a probe is sure enough.
#[inline(always)]
pub(super) fn predict<K: EvalKernels>(
    k: K,
    w: &mut Worker,
    board: Board,
    test: Test,
    estimate: i32,
) -> Searched<Option<i32>> {
    let [rough, fine] = w.shared.margins.0[board.empties() as usize % 64][test.depth as usize % 64];
    let border = test.border();
    let high = estimate > border;
    // One good move that a shallow search misses is enough to undo a low score.
    let width = w.selectivity.width() * if high || test.solving { 10 } else { 12 };
    let (rough, fine) = (i32::from(rough) * width / 100, i32::from(fine) * width / 100);
    let step = if test.solving { Score::DISC } else { 1 };
    let bound = if high { border + step } else { border - if test.solving { step } else { 0 } };

    let lead = (estimate - border).abs();
    if lead >= rough {
        return Ok(Some(bound));
    }
    let depth = probe_depth(test.depth, test.solving);
    let alpha = if high { border + fine } else { border - fine };
    // A probe is worth its cost only if the evaluation gives it a fair chance.
    if depth == 0 || lead < fine * 2 / 5 || alpha.abs() >= Score::MAX {
        return Ok(None);
    }
    let probe = Test { depth, alpha, solving: false, expect_cut: high };
    Ok(((scout(k, w, &Child::estimated(board, estimate), probe)? > alpha) == high).then_some(bound))
}
