//! An Othello engine: rules, a parallel search and an exact endgame solver.
//!
//! ```
//! use flank::{Engine, Game, Limits, Options};
//!
//! let mut game = Game::new();
//! game.play("f5".parse()?)?;
//!
//! let mut engine = Engine::new(&Options::default().threads(1))?;
//! let report = engine.search(&game.position(), &Limits::default().depth(4));
//! assert!(game.position().legal_moves().contains(&report.best_move().unwrap()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs)]

mod analysis;
mod book;
mod clock;
mod engine;
mod formats;
mod openings;
mod player;
mod sys;

#[cfg(feature = "cli")]
mod arena;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "study")]
mod database;
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub mod fuzzing;
#[cfg(feature = "cli")]
mod kinds;
#[cfg(feature = "cli")]
mod protocol;
#[cfg(feature = "cli")]
mod server;
#[cfg(feature = "study")]
#[doc(hidden)]
pub mod study;
#[cfg(feature = "cli")]
mod train;

#[cfg(feature = "cli")]
use flank_core::eval;
use flank_core::{board, search};

pub use analysis::render::diagram::diagram;
#[cfg(feature = "cli")]
pub use analysis::render::picture::picture;
pub use analysis::{
    Analysis, Discs, Effect, Explanation, MoveFacts, Ply, Region, Review, Scored, ScoredLine, SideFacts,
    SideSummary, Solution, SolvedMove, StudyOptions, Verdict,
};
pub use board::{
    Color, Cpu, Game, IllegalMove, Move, OverlappingDiscs, ParseMoveError, ParsePositionError, Position,
    Score, Square, Symmetry,
};
pub use book::{Book, BookError};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::{run_command_line, run_with_arguments};
pub use clock::{ParseTimeError, TimeControl};
pub use engine::{Cancelled, Engine, EngineError, EngineErrorKind, EnginePool, Options, PoolError};
#[cfg(target_family = "wasm")]
pub use flank_core::sys::clock::set_clock;
pub use formats::{
    Encoding, Ending, Format, GameRecord, GameResult, InputFormat, Note, Place, ReadError, ReadErrorKind,
    ReadOptions, Reader, RecordId, Source, Tag, UnknownName, Variation, parse_game, read_game,
    write_sgf_with_variations,
};
pub use openings::{balanced_openings, opening_name};
pub use player::{BookSource, Decision, Level, LevelError, Player, PlayerError, PlayerOptions};
pub use search::{Cancel, Certainty, Clock, Limits, Line, Report};
#[cfg(feature = "cli")]
pub use train::{LabelledPosition, read_self_play};
