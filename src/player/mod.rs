//! The opponent behind every front end: an engine with a book, a level, a clock and a use for idle time.

mod book;
#[cfg(feature = "cli")]
mod hints;
#[cfg(feature = "study")]
mod human;
mod ladder;
#[cfg(feature = "cli")]
mod learning;
mod level;
#[cfg(feature = "cli")]
mod named;
mod options;
#[cfg(all(test, feature = "cli"))]
mod tests;
#[cfg(feature = "cli")]
mod turn;

use std::time::Duration;

pub use book::BookSource;
use fastrand::Rng;
#[cfg(feature = "cli")]
pub(crate) use hints::Hints;
#[cfg(feature = "cli")]
pub(crate) use human::PlayError;
#[cfg(feature = "study")]
pub(crate) use human::{HumanGame, Start};
pub use level::{Level, LevelError};
#[cfg(feature = "cli")]
pub(crate) use named::{Flag, NAMED_OPTIONS};
pub use options::PlayerOptions;
#[cfg(feature = "cli")]
pub(crate) use turn::Turn;

use crate::board::{Move, Position, Score};
use crate::book::{Book, BookError};
use crate::engine::{Engine, EngineError};
use crate::search::{Cancel, Clock, Limits, Line};

/// The time for a move when neither a clock nor the user sets a limit.
const DEFAULT_MOVE_TIME: Duration = Duration::from_secs(1);

/// Chooses moves as the `flank` program does: from the opening book while it can, and at a [`Level`].
///
/// ```
/// use flank::{Game, Level, Options, Player, PlayerOptions};
///
/// let options = PlayerOptions::default().engine(Options::default().hash_mb(1));
/// let mut player = Player::new(&options.level(Level::new(3)?).seed(1))?;
///
/// let mut game = Game::new();
/// while !game.position().is_over() {
///     game.play(player.choose(&game.position()).played)?;
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Player {
    engine: Engine,
    book: Book,
    /// What a drawn book line is worth to Black.
    contempt: Score,
    options: PlayerOptions,
    rng: Rng,
    /// The position after our last move, until pondering has found out all it can about it.
    worth_pondering: Option<Position>,
}

/// Why a [`Player`] could not be set up.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PlayerError {
    /// Its engine could not be started.
    #[error(transparent)]
    Engine(#[from] EngineError),
    /// Its book file is unusable.
    #[error(transparent)]
    Book(#[from] BookError),
}

/// A move, and what was found out in choosing it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Decision {
    /// The move, which is a pass if the game is over.
    pub played: Move,
    /// The move's score and how the game may go on. A forced move is not searched, so it has none.
    pub line: Option<Line>,
    /// Whether the move comes from the opening book. Its line is then the move alone, at depth 0;
    /// [`Book::best_line`] has the rest.
    pub from_book: bool,
    /// The positions that the search visited.
    pub nodes: u64,
}

impl Decision {
    /// The move's score for the side that plays it, unless the move was forced.
    pub fn score(&self) -> Option<Score> {
        self.line.as_ref().map(|line| line.score)
    }

    /// The decision in a position that leaves no choice.
    fn forced(position: &Position) -> Option<Self> {
        let played = match position.legal_moves()[..] {
            [] => Move::Pass,
            [only] => only,
            _ => return None,
        };
        Some(Self { played, line: None, from_book: false, nodes: 0 })
    }
}

impl Player {
    /// Starts an engine and opens the book.
    ///
    /// # Errors
    /// If the engine cannot be started or the book's file cannot be used.
    pub fn new(options: &PlayerOptions) -> Result<Self, PlayerError> {
        Ok(Self {
            engine: Engine::new(&options.engine_options())?,
            book: options.book.open()?,
            contempt: Score::default(),
            options: options.clone(),
            rng: Rng::with_seed(options.seed),
            worth_pondering: None,
        })
    }

    /// The strength at which it plays.
    pub fn level(&self) -> Level {
        self.options.level
    }

    /// Changes the strength.
    ///
    /// # Errors
    /// If the engine has to be restarted, since only the top level uses several threads, and cannot be.
    pub fn set_level(&mut self, level: Level) -> Result<(), PlayerError> {
        self.adopt(self.options.clone().level(level))
    }

    /// Starts the random choices again, as a new player with this seed would make them.
    pub fn set_seed(&mut self, seed: u64) {
        self.options.seed = seed;
        self.rng = Rng::with_seed(seed);
    }

    /// The opening book, which is empty if the player has none.
    pub fn book(&self) -> &Book {
        &self.book
    }

    /// Chooses a move within the player's limits.
    pub fn choose(&mut self, position: &Position) -> Decision {
        self.choose_with(position, None, &Cancel::new())
    }

    /// Like [`choose`](Self::choose), but it spends only its share of `clock`, and moves at once
    /// when it is cancelled.
    pub fn choose_with(&mut self, position: &Position, clock: Option<Clock>, cancel: &Cancel) -> Decision {
        self.decide(position, Limits { clock, ..self.limits(None) }, cancel)
    }

    /// Thinks on the opponent's time about `position`, which is the opponent's to move in, so that
    /// the next search starts from a full table. It returns when it is cancelled or has no more to
    /// find out, and at once at a level below the top.
    pub fn ponder(&mut self, position: &Position, cancel: &Cancel) {
        if self.level() != Level::FULL || cancel.is_cancelled() {
            return;
        }
        // One ply more than a move may look, since the opponent's move comes first.
        let depth = self.options.limits.depth.map(|depth| depth.saturating_add(1));
        let limits = Limits { depth, ..Limits::default() }.open_ended();
        let report = self.engine.search_with(position, &limits, cancel, |_| {});
        log::info!("pondered to depth {}, {} nodes", report.best().depth, report.nodes);
        self.worth_pondering.take_if(|_| !cancel.is_cancelled());
    }

    fn decide(&mut self, position: &Position, limits: Limits, cancel: &Cancel) -> Decision {
        let decision = Decision::forced(position).or_else(|| self.book_move(position)).unwrap_or_else(|| {
            level::search(self.options.handicap(), &mut self.engine, position, limits, &mut self.rng, cancel)
        });
        self.worth_pondering = position.play(decision.played).ok().filter(|after| !after.is_over());
        decision
    }

    /// Takes on `options`, and restarts only what they change. An error changes nothing.
    fn adopt(&mut self, options: PlayerOptions) -> Result<(), PlayerError> {
        if options.engine_options() != *self.engine.options() {
            self.engine = Engine::new(&options.engine_options())?;
        }
        self.options = options;
        Ok(())
    }

    /// The user's limits, looking no further than `depth`.
    fn limits(&self, depth: Option<u32>) -> Limits {
        let limits = self.options.limits.clone();
        Limits { depth: limits.depth.into_iter().chain(depth).min().map(|depth| depth.max(1)), ..limits }
    }
}

/// `limits`, with the default time for a move if nothing else would end the search.
fn or_default_time(limits: Limits) -> Limits {
    match limits {
        Limits { depth: None, nodes: None, time: None, clock: None, .. } => limits.time(DEFAULT_MOVE_TIME),
        _ => limits,
    }
}
