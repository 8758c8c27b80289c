//! One iteration's work at the root, as tasks that any number of threads can take.
//!
//! Task number n finds the line that takes place n. If every move gets a score, the tasks are independent and the
//! threads spread over them. Otherwise each task needs the one before it, so all threads take the same.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex};

use super::aspiration::{Aspiration, Event};
use crate::eval::EvalKernels;
use crate::search::alphabeta::Variation;
use crate::search::ordering::Children;
use crate::search::parallel::{Seat, help_until};
use crate::search::worker::Worker;
use crate::sys::threads::lock;

pub(super) struct Round {
    /// Whether the helpers search it too, rather than wait for split points.
    is_shared: bool,
    /// A bit for each task that has its line.
    finished: Arc<AtomicU64>,
    state: Mutex<State>,
}

pub(super) struct State {
    /// The moves of the finished tasks are in their places.
    pub children: Children,
    pub tasks: Vec<Task>,
}

pub(super) struct Task {
    aspiration: Aspiration,
    threads: usize,
    pub line: Option<Variation>,
}

/// The nodes that threads have spent in rounds, and those of them that were under other moves than the first.
#[derive(Clone, Copy, Default)]
pub(super) struct Contest {
    pub nodes: u64,
    pub rival_nodes: u64,
}

/// Where the root's thread posts the rounds that it shares.
#[derive(Default)]
pub(in crate::search) struct Rounds {
    latest: Mutex<Option<Arc<Round>>>,
    count: AtomicUsize,
    pub(super) contest: Mutex<Contest>,
}

impl Rounds {
    pub(super) fn post(&self, round: Arc<Round>) {
        *lock(&self.latest) = Some(round);
        self.count.fetch_add(1, Release);
    }
}

impl Round {
    pub fn new(children: Children, aspirations: impl Iterator<Item = Aspiration>, is_shared: bool) -> Self {
        let tasks = aspirations.map(|aspiration| Task { aspiration, threads: 0, line: None }).collect();
        Self { is_shared, finished: Arc::default(), state: State { children, tasks }.into() }
    }

    pub fn state(&self) -> std::sync::MutexGuard<'_, State> {
        lock(&self.state)
    }

    /// Takes tasks until all are finished or the search is over. `tell` gets each event with its task's number.
    pub fn work<K: EvalKernels>(
        &self,
        k: K,
        w: &mut Worker,
        mut tell: impl FnMut(&mut Worker, usize, Event),
    ) {
        while let Some((place, aspiration, mut children)) = self.take() {
            w.selectivity = aspiration.iteration.selectivity;
            w.seat = aspiration
                .guess
                .filter(|_| self.is_shared)
                .map(|guess| Seat::new(self.finished.clone(), place, guess));
            let (before, mut rival_nodes) = (w.nodes(), 0);
            let searched = aspiration
                .search(k, w, &mut children, &mut rival_nodes, &mut |w, event| tell(w, place, event));
            w.seat = None;
            let mut contest = lock(&w.shared.rounds.contest);
            *contest = Contest {
                nodes: contest.nodes + w.nodes() - before,
                rival_nodes: contest.rival_nodes + rival_nodes,
            };
            drop(contest);
            match searched {
                Ok(line) => self.finish(place, line, &children),
                Err(_) if w.shared.team.must_stop() => return,
                Err(_) => {}
            }
        }
    }

    /// The open task with the fewest threads, and the moves that it chooses among.
    fn take(&self) -> Option<(usize, Aspiration, Children)> {
        let State { children, tasks } = &mut *self.state();
        let are_independent = tasks.len() == children.len();
        let mut open = tasks.iter_mut().enumerate().filter(|(_, task)| task.line.is_none());
        let (place, task) =
            if are_independent { open.min_by_key(|(_, task)| task.threads) } else { open.next() }?;
        task.threads += 1;
        let among = if are_independent { &children[place..=place] } else { &children[place..] };
        Some((place, task.aspiration, among.iter().copied().collect()))
    }

    /// The first thread to finish a task decides its line, and the order of its `children`.
    fn finish(&self, place: usize, line: Variation, children: &Children) {
        let state = &mut *self.state();
        if state.tasks[place].line.is_none() {
            state.children[place..place + children.len()].copy_from_slice(children);
            state.tasks[place].line = Some(line);
            self.finished.fetch_or(1 << place, Relaxed);
        }
    }
}

/// The life of every thread but the root's: joining rounds and split points until the search ends.
pub(in crate::search) fn help<K: EvalKernels>(k: K, w: &mut Worker) {
    let (team, rounds) = (w.shared.team, w.shared.rounds);
    let _guard = team.stop_on_drop();
    w.effort.idle = team.elapsed();
    while !team.must_stop() {
        let seen = rounds.count.load(Acquire);
        let latest = lock(&rounds.latest).clone();
        if let Some(round) = latest {
            round.work(k, w, |_, _, _| {});
        }
        help_until(k, w, || rounds.count.load(Relaxed) != seen);
    }
    w.finish();
}
