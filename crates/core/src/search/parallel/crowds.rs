//! Sharing a pruned midgame search, by deferring the moves that other threads are busy with (ABDADA).
//!
//! Such a tree is too narrow for split points: most threads would wait. Instead every thread searches it from the
//! root, and they share their results through the table. A position's *crowd* is the number of threads below it.
//! A move with too large a crowd is put off until the others are done, by when the table usually has its result.
//! So a spare thread guesses at work that may be needed, where at a split point it would have been idle.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU16, AtomicU64};

use super::split_state::BestBound;
use crate::board::Board;
use crate::eval::EvalKernels;
use crate::search::alphabeta::{NullWindow, Window, scout_child};
use crate::search::ordering::Child;
use crate::search::selectivity::Selectivity;
use crate::search::table::Table;
use crate::search::units::Value;
use crate::search::worker::Worker;
use crate::search::{Aborted, Searched};

const INDEX_BITS: u32 = 13;

/// Two positions may share a count, which only changes the order of some moves.
pub(in crate::search) struct Crowds(Vec<AtomicU16>);

impl Crowds {
    pub(super) fn new(threads: usize) -> Self {
        Self((0..if threads > 1 { 1 << INDEX_BITS } else { 0 }).map(|_| 0.into()).collect())
    }

    #[inline(always)]
    fn at(&self, board: Board) -> &AtomicU16 {
        &self.0[(board.key() >> (64 - INDEX_BITS)) as usize]
    }
}

/// A thread's part in a search that others are making too.
pub(in crate::search) struct Seat {
    /// A bit for each of the root's tasks that some thread has finished, and this one's bit.
    finished: Arc<AtomicU64>,
    task: u64,
    /// The score that the root is expected to have.
    guess: Value,
    /// The questions that this thread is in the middle of, outermost first, down to the fringe.
    path: Vec<(Board, NullWindow)>,
    /// The place in the path of a question that another thread has answered, and its answer.
    answered: Option<(usize, Value)>,
}

impl Seat {
    pub fn new(finished: Arc<AtomicU64>, task: usize, guess: Value) -> Self {
        Self { finished, task: 1 << task, guess, path: Vec::new(), answered: None }
    }

    /// Aborts if another thread has finished anything that this one is working on.
    pub fn check(&mut self, table: &Table, selectivity: Selectivity) -> Searched<()> {
        self.answered = self.path.iter().enumerate().find_map(|(place, &(board, window))| {
            Some((place, table.probe(board)?.cutoff(window.depth, selectivity, window.alpha)?))
        });
        let is_finished = self.finished.load(Relaxed) & self.task != 0;
        self.answered.take_if(|_| is_finished);
        if is_finished || self.answered.is_some() { Err(Aborted) } else { Ok(()) }
    }
}

/// Runs `search` on `board`, unless another thread finds the answer first.
#[inline(always)]
pub(in crate::search) fn unless_answered(
    w: &mut Worker,
    board: Board,
    window: NullWindow,
    search: impl FnOnce(&mut Worker) -> Searched,
) -> Searched {
    if let Some(seat) = &mut w.seat {
        seat.path.push((board, window));
    }
    let searched = search(w);
    let Some(Seat { path, answered, .. }) = &mut w.seat else { return searched };
    path.pop();
    answered.take_if(|(place, _)| *place == path.len()).map_or(searched, |(_, bound)| Ok(bound))
}

#[inline(always)]
fn crowd(w: &mut Worker, child: &Child) -> i32 {
    w.keep_step();
    w.shared.team.crowds.at(child.board).load(Relaxed).into()
}

/// Counts this thread in the crowd of `child` until the result is dropped.
#[inline(always)]
pub(in crate::search) fn join<'a>(w: &Worker<'a>, child: &Child) -> impl Drop + use<'a> {
    let crowd = w.seat.is_some().then(|| w.shared.team.crowds.at(child.board));
    crowd.map(|crowd| crowd.fetch_add(1, Relaxed));
    scopeguard::guard(crowd, |crowd| _ = crowd.map(|crowd| crowd.fetch_sub(1, Relaxed)))
}

/// Whether to put off move number `index`. The first move of a cut node makes the others needless, so it gets more threads.
#[inline(always)]
pub(in crate::search) fn is_crowded(w: &mut Worker, child: &Child, index: usize, window: NullWindow) -> bool {
    let most = if index == 0 && window.expect_cut { w.shared.tuning.first_crowd } else { 1 };
    w.seat.is_some() && crowd(w, child) >= most
}

/// Searches `children[first..]` until one beats alpha, the crowded ones last.
#[inline(always)]
pub(super) fn scout_deferring<K: EvalKernels>(
    k: K,
    w: &mut Worker,
    children: &[Child],
    first: usize,
    window: NullWindow,
) -> Searched<BestBound> {
    let mut found = BestBound::NONE;
    // Each move comes twice. It is searched the first time, or else the second.
    let mut deferred = 0u64;
    for turn in first..2 * children.len() {
        let (index, is_second) = (turn % children.len(), turn >= children.len());
        if !is_second && is_crowded(w, &children[index], index, window) {
            deferred |= 1 << index;
        } else if !is_second || deferred >> index & 1 == 1 {
            let _joined = join(w, &children[index]);
            found.add(index, scout_child(k, w, &children[index], index, window)?, window.alpha);
            if found.score > window.alpha {
                break;
            }
        }
    }
    Ok(found)
}

/// At a PV node whose first move has threads enough, tests the others against the score that it is expected to have.
/// The results reach the real test by way of the table.
#[inline(always)]
pub(in crate::search) fn scout_ahead<K: EvalKernels>(
    k: K,
    w: &mut Worker,
    children: &[Child],
    window: Window,
) -> Searched<()> {
    let (Some(seat), tuning) = (&w.seat, w.shared.tuning) else { return Ok(()) };
    // A pass makes this the wrong side's score, which costs only the work.
    let is_root_side = (w.shared.root_empties - children[0].board.empties()) % 2 == 1;
    let guess = if is_root_side { seat.guess } else { -seat.guess };
    let alpha = window.alpha.max(guess);
    if window.solving || (window.depth as i32) < tuning.scout_ahead_depth || alpha >= window.beta {
        return Ok(());
    }
    for (index, child) in children.iter().enumerate().skip(1) {
        if crowd(w, &children[0]) < tuning.pv_crowd {
            break;
        }
        if crowd(w, child) == 0 {
            let _joined = join(w, child);
            scout_child(k, w, child, index, window.null_at(alpha))?;
        }
    }
    Ok(())
}
