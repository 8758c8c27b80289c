//! Games and positions as text or bytes.
//!
//! [`Reader`] reads every format; [`parse_game`], [`read_game`] and [`Source`] are the usual ways to
//! it. [`Format::write`] goes the other way.
//!
//! Imports point one way: from `reader` to `lenient`, which tells each record's format from its
//! content, or `strict`, which is told it; from those to a file for each format; and from those to the
//! notations (`moves`, `board`, `numbers`, `tree`), the `record` and the `input`.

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
mod play;
mod reader;
mod record;
mod result;
mod sgf;
mod source;
mod spelling;
mod strict;
mod tree;
mod variations;
mod write;
mod wthor;

#[cfg(feature = "cli")]
pub(crate) use diagram::diagram_with;
pub(crate) use diagram::{Marks, diagram};
pub use error::{Place, ReadError, ReadErrorKind};
pub use options::{Encoding, Format, InputFormat, ReadOptions, UnknownName};
pub use reader::{Reader, parse_game, read_game};
pub use record::{GameRecord, Note, RecordId, Tag, Variation};
pub use result::{Ending, GameResult};
pub use sgf::write_sgf_with_variations;
pub use source::Source;
