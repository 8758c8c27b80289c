//! Starting threads, and sharing with them after one has panicked.

use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// How many threads can run at once.
pub fn cores() -> usize {
    if cfg!(feature = "threads") { std::thread::available_parallelism().map_or(1, usize::from) } else { 1 }
}

/// A pool of `threads` threads, called `name 0`, `name 1` and so on.
#[cfg(feature = "threads")]
pub fn pool(threads: usize, name: &'static str) -> io::Result<rayon::ThreadPool> {
    let builder = rayon::ThreadPoolBuilder::new().num_threads(threads);
    builder.thread_name(move |index| format!("{name} {index}")).build().map_err(io::Error::other)
}

/// The threads that search beside the caller's.
#[cfg(feature = "threads")]
pub(crate) struct Helpers(rayon::ThreadPool);

#[cfg(feature = "threads")]
impl Helpers {
    pub fn new(count: usize) -> io::Result<Self> {
        pool(count, "search").map(Self)
    }

    /// Runs `lead` on this thread and `help` on each helper, numbered from 1, and waits for all.
    pub fn run_beside<R>(&self, help: impl Fn(usize) + Sync, lead: impl FnOnce() -> R) -> R {
        self.0.in_place_scope(|scope| {
            scope.spawn_broadcast(|_, thread| help(thread.index() + 1));
            lead()
        })
    }
}

#[cfg(not(feature = "threads"))]
pub(crate) enum Helpers {}

#[cfg(not(feature = "threads"))]
impl Helpers {
    pub fn new(_: usize) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn run_beside<R>(&self, _: impl Fn(usize), _: impl FnOnce() -> R) -> R {
        match *self {}
    }
}

/// Goes on after a panic, so that the threads left can still be told to stop.
pub fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
