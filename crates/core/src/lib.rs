//! The rules, the evaluation and the search of the Othello engine flank.
//!
//! Depend on the crate `flank` instead. It pins this crate's exact version, and only what it
//! exports is stable.
//!
//! | feature | adds |
//! |---|---|
//! | `built-in` | the weights that flank ships with |
//! | `clock` | the system's clock; without it the host sets one, or time passes as nodes are searched |
//! | `files` | weights from a path |
//! | `threads` | more than one thread |
//! | `virtual-time` | the simulation of a machine with a core for every thread |

pub mod board;
pub mod eval;
pub mod search;
pub mod setup;
pub mod sys;

// For the examples in the documentation, which users read in the crate `flank`.
pub use board::{Color, Game, OverlappingDiscs, ParseMoveError, Position, Square, Symmetry};
pub use search::Limits;
