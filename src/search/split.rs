//! Searching the younger children of a node, on several threads where that pays.
//!
//! This is the young brothers wait concept: once the first move has failed to refute a node, the
//! others will probably all be needed, so idle threads may take them. Every split point tests
//! against one null window, so its whole state is three atomics.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicI32, AtomicU64, AtomicUsize};

use super::ordering::Child;
use super::probcut::Selectivity;
use super::scout::{Test, test_child};
use super::worker::Worker;
use super::{INFINITY, Searched};
use crate::eval::EvalKernels;

/// Smaller subtrees take less time to search than to share.
pub(super) const MIN_SPLIT_EMPTIES: u32 = 14;
pub(super) const MIN_SPLIT_DEPTH: u32 = 6;

/// What testing some children found.
#[derive(Clone, Copy)]
pub(super) struct Verdict {
    /// The best bound, and the index of its child.
    pub score: i32,
    pub index: usize,
    /// A bit for each child that is known not to beat alpha.
    pub failed: u64,
}

/// Tests `children[first..]` until one beats alpha.
#[inline(always)]
pub(super) fn test_children<K: EvalKernels>(
    k: K,
    w: &mut Worker,
    children: &[Child],
    first: usize,
    test: Test,
) -> Searched<Verdict> {
    let least = if test.solving { MIN_SPLIT_EMPTIES } else { MIN_SPLIT_DEPTH };
    let shareable = w.shared.team.is_parallel() && test.depth >= least;
    // A node that was expected to be refuted gets a second try before others spend time on it.
    let alone = if test.expect_cut { 2 } else { 1 };
    let mut verdict = Verdict { score: -INFINITY, index: 0, failed: 0 };
    for index in first..children.len() {
        if shareable && index >= alone && index + 1 < children.len() {
            return share(k, w, children, index, test, verdict);
        }
        let score = test_child(k, w, &children[index], index, test)?;
        if score > verdict.score {
            (verdict.score, verdict.index) = (score, index);
            if score > test.alpha {
                break;
            }
        }
        verdict.failed |= 1 << index;
    }
    Ok(verdict)
}

pub(super) struct Split {
    parent: Option<Arc<Split>>,
    children: Vec<Child>,
    test: Test,
    selectivity: Selectivity,
    /// The next child to be taken.
    next: AtomicUsize,
    /// The best score times 64, plus its child's index.
    best: AtomicI32,
    failed: AtomicU64,
}

impl Split {
    fn ancestry(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |split| split.parent.as_deref())
    }

    fn is_refuted(&self) -> bool {
        self.best.load(Relaxed) >> 6 > self.test.alpha
    }

    fn is_settled(&self) -> bool {
        self.failed.load(Acquire).count_ones() as usize == self.children.len() || self.is_refuted()
    }

    /// Whether this node or one above it is refuted, so that work below it is wasted.
    pub fn is_moot(&self) -> bool {
        self.ancestry().any(Self::is_refuted)
    }

    pub fn is_below(&self, other: &Self) -> bool {
        self.ancestry().any(|split| std::ptr::eq(split, other))
    }

    pub fn wants_help(&self) -> bool {
        self.next.load(Relaxed) < self.children.len() && !self.is_moot()
    }

    /// Higher for larger subtrees, and for nodes that are unlikely to be refuted.
    pub fn promise(&self) -> i32 {
        let failures = self.failed.load(Relaxed).count_ones().min(3) as i32;
        self.test.depth as i32 + 2 * failures + if self.test.expect_cut { 0 } else { 6 }
    }
}

/// Offers `children[first..]` to the team, works on them too, and waits for the verdict.
#[inline(never)]
fn share<K: EvalKernels>(
    k: K,
    w: &mut Worker,
    children: &[Child],
    first: usize,
    test: Test,
    so_far: Verdict,
) -> Searched<Verdict> {
    let split = Arc::new(Split {
        parent: w.split.clone(),
        children: children.to_vec(),
        test,
        selectivity: w.selectivity,
        next: first.into(),
        best: (so_far.score * 64 + so_far.index as i32).into(),
        failed: ((1 << first) - 1).into(),
    });
    let team = w.shared.team;
    team.offer(w.seat, split.clone());
    while work_on_one(k, w, &split) {}
    team.withdraw(w.seat);
    while !split.is_settled() {
        w.check()?;
        if let Some(below) =
            team.wait_for_work(Some(&split), || split.is_settled() || split.is_moot() || team.must_stop())
        {
            work_on_one(k, w, &below);
        }
    }
    // In this order, because a child's score is published before it counts as failed.
    let failed = split.failed.load(Acquire);
    let best = split.best.load(Relaxed);
    Ok(Verdict { score: best >> 6, index: (best & 63) as usize, failed })
}

/// Takes the next child, if there is one, and says whether it was searched to the end.
fn work_on_one<K: EvalKernels>(k: K, w: &mut Worker, split: &Arc<Split>) -> bool {
    let index = split.next.fetch_add(1, Relaxed);
    let Some(child) = split.children.get(index).filter(|_| !split.is_refuted()) else { return false };
    let outer = (w.split.replace(split.clone()), std::mem::replace(&mut w.selectivity, split.selectivity));
    let searched = test_child(k, w, child, index, split.test);
    (w.split, w.selectivity) = outer;
    let Ok(score) = searched else { return false };
    split.best.fetch_max(score * 64 + index as i32, Relaxed);
    if score <= split.test.alpha {
        split.failed.fetch_or(1 << index, Release);
    }
    true
}

/// The life of every thread but the root's: taking what is offered until the search ends.
pub(super) fn help<K: EvalKernels>(k: K, w: &mut Worker) {
    let team = w.shared.team;
    let _guard = team.stop_on_exit();
    while let Some(split) = team.wait_for_work(None, || team.must_stop()) {
        work_on_one(k, w, &split);
        w.report_work();
    }
}
