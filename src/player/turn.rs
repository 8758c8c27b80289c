//! A player inside a running game: it keeps the clock, and ponders between turns.

use std::path::Path;
use std::time::Duration;

use super::{Decision, Player};
use crate::board::{Position, Score};
use crate::clock::SideClock;
use crate::search::{Cancel, Limits, TimeSource};
use crate::sys::clock::Instant;

/// A request for a move in a game whose clock the player keeps.
pub(crate) struct Turn<'a> {
    pub position: Position,
    /// The mover's clock, which is charged for the move.
    pub clock: Option<&'a mut SideClock>,
    /// When the clock began to run.
    pub since: Instant,
    /// A limit for this move, on top of the user's.
    pub depth: Option<u32>,
}

impl Player {
    /// Chooses a move and charges the clock for it. Also returns the time that the move took.
    pub(crate) fn take_turn(&mut self, turn: Turn, cancel: &Cancel) -> (Decision, Duration) {
        let lag = turn.clock.as_ref().map_or(Duration::ZERO, |clock| clock.lag(self.options.move_overhead));
        let clock = turn.clock.as_ref().map(|clock| clock.for_search(turn.position.empties(), lag));
        let spent_before = self.engine.time_spent();
        let decision = self.decide(&turn.position, Limits { clock, ..self.limits(turn.depth) }, cancel);
        let time = match self.options.engine.time_source {
            TimeSource::System => turn.since.elapsed(),
            TimeSource::Nodes { .. } | TimeSource::Virtual => self.engine.time_spent() - spent_before,
        };
        if let Some(clock) = turn.clock {
            clock.charge(time + lag);
        }
        (decision, time)
    }

    /// Whether pondering is switched on, and our own move led to `position`.
    pub(crate) fn wants_to_ponder(&self, position: &Position) -> bool {
        self.options.ponder && self.worth_pondering == Some(*position)
    }

    /// The book and weights files that it uses, which nothing may be saved over.
    pub(crate) fn files(&self) -> Vec<&Path> {
        self.options.book.path().into_iter().chain(self.options.engine.weights.as_deref()).collect()
    }

    /// Random numbers for another use, which repeat with the seed.
    pub(crate) fn fork_rng(&mut self) -> fastrand::Rng {
        self.rng.fork()
    }

    /// Sets what a book line that is heading for a draw is worth to Black.
    pub(crate) fn set_contempt(&mut self, contempt: Score) {
        self.contempt = contempt;
    }
}
