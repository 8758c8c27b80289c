//! The searches that a growing book needs, and the one way to answer them.

use std::time::Instant;

use super::Effort;
use crate::board::{Move, Position, Score, Square};
use crate::engine::Engine;
use crate::search::{Cancel, Certainty, Limits};

/// A pruned search's score wavers from one iteration to the next, so an estimate is the mean of this many.
const AVERAGED_ITERATIONS: usize = 4;
/// Shallower iterations are too much worse than the last to improve the mean.
const LEAST_AVERAGED_DEPTH: u32 = 11;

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
        let mut scores = Vec::new();
        let report = engine.search_with(&self.position, &limits, cancel, |report| {
            if report.best().depth >= LEAST_AVERAGED_DEPTH {
                scores.push(report.best().score);
            }
        });
        let was_cut = cancel.is_cancelled() || limits.time.is_some_and(|time| report.elapsed >= time);
        let is_estimate = report.best().certainty == Certainty::Estimate;
        let score = mean_of_last(&scores).filter(|_| is_estimate).unwrap_or(report.best().score);
        (!was_cut).then_some((report.best_move()?.square()?, score))
    }
}

fn mean_of_last(scores: &[Score]) -> Option<Score> {
    let last = scores.rchunks(AVERAGED_ITERATIONS).next()?;
    Some(Score::from_units(last.iter().map(|score| score.units()).sum::<i32>() / last.len() as i32))
}

impl Effort {
    /// That of searches by `engine` to `depth`.
    pub fn of(engine: &Engine, depth: u8) -> Self {
        Self { depth, weights: (engine.weights_id() >> 16) as u16 }
    }
}
