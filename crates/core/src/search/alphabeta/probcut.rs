//! Multi-ProbCut: when a shallow search is far outside the window, assume the deep one would be.

use super::null_window::{NullWindow, scout};
use crate::board::{Board, Score};
use crate::eval::{EvalKernels, ProbCutModel};
use crate::search::ordering::Child;
use crate::search::units::{Units, Value};
use crate::search::worker::Worker;
use crate::search::{Searched, Tuning};

/// A solve prunes nothing with fewer empties: the probe would cost as much as the proof.
pub(super) const MIN_PRUNED_EMPTIES: u32 = 14;

/// The depth of the shallow search, the probe, that stands in for one of `depth`.
#[inline(always)]
fn probe_depth(depth: u32, solving: bool, tuning: &Tuning) -> u32 {
    if solving { depth.saturating_sub(8) / 5 } else { depth * tuning.probe_depth_share as u32 / 1000 }
}

/// How far off a prediction of a node's score typically is: one standard deviation, in score units.
#[derive(Clone, Copy)]
struct Deviations {
    evaluation: i16,
    probe: i16,
}

/// The deviations by empties and depth.
pub(in crate::search) struct Margins(Vec<[Deviations; 64]>);

impl Margins {
    pub fn new(model: &ProbCutModel, tuning: &Tuning) -> Self {
        let factor = |thousandths: i32| thousandths as f32 / 1000.0;
        let deviations = |empties, depth: u32| {
            let solving = depth >= empties;
            let (scale, static_scale) = if solving {
                (factor(tuning.solve_margin_scale), factor(tuning.solve_static_margin_scale))
            } else {
                let for_depth = factor(tuning.margin_scale_per_ply) * depth.min(24) as f32;
                (
                    factor(tuning.margin_scale) + for_depth,
                    factor(
                        tuning.static_margin_scale
                            + tuning.static_margin_scale_per_ply * depth.min(24) as i32,
                    ),
                )
            };
            let units = |shallow| scale * model.sigma(empties, shallow, depth) * Score::DISC as f32;
            Deviations {
                evaluation: (static_scale * units(0)) as i16,
                probe: units(probe_depth(depth, solving, tuning)) as i16,
            }
        };
        let by_depth =
            |empties| std::array::from_fn(|depth| deviations(empties, (depth as u32).min(empties)));
        Self((0..64).map(by_depth).collect())
    }
}

/// The margins by which the evaluation, and a probe, must clear the threshold on the side of `evaluation`.
#[inline(always)]
fn margins(w: &Worker, board: Board, window: NullWindow, evaluation: Value) -> [Value; 2] {
    let deviations = w.shared.margins.0[board.empties() as usize % 64][window.depth as usize % 64];
    let is_plain = window.solving || evaluation > window.threshold();
    let scale = w.selectivity.half_width()
        * if is_plain { 1000 } else { w.shared.tuning.fail_low_margin_scale }
        / 100;
    [Units(deviations.evaluation.into()) * scale / 100, Units(deviations.probe.into()) * scale / 100]
}

/// The bound to return in place of a search, if the evaluation alone is sure enough.
#[inline(always)]
pub(super) fn by_evaluation(
    w: &Worker,
    board: Board,
    window: NullWindow,
    evaluation: Value,
) -> Option<Value> {
    let [margin, _] = margins(w, board, window, evaluation);
    let lead = evaluation - window.threshold();
    if lead.abs() < margin {
        return None;
    }
    let bound = window.nearest_bound(lead.0 > 0);
    // Claiming part of the lead lets the table answer for other windows.
    Some(if window.solving { bound } else { bound + lead * w.shared.tuning.claimed_lead / 1000 })
}

/// The bound to return in place of a search, if a probe is sure enough.
#[inline(always)]
pub(super) fn by_probe<K: EvalKernels>(
    k: K,
    w: &mut Worker,
    board: Board,
    window: NullWindow,
    evaluation: Value,
) -> Searched<Option<Value>> {
    let (tuning, threshold) = (w.shared.tuning, window.threshold());
    let depth = probe_depth(window.depth, window.solving, tuning);
    if depth == 0 {
        return Ok(None);
    }
    let ([_, margin], high) = (margins(w, board, window, evaluation), evaluation > threshold);
    let alpha = if high { threshold + margin } else { threshold - margin };
    // A probe is worth its cost only if the evaluation gives it a fair chance.
    let gate = if window.solving { tuning.solve_probe_gate } else { tuning.probe_gate };
    if (evaluation - threshold).abs() < margin * gate / 1000 || alpha.abs() >= Value::WIPEOUT {
        return Ok(None);
    }
    let probe = NullWindow { depth, alpha, solving: false, expect_cut: high, on_pv: false };
    let agrees = (scout(k, w, &Child::evaluated(board, evaluation), probe)? > alpha) == high;
    Ok(agrees.then_some(window.nearest_bound(high)))
}
