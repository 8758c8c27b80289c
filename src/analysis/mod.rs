//! What searches mean: scores as results, reviews of games and explanations of positions.
//!
//! Each result serialises to the JSON that its command prints. `render` turns results into text and
//! pictures, and `batch` runs one kind of work over a stream of records.

#[cfg(feature = "cli")]
pub(crate) mod batch;
pub(crate) mod candidates;
#[cfg(feature = "cli")]
pub(crate) mod check;
mod discs;
mod effects;
mod explanation;
mod facts;
pub(crate) mod options;
#[cfg(feature = "study")]
pub(crate) mod page;
#[cfg(feature = "study")]
pub(crate) mod puzzle;
pub(crate) mod render;
pub(crate) mod review;
mod scores;
#[cfg(feature = "cli")]
pub(crate) mod subtrees;

pub use discs::Discs;
pub use effects::Effect;
pub use explanation::{Explanation, MoveFacts};
pub use facts::{Region, SideFacts};
pub use options::StudyOptions;
pub use review::{Ply, Review, Scored, SideSummary, Verdict};
pub use scores::{Analysis, ScoredLine, Solution, SolvedMove};

use crate::board::Position;

/// `1 disc`, `2 discs`.
pub(crate) fn counted(count: impl std::fmt::Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// The 64 squares, as `board` gives them in JSON and CSV.
pub(crate) fn board_text(position: &Position) -> String {
    let mut text = position.to_string();
    text.truncate(64);
    text
}

/// Writes a position as the fields `board` and `side`, for `#[serde(flatten)]`.
pub(crate) fn board_and_side<S: serde::Serializer>(
    position: &Position,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map([("board", board_text(position)), ("side", position.side_to_move().to_string())])
}
