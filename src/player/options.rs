//! How a player is set up.

use super::level::Handicap;
use super::{BookSource, Level};
use crate::board::Score;
use crate::engine::Options;
use crate::search::Limits;

/// The settings of a [`Player`](super::Player): by default full strength, the built-in book, one
/// second a move and a random seed.
#[derive(Clone, Debug)]
pub struct PlayerOptions {
    pub(super) engine: Options,
    pub(super) limits: Limits,
    /// The lag to allow for at each move; without it, a share of the clock.
    #[cfg(feature = "cli")]
    pub(super) move_overhead: Option<std::time::Duration>,
    pub(super) book: BookSource,
    pub(super) book_margin: Score,
    pub(super) level: Level,
    /// Replaces the level's own temperature, so that the ladder can be fitted by matches.
    pub(super) temperature: Option<f64>,
    pub(super) seed: u64,
    #[cfg(feature = "cli")]
    pub(super) ponder: bool,
}

impl Default for PlayerOptions {
    fn default() -> Self {
        Self {
            engine: Options::default(),
            limits: Limits::default(),
            #[cfg(feature = "cli")]
            move_overhead: None,
            book: BookSource::BuiltIn,
            book_margin: Score::default(),
            level: Level::FULL,
            temperature: None,
            // Short enough to type in again.
            seed: fastrand::u32(..).into(),
            #[cfg(feature = "cli")]
            ponder: false,
        }
    }
}

impl PlayerOptions {
    /// Sets up the engine. A level below the top uses one thread, so that a seed repeats its games.
    pub fn engine(self, engine: Options) -> Self {
        Self { engine, ..self }
    }

    /// Bounds the depth, nodes and time of each move. With none of them and no clock, a move takes
    /// at most one second.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Sets the strength.
    pub fn level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    /// Chooses the opening book. Only the top level plays from it.
    pub fn book(self, book: BookSource) -> Self {
        Self { book, ..self }
    }

    /// For variety, plays any book move that is within this many discs of the best.
    pub fn book_margin(self, discs: f64) -> Self {
        let units = (discs.max(0.0) * f64::from(Score::DISC)).round();
        Self { book_margin: Score::from_units(units as i32), ..self }
    }

    /// Makes the same random choices as any other player with this seed.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    pub(super) fn engine_options(&self) -> Options {
        let options = self.engine.clone();
        if self.level == Level::FULL { options } else { options.threads(1) }
    }

    pub(super) fn handicap(&self) -> Option<Handicap> {
        let handicap = self.level.handicap()?;
        Some(Handicap { temperature: self.temperature.unwrap_or(handicap.temperature), ..handicap })
    }
}
