//! Near the leaves, a node's score is a weighted mean of its search and its own evaluation.
//!
//! A search of a ply or two ends in a single evaluation, and inherits all of its error. The node's own
//! evaluation errs in other ways, so their mean is better than either. It is cheaper too, because the
//! search has to clear a further bound before it may contradict the evaluation.

use crate::search::Tuning;
use crate::search::units::{Units, Value, WHOLE};

#[derive(Clone, Copy)]
pub(super) struct Anchor {
    evaluation: Value,
    /// The evaluation's weight in the mean, in 256ths of the search's weight.
    weight: i32,
}

impl Anchor {
    #[inline(always)]
    pub fn new(evaluation: Value, depth: u32, tuning: &Tuning) -> Self {
        Self { evaluation, weight: (tuning.anchor_weight - tuning.anchor_fade * (depth as i32 - 1)).max(0) }
    }

    /// The score that the search has to exceed for the mean to exceed `bound`.
    #[inline(always)]
    pub fn for_search(self, bound: Value) -> Value {
        let further = bound + (bound - self.evaluation).share(self.weight);
        further.clamp(-Value::INFINITY, Value::INFINITY - Value::STEP)
    }

    #[inline(always)]
    pub fn mean(self, searched: Value) -> Value {
        self.evaluation + Units((searched - self.evaluation).0 * WHOLE / (WHOLE + self.weight))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_that_just_reaches_its_bound_gives_a_mean_at_the_bound() {
        let tuning = Tuning::default();
        for (depth, evaluation, bound) in [(1, 300, -500), (2, -4000, -3000), (4, 0, 0), (9, 700, 100)] {
            let (anchor, bound) = (Anchor::new(Units(evaluation), depth, &tuning), Units(bound));
            assert!((anchor.mean(anchor.for_search(bound)) - bound).abs() <= Value::STEP);
        }
    }

    #[test]
    fn the_evaluation_counts_less_the_deeper_the_search() {
        let mean = |depth| Anchor::new(Units(0), depth, &Tuning::default()).mean(Units(1000)).0;
        assert!(500 < mean(1) && mean(1) < mean(3) && mean(3) < 1000);
        assert_eq!(mean(20), 1000);
    }
}
