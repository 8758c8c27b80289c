//! The searches of `flank.Engine`. Results go to Python as the JSON that the commands print, or in arrays.

use std::sync::{Mutex, MutexGuard, OnceLock, TryLockError};
use std::time::Duration;

use flank::{Analysis, Cancel, Engine, Level, Move, Options, Report, Solution, StudyOptions};
use numpy::{PyReadonlyArray1, PyReadwriteArray1, PyReadwriteArray2};
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;

use crate::arrays::{BoardArray, Boards, PASS, move_index};
use crate::book::{Book, shown};
use crate::engines::Engines;
use crate::fork::PerProcess;
use crate::game::Game;
use crate::interrupt::interruptibly;
use crate::limits::{Limits, at_least_one};
use crate::position::{Position, whole_number};
use crate::value_error;

/// How often a call looks whether another thread's call has ended.
const TURN_CHECK_INTERVAL: Duration = Duration::from_millis(1);
const EVALUATIONS_A_TURN: usize = 4096;

#[pyclass(module = "flank._native", frozen)]
pub struct Searcher {
    engines: PerProcess<Mutex<Engines>>,
    options: Options,
    threads: usize,
    /// Empty if there is none.
    book: flank::Book,
}

#[pymethods]
impl Searcher {
    #[new]
    fn new(
        threads: Option<Bound<'_, PyAny>>,
        hash_mb: &Bound<'_, PyAny>,
        weights: Option<&[u8]>,
        book: Option<&Book>,
    ) -> PyResult<Self> {
        let cores = || Ok(std::thread::available_parallelism().map_or(1, |cores| cores.get()));
        let threads = threads.map_or_else(cores, |threads| count(&threads, "a number of threads"))?;
        let mut options = Options::default().hash_mb(count(hash_mb, "a number of megabytes")?);
        if let Some(weights) = weights {
            options = options.weights_bytes(weights).map_err(value_error)?;
        }
        let engines = PerProcess::new(Engines::new(&options, threads).start().map_err(value_error)?.into());
        Ok(Self { engines, options, threads, book: book.map(|book| book.book.clone()).unwrap_or_default() })
    }

    #[getter]
    fn threads(&self) -> usize {
        self.threads
    }

    fn analyze(
        &self,
        py: Python<'_>,
        position: &Position,
        limits: &Limits,
        all_moves: bool,
    ) -> PyResult<String> {
        let position = &position.0;
        let search = limits.for_analysis(position).lines(lines(all_moves));
        let report = self.search(py, position, &search, limits.is_brief(position))?;
        json(&if all_moves {
            Analysis::with_moves(position, &report)
        } else {
            Analysis::new(position, &report)
        })
    }

    fn solve(&self, py: Python<'_>, position: &Position, all_moves: bool, wld: bool) -> PyResult<String> {
        let position = &position.0;
        let report =
            self.search(py, position, &solving(all_moves, wld), Limits::default().is_brief(position))?;
        let solution = if all_moves {
            Solution::with_moves(position, &report)
        } else {
            Solution::new(position, &report)
        };
        json(&if wld { solution.outcomes_only() } else { solution })
    }

    fn choose(
        &self,
        py: Python<'_>,
        position: &Position,
        level: &Bound<'_, PyAny>,
        limits: &Limits,
        seed: u64,
    ) -> PyResult<String> {
        let (level, position) = (
            whole_number(level, "a level, from 1 to 20", |number| Level::new(number.try_into().ok()?).ok())?,
            &position.0,
        );
        if position.is_over() {
            return Err(value_error("the game is over, so there is no move to choose"));
        }
        self.run(py, limits.is_brief(position), |engines, cancel| {
            let engine = if level == Level::FULL { engines.parallel() } else { engines.single() }?;
            let limits = limits.given.clone().unwrap_or_default();
            Ok(level.choose_with_book(engine, &self.book, position, &limits, seed, cancel).played.to_string())
        })
    }

    fn evaluate(&self, py: Python<'_>, position: &Position) -> PyResult<f64> {
        self.run(py, true, |engines, _| Ok(shown(engines.parallel()?.evaluate(&position.0))))
    }

    /// The JSON, the text and the SGF.
    fn review(
        &self,
        py: Python<'_>,
        game: &Bound<'_, Game>,
        limits: &Limits,
        exact: Option<Bound<'_, PyAny>>,
        skip: Option<Bound<'_, PyAny>>,
    ) -> PyResult<(String, String, String)> {
        let skip =
            skip.map(|skip| whole_number(&skip, "a number of moves", |moves| usize::try_from(moves).ok()));
        let (record, options) =
            (game.try_borrow()?.0.clone(), self.study(limits, exact)?.skip(skip.transpose()?));
        self.run(py, false, |engines, cancel| {
            let review = engines.parallel()?.review(&record, &options, cancel).map_err(|_| interrupted())?;
            Ok((json(&review)?, review.to_string(), review.sgf()))
        })
    }

