//! Games and positions as text or bytes.
//!
//! [`Reader`] reads every format; [`parse_game`], [`read_game`] and [`Source`] are the usual ways to
//! it. [`Format::write`] goes the other way.
//!
//! Each format has a parser in a file of its own, and `strict` calls one by name. All guessing is in
//! `lenient`, which tells each record's format from its content and reads text as people type it.

mod board;
mod csv;
mod dates;
mod diagram;
mod error;
mod fields;
#[cfg(feature = "fuzzing")]
pub(crate) mod fuzzing;
mod ggf;
mod input;
mod json;
mod lenient;
mod moves;
mod numbers;
mod options;
mod pgn;
mod reader;
mod record;
mod sgf;
mod source;
mod spelling;
mod strict;
mod tree;
mod write;
mod wthor;

use std::path::Path;

pub(crate) use diagram::{Marks, diagram, diagram_with};
pub use error::{Place, ReadError, ReadErrorKind};
pub use options::{Encoding, InputFormat, ReadOptions, UnknownName};
pub use reader::Reader;
pub use record::{Ending, GameRecord, GameResult, Note, RecordId};
pub use sgf::write_sgf_with_variations;
pub use source::Source;
pub use write::Format;

/// The most bytes in one line or one game.
const MAX_RECORD_BYTES: usize = 1 << 20;
/// The deepest that variations may nest. Some SGF editors open a level at every move.
const MAX_NESTING: usize = 128;

/// The one game or position in `text`, in any format. The word `start` is the standard start.
///
/// ```
/// let record = flank::parse_game("1. F5 D6 2. C3")?;
/// assert_eq!(record.game.transcript(), "f5d6c3");
///
/// let error = flank::parse_game("f5 a1").unwrap_err();
/// assert_eq!(error.kind(), flank::ReadErrorKind::IllegalMove);
/// # Ok::<(), flank::ReadError>(())
/// ```
///
/// # Errors
/// If the text holds no record, a bad one or more than one. The error names no place.
pub fn parse_game(text: &str) -> Result<GameRecord, ReadError> {
    Reader::from_text("", text).only()
}

/// The first game or position in a file of any format.
///
/// # Errors
/// If the file cannot be read, or its first record is missing or bad.
pub fn read_game(path: &Path) -> Result<GameRecord, ReadError> {
    Reader::open(path)?.first()
}
