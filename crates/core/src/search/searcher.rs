//! The state that lasts from one search to the next: the threads, the tables and the weights.

use std::io;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::alphabeta::Margins;
use super::parallel::{MIN_SPLIT_DEPTH, MIN_SPLIT_EMPTIES, Pace, Team};
use super::root::{Root, Rounds, Timer, help};
use super::table::Table;
use super::worker::{Memory, Shared, Worker};
use super::{Cancel, Certainty, Limits, Line, Report, TimeSource, Tuning, Watch};
use crate::board::kernels::{Bitboard, Isa, with_kernels};
use crate::board::{Board, Move, Score};
use crate::eval::{EvalKernels, Weights, evaluate};
use crate::sys::threads::{Helpers, lock};

/// A cautious guess for one thread, until a solve has been timed.
const UNMEASURED_NODES_PER_SECOND: f64 = 2e7;
/// The solver visits about this many nodes in the time that an evaluation takes, with the work around it.
const NODES_PER_EVALUATION: u64 = 5;

#[derive(Debug, thiserror::Error)]
pub enum SetupError {
    #[error("cannot reserve {0} MB for the transposition table: {1}")]
    Memory(usize, io::Error),
    #[error("cannot start {0} threads: {1}")]
    Threads(usize, io::Error),
}

pub struct Searcher {
    isa: Isa,
    weights: Arc<Weights>,
    margins: Margins,
    tuning: Tuning,
    time_source: TimeSource,
    watch: Option<Watch>,
    table: Table,
    /// The stores in the table since it was cleared.
    stores: u64,
    /// One for each thread, the caller's first.
    memories: Vec<Mutex<Memory>>,
    /// The threads beside the caller's.
    helpers: Option<Helpers>,
    /// The speed of the last timed search, in nodes of the solver.
    nodes_per_second: f64,
    /// The time of all searches so far.
    time_spent: Duration,
}

impl Searcher {
    pub fn new(
        isa: Isa,
        weights: Arc<Weights>,
        tuning: Tuning,
        threads: usize,
        hash_mb: usize,
    ) -> Result<Self, SetupError> {
        let no_threads = |error| SetupError::Threads(threads, error);
        let table = Table::new(hash_mb).map_err(|error| SetupError::Memory(hash_mb, error))?;
        let memories = (0..threads).map(|_| Memory::new(&tuning).map(Mutex::new)).collect::<io::Result<_>>();
        let helpers = (threads > 1).then(|| Helpers::new(threads - 1));
        Ok(Self {
            isa,
            margins: Margins::new(&weights.probcut, &tuning),
            tuning,
            time_source: TimeSource::default(),
            watch: None,
            weights,
            table,
            stores: 0,
            memories: memories.map_err(no_threads)?,
            helpers: helpers.transpose().map_err(no_threads)?,
            nodes_per_second: UNMEASURED_NODES_PER_SECOND,
            time_spent: Duration::ZERO,
        })
    }

    pub fn with_time_source(self, time_source: TimeSource) -> Self {
        Self { time_source, ..self }
    }

    /// Shows the searches from now on to `watch`.
    pub fn set_watch(&mut self, watch: Option<Watch>) {
        self.watch = watch;
    }

    pub fn weights(&self) -> &Weights {
        &self.weights
    }

    pub fn tuning(&self) -> &Tuning {
        &self.tuning
    }

    /// The time of all its searches, by their own [`TimeSource`].
    pub fn time_spent(&self) -> Duration {
        self.time_spent
    }

    pub fn isa(&self) -> Isa {
        self.isa
    }

    pub fn evaluate(&self, board: Board) -> Score {
        Score::from_units(with_kernels!(self.isa, k => evaluate(k, self.weights.evaluator(), board)))
    }

    pub fn clear(&mut self) {
        self.table.clear(self.helpers.as_ref());
        self.stores = 0;
        for memory in &mut self.memories {
            memory.get_mut().unwrap_or_else(PoisonError::into_inner).clear();
        }
    }

