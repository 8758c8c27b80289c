//! Three words that any thread may read or replace, with no waiting and no torn read.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::atomic::{AtomicU64, fence};

#[derive(Default)]
#[repr(C)]
pub(super) struct SeqLock {
    /// Odd while a writer is at work.
    sequence: AtomicU64,
    words: [AtomicU64; 3],
}

impl SeqLock {
    /// May mix the words of two writes.
    #[inline(always)]
    pub fn peek(&self) -> [u64; 3] {
        [self.words[0].load(Relaxed), self.words[1].load(Relaxed), self.words[2].load(Relaxed)]
    }

    /// The words of one write, or nothing if a writer interfered.
    #[inline(always)]
    pub fn read(&self) -> Option<[u64; 3]> {
        let before = self.sequence.load(Acquire);
        let words = self.peek();
        fence(Acquire);
        (before.is_multiple_of(2) && self.sequence.load(Relaxed) == before).then_some(words)
    }

    /// If another writer is here, the update is dropped.
    #[inline(always)]
    pub fn update(&self, change: impl FnOnce([u64; 3]) -> [u64; 3]) {
        let before = self.sequence.load(Relaxed) & !1;
        if self.sequence.compare_exchange(before, before + 1, Acquire, Relaxed).is_err() {
            return;
        }
        fence(Release);
        for (word, value) in self.words.iter().zip(change(self.peek())) {
            word.store(value, Relaxed);
        }
        self.sequence.store(before + 2, Release);
    }
}
