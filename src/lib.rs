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

mod analysis;
mod arena;
mod board;
mod book;
mod cli;
mod engine;
mod eval;
mod formats;
#[cfg(fuzzing)]
#[doc(hidden)]
pub mod fuzzing;
mod memory;
mod protocol;
mod search;
mod shard;
mod storage;
mod threads;
mod train;

pub use board::{
    Color, Cpu, Game, IllegalMove, Move, ParseMoveError, ParsePositionError, Position, Score, Square,
};
#[doc(hidden)]
pub use cli::run_command_line;
pub use engine::{Engine, EngineError, Options};
pub use search::{Cancel, Certainty, Clock, Limits, Line, Report};
