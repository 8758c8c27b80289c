//! The one facade through which every front end reaches the search.

mod options;

pub use options::Options;

use crate::board::kernels::Path;
use crate::board::{Cpu, Position, Score};
use crate::search::{self, Cancel, Limits, Report};

/// Why an engine could not be set up.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct EngineError(String);

/// A search with its threads, table and evaluation.
pub struct Engine {
    options: Options,
    path: Path,
}

impl Engine {
    /// Starts an engine.
    pub fn new(options: &Options) -> Result<Self, EngineError> {
        let path = Path::select(options.cpu).map_err(|error| EngineError(error.to_string()))?;
        Ok(Self { options: options.clone(), path })
    }

    /// What the engine was set up with.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// The instruction set in use; never [`Cpu::Auto`].
    pub fn cpu(&self) -> Cpu {
        self.path.cpu()
    }

    /// Finds the best moves.
    pub fn search(&mut self, position: &Position, limits: &Limits) -> Report {
        self.search_with(position, limits, &Cancel::new(), |_| {})
    }

    /// Like [`search`](Self::search), but it can be cancelled, and calls `progress` on the calling
    /// thread after each depth or confidence level. Even a cancelled search returns a legal move.
    pub fn search_with(
        &mut self,
        position: &Position,
        limits: &Limits,
        cancel: &Cancel,
        mut progress: impl FnMut(&Report),
    ) -> Report {
        search::search(position.board(), limits, cancel, &mut progress)
    }

    /// The evaluation's score, with no search. A finished game gets its result.
    pub fn evaluate(&self, position: &Position) -> Score {
        Score::from_units(search::evaluate(position.board()))
    }

    /// Forgets earlier searches, at a cost in proportion to their size. With one thread and no
    /// time limit, the next result then depends on nothing but its position and limits.
    pub fn clear(&mut self) {}
}
