//! The one facade through which every front end reaches the search.

mod pool;

pub use flank_core::setup::{EngineError, EngineErrorKind, Options};
pub use pool::{Cancelled, EnginePool, PoolError};

use crate::board::{Cpu, Position, Score};
use crate::search::{Cancel, Limits, Report, Searcher};
#[cfg(feature = "cli")]
use crate::search::{Tuning, Watch};

/// A search with its threads, table and evaluation.
///
/// ```
/// use flank::{Cancel, Certainty, Engine, Limits, Options, Position};
///
/// let mut engine = Engine::new(&Options::default().hash_mb(16))?;
///
/// // With no limit this would solve the start, so stop it once it has looked six moves ahead.
/// let cancel = Cancel::new();
/// let report = engine.search_with(&Position::START, &Limits::default(), &cancel, |so_far| {
///     if so_far.best().depth == 6 {
///         cancel.cancel();
///     }
/// });
/// assert_eq!((report.best().depth, report.best().certainty), (6, Certainty::Estimate));
/// # Ok::<(), flank::EngineError>(())
/// ```
pub struct Engine {
    options: Options,
    searcher: Searcher,
}

impl Engine {
    /// Starts an engine. The table's memory is reserved now and touched only as it is used.
    ///
    /// # Errors
    /// If an option is out of range, the CPU lacks the instruction set, the weights file is
    /// unusable, or the system refuses the memory or the threads.
    pub fn new(options: &Options) -> Result<Self, EngineError> {
        Ok(Self { options: options.clone(), searcher: options.start()? })
    }

    /// What the engine was set up with.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// The instruction set in use; never [`Cpu::Auto`].
    pub fn cpu(&self) -> Cpu {
        self.searcher.isa().cpu()
    }

    /// The checksum of the weights file in use.
    #[cfg(feature = "cli")]
    pub(crate) fn weights_id(&self) -> u32 {
        self.searcher.weights().id()
    }

    /// The time of all its searches, as they counted it.
    #[cfg(feature = "cli")]
    pub(crate) fn time_spent(&self) -> std::time::Duration {
        self.searcher.time_spent()
    }

    /// The search's constants.
    #[cfg(feature = "cli")]
    pub(crate) fn tuning(&self) -> &Tuning {
        self.searcher.tuning()
    }

    /// Shows the searches from now on to `watch`.
    #[cfg(feature = "cli")]
    pub(crate) fn set_watch(&mut self, watch: Option<Watch>) {
        self.searcher.set_watch(watch);
    }

    /// Finds the best moves.
    pub fn search(&mut self, position: &Position, limits: &Limits) -> Report {
        self.searcher.search(position.board(), limits)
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
        self.searcher.search_with(position.board(), limits, cancel, &mut progress)
    }

    /// The evaluation's score, with no search. A finished game gets its result.
    pub fn evaluate(&self, position: &Position) -> Score {
        self.searcher.evaluate(position.board())
    }

    /// Forgets earlier searches, at a cost in proportion to their size. With one thread and no
    /// time limit, the next result then depends on nothing but its position and limits.
    pub fn clear(&mut self) {
        self.searcher.clear();
    }
}
