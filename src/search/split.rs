//! Searching the younger children of a node, on several threads where that pays.
//!
//! This is the young brothers wait concept: once the first move has failed to refute a node, the
//! others will probably all be needed, so idle threads may take them. Every split point tests
//! against one null window, so its whole state is the three atomics of a [`Ballot`].

use std::sync::Arc;

use super::ballot::{Ballot, Verdict};
use super::ordering::Child;
use super::probcut::Selectivity;
use super::scout::{Test, test_child};
use super::worker::Worker;
use super::{INFINITY, Searched};
use crate::eval::EvalKernels;

/// Smaller subtrees take less time to search than to share.
pub(super) const MIN_SPLIT_EMPTIES: u32 = 14;
pub(super) const MIN_SPLIT_DEPTH: u32 = 6;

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
    ballot: Ballot,
}

impl Split {
    fn ancestry(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |split| split.parent.as_deref())
    }

    /// Whether this node or one above it is refuted, so that work below it is wasted.
    pub fn is_moot(&self) -> bool {
        self.ancestry().any(|split| split.ballot.is_refuted())
    }

    pub fn is_below(&self, other: &Self) -> bool {
        self.ancestry().any(|split| std::ptr::eq(split, other))
    }

    pub fn wants_help(&self) -> bool {
        self.ballot.has_untaken() && !self.is_moot()
    }

    /// Higher for larger subtrees, and for nodes that are unlikely to be refuted.
    pub fn promise(&self) -> i32 {
        let failures = self.ballot.failures().min(3) as i32;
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
        ballot: Ballot::new(children.len(), test.alpha, first, so_far),
    });
    let team = w.shared.team;
    team.offer(w.seat, split.clone());
    while work_on_one(k, w, &split) {}
    team.withdraw(w.seat);
    loop {
        if let Some(verdict) = split.ballot.verdict() {
            return Ok(verdict);
        }
        w.check()?;
        let done = || split.ballot.verdict().is_some() || split.is_moot() || team.must_stop();
        if let Some(below) = team.wait_for_work(Some(&split), done) {
            work_on_one(k, w, &below);
        }
    }
}

/// Takes the next child, if there is one, and says whether it was searched to the end.
fn work_on_one<K: EvalKernels>(k: K, w: &mut Worker, split: &Arc<Split>) -> bool {
    let Some(index) = split.ballot.take() else { return false };
    let outer = (w.split.replace(split.clone()), std::mem::replace(&mut w.selectivity, split.selectivity));
    let searched = test_child(k, w, &split.children[index], index, split.test);
    (w.split, w.selectivity) = outer;
    let Ok(score) = searched else { return false };
    split.ballot.record(index, score);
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