    /// The JSON, the text and the SVG.
    fn explain(
        &self,
        py: Python<'_>,
        position: &Position,
        limits: &Limits,
        exact: Option<Bound<'_, PyAny>>,
    ) -> PyResult<(String, String, String)> {
        let options = self.study(limits, exact)?;
        self.run(py, false, |engines, cancel| {
            let found =
                engines.parallel()?.explain(&position.0, &options, cancel).map_err(|_| interrupted())?;
            Ok((json(&found)?, found.to_string(), found.svg()))
        })
    }

    fn analyze_batch(&self, boards: BoardArray<'_>, limits: &Limits, out: Outputs<'_>) -> PyResult<()> {
        let lines = lines(out.2.is_some());
        self.batch(&boards, out, false, |position| limits.for_analysis(position).lines(lines))
    }

    fn solve_batch(&self, boards: BoardArray<'_>, wld: bool, out: Outputs<'_>) -> PyResult<()> {
        let limits = solving(out.2.is_some(), wld);
        self.batch(&boards, out, true, |_| limits.clone())
    }

    fn evaluate_batch(&self, boards: BoardArray<'_>, mut out: PyReadwriteArray1<'_, f32>) -> PyResult<()> {
        let (py, boards) = (boards.py(), Boards::new(&boards));
        // An evaluation costs less than handing out one row does.
        let chunks = out.as_slice_mut()?.chunks_mut(EVALUATIONS_A_TURN).enumerate();
        self.share_out(py, boards, chunks, false, |engine, (chunk, scores), _| {
            for (row, score) in (chunk * EVALUATIONS_A_TURN..).zip(scores) {
                *score = engine.evaluate(&boards.position(row)?).discs() as f32;
            }
            Ok(())
        })
    }

    /// There is a level and a seed for each board.
    fn choose_batch(
        &self,
        boards: BoardArray<'_>,
        levels: PyReadonlyArray1<'_, u8>,
        limits: &Limits,
        seeds: PyReadonlyArray1<'_, u64>,
        mut out: PyReadwriteArray1<'_, u8>,
    ) -> PyResult<()> {
        let (py, boards, levels, seeds) =
            (boards.py(), Boards::new(&boards), levels.as_array(), seeds.as_array());
        let (limits, rows) =
            (limits.given.clone().unwrap_or_default(), out.as_slice_mut()?.iter_mut().enumerate());
        self.share_out(py, boards, rows, false, |engine, (row, played), cancel| {
            let (level, position) = (Level::new(levels[row]).map_err(value_error)?, boards.position(row)?);
            *played = move_index(
                level.choose_with_book(engine, &self.book, &position, &limits, seeds[row], cancel).played,
            );
            Ok(())
        })
    }
}

/// The scores, the moves and, if they are wanted, the scores of all moves.
type Outputs<'py> =
    (PyReadwriteArray1<'py, f32>, PyReadwriteArray1<'py, u8>, Option<PyReadwriteArray2<'py, f32>>);

/// Where the results of one board go.
struct Row<'a> {
    index: usize,
    score: &'a mut f32,
    best: &'a mut u8,
    move_scores: Option<&'a mut [f32; 64]>,
}

impl Row<'_> {
    fn store(self, report: &Report) {
        *self.score = report.best().score.discs() as f32;
        *self.best = report.best_move().map_or(PASS, move_index);
        let Some(move_scores) = self.move_scores else { return };
        move_scores.fill(f32::NAN);
        for line in &report.lines {
            if let Some(Move::Place(square)) = line.moves.first() {
                move_scores[square.index()] = line.score.discs() as f32;
            }
        }
    }
}

impl Searcher {
    /// Runs `work` without the GIL, once no other thread is using the engines. Brief work is spared
    /// the cost of the thread that would let it be interrupted.
    fn run<R: Send>(
        &self,
        py: Python<'_>,
        is_brief: bool,
        work: impl Fn(&mut Engines, &Cancel) -> PyResult<R> + Sync,
    ) -> PyResult<R> {
        let engines = self.engines.get(py, || Engines::new(&self.options, self.threads).into());
        let attempt = |cancel: &Cancel| if_free(&engines).map(|mut engines| work(&mut engines, cancel));
        if is_brief && let Some(result) = py.detach(|| attempt(&Cancel::new())) {
            return result;
        }
        interruptibly(py, |cancel| {
            while !cancel.is_cancelled() {
                match attempt(cancel) {
                    Some(result) => return result,
                    None => std::thread::sleep(TURN_CHECK_INTERVAL),
                }
            }
            Err(interrupted())
        })
    }

