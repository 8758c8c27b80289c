//! Engines as handles, and their searches.

use std::ffi::c_char;
use std::ptr::NonNull;
use std::sync::{Mutex, MutexGuard, TryLockError};

use flank::{Analysis, Book, Certainty, Engine, Level, Limits, Options};

use crate::error::*;
use crate::position::{FlankPosition, checked, move_number};
use crate::result::{FlankLimits, FlankResult, count};

/// An engine, with its threads, its table of searched positions and its opening book.
pub struct FlankEngine {
    engine: Mutex<Engine>,
    book: Book,
}

impl FlankEngine {
    /// Waiting for the lock would hang a progress callback that calls its own engine.
    fn take(&self) -> Result<MutexGuard<'_, Engine>, Failure> {
        self.engine.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => Failure::new(FLANK_BUSY, "the engine is busy with another call"),
            TryLockError::Poisoned(_) => Failure::new(FLANK_INTERNAL_ERROR, "the engine has failed before"),
        })
    }
}

/// How an engine is set up. A field that is zero or null takes its default.
#[repr(C)]
pub struct FlankOptions {
    /// How many threads search; by default, one for each core.
    pub threads: i32,
    /// How many megabytes the table may grow to; by default, 256.
    pub hash_mb: i32,
    /// The path of a file from `flank train`, in place of the built-in weights.
    pub weights: *const c_char,
    /// The path of a file from `flank book`, in place of the built-in book, or "" for no book.
    pub book: *const c_char,
}

/// Starts an engine and stores its handle in `engine`. `options` may be null. Free the engine with
/// `flank_engine_free`.
///
/// # Safety
/// The paths in `options` end in a zero byte.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn flank_engine_new(
    options: Option<&FlankOptions>,
    engine: Option<&mut *mut FlankEngine>,
    error: Option<NonNull<FlankError>>,
) -> i32 {
    guard(error, || {
        let (handle, mut chosen, mut book) = (required(engine, "engine")?, Options::default(), None);
        if let Some(options) = options {
            if let Some(threads) = count(options.threads, "threads")? {
                chosen = chosen.threads(threads);
            }
            if let Some(megabytes) = count(options.hash_mb, "hash_mb")? {
                chosen = chosen.hash_mb(megabytes);
            }
            // SAFETY: the caller's promise.
            let paths =
                unsafe { [optional_text(options.weights, "weights")?, optional_text(options.book, "book")?] };
            if let Some(path) = paths[0] {
                chosen = chosen.weights(path);
            }
            book = paths[1];
        }
        let book = match book {
            None => Book::built_in(),
            Some("") => Book::default(),
            Some(path) => Book::load(path).map_err(|error| Failure::new(FLANK_BAD_FILE, error))?,
        };
        *handle = Box::into_raw(Box::new(FlankEngine { engine: Engine::new(&chosen)?.into(), book }));
        Ok(())
    })
}

/// Frees an engine that no call is using. Null is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn flank_engine_free(engine: Option<Box<FlankEngine>>) {
    guard(None, || {
        drop(engine);
        Ok(())
    });
}

/// Forgets earlier searches. With one thread and no time limit, the next result then depends only on
/// its position and limits.
#[unsafe(no_mangle)]
pub extern "C" fn flank_engine_clear(
    engine: Option<&FlankEngine>,
    error: Option<NonNull<FlankError>>,
) -> i32 {
    guard(error, || required(engine, "engine")?.take().map(|mut engine| engine.clear()))
}

/// Finds the best move and its score. With no depth, nodes or seconds in `limits`, it looks 12 moves
/// ahead, and solves from 20 empty squares. A search that is stopped succeeds, with the best so far.
#[unsafe(no_mangle)]
pub extern "C" fn flank_search(
    engine: Option<&FlankEngine>,
    position: Option<&FlankPosition>,
    limits: Option<&FlankLimits>,
    result: Option<NonNull<FlankResult>>,
    error: Option<NonNull<FlankError>>,
) -> i32 {
    guard(error, || {
        let (position, given) = (checked(position)?, FlankLimits::or_none(limits));
        let (engine, result) = (required(engine, "engine")?, required(result, "result")?);
        let unbounded = Limits::default();
        let limits = given.added_to(if given.has_bound() {
            unbounded
        } else {
            Analysis::default_limits(&position)
        })?;
        let report =
            engine.take()?.search_with(&position, &limits, &given.cancel(), |so_far| given.report(so_far));
        store(result, (&report).into());
        Ok(())
    })
}

/// Proves the score of perfect play, which takes seconds at 24 empty squares and far longer from 30.
/// If a stop or a limit ends it first, it fails with FLANK_STOPPED, so a success is always a proof.
#[unsafe(no_mangle)]
pub extern "C" fn flank_solve(
    engine: Option<&FlankEngine>,
    position: Option<&FlankPosition>,
    limits: Option<&FlankLimits>,
    result: Option<NonNull<FlankResult>>,
    error: Option<NonNull<FlankError>>,
) -> i32 {
    guard(error, || {
        let (position, given) = (checked(position)?, FlankLimits::or_none(limits));
        let (engine, result) = (required(engine, "engine")?, required(result, "result")?);
        let limits = given.added_to(Limits::default())?;
        let report =
            engine.take()?.search_with(&position, &limits, &given.cancel(), |so_far| given.report(so_far));
        let needed = if given.outcome_only != 0 { Certainty::Outcome } else { Certainty::Exact };
        if report.lines.iter().any(|line| line.certainty < needed) {
            return Err(Failure::new(FLANK_STOPPED, "the solve ended before it had proved its score"));
        }
        store(result, (&report).into());
        Ok(())
    })
}

/// Chooses a square or FLANK_PASS at a `level` from 1, a beginner's opponent, to 20, which is full
/// strength and plays from the book. `seed` decides the random choices, so vary it from move to move.
/// With no depth, nodes or seconds in `limits`, it takes at most one second. It reports no progress.
#[unsafe(no_mangle)]
pub extern "C" fn flank_choose(
    engine: Option<&FlankEngine>,
    position: Option<&FlankPosition>,
    level: i32,
    seed: u64,
    limits: Option<&FlankLimits>,
    square: Option<NonNull<i32>>,
    error: Option<NonNull<FlankError>>,
) -> i32 {
    guard(error, || {
        let (position, given) = (checked(position)?, FlankLimits::or_none(limits));
        let (engine, square) = (required(engine, "engine")?, required(square, "square")?);
        let level = Level::new(level.try_into().unwrap_or(0))
            .map_err(|error| Failure::new(FLANK_BAD_ARGUMENT, format!("level is {level}, {error}")))?;
        if position.is_over() {
            return Err(Failure::new(FLANK_ILLEGAL_MOVE, "the game is over, so there is no move to choose"));
        }
        let (limits, cancel) = (given.added_to(Limits::default())?, given.cancel());
        let decision =
            level.choose_with_book(&mut *engine.take()?, &engine.book, &position, &limits, seed, &cancel);
        store(square, move_number(decision.played));
        Ok(())
    })
}
