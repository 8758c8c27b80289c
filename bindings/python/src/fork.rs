//! Surviving `fork`, by which `multiprocessing` and data loaders start their workers.
//!
//! The child has only the thread that forked. A lock that any other thread held stays locked for
//! ever, and whatever it guarded may be half changed. Python forks while it holds the GIL, so the
//! danger is only in what threads use after releasing the GIL.

use std::sync::{Arc, Mutex, Once, PoisonError};

use flank::{Book, Cancel, Engine, Limits, Options, Position, StudyOptions};
use pyo3::prelude::*;

/// A value that a forked child neither uses nor drops, since either could wait for a lost thread.
pub struct PerProcess<T>(Mutex<(u32, Arc<T>)>);

impl<T> PerProcess<T> {
    pub fn new(value: T) -> Self {
        Self(Mutex::new((std::process::id(), value.into())))
    }

    /// In a child, the first call puts `fresh()` in the value's place. Holding the GIL keeps a fork
    /// from finding this type's own lock held.
    pub fn get(&self, _: Python<'_>, fresh: impl FnOnce() -> T) -> Arc<T> {
        let mut slot = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if slot.0 != std::process::id() {
            std::mem::forget(std::mem::replace(&mut *slot, (std::process::id(), fresh().into())));
        }
        slot.1.clone()
    }
}

impl<T> Drop for PerProcess<T> {
    fn drop(&mut self) {
        let (process, value) = self.0.get_mut().unwrap_or_else(PoisonError::into_inner);
        if *process != std::process::id() {
            std::mem::forget(value.clone());
        }
    }
}

/// Builds the tables that the library makes on first use: those of the readers, the weights, the
/// book, stable discs and opening names. A child would wait for ever for one that another thread had begun.
#[pyfunction]
pub fn prepare_for_fork() {
    static PREPARED: Once = Once::new();
    PREPARED.call_once(|| {
        flank::parse_game(r#"{"moves": "f5"}"#).ok();
        // The book is unpacked separately for each number of empties.
        let after_first_move = |position: &Position| position.play(*position.legal_moves().first()?).ok();
        for position in std::iter::successors(Some(Position::START), after_first_move) {
            Book::built_in().score(&position);
        }
        if let Ok(mut engine) = Engine::new(&Options::default().threads(1).hash_mb(1)) {
            let options = StudyOptions::default().limits(Limits::default().depth(1));
            engine.explain(&Position::START, &options, &Cancel::new()).ok();
        }
    });
}
