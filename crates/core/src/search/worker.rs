//! One thread's state during a search.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use super::alphabeta::Margins;
use super::endgame::Solver;
use super::evaluation_cache::EvaluationCache;
use super::ordering::{Gains, History};
use super::parallel::{Counts, Lockstep, Pace, Seat, SplitPoint, Team};
use super::root::Rounds;
use super::selectivity::Selectivity;
use super::table::{Entry, Table};
use super::units::{Units, Value};
use super::{Aborted, Effort, Searched, Stage, Tuning, Watch};
use crate::board::{Board, Square};
use crate::eval::{EvalKernels, Evaluator, Pending, Siblings, evaluate};

/// Some tens of microseconds: prompt, and rare enough that reading the clock costs nothing.
const NODES_BETWEEN_POLLS: u64 = 512;
/// Threads that search one tree often overtake each other, and should learn of it soon.
const SEATED_NODES_BETWEEN_POLLS: u64 = 128;

/// The data that all threads of a search read.
#[derive(Clone, Copy)]
pub(super) struct Shared<'a> {
    pub team: &'a Team,
    pub rounds: &'a Rounds,
    pub table: &'a Table,
    pub evaluator: Evaluator<'a>,
    pub margins: &'a Margins,
    pub tuning: &'a Tuning,
    pub watch: Option<&'a Watch>,
    pub root_empties: u32,
}

/// A thread's caches, which last from one search to the next.
pub(super) struct Memory {
    solver: Solver,
    evaluations: Box<EvaluationCache>,
    gains: Box<Gains>,
}

impl Memory {
    pub fn new(tuning: &Tuning) -> io::Result<Self> {
        let no_room = |()| io::ErrorKind::OutOfMemory;
        Ok(Self {
            solver: Solver::new(tuning)?,
            evaluations: bytemuck::try_zeroed_box().map_err(no_room)?,
            gains: bytemuck::try_zeroed_box().map_err(no_room)?,
        })
    }

    /// Forgets everything that could change a search. Even a cached evaluation can: the policy learns from it sooner.
    pub fn clear(&mut self) {
        self.solver.clear();
        bytemuck::write_zeroes(&mut *self.evaluations);
        self.gains.clear();
    }
}

pub(super) struct Worker<'a> {
    pub shared: Shared<'a>,
    /// Thread 0 runs the root.
    pub thread_index: usize,
    solver: &'a mut Solver,
    pub evaluations: &'a mut EvaluationCache,
    pub gains: &'a mut Gains,
    pub history: History,
    pub selectivity: Selectivity,
    /// The nearest split point above the node being searched.
    pub split_point: Option<Arc<SplitPoint>>,
    /// Present while other threads are searching the same tree.
    pub seat: Option<Seat>,
    /// Present in virtual time.
    pub pace: Option<Pace<'a>>,
    /// The virtual time that has been spent for `counts`.
    charged: Duration,
    /// The work since the last poll.
    pub counts: Counts,
    /// Earlier work that is not in the team's totals yet.
    unreported: Counts,
    pub effort: Effort,
}

impl<'a> Worker<'a> {
    pub fn new(
        shared: Shared<'a>,
        thread_index: usize,
        memory: &'a mut Memory,
        pace: Option<Pace<'a>>,
    ) -> Self {
        Self {
            shared,
            thread_index,
            solver: &mut memory.solver,
            evaluations: &mut memory.evaluations,
            gains: &mut memory.gains,
            history: History::new(),
            selectivity: Selectivity::None,
            split_point: None,
            seat: None,
            pace,
            charged: Duration::ZERO,
            counts: Counts::default(),
            unreported: Counts::default(),
            effort: Effort::default(),
        }
    }

    #[inline(always)]
    pub fn store(&mut self, board: Board, entry: Entry) {
        self.counts.stores += 1;
        self.keep_step();
        self.shared.table.store(board, entry);
    }

    /// For a board of the last empties: a bound on its final score that tells whether it exceeds `alpha`.
    #[inline(always)]
    pub fn solve_small<K: EvalKernels>(&mut self, k: K, board: Board, alpha: Value) -> Value {
        self.solver.test(k, board, alpha.floor(), &mut self.counts.nodes).into()
    }

    /// For a board that looks hopeless: an upper bound that does not exceed `alpha`, if a sweep shows one.
    #[inline(always)]
    pub fn sweep<K: EvalKernels>(&mut self, k: K, board: Board, alpha: Value) -> Option<Value> {
        let Counts { nodes, swept_nodes, .. } = &mut self.counts;
        self.solver.sweep(k, board, alpha.floor(), [nodes, swept_nodes]).map(Value::from)
    }

