//! The ladder of searches that leads to an answer. Each leaves moves and a score for the next.

use super::probcut::Selectivity::{self, Percent73, Percent87, Percent95, Percent99};
use super::{Certainty, Limits};

/// A depth limit up to this is searched without pruning, so that its result is the true minimax.
const FULL_WIDTH_DEPTH: u32 = 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Pass {
    pub depth: u32,
    pub selectivity: Selectivity,
    pub certainty: Certainty,
}

impl Pass {
    pub fn is_solving(self) -> bool {
        self.certainty != Certainty::Estimate
    }

    pub fn is_proof(self) -> bool {
        self.certainty >= Certainty::Outcome
    }
}

/// The passes for a position, in order. The first is one ply deep and cannot be aborted.
pub(super) fn plan(empties: u32, limits: &Limits) -> Vec<Pass> {
    let estimate = |selectivity| move |depth| Pass { depth, selectivity, certainty: Certainty::Estimate };
    if let Some(depth) = limits.depth.filter(|&depth| depth < empties) {
        let full_width = depth <= FULL_WIDTH_DEPTH && limits.confidence == 100;
        return (1..=depth).map(estimate(if full_width { Selectivity::None } else { Percent73 })).collect();
    }

    // A search that may be stopped takes small steps; one that will finish takes only those that pay.
    let may_stop = limits.nodes.is_some() || limits.time.is_some() || limits.clock.is_some();
    const LEVELS: [Selectivity; 4] = [Percent73, Percent87, Percent95, Percent99];
    let guess_depth = empties.saturating_sub(12) * 3 / 4;
    let (deepest, levels): (u32, &[Selectivity]) = match empties {
        ..=1 => (0, &[]),
        2..=13 => (1, &[]),
        _ if may_stop || limits.confidence < 100 => {
            (empties - 10, &LEVELS[..(empties as usize - 13).div_ceil(2).min(4)])
        }
        14..=16 => (3, &[]),
        17..=20 => (guess_depth, &[Percent73]),
        21..=23 => (guess_depth, &[Percent73, Percent95]),
        _ => (guess_depth, &[Percent73, Percent87, Percent99]),
    };
    let mut passes: Vec<_> = (1..=deepest).map(estimate(Percent73)).collect();
    for &selectivity in levels {
        passes.push(Pass {
            depth: empties,
            selectivity,
            certainty: Certainty::Selective(selectivity.percent()),
        });
        if selectivity.percent() >= limits.confidence {
            return passes;
        }
    }
    let proof = |certainty| Pass { depth: empties, selectivity: Selectivity::None, certainty };
    if limits.outcome_only || (may_stop && limits.lines == 1 && !levels.is_empty()) {
        passes.push(proof(Certainty::Outcome));
    }
    if !limits.outcome_only {
        passes.push(proof(Certainty::Exact));
    }
    passes
}