    fn search(
        &self,
        py: Python<'_>,
        position: &flank::Position,
        limits: &flank::Limits,
        is_brief: bool,
    ) -> PyResult<Report> {
        self.run(py, is_brief, |engines, cancel| {
            Ok(engines.parallel()?.search_with(position, limits, cancel, |_| {}))
        })
    }

    fn batch(
        &self,
        boards: &BoardArray<'_>,
        (mut scores, mut moves, mut move_scores): Outputs<'_>,
        is_solve: bool,
        limits: impl Fn(&flank::Position) -> flank::Limits + Sync,
    ) -> PyResult<()> {
        let (py, boards) = (boards.py(), Boards::new(boards));
        let (scores, moves) = (scores.as_slice_mut()?, moves.as_slice_mut()?);
        let move_scores = move_scores.as_mut().map(|array| array.as_slice_mut()).transpose()?;
        // A solve's score does not depend on the threads, so a few boards may each have them all.
        let is_one_at_a_time = is_solve && scores.len() < self.threads;

        let mut move_scores = move_scores.unwrap_or_default().as_chunks_mut().0.iter_mut();
        let rows = scores.iter_mut().zip(moves).enumerate();
        let rows =
            rows.map(|(index, (score, best))| Row { index, score, best, move_scores: move_scores.next() });
        self.share_out(py, boards, rows, is_one_at_a_time, |engine, row, cancel| {
            let position = boards.position(row.index)?;
            row.store(&engine.search_with(&position, &limits(&position), cancel, |_| {}));
            Ok(())
        })
    }

    /// Checks `boards`, and then does `work` on each of `items`: side by side, or one at a time on all threads.
    fn share_out<T>(
        &self,
        py: Python<'_>,
        boards: Boards<'_>,
        items: impl Iterator<Item = T> + Send,
        is_one_at_a_time: bool,
        work: impl Fn(&mut Engine, T, &Cancel) -> PyResult<()> + Sync,
    ) -> PyResult<()> {
        // Before any search, so that a bad last row wastes none.
        py.detach(|| boards.check())?;
        // The work can still fail, since another thread may write to the boards after the check.
        let (items, fault) = (Mutex::new(items), OnceLock::new());
        self.run(py, false, |engines, cancel| {
            let attempt = |engine: &mut Engine, item| {
                work(engine, item, cancel).unwrap_or_else(|error| drop(fault.set(error)))
            };
            let items = &mut *items.lock().expect("the work runs once");
            if is_one_at_a_time {
                items.try_for_each(|item| engines.parallel().map(|engine| attempt(engine, item)))
            } else {
                engines.pool()?.for_each(items, cancel, attempt).map_err(|_| interrupted())
            }
        })?;
        fault.into_inner().map_or(Ok(()), Err)
    }

    fn study(&self, limits: &Limits, exact: Option<Bound<'_, PyAny>>) -> PyResult<StudyOptions> {
        let empties = |value| {
            whole_number(&value, "a number of empties, from 0 to 64", |n| (n <= 64).then_some(n as u32))
        };
        let options = StudyOptions::default().limits(limits.given.clone()).book(Some(self.book.clone()));
        Ok(options.exact(exact.map(empties).transpose()?))
    }
}

fn if_free(engines: &Mutex<Engines>) -> Option<MutexGuard<'_, Engines>> {
    match engines.try_lock() {
        Ok(engines) => Some(engines),
        Err(TryLockError::Poisoned(engines)) => Some(engines.into_inner()),
        Err(TryLockError::WouldBlock) => None,
    }
}

fn count(value: &Bound<'_, PyAny>, what: &str) -> PyResult<usize> {
    Ok(at_least_one(value, what)?.try_into().unwrap_or(usize::MAX))
}

fn lines(all_moves: bool) -> usize {
    if all_moves { usize::MAX } else { 1 }
}

fn solving(all_moves: bool, wld: bool) -> flank::Limits {
    let limits = flank::Limits::default().lines(lines(all_moves));
    if wld { limits.outcome_only() } else { limits }
}

fn json(result: &impl serde::Serialize) -> PyResult<String> {
    serde_json::to_string(result).map_err(value_error)
}

/// Work is cancelled only when a signal handler has raised, and that exception takes the place of this.
fn interrupted() -> PyErr {
    PyKeyboardInterrupt::new_err(())
}
