//! The `depth`, `nodes`, `time` and `pruned` arguments of a search.

use std::time::Duration;

use pyo3::prelude::*;

use crate::position::whole_number;
use crate::value_error;

/// A search within one of these takes a few hundredths of a second at most.
const BRIEF_DEPTH: u32 = 4;
const BRIEF_NODES: u64 = 100_000;
const BRIEF_EMPTIES: u32 = 12;
const MOST_SECONDS: f64 = i32::MAX as f64;

#[pyclass(module = "flank._native", frozen)]
#[derive(Default)]
pub struct Limits {
    /// `None` if the user set no limit, and so wants the default of whatever was called.
    pub given: Option<flank::Limits>,
    is_tight: bool,
}

#[pymethods]
impl Limits {
    #[new]
    fn new(
        depth: Option<Bound<'_, PyAny>>,
        nodes: Option<Bound<'_, PyAny>>,
        time: Option<f64>,
        pruned: bool,
    ) -> PyResult<Self> {
        let mut limits = Self::default();
        if let Some(depth) = depth {
            let depth = u32::try_from(at_least_one(&depth, "a depth")?).unwrap_or(u32::MAX);
            limits.add(|given| given.depth(depth), depth <= BRIEF_DEPTH);
        }
        if let Some(nodes) = nodes {
            let nodes = at_least_one(&nodes, "a number of nodes")?;
            limits.add(|given| given.nodes(nodes), nodes <= BRIEF_NODES);
        }
        if let Some(time) = time {
            let time = duration(time)?;
            limits.add(|given| given.time(time), false);
        }
        // The default limits prune already.
        if pruned {
            limits.given = limits.given.map(flank::Limits::pruned);
        }
        Ok(limits)
    }
}

impl Limits {
    fn add(&mut self, limit: impl FnOnce(flank::Limits) -> flank::Limits, is_tight: bool) {
        self.given = Some(limit(self.given.take().unwrap_or_default()));
        self.is_tight |= is_tight;
    }

    /// Whether a search of `position` is sure to end before anyone could want to interrupt it.
    pub fn is_brief(&self, position: &flank::Position) -> bool {
        self.is_tight || position.empties() <= BRIEF_EMPTIES
    }

    /// The limits that `flank analyze` would use.
    pub fn for_analysis(&self, position: &flank::Position) -> flank::Limits {
        self.given.clone().unwrap_or_else(|| flank::Analysis::default_limits(position))
    }
}

pub fn duration(seconds: f64) -> PyResult<Duration> {
    let refusal = || value_error(format!("{seconds} is not a time: expected 0 to {MOST_SECONDS} seconds"));
    (0.0..=MOST_SECONDS).contains(&seconds).then(|| Duration::from_secs_f64(seconds)).ok_or_else(refusal)
}

pub fn at_least_one(value: &Bound<'_, PyAny>, what: &str) -> PyResult<u64> {
    whole_number(value, &format!("{what}: expected a whole number from 1"), |number| {
        (number > 0).then_some(number)
    })
}
