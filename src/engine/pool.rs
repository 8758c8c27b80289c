//! Engines that last, one a thread, for searching many positions.

use std::sync::Mutex;
use std::thread;
use std::time::Duration;

use super::{Engine, EngineError, Options};
use crate::board::Position;
use crate::search::{Cancel, Limits, Report};
use crate::sys::clock::Instant;
use crate::sys::threads::lock;

/// A thread that gets through its items faster than this takes twice as many the next time, so
/// that threads seldom meet at the lock.
const SHORTEST_TURN: Duration = Duration::from_micros(200);
const MOST_ITEMS_A_TURN: usize = 64;

/// The work was stopped by its [`Cancel`], and has no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the work was cancelled")]
pub struct Cancelled;

impl Cancelled {
    /// For `?` after a search: what a cancelled one returns is not what was asked for.
    pub(crate) fn check(cancel: &Cancel) -> Result<(), Self> {
        if cancel.is_cancelled() { Err(Self) } else { Ok(()) }
    }
}

/// Why an [`EnginePool`] gave no results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PoolError {
    /// The [`Cancel`] was set.
    #[error("the work was cancelled")]
    Cancelled,
    /// The list of results does not fit in memory.
    #[error("there is not enough memory for the results")]
    OutOfMemory,
}

/// A single-threaded [`Engine`] for each thread. For many small searches this is faster than one
/// engine with many threads, and a result does not depend on the thread that found it.
///
/// The engines last as long as the pool. Threads exist only during a call, and the caller's is one
/// of them.
///
/// ```
/// use flank::{Cancel, EnginePool, Limits, Options, Position};
///
/// let mut pool = EnginePool::new(&Options::default().threads(2).hash_mb(16))?;
/// let positions = [Position::START, Position::START.play("f5".parse()?)?];
/// let reports = pool.search(&positions, &Limits::default().depth(4), &Cancel::new())?;
/// assert!(positions[1].legal_moves().contains(&reports[1].best_move().unwrap()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct EnginePool {
    /// Never empty.
    engines: Vec<Engine>,
}

impl EnginePool {
    /// Starts an engine for each of the threads in `options`. They share out its table memory, but
    /// each gets at least a megabyte.
    ///
    /// # Errors
    /// As for [`Engine::new`].
    pub fn new(options: &Options) -> Result<Self, EngineError> {
        let is_in_range = (1..=Options::MAX_THREADS).contains(&options.threads)
            && (1..=Options::MAX_HASH_MB).contains(&options.hash_mb);
        if !is_in_range {
            return Engine::new(options).map(|engine| Self { engines: vec![engine] });
        }
        let share =
            options.clone().preloaded()?.threads(1).hash_mb((options.hash_mb / options.threads).max(1));
        let engines = (0..options.threads).map(|_| Engine::new(&share));
        Ok(Self { engines: engines.collect::<Result<_, _>>()? })
    }

    /// How many engines there are.
    pub fn threads(&self) -> usize {
        self.engines.len()
    }

    /// One of the engines, for work on the caller's thread.
    pub fn engine(&mut self) -> &mut Engine {
        &mut self.engines[0]
    }

    /// Searches each position to `limits`.
    ///
    /// # Errors
    /// As for [`map`](Self::map).
    pub fn search(
        &mut self,
        positions: &[Position],
        limits: &Limits,
        cancel: &Cancel,
    ) -> Result<Vec<Report>, PoolError> {
        self.map(positions, cancel, |engine, position| engine.search_with(position, limits, cancel, |_| {}))
    }

    /// Solves each position exactly.
    ///
    /// # Errors
    /// As for [`map`](Self::map).
    pub fn solve(&mut self, positions: &[Position], cancel: &Cancel) -> Result<Vec<Report>, PoolError> {
        self.search(positions, &Limits::default(), cancel)
    }

    /// Like [`for_each`](Self::for_each), and returns the results in the order of `items`.
    ///
    /// # Errors
    /// If `cancel` is set before the work ends, or there is no memory for the list of results.
    pub fn map<T: Sync, R: Send>(
        &mut self,
        items: &[T],
        cancel: &Cancel,
        work: impl Fn(&mut Engine, &T) -> R + Sync,
    ) -> Result<Vec<R>, PoolError> {
        let mut results = Vec::new();
        results.try_reserve_exact(items.len()).map_err(|_| PoolError::OutOfMemory)?;
        results.resize_with(items.len(), || None);
        let fill =
            |engine: &mut Engine, (item, result): (&T, &mut Option<R>)| *result = Some(work(engine, item));
        self.for_each(items.iter().zip(&mut results), cancel, fill).map_err(|_| PoolError::Cancelled)?;
        Ok(results.into_iter().map(|result| result.expect("every item was worked on")).collect())
    }

    /// Calls `work` on every item, with an engine that has forgotten earlier items. It keeps nothing,
    /// so memory stays flat: pair each item with the place for its result.
    ///
    /// ```
    /// use flank::{Cancel, EnginePool, Limits, Options, Position};
    ///
    /// let mut pool = EnginePool::new(&Options::default().threads(2).hash_mb(16))?;
    /// let (positions, mut depths) = ([Position::START; 100], [0; 100]);
    /// pool.for_each(positions.iter().zip(&mut depths), &Cancel::new(), |engine, (position, depth)| {
    ///     *depth = engine.search(position, &Limits::default().depth(2)).best().depth;
    /// })?;
    /// assert_eq!(depths, [2; 100]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If `cancel` is set before the work ends. No item is begun after that; to stop a search that
    /// is under way, `work` passes `cancel` on to it.
    pub fn for_each<T>(
        &mut self,
        items: impl IntoIterator<Item = T, IntoIter: Send>,
        cancel: &Cancel,
        work: impl Fn(&mut Engine, T) + Sync,
    ) -> Result<(), Cancelled> {
        let items = items.into_iter().fuse();
        let threads = items.size_hint().1.unwrap_or(usize::MAX).clamp(1, self.threads());
        let items = Mutex::new(items);
        on_own_threads(&mut self.engines[..threads], |engine| {
            let (mut turn, mut count) = (Vec::new(), 1);
            while !cancel.is_cancelled() {
                turn.extend(lock(&items).by_ref().take(count));
                if turn.is_empty() {
                    break;
                }
                let start = Instant::now();
                for item in turn.drain(..).take_while(|_| !cancel.is_cancelled()) {
                    engine.clear();
                    work(engine, item);
                }
                let wanted = if start.elapsed() < SHORTEST_TURN { 2 * count } else { count / 2 };
                count = wanted.clamp(1, MOST_ITEMS_A_TURN);
            }
        });
        Cancelled::check(cancel)
    }

    /// Calls `work` once with each engine, all at the same time. If the system refuses a thread, its
    /// engine is left out, so the calls should draw on one supply of work.
    pub fn broadcast<R: Send>(&mut self, work: impl Fn(&mut Engine) -> R + Sync) -> Vec<R> {
        on_own_threads(&mut self.engines, work)
    }
}

fn on_own_threads<R: Send>(engines: &mut [Engine], work: impl Fn(&mut Engine) -> R + Sync) -> Vec<R> {
    let Some((first, others)) = engines.split_first_mut() else { return Vec::new() };
    let work = &work;
    thread::scope(|scope| {
        let start = |engine| thread::Builder::new().spawn_scoped(scope, move || work(engine)).ok();
        let helpers: Vec<_> = others.iter_mut().map_while(start).collect();
        let own = work(first);
        let joined = helpers.into_iter().map(|helper| helper.join());
        let theirs = joined.map(|result| result.unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        std::iter::once(own).chain(theirs).collect()
    })
}
