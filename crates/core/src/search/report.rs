//! The results of a search.

use std::time::Duration;

use crate::board::{Move, Score};

/// How far a score can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Certainty {
    /// The evaluation judged positions before the end of the game.
    Estimate,
    /// The search reached the end but pruned lines. This share of such scores, in per cent, is exact.
    Selective(u8),
    /// Win, draw or loss is proved. The score has the right sign, and the true margin is no smaller.
    Outcome,
    /// The final disc difference with perfect play.
    Exact,
}

/// A first move, its score and how the game is expected to go on.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Line {
    /// The moves, passes included. An exact line runs to the end of the game; the line of a
    /// finished game is empty.
    pub moves: Vec<Move>,
    /// From the view of the side to move in the position searched.
    pub score: Score,
    /// How many moves ahead the search looked, not counting passes.
    pub depth: u32,
    /// Whether the score is proved.
    pub certainty: Certainty,
}

/// The state of a search, when it ends or along the way.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// Best first, and never empty.
    pub lines: Vec<Line>,
    /// Positions visited, those scored for move ordering included.
    pub nodes: u64,
    /// Time since the search began.
    pub elapsed: Duration,
    #[doc(hidden)]
    pub evaluations: u64,
    /// By thread, once the search has ended.
    #[doc(hidden)]
    pub efforts: Vec<Effort>,
}

/// One thread's work in a search.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Effort {
    pub nodes: u64,
    /// Those of the nodes that were in a sweep, and in the fringe.
    pub swept_nodes: u64,
    pub fringe_nodes: u64,
    /// Nodes spent under a split point that another thread then cut off.
    pub wasted_nodes: u64,
    pub idle: Duration,
}

impl Line {
    /// A line that no search has proved, such as one from a book.
    #[doc(hidden)]
    pub fn estimate(moves: Vec<Move>, score: Score, depth: u32) -> Self {
        Self { moves, score, depth, certainty: Certainty::Estimate }
    }
}

impl Report {
    /// The best line.
    pub fn best(&self) -> &Line {
        &self.lines[0]
    }

    /// The move to play, unless the game is over.
    pub fn best_move(&self) -> Option<Move> {
        self.best().moves.first().copied()
    }
}
