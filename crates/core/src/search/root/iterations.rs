//! The iterations that lead to an answer. Each leaves best moves and a score for the next.

use crate::search::alphabeta::Window;
use crate::search::selectivity::Selectivity::{self, Percent73, Percent87, Percent95, Percent99};
use crate::search::units::Value;
use crate::search::{Certainty, Limits, Tuning};

/// Unless pruning is asked for, a depth limit up to this is searched in full, so that its result is the true minimax.
const FULL_WIDTH_DEPTH: u32 = 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Iteration {
    pub depth: u32,
    pub selectivity: Selectivity,
    pub certainty: Certainty,
}

impl Iteration {
    pub fn is_solving(self) -> bool {
        self.certainty != Certainty::Estimate
    }

    pub fn window(self, alpha: Value, beta: Value) -> Window {
        Window { depth: self.depth, solving: self.is_solving(), alpha, beta }
    }

    pub fn is_proof(self) -> bool {
        self.certainty >= Certainty::Outcome
    }
}

/// The iterations for a position, in order. The first is one ply deep and cannot be aborted.
pub(super) fn plan(empties: u32, limits: &Limits, tuning: &Tuning) -> Vec<Iteration> {
    if let Some(depth) = limits.depth.filter(|&depth| depth < empties) {
        let full_width = depth <= FULL_WIDTH_DEPTH && limits.cut_percent == 100 && !limits.pruned;
        return estimates(depth, if full_width { Selectivity::None } else { Percent73 });
    }

    // A search that may be stopped takes small steps; one that will finish takes only the steps that save time.
    let may_stop =
        limits.open_ended || limits.nodes.is_some() || limits.time.is_some() || limits.clock.is_some();
    const LEVELS: [Selectivity; 4] = [Percent73, Percent87, Percent95, Percent99];
    let every_level = |empties: u32| &LEVELS[..(empties as usize - 13).div_ceil(2).min(LEVELS.len())];
    let guess_depth = (empties.saturating_sub(12) * tuning.guess_depth_share as u32 / 1000)
        .max(tuning.least_guess_depth as u32);
    let (deepest, levels): (u32, &[Selectivity]) = match empties {
        ..=1 => (0, &[]),
        2..=13 => (1, &[]),
        // For its time, the midgame search is the more accurate right up to the end.
        _ if may_stop => (empties - 1, every_level(empties)),
        _ if limits.cut_percent < 100 => (empties - 10, every_level(empties)),
        _ if empties < tuning.one_selective_empties as u32 => (guess_depth, &[]),
        _ if empties < tuning.two_selective_empties as u32 => (guess_depth, &[Percent73]),
        _ if empties < tuning.three_selective_empties as u32 => (guess_depth, &[Percent73, Percent95]),
        _ => (guess_depth, &[Percent73, Percent87, Percent99]),
    };
    let mut iterations = estimates(deepest, Percent73);
    for &selectivity in levels {
        iterations.push(Iteration {
            depth: empties,
            selectivity,
            certainty: Certainty::Selective(selectivity.confidence(empties, tuning)),
        });
        if selectivity.cut_percent() >= limits.cut_percent {
            return iterations;
        }
    }
    let proof = |certainty| Iteration { depth: empties, selectivity: Selectivity::None, certainty };
    if limits.outcome_only || (may_stop && limits.lines == 1 && !levels.is_empty()) {
        iterations.push(proof(Certainty::Outcome));
    }
    if !limits.outcome_only {
        iterations.push(proof(Certainty::Exact));
    }
    iterations
}

/// The midgame iterations up to `deepest`. A pruned tree grows so slowly that it takes two plies at a time.
fn estimates(deepest: u32, selectivity: Selectivity) -> Vec<Iteration> {
    let step = if selectivity == Selectivity::None { 1 } else { 2 };
    let depths = (1..=deepest).filter(|depth| *depth == 1 || (deepest - depth).is_multiple_of(step));
    depths.map(|depth| Iteration { depth, selectivity, certainty: Certainty::Estimate }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plan(empties: u32, limits: &Limits) -> Vec<Iteration> {
        super::plan(empties, limits, &Tuning::default())
    }

    fn certainties(empties: u32, limits: &Limits) -> Vec<Certainty> {
        let mut all: Vec<_> = plan(empties, limits).iter().map(|iteration| iteration.certainty).collect();
        all.dedup();
        all
    }

    #[test]
    fn every_plan_begins_one_ply_deep_and_only_gets_deeper_or_more_careful() {
        let any = Limits::default;
        for limits in [any(), any().depth(9), any().nodes(1), any().outcome_only(), any().cut_percent(87)] {
            for empties in 1..=64 {
                let plan = plan(empties, &limits);
                assert_eq!(plan[0].depth, 1);
                assert!(
                    plan.is_sorted_by(
                        |a, b| (a.depth, a.selectivity, a.certainty) < (b.depth, b.selectivity, b.certainty)
                    ),
                    "{plan:?}"
                );
                assert!(plan.iter().all(|iteration| iteration.is_solving() == (iteration.depth == empties)));
            }
        }
    }

    #[test]
    fn a_low_depth_is_pruned_only_on_request() {
        let prunes = |limits| plan(40, &limits).iter().any(|each| each.selectivity != Selectivity::None);
        let any = Limits::default;
        assert_eq!(
            [any().depth(10), any().depth(11), any().depth(4).pruned()].map(prunes),
            [false, true, true]
        );
    }

    #[test]
    fn a_search_that_may_be_stopped_takes_every_step() {
        use Certainty::*;
        let stated = |level: Selectivity, empties| Selective(level.confidence(empties, &Tuning::default()));
        let [a, b, c, d] = [Percent73, Percent87, Percent95, Percent99].map(|level| stated(level, 46));
        let steps = [Estimate, a, b, c, d, Outcome, Exact];
        for limits in [Limits::default().open_ended(), Limits::default().nodes(1)] {
            assert_eq!(certainties(46, &limits), steps);
            let depths: Vec<_> = plan(46, &limits).iter().map(|iteration| iteration.depth).collect();
            assert_eq!(depths[..24], [(1..=45).step_by(2).collect(), vec![46]].concat());
        }
        assert_eq!(certainties(20, &Limits::default()), [Estimate, stated(Percent73, 20), Exact]);
    }
}
