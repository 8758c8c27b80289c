//! From a position and limits to the best moves.
//!
//! Scores are in [`Score`](crate::board::Score) units and belong to the side to move, except in
//! [`endgame`], which counts whole discs. All routines fail soft. A `depth` equal to the number of
//! empties means a solve; passes use no depth, so a line never changes from one kind to the other.

mod ballot;
mod endgame;
mod limits;
mod lookahead;
mod ordering;
mod passes;
mod principal;
mod probcut;
mod proof_size;
mod report;
mod root;
mod scout;
mod searcher;
mod seqlock;
mod split;
mod table;
mod team;
#[cfg(test)]
mod tests;
mod time;
mod worker;

// `tests/interleavings.rs` compiles `ballot` and `seqlock` against a model of these instead.
use std::sync::atomic;

pub use limits::{Cancel, Clock, Limits};
pub use report::{Certainty, Line, Report};
pub(crate) use searcher::{Searcher, SetupError};

use crate::board::Score;

/// Beyond any score.
const INFINITY: i32 = Score::MAX + Score::DISC;

/// An abandoned search has no score. With `?`, it cannot reach the table by accident.
struct Aborted;
type Searched<T = i32> = Result<T, Aborted>;
