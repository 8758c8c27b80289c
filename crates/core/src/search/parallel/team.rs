//! The shared state of one search: the limits, the counts and the work on offer.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crossbeam_utils::CachePadded;

use super::crowds::Crowds;
use super::lockstep::Pace;
use super::offers::Offers;
use super::roster::Roster;
use super::split::SplitPoint;
use crate::search::{Cancel, Effort, Line, Report, TimeSource};
use crate::sys::clock::Instant;
use crate::sys::threads::lock;

/// The totals share one cache line, so each of several threads adds to them only this seldom.
const NODES_BETWEEN_REPORTS: u64 = 8192;
/// In virtual time, how long a thread takes to fetch a split point and its board from another core.
const HAND_OVER: Duration = Duration::from_micros(1);

#[derive(Default)]
pub(in crate::search) struct Counts<Count = u64> {
    pub nodes: Count,
    /// Those of the nodes that are in a sweep, and in the fringe. The team keeps no total of them.
    pub swept_nodes: Count,
    pub fringe_nodes: Count,
    pub evaluations: Count,
    /// In the shared table.
    pub stores: Count,
}

pub(in crate::search) struct Team {
    time_source: TimeSource,
    #[cfg(feature = "virtual-time")]
    pub lockstep: super::Lockstep,
    start: Instant,
    /// In nanoseconds from the start.
    deadline: AtomicU64,
    node_limit: u64,
    cancel: Cancel,
    stopped: AtomicBool,
    counts: CachePadded<Counts<AtomicU64>>,
    /// How many nodes a thread may keep out of `counts`.
    pub unreported_nodes: u64,
    efforts: Mutex<Vec<Effort>>,
    /// By thread; empty if there is only one.
    offers: Vec<CachePadded<Offers>>,
    roster: Roster,
    pub(super) crowds: Crowds,
}

impl Team {
    pub fn new(size: usize, node_limit: Option<u64>, cancel: &Cancel, time_source: TimeSource) -> Self {
        let (sharing, node_limit) = (if size > 1 { size } else { 0 }, node_limit.unwrap_or(u64::MAX));
        Self {
            time_source,
            #[cfg(feature = "virtual-time")]
            lockstep: super::Lockstep::default(),
            start: Instant::now(),
            deadline: u64::MAX.into(),
            node_limit,
            cancel: cancel.clone(),
            stopped: false.into(),
            counts: CachePadded::default(),
            unreported_nodes: (node_limit / 64)
                .checked_div(sharing as u64)
                .unwrap_or(0)
                .min(NODES_BETWEEN_REPORTS),
            efforts: vec![Effort::default(); size].into(),
            offers: (0..sharing).map(|_| CachePadded::default()).collect(),
            roster: Roster::new(sharing),
            crowds: Crowds::new(size),
        }
    }

    #[inline(always)]
    pub fn is_parallel(&self) -> bool {
        !self.offers.is_empty()
    }

    pub fn elapsed(&self) -> Duration {
        match self.time_source {
            TimeSource::System => self.start.elapsed(),
            TimeSource::Nodes { per_second } => {
                Duration::from_secs_f64(self.counts.nodes.load(Relaxed) as f64 / per_second as f64)
            }
            #[cfg(feature = "virtual-time")]
            TimeSource::Virtual => self.lockstep.now(),
        }
    }

    pub fn set_deadline(&self, after_start: Duration) {
        self.deadline.store(after_start.as_nanos().try_into().unwrap_or(u64::MAX), Relaxed);
    }

    pub fn add_counts(&self, counts: Counts) {
        self.counts.nodes.fetch_add(counts.nodes, Relaxed);
        self.counts.evaluations.fetch_add(counts.evaluations, Relaxed);
        self.counts.stores.fetch_add(counts.stores, Relaxed);
    }

    pub fn stores(&self) -> u64 {
        self.counts.stores.load(Relaxed)
    }

    pub fn add_effort(&self, thread_index: usize, effort: Effort) {
        lock(&self.efforts)[thread_index] = effort;
    }

    /// `lines`, with the work done so far.
    pub fn report(&self, lines: Vec<Line>) -> Report {
        let Counts { nodes, evaluations, .. } = &*self.counts;
        Report {
            lines,
            nodes: nodes.load(Relaxed),
            elapsed: self.elapsed(),
            evaluations: evaluations.load(Relaxed),
            efforts: Vec::new(),
        }
    }

    /// The report once all threads have ended. `elapsed` is the time at which the root finished.
    pub fn last_report(&self, lines: Vec<Line>, elapsed: Duration) -> Report {
        Report { elapsed, efforts: std::mem::take(&mut lock(&self.efforts)), ..self.report(lines) }
    }

    /// Whether the search is over. Once true it stays so.
    pub fn must_stop(&self) -> bool {
        let deadline = self.deadline.load(Relaxed);
        let late = deadline != u64::MAX && self.elapsed() >= Duration::from_nanos(deadline);
        if late
            || self.cancel.is_cancelled()
            || (self.node_limit != u64::MAX && self.counts.nodes.load(Relaxed) >= self.node_limit)
        {
            self.stopped.store(true, Relaxed);
        }
        self.stopped.load(Relaxed)
    }

    /// Each thread holds the result while it works, so that a panic on one leaves no other waiting.
    pub fn stop_on_drop(&self) -> impl Drop {
        scopeguard::guard(self, |team| team.stopped.store(true, Relaxed))
    }

    /// Whether anybody could take work from below `split`.
    pub fn has_idle(&self, split: Option<&SplitPoint>) -> bool {
        self.roster.has_idle(split)
    }

    /// Opens `split` to the others, and calls up to `helpers` of them if they are idle.
    pub fn offer(&self, split: &Arc<SplitPoint>, helpers: usize) {
        self.offers[split.owner].push(split.clone());
        self.roster.call(split, helpers);
    }

    pub fn withdraw(&self, split: &SplitPoint) {
        self.offers[split.owner].pop();
    }

    /// Waits for the split point of the highest priority with a move left, until `done` says so.
    /// An owner passes its own as `within`: by helping only below it, it is free when that ends.
    pub fn wait_for_work(
        &self,
        thread_index: usize,
        pace: Option<Pace>,
        within: Option<&SplitPoint>,
        done: impl Fn() -> bool,
    ) -> Option<Arc<SplitPoint>> {
        let mut caller = None;
        while !done() {
            if let Some(pace) = pace {
                pace.spend(HAND_OVER);
            }
            let best_of = |offers: &CachePadded<Offers>| offers.best(within);
            let found = match caller {
                Some(caller) => best_of(&self.offers[caller]),
                None => self.offers.iter().filter_map(best_of).max_by_key(|split| split.priority()),
            };
            if found.is_some() {
                return found;
            }
            // An offer made just now is missed, but its owner will see this thread at its next node.
            self.roster.sign_on(thread_index, within);
            let mut waits = 0;
            while !self.roster.is_called(thread_index) && !done() {
                pause(pace, waits);
                waits = waits.saturating_add(1);
            }
            caller = self.roster.sign_off(thread_index);
        }
        None
    }
}

/// The longer a thread has waited, the more it leaves its core to others, who may need it.
fn pause(pace: Option<Pace>, waits: u32) {
    const LONGEST: Duration = Duration::from_micros(50);
    match (pace, waits) {
        (Some(pace), _) => pace.spend((HAND_OVER * (1 + waits / 2)).min(LONGEST)),
        (None, ..32) => std::hint::spin_loop(),
        (None, 32..400) => std::thread::yield_now(),
        (None, _) => std::thread::sleep(LONGEST),
    }
}
