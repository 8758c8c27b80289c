//! The shared state of a split point: which children are taken, and what they have shown.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::atomic::{AtomicI32, AtomicU64, AtomicUsize};

/// What testing some children found.
#[derive(Clone, Copy)]
pub(super) struct Verdict {
    /// The best bound, and the index of its child.
    pub score: i32,
    pub index: usize,
    /// A bit for each child that is known not to beat alpha.
    pub failed: u64,
}

pub(super) struct Ballot {
    children: usize,
    alpha: i32,
    /// The next child to be taken.
    next: AtomicUsize,
    /// The best score times 64, plus its child's index.
    best: AtomicI32,
    failed: AtomicU64,
}

impl Ballot {
    /// For a node whose children before `first` have failed, as `so_far` says.
    pub fn new(children: usize, alpha: i32, first: usize, so_far: Verdict) -> Self {
        Self {
            children,
            alpha,
            next: AtomicUsize::new(first),
            best: AtomicI32::new(so_far.score * 64 + so_far.index as i32),
            failed: AtomicU64::new((1 << first) - 1),
        }
    }

    pub fn has_untaken(&self) -> bool {
        self.next.load(Relaxed) < self.children
    }

    /// The index of a child that nobody else will get, while any is worth searching.
    pub fn take(&self) -> Option<usize> {
        Some(self.next.fetch_add(1, Relaxed)).filter(|&index| index < self.children && !self.is_refuted())
    }

    pub fn record(&self, index: usize, score: i32) {
        self.best.fetch_max(score * 64 + index as i32, Relaxed);
        if score <= self.alpha {
            self.failed.fetch_or(1 << index, Release);
        }
    }

    pub fn failures(&self) -> u32 {
        self.failed.load(Relaxed).count_ones()
    }

    pub fn is_refuted(&self) -> bool {
        self.best.load(Relaxed) >> 6 > self.alpha
    }

    /// The result, once one child has beaten alpha or all have failed to.
    pub fn verdict(&self) -> Option<Verdict> {
        // In this order, because a child's score is published before it counts as failed.
        let failed = self.failed.load(Acquire);
        let best = self.best.load(Relaxed);
        let verdict = Verdict { score: best >> 6, index: (best & 63) as usize, failed };
        (verdict.score > self.alpha || failed.count_ones() as usize == self.children).then_some(verdict)
    }
}
