//! The searches that a growing book needs, and the one way to answer them.

use std::time::Instant;

use super::Effort;
use crate::board::{Move, Position, Score, Square};
use crate::engine::Engine;
use crate::search::{Cancel, Limits};

/// Which of these moves is best, and what is its score for the mover?
pub(crate) struct Question {
    pub position: Position,
    /// Legal squares, at least one.
    pub among: Vec<Move>,
    pub depth: u8,
}

impl Question {
    /// `None` if the search is cancelled or meets the deadline: it is then not what a leaf would
    /// claim it to be.
    pub fn answer(
        &self,
        engine: &mut Engine,
        deadline: Option<Instant>,
        cancel: &Cancel,
    ) -> Option<(Square, Score)> {
        let mut limits = Limits::default().depth(self.depth.into()).among(&self.among);
        if let Some(deadline) = deadline {
            limits = limits.time(deadline.checked_duration_since(Instant::now())?);
        }
        // The answer must not depend on what this engine happened to search before.
        engine.clear();
        let report = engine.search_with(&self.position, &limits, cancel, |_| {});
        let was_cut = cancel.is_cancelled() || limits.time.is_some_and(|time| report.elapsed >= time);
        (!was_cut).then_some((report.best_move()?.square()?, report.best().score))
    }
}

impl Effort {
    /// That of searches by `engine` to `depth`.
    pub fn of(engine: &Engine, depth: u8) -> Self {
        Self { depth, weights: (engine.weights_id() >> 16) as u16 }
    }
}
