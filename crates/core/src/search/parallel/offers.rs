//! The split points that are open to other threads.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use super::split::SplitPoint;
use crate::sys::threads::lock;

/// One thread's split points, outermost first.
#[derive(Default)]
pub(super) struct Offers {
    splits: Mutex<Vec<Arc<SplitPoint>>>,
    /// False once all their moves are known to be taken, so that nobody locks the list for nothing.
    has_moves: AtomicBool,
}

impl Offers {
    pub fn push(&self, split: Arc<SplitPoint>) {
        let mut splits = lock(&self.splits);
        splits.push(split);
        self.has_moves.store(true, Relaxed);
    }

    pub fn pop(&self) {
        lock(&self.splits).pop();
    }

    /// The split point of the highest priority with a move left, among those below `within`.
    pub fn best(&self, within: Option<&SplitPoint>) -> Option<Arc<SplitPoint>> {
        if !self.has_moves.load(Relaxed) {
            return None;
        }
        let splits = lock(&self.splits);
        let mut open = splits.iter().filter(|split| split.wants_help()).peekable();
        if open.peek().is_none() {
            self.has_moves.store(false, Relaxed);
        }
        let allowed = open.filter(|split| within.is_none_or(|own| split.is_below(own)));
        allowed.max_by_key(|split| split.priority()).cloned()
    }
}