    #[inline(always)]
    pub fn evaluate<K: EvalKernels>(&mut self, k: K, board: Board) -> Value {
        self.counts.evaluations += 1;
        Units(evaluate(k, self.shared.evaluator, board))
    }

    /// Evaluates by way of the thread's cache, for the midgame. A solve seldom meets a position twice.
    #[inline(always)]
    pub fn recall_or_evaluate<K: EvalKernels>(&mut self, k: K, board: Board) -> Value {
        if let Some(known) = self.evaluations.get(board) {
            return known;
        }
        let evaluation = self.evaluate(k, board);
        self.evaluations.set(board, evaluation);
        evaluation
    }

    #[inline(always)]
    pub fn begin_evaluation<K: EvalKernels>(
        &mut self,
        k: K,
        siblings: &Siblings,
        board: Board,
        square: Option<Square>,
    ) -> Pending {
        self.counts.evaluations += 1;
        let pending = Pending::begin(k, siblings, board, square);
        pending.prefetch(self.shared.evaluator);
        pending
    }

    #[inline(always)]
    pub fn finish_evaluation<K: EvalKernels>(&self, k: K, pending: &Pending) -> Value {
        Units(pending.finish(k, self.shared.evaluator))
    }

    /// The nodes that this thread has visited in the search.
    #[inline(always)]
    pub fn nodes(&self) -> u64 {
        self.effort.nodes + self.counts.nodes
    }

    /// Calls [`check`](Self::check) every few hundred nodes.
    #[inline(always)]
    pub fn poll(&mut self) -> Searched<()> {
        self.keep_step();
        let between = if self.seat.is_some() { SEATED_NODES_BETWEEN_POLLS } else { NODES_BETWEEN_POLLS };
        if self.counts.nodes < between { Ok(()) } else { self.check() }
    }

    /// In virtual time, lets the other threads catch up with this one. It comes before any use of what they share.
    #[inline(always)]
    pub fn keep_step(&mut self) {
        #[cold]
        fn charge(pace: Pace, counts: &Counts, charged: &mut Duration) {
            let due = Lockstep::time_of(counts);
            pace.spend(due - std::mem::replace(charged, due));
        }
        if let Some(pace) = self.pace {
            charge(pace, &self.counts, &mut self.charged);
        }
    }

    /// Aborts if a limit is reached, or if another thread has settled a node above this one.
    #[inline(never)]
    pub fn check(&mut self) -> Searched<()> {
        self.tally_counts();
        if self.unreported.nodes >= self.shared.team.unreported_nodes {
            self.flush_counts();
            self.grow_full_table();
        }
        self.shared.table.help_to_grow(|| self.shared.team.must_stop());
        let cut_off = self.split_point.as_deref().is_some_and(SplitPoint::is_cut_off);
        if cut_off || self.shared.team.must_stop() {
            return Err(Aborted);
        }
        self.seat.as_mut().map_or(Ok(()), |seat| seat.check(self.shared.table, self.selectivity))
    }

    /// Moves the latest work into this thread's own totals.
    pub fn tally_counts(&mut self) {
        self.keep_step();
        let work = std::mem::take(&mut self.counts);
        self.charged = Duration::ZERO;
        self.effort.nodes += work.nodes;
        self.unreported.nodes += work.nodes;
        self.unreported.evaluations += work.evaluations;
        self.unreported.stores += work.stores;
        self.effort.swept_nodes += work.swept_nodes;
        self.effort.fringe_nodes += work.fringe_nodes;
    }

    /// Adds all work so far to the team's totals.
    pub fn flush_counts(&mut self) {
        self.tally_counts();
        let work = std::mem::take(&mut self.unreported);
        self.show(|stage| stage.nodes += work.nodes);
        self.shared.team.add_counts(work);
    }

    pub fn finish(&mut self) {
        self.flush_counts();
        self.shared.team.add_effort(self.thread_index, self.effort);
    }

    /// The root makes room before each iteration, but one may turn out far larger than those before it.
    fn grow_full_table(&self) {
        let Shared { team, table, .. } = self.shared;
        if team.stores() > table.room() {
            table.reserve(4 * team.stores(), || team.must_stop());
        }
    }

    #[inline(always)]
    pub fn show(&self, change: impl FnOnce(&mut Stage)) {
        if let Some(watch) = self.shared.watch {
            watch.update(change);
        }
    }

    /// Calls [`show`](Self::show) if a node searched to `depth` is the root of a solve.
    #[inline(always)]
    pub fn show_at_root(&self, depth: u32, change: impl FnOnce(&mut Stage)) {
        if depth == self.shared.root_empties {
            self.show(change);
        }
    }
}
