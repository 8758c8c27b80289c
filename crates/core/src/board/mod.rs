//! The rules of Othello, with no I/O.

pub mod bitboard;
mod bits;
mod game;
pub mod kernels;
pub mod naive;
mod perft;
mod position;
mod score;
mod square;
mod symmetry;

pub use bitboard::Bitboard;
pub use bits::Board;
pub use game::Game;
pub use kernels::Cpu;
pub use perft::perft;
pub use position::{Color, IllegalMove, OverlappingDiscs, ParsePositionError, Position};
pub use score::Score;
pub use square::{Move, ParseMoveError, Square};
pub use symmetry::Symmetry;
