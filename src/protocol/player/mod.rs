//! The opponent behind every front end: an engine, its limits, its level and its use of idle time.

mod level;
mod settings;

use std::time::{Duration, Instant};

use fastrand::Rng;
pub(crate) use level::Level;
pub(crate) use settings::Settings;

use super::Inbox;
use super::clock::SideClock;
use crate::board::{Move, Position, Score};
use crate::engine::{Engine, EngineError};
use crate::search::{Cancel, Limits, Report};

/// The time for a move when neither a clock nor the user sets a limit.
const DEFAULT_MOVE_TIME: Duration = Duration::from_secs(1);

pub(crate) struct Player {
    engine: Engine,
    settings: Settings,
    rng: Rng,
    /// The position after our last move, while there is more to find out about it.
    worth_pondering: Option<Position>,
}

/// A request for a move.
pub(super) struct Turn<'a> {
    pub position: Position,
    /// The mover's clock, which is charged for the move.
    pub clock: Option<&'a mut SideClock>,
    /// When the clock began to run.
    pub since: Instant,
}

impl Player {
    pub fn new(settings: Settings) -> Result<Self, EngineError> {
        let engine = Engine::new(&settings.engine_options())?;
        Ok(Self { engine, rng: Rng::with_seed(settings.seed), settings, worth_pondering: None })
    }

    pub(super) fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Changes one of the options that [`Settings::list`] names. An error changes nothing.
    pub(super) fn set_option(&mut self, name: &str, value: &str) -> Result<(), String> {
        let mut settings = self.settings.clone();
        settings.set(name, value)?;
        let options = settings.engine_options();
        if name == "weights" || options != *self.engine.options() {
            self.engine = Engine::new(&options).map_err(|error| error.to_string())?;
        }
        if name == "seed" {
            self.rng = Rng::with_seed(settings.seed);
        }
        self.settings = settings;
        Ok(())
    }

    /// Picks a move at the player's level, and a pass if the game is over. Cancelling makes it hurry.
    pub(super) fn choose(&mut self, turn: Turn, cancel: &Cancel) -> Move {
        let position = turn.position;
        let mut limits = self.settings.limits.clone();
        let lag = turn.clock.as_ref().map_or(Duration::ZERO, |clock| clock.lag(self.settings.move_overhead));
        if let Some(clock) = &turn.clock {
            limits = limits.clock(clock.for_search(position.empties(), lag));
        }
        let played = match position.legal_moves()[..] {
            [] => Move::Pass,
            [forced] => forced,
            _ => self.think(&position, limits, cancel),
        };
        if let Some(clock) = turn.clock {
            clock.charge(turn.since.elapsed() + lag);
        }
        self.worth_pondering = position.play(played).ok().filter(|after| !after.is_over());
        played
    }

    fn think(&mut self, position: &Position, limits: Limits, cancel: &Cancel) -> Move {
        let handicap = self.settings.level.handicap();
        let limits = match handicap {
            Some(handicap) => {
                // What hints or analysis left in the table would make the level see further.
                self.engine.clear();
                handicap.restrict(limits)
            }
            None => or_default_time(limits),
        };
        let report = self.engine.search_with(position, &limits, cancel, |_| {});
        let line = handicap.map_or(report.best(), |handicap| handicap.pick(&report.lines, &mut self.rng));
        log::info!(
            "{} scores {} at depth {} ({:?}), {} nodes in {:.3?}",
            line.moves[0],
            line.score,
            line.depth,
            line.certainty,
            report.nodes,
            report.elapsed
        );
        line.moves[0]
    }

    /// Searches at full strength, whatever the level.
    pub(super) fn analyse(
        &mut self,
        position: &Position,
        limits: &Limits,
        cancel: &Cancel,
        progress: impl FnMut(&Report),
    ) -> Report {
        self.engine.search_with(position, limits, cancel, progress)
    }

    pub(super) fn evaluate(&self, position: &Position) -> Score {
        self.engine.evaluate(position)
    }

    /// If pondering is on and our move led to `position`, fills the table until any input comes.
    pub(super) fn ponder(&mut self, position: &Position, inbox: &Inbox) {
        let wanted = self.settings.ponder && self.settings.level == Level::FULL;
        if !wanted || self.worth_pondering != Some(*position) {
            return;
        }
        let depth = self.settings.limits.depth.map(|depth| depth.saturating_add(1));
        let limits = Limits { depth, ..Limits::default() };
        inbox.watching(
            |_| true,
            |cancel| {
                if !cancel.is_cancelled() {
                    let report = self.engine.search_with(position, &limits, cancel, |_| {});
                    log::info!("pondered to depth {}, {} nodes", report.best().depth, report.nodes);
                    self.worth_pondering.take_if(|_| !cancel.is_cancelled());
                }
            },
        );
    }
}

fn or_default_time(limits: Limits) -> Limits {
    if limits == Limits::default() { limits.time(DEFAULT_MOVE_TIME) } else { limits }
}
