//! Running many threads in virtual time, to predict how a machine with that many cores would do.
//!
//! Each thread has a clock that its own work advances. Only the thread whose clock is furthest
//! behind runs, so the threads meet each other's splits, cut-offs and table entries in the order
//! that they would if all ran at once. The memory traffic between real cores is left out.
//!
//! The threads must change places at every use of the table. With longer turns, one would take up where another left
//! off, rather than repeat its work as on a real machine. So they are coroutines, which change places cheaply.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::Counts;

// The prices of work, in nanoseconds. `scripts/fit_prices.py` fits them.
const NODE_NANOS: u64 = 19;
const SWEPT_NODE_NANOS: u64 = 7;
const FRINGE_NODE_NANOS: u64 = 113;
const EVALUATION_NANOS: u64 = 143;

/// In nanoseconds.
#[derive(Default)]
pub(in crate::search) struct Lockstep {
    /// The clock of the thread that is running.
    now: AtomicU64,
    /// The earliest of the other clocks.
    until: AtomicU64,
}

/// One thread's place in a [`Lockstep`].
#[derive(Clone, Copy)]
pub(in crate::search) struct Pace<'a> {
    lockstep: &'a Lockstep,
    give_way: &'a dyn Fn(),
}

impl Pace<'_> {
    /// Advances the thread's clock, and waits until no other is behind it.
    pub fn spend(self, time: Duration) {
        let now = self.lockstep.now.load(Relaxed) + time.as_nanos() as u64;
        self.lockstep.now.store(now, Relaxed);
        if now > self.lockstep.until.load(Relaxed) {
            (self.give_way)();
        }
    }
}

impl Lockstep {
    pub fn time_of(work: &Counts) -> Duration {
        let plain_nodes = work.nodes - work.swept_nodes - work.fringe_nodes;
        Duration::from_nanos(
            NODE_NANOS * plain_nodes
                + SWEPT_NODE_NANOS * work.swept_nodes
                + FRINGE_NODE_NANOS * work.fringe_nodes
                + EVALUATION_NANOS * work.evaluations,
        )
    }

    pub fn now(&self) -> Duration {
        Duration::from_nanos(self.now.load(Relaxed))
    }

    /// Runs `lead` as thread 0 and `help` as each of the other `threads`, all on the calling thread.
    #[cfg(feature = "virtual-time")]
    pub fn run<R>(&self, threads: usize, help: impl Fn(usize, Pace), lead: impl FnOnce(Pace) -> R) -> R {
        use std::cell::{Cell, RefCell};
        use std::cmp::Reverse;
        use std::collections::BinaryHeap;

        /// As much as a real thread has.
        const STACK_WORDS: usize = (2 << 20) / size_of::<usize>();

        let (lead, result) = (Cell::new(Some(lead)), Cell::new(None));
        let job = |thread, pace: Pace| match lead.take() {
            Some(lead) => result.set(Some(lead(pace))),
            None => help(thread, pace),
        };
        let start = |thread| {
            generator::Gn::<()>::new_scoped_opt_local(STACK_WORDS, move |scope| {
                let scope = RefCell::new(scope);
                job(thread, Pace { lockstep: self, give_way: &|| scope.borrow_mut().yield_with(()) });
            })
        };
        let mut coroutines: Vec<_> = (0..threads).map(start).collect();
        let mut clocks: BinaryHeap<_> = (0..threads).map(|thread| Reverse((0, thread))).collect();
        while let Some(Reverse((now, thread))) = clocks.pop() {
            self.now.store(now, Relaxed);
            self.until.store(clocks.peek().map_or(u64::MAX, |&Reverse((next, _))| next), Relaxed);
            coroutines[thread].resume();
            if !coroutines[thread].is_done() {
                clocks.push(Reverse((self.now.load(Relaxed), thread)));
            }
        }
        result.take().expect("thread 0 runs first, and so leads")
    }
}
