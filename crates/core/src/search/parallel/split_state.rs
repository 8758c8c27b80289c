//! The shared state of a split point: which children are taken, and the bounds found so far.
//!
//! All children are tested against one null window, so three atomics are enough.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::atomic::{AtomicI32, AtomicU64, AtomicUsize};
use super::units::{Units, Value};

/// The result of the null-window searches of some children.
#[derive(Clone, Copy)]
pub struct BestBound {
    /// The highest bound, and the index of its child.
    pub score: Value,
    pub index: usize,
    /// A bit for each child that is known not to beat alpha.
    pub failed_low: u64,
}

impl BestBound {
    /// Before any child.
    pub const NONE: Self = Self { score: Units(-Value::INFINITY.0), index: 0, failed_low: 0 };

    /// Takes in the bound that child number `index` has given.
    #[inline(always)]
    pub fn add(&mut self, index: usize, score: Value, alpha: Value) {
        if score > self.score {
            (self.score, self.index) = (score, index);
        }
        self.failed_low |= u64::from(score <= alpha) << index;
    }
}

pub(super) struct SplitState {
    children: usize,
    alpha: Value,
    /// The next child to be taken.
    next: AtomicUsize,
    /// `score << 6 | index`, so that one atomic maximum updates both.
    best: AtomicI32,
    failed_low: AtomicU64,
}

impl SplitState {
    /// For a node whose children before `first` have failed low, as `so_far` says.
    pub fn new(children: usize, alpha: Value, first: usize, so_far: BestBound) -> Self {
        debug_assert!(first < children && children <= 64 && so_far.score <= alpha);
        Self {
            children,
            alpha,
            next: AtomicUsize::new(first),
            best: AtomicI32::new(so_far.score.0 << 6 | so_far.index as i32),
            failed_low: AtomicU64::new((1 << first) - 1),
        }
    }

    pub fn has_untaken(&self) -> bool {
        self.next.load(Relaxed) < self.children
    }

    /// The index of a child that nobody else will get, while any is worth searching.
    pub fn take(&self) -> Option<usize> {
        Some(self.next.fetch_add(1, Relaxed)).filter(|&index| index < self.children && !self.failed_high())
    }

    pub fn record(&self, index: usize, score: Value) {
        self.best.fetch_max(score.0 << 6 | index as i32, Relaxed);
        if score <= self.alpha {
            self.failed_low.fetch_or(1 << index, Release);
        }
    }

    /// The children before this index have all failed low.
    pub fn first_open(&self) -> usize {
        self.failed_low.load(Relaxed).trailing_ones() as usize
    }

    pub fn failed_high(&self) -> bool {
        self.best.load(Relaxed) >> 6 > self.alpha.0
    }

    /// The result, once one child has beaten alpha or all have failed to.
    pub fn result(&self) -> Option<BestBound> {
        // In this order, because a child's score is published before it counts as failed.
        let failed_low = self.failed_low.load(Acquire);
        let best = self.best.load(Relaxed);
        let bound = BestBound { score: Units(best >> 6), index: (best & 63) as usize, failed_low };
        (bound.score > self.alpha || failed_low.count_ones() as usize == self.children).then_some(bound)
    }
}
