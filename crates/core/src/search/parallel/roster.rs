//! Which threads are idle, so that an offer can wake just the threads that may take it.
//!
//! An idle thread watches one word of its own, and a busy one reads words that change only when
//! somebody goes idle. Neither takes a lock.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};

use crossbeam_utils::CachePadded;

use super::split::SplitPoint;

/// A thread's state is one of these, or the address of the split point that it owns and waits at,
/// or an odd number that names the thread which has called it.
const BUSY: usize = 0;
const FREE: usize = 2;

pub(super) struct Roster {
    states: Vec<CachePadded<AtomicUsize>>,
    /// Never fewer than the threads that are `FREE`.
    free: CachePadded<AtomicUsize>,
}

fn waiting_at(split: &SplitPoint) -> usize {
    std::ptr::from_ref(split).addr()
}

impl Roster {
    pub fn new(threads: usize) -> Self {
        Self { states: (0..threads).map(|_| CachePadded::default()).collect(), free: CachePadded::default() }
    }

    /// Marks a thread as ready for any work, or only for work below a split point of its own.
    pub fn sign_on(&self, thread: usize, within: Option<&SplitPoint>) {
        if within.is_none() {
            self.free.fetch_add(1, Relaxed);
        }
        self.states[thread].store(within.map_or(FREE, waiting_at), Relaxed);
    }

    pub fn is_called(&self, thread: usize) -> bool {
        self.states[thread].load(Relaxed) % 2 == 1
    }

    /// Marks a thread as busy again, and says who has called it.
    pub fn sign_off(&self, thread: usize) -> Option<usize> {
        let state = self.states[thread].swap(BUSY, Acquire);
        if state == FREE {
            self.free.fetch_sub(1, Relaxed);
        }
        (state % 2 == 1).then_some(state / 2)
    }

    /// Whether anybody could take work from below `split`.
    pub fn has_idle(&self, split: Option<&SplitPoint>) -> bool {
        let owner_waits = |split: &SplitPoint| self.states[split.owner].load(Relaxed) == waiting_at(split);
        self.free.load(Relaxed) > 0 || split.is_some_and(|split| split.ancestry().any(owner_waits))
    }

    /// Calls up to `wanted` threads to `split`. Owners go first, since they can go nowhere else.
    pub fn call(&self, split: &SplitPoint, mut wanted: usize) {
        let call = |thread: usize, state: usize| {
            let word = &self.states[thread];
            word.load(Relaxed) == state
                && word.compare_exchange(state, 2 * split.owner + 1, AcqRel, Relaxed).is_ok()
        };
        for above in split.ancestry() {
            wanted -= usize::from(wanted > 0 && call(above.owner, waiting_at(above)));
        }
        for thread in 0..self.states.len() {
            if wanted == 0 || self.free.load(Relaxed) == 0 {
                return;
            }
            if call(thread, FREE) {
                self.free.fetch_sub(1, Relaxed);
                wanted -= 1;
            }
        }
    }
}
