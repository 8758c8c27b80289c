//! Running many threads in virtual time, to predict how a machine with that many cores would do.
//!
//! Each thread has a clock that its own work advances. Only the thread whose clock is furthest
//! behind runs, so the threads meet each other's splits, cut-offs and table entries in the order
//! that they would if all ran at once. The memory traffic between real cores is left out.

use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use super::Counts;
use crate::sys::threads::lock;

/// The prices of work. Only their ratio matters much, and it comes from a profile of a solve.
const NODE_NANOS: u64 = 16;
const EVALUATION_NANOS: u64 = 64;
/// The time that a thread takes to fetch a split point and its board from another core.
pub(super) const HAND_OVER: Duration = Duration::from_micros(1);

pub(super) struct Lockstep {
    /// A thread that has ended has [`Duration::MAX`].
    clocks: Mutex<Vec<Duration>>,
    turns: Vec<Condvar>,
}

fn furthest_behind(clocks: &[Duration]) -> usize {
    (0..clocks.len()).min_by_key(|&thread| clocks[thread]).unwrap_or(0)
}

impl Lockstep {
    pub fn new(threads: usize) -> Self {
        Self {
            clocks: vec![Duration::ZERO; threads].into(),
            turns: (0..threads).map(|_| Condvar::new()).collect(),
        }
    }

    pub fn time_of(work: &Counts) -> Duration {
        Duration::from_nanos(NODE_NANOS * work.nodes + EVALUATION_NANOS * work.evaluations)
    }

    /// The clock of the thread that is running.
    pub fn now(&self) -> Duration {
        let clocks = lock(&self.clocks);
        clocks[furthest_behind(&clocks)]
    }

    /// Advances a thread's clock, and waits until no other is behind it.
    pub fn spend(&self, thread: usize, time: Duration) {
        let mut clocks = lock(&self.clocks);
        clocks[thread] = clocks[thread].saturating_add(time);
        let next = furthest_behind(&clocks);
        if next == thread {
            return;
        }
        self.turns[next].notify_one();
        let must_wait =
            |clocks: &mut Vec<_>| clocks[thread] != Duration::MAX && furthest_behind(clocks) != thread;
        drop(self.turns[thread].wait_while(clocks, must_wait).unwrap_or_else(PoisonError::into_inner));
    }
}
