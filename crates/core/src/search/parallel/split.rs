//! Searching the later children of a node, and sharing them where that pays.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::crowds::scout_deferring;
use super::split_state::{BestBound, SplitState};
use crate::eval::EvalKernels;
use crate::search::Searched;
use crate::search::alphabeta::{NullWindow, scout_child};
use crate::search::ordering::Child;
use crate::search::selectivity::Selectivity;
use crate::search::worker::Worker;

/// Smaller subtrees take less time to search than to share.
pub(in crate::search) const MIN_SPLIT_EMPTIES: u32 = 13;
pub(in crate::search) const MIN_SPLIT_DEPTH: u32 = 6;
/// A node this many plies above the least split depth is offered even while nobody is idle, so that a thread
/// which runs out of work finds a large subtree rather than the small one that another has just reached.
const STANDING_OFFER_PLIES: u32 = 1;
/// A split point's priority is its depth, plus a ply for each disc by which its best open move is evaluated
/// under alpha. This limits the second term.
const PRIORITY_FOR_DEFICIT: RangeInclusive<i32> = -4..=8;

/// Searches `children[first..]` until one beats alpha.
#[inline(always)]
pub(in crate::search) fn scout_children<K: EvalKernels>(
    k: K,
    w: &mut Worker,
    children: &[Child],
    first: usize,
    window: NullWindow,
) -> Searched<BestBound> {
    if w.seat.is_some() {
        return scout_deferring(k, w, children, first, window);
    }
    let least = if window.solving { MIN_SPLIT_EMPTIES } else { MIN_SPLIT_DEPTH };
    let shareable = w.shared.team.is_parallel() && window.depth >= least;
    // Young brothers wait: the first move may make the others needless. But an all node of a solve
    // is so seldom a surprise that nobody need wait there.
    let alone = usize::from(window.expect_cut || !window.solving);
    let mut found = BestBound::NONE;
    for index in first..children.len() {
        if shareable
            && index >= alone
            && index + 1 < children.len()
            && (window.depth >= least + STANDING_OFFER_PLIES
                || w.shared.team.has_idle(w.split_point.as_deref()))
        {
            return share(k, w, children, index, window, found);
        }
        found.add(index, scout_child(k, w, &children[index], index, window)?, window.alpha);
        if found.score > window.alpha {
            break;
        }
    }
    Ok(found)
}

pub(in crate::search) struct SplitPoint {
    /// The thread that waits for the result.
    pub(super) owner: usize,
    parent: Option<Arc<SplitPoint>>,
    children: Vec<Child>,
    window: NullWindow,
    selectivity: Selectivity,
    state: SplitState,
}

impl SplitPoint {
    /// This split point and those above it.
    pub(super) fn ancestry(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |split| split.parent.as_deref())
    }

    /// Whether this node or one above it has failed high, so that work below it is wasted.
    pub fn is_cut_off(&self) -> bool {
        self.ancestry().any(|split| split.state.failed_high())
    }

    pub fn is_below(&self, other: &Self) -> bool {
        self.ancestry().any(|split| std::ptr::eq(split, other))
    }

    pub fn wants_help(&self) -> bool {
        self.state.has_untaken() && !self.is_cut_off()
    }

    /// Higher for larger subtrees, and for nodes that are unlikely to cut.
    pub fn priority(&self) -> i32 {
        let open = self.children[self.state.first_open()..].iter();
        let deficits =
            open.filter_map(|child| Some((self.window.threshold() + child.evaluation()?).floor().0));
        let (&least, &most) = (PRIORITY_FOR_DEFICIT.start(), PRIORITY_FOR_DEFICIT.end());
        self.window.depth as i32 + deficits.fold(most, i32::min).max(least)
    }
}

/// Offers `children[first..]` to the team, works on them too, and waits for the result.
#[inline(never)]
fn share<K: EvalKernels>(
    k: K,
    w: &mut Worker,
    children: &[Child],
    first: usize,
    window: NullWindow,
    so_far: BestBound,
) -> Searched<BestBound> {
    let split = Arc::new(SplitPoint {
        owner: w.thread_index,
        parent: w.split_point.clone(),
        children: children.to_vec(),
        window,
        selectivity: w.selectivity,
        state: SplitState::new(children.len(), window.alpha, first, so_far),
    });
    let team = w.shared.team;
    w.tally_counts();
    team.offer(&split, children.len() - first - 1);
    while work_on_one(k, w, &split) {}
    team.withdraw(&split);
    loop {
        if let Some(found) = split.state.result() {
            return Ok(found);
        }
        w.check()?;
        let done = || split.state.result().is_some() || split.is_cut_off() || team.must_stop();
        if let Some(below) = wait_for_work(w, Some(&split), done) {
            work_on_one(k, w, &below);
        }
    }
}

/// Takes the next child, if there is one, and says whether it was searched to the end.
fn work_on_one<K: EvalKernels>(k: K, w: &mut Worker, split: &Arc<SplitPoint>) -> bool {
    let Some(index) = split.state.take() else { return false };
    let outer =
        (w.split_point.replace(split.clone()), std::mem::replace(&mut w.selectivity, split.selectivity));
    w.tally_counts();
    let before = w.effort;
    let searched = scout_child(k, w, &split.children[index], index, split.window);
    (w.split_point, w.selectivity) = outer;
    w.tally_counts();
    if split.is_cut_off() {
        w.effort.wasted_nodes = before.wasted_nodes + w.effort.nodes - before.nodes;
    }
    let Ok(score) = searched else { return false };
    split.state.record(index, score);
    true
}

fn wait_for_work(
    w: &mut Worker,
    within: Option<&SplitPoint>,
    done: impl Fn() -> bool,
) -> Option<Arc<SplitPoint>> {
    let team = w.shared.team;
    let began = team.elapsed();
    // An idle thread may as well help the table to grow.
    let done = || {
        w.shared.table.help_to_grow(|| team.must_stop());
        done()
    };
    let found = team.wait_for_work(w.thread_index, w.pace, within, done);
    w.effort.idle += team.elapsed().saturating_sub(began);
    found
}

/// Takes offered moves until `called_away` says so, or the search ends.
pub(in crate::search) fn help_until<K: EvalKernels>(k: K, w: &mut Worker, called_away: impl Fn() -> bool) {
    let team = w.shared.team;
    while let Some(split) = wait_for_work(w, None, || called_away() || team.must_stop()) {
        work_on_one(k, w, &split);
    }
}
