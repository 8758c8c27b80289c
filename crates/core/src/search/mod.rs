//! From a position and limits to the best moves. `docs/internals/search.md` is the guided tour.
//!
//! | folder | job |
//! |---|---|
//! | [`root`] | iterative deepening, aspiration windows and the use of the clock |
//! | [`alphabeta`] | principal variation search (PVS), with its pruning and reductions |
//! | [`ordering`] | which move to try first |
//! | [`endgame`] | the exact solver for the last twelve empties |
//! | [`table`] | the shared transposition table |
//! | [`parallel`] | the two ways in which threads share a search |
//!
//! Every score belongs to the side to move. Every routine fails soft: a result outside the window
//! is the tightest bound that was shown. A `depth` equal to the number of empties means a solve.
//! A pass uses no depth, so a midgame search never turns into a solve on its way down.

mod alphabeta;
pub mod endgame;
mod evaluation_cache;
mod limits;
mod ordering;
mod parallel;
mod report;
mod root;
mod searcher;
mod selectivity;
mod table;
#[cfg(test)]
mod tests;
mod time_source;
mod tuning;
pub mod units;
mod watch;
mod worker;

pub use limits::{Cancel, Clock, Limits};
pub use report::Effort;
pub use report::{Certainty, Line, Report};
pub use searcher::{Searcher, SetupError};
pub use time_source::TimeSource;
pub use tuning::{Tuning, TuningError};
use units::Value;
pub use watch::{Stage, Watch};

/// An abandoned search has no score. With `?`, it cannot reach the table by accident.
struct Aborted;
type Searched<T = Value> = Result<T, Aborted>;