    /// A search that nobody watches or cancels.
    pub fn search(&mut self, board: Board, limits: &Limits) -> Report {
        self.search_with(board, limits, &Cancel::new(), &mut |_| {})
    }

    pub fn search_with(
        &mut self,
        board: Board,
        limits: &Limits,
        cancel: &Cancel,
        progress: &mut dyn FnMut(&Report),
    ) -> Report {
        if !board.legal_squares().is_empty() {
            return with_kernels!(self.isa, k => self.search_moves(k, board, limits, cancel, progress));
        }
        if board.is_over() {
            let line = Line {
                moves: Vec::new(),
                score: Score::from_discs(board.final_score()),
                depth: 0,
                certainty: Certainty::Exact,
            };
            let (elapsed, efforts) = (Duration::ZERO, Vec::new());
            return Report { lines: vec![line], nodes: 1, elapsed, evaluations: 0, efforts };
        }
        let after_pass = |mut report: Report| {
            let line = &mut report.lines[0];
            line.moves.insert(0, Move::Pass);
            line.score = -line.score;
            report
        };
        let window = limits.window.map(|[lower, upper]| [-upper, -lower]);
        let mut reply = Limits { lines: 1, first_moves: Bitboard::ALL, window, ..limits.clone() };
        if limits.clock.is_some() {
            reply = reply.depth(1);
        }
        after_pass(
            self.search_with(board.passed(), &reply, cancel, &mut |report| {
                progress(&after_pass(report.clone()))
            }),
        )
    }

    fn search_moves<K: EvalKernels>(
        &mut self,
        k: K,
        board: Board,
        limits: &Limits,
        cancel: &Cancel,
        progress: &mut dyn FnMut(&Report),
    ) -> Report {
        self.table.begin_search();
        // Waking the helpers takes longer than a search that is too small to share.
        let shareable =
            board.empties() >= MIN_SPLIT_EMPTIES && limits.depth.is_none_or(|depth| depth >= MIN_SPLIT_DEPTH);
        let helpers = self.helpers.as_ref().filter(|_| shareable);
        let threads = if helpers.is_some() { self.memories.len() } else { 1 };
        let team = Team::new(threads, limits.nodes, cancel, self.time_source);
        let rounds = Rounds::default();
        let shared = Shared {
            team: &team,
            rounds: &rounds,
            table: &self.table,
            evaluator: self.weights.evaluator(),
            margins: &self.margins,
            tuning: &self.tuning,
            watch: self.watch.as_ref(),
            root_empties: board.empties(),
        };
        let memory = |index: usize| lock(&self.memories[index]);

        let mut lead = |pace: Option<Pace>| {
            let _guard = team.stop_on_drop();
            let mut memory = memory(0);
            let mut worker = Worker::new(shared, 0, &mut memory, pace);
            let timer = Timer::new(limits, board.empties(), self.nodes_per_second, &self.tuning);
            let lines = Root::new(k, &mut worker, board, limits, timer, self.stores).run(progress);
            worker.finish();
            (lines, team.elapsed())
        };
        let assist =
            |index, pace: Option<Pace>| help(k, &mut Worker::new(shared, index, &mut memory(index), pace));
        let (lines, elapsed) = match (self.time_source, helpers) {
            #[cfg(feature = "virtual-time")]
            (TimeSource::Virtual, _) => {
                team.lockstep.run(threads, |index, pace| assist(index, Some(pace)), |pace| lead(Some(pace)))
            }
            (_, None) => lead(None),
            (_, Some(helpers)) => helpers.run_beside(|index| assist(index, None), || lead(None)),
        };

        let report = team.last_report(lines, elapsed);
        self.stores += team.stores();
        self.time_spent += report.elapsed;
        if report.elapsed.as_millis() >= 5 {
            let work = report.nodes + NODES_PER_EVALUATION * report.evaluations;
            self.nodes_per_second = work as f64 / report.elapsed.as_secs_f64();
        }
        report
    }
}
