//! What can go wrong in reading, and where.

use std::sync::Arc;
use std::{fmt, io};

use super::record::{GameRecord, RecordId};
use crate::openings::similar_opening;
use crate::sys::text::excerpt;

/// The most bytes in one line or one game.
pub(super) const MAX_RECORD_BYTES: usize = 1 << 20;
/// The deepest that variations may nest. Some SGF editors open a level at every move.
pub(super) const MAX_NESTING: usize = 128;

/// Where a record is. It is displayed as the start of a message: `games.txt:7: game 3: `.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub(super) source: Arc<str>,
    /// Its first line, from 1; 0 in a binary file.
    pub(super) line: u64,
    /// Its number in the source, from 1; 0 for the source as a whole.
    pub(super) record: u64,
}

impl Place {
    /// The name of the file or other source.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// The line on which the record starts, from 1. A binary file has none.
    pub fn line(&self) -> Option<u64> {
        (self.line > 0).then_some(self.line)
    }

    /// The record's number in its source, from 1, with the bad ones counted.
    pub fn record(&self) -> Option<u64> {
        (self.record > 0).then_some(self.record)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&*self.source, self.line) {
            ("", _) => return Ok(()),
            (source, 0) => write!(f, "{source}: ")?,
            (source, line) => write!(f, "{source}:{line}: ")?,
        }
        if self.record > 0 { write!(f, "game {}: ", self.record) } else { Ok(()) }
    }
}

/// Why something could not be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ReadErrorKind {
    /// The source could not be opened or read.
    Io(io::ErrorKind),
    /// The text or file is in no format that flank knows.
    UnknownFormat,
    /// It is another game, another size of board or a later version of a format.
    Unsupported,
    /// The record breaks the rules of its format.
    Malformed,
    /// A move breaks the rules of the game.
    IllegalMove,
    /// The record can be read in two ways. The message says how to settle it.
    Ambiguous,
    /// The record is past a limit on length or nesting.
    TooLarge,
    /// Its bytes are not text in the encoding that was named or declared, or else in UTF-8.
    Encoding,
}

/// A record or a source that could not be read. Its message gives the place and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}{}", fault.message)]
pub struct ReadError {
    pub(super) place: Place,
    pub(super) fault: Fault,
}

impl ReadError {
    /// The kind of cause.
    pub fn kind(&self) -> ReadErrorKind {
        self.fault.kind
    }

    /// The message without its place.
    pub fn reason(&self) -> &str {
        &self.fault.message
    }

    /// Where it is.
    pub fn place(&self) -> &Place {
        &self.place
    }

    /// The record's `id`, if that much of it could be read.
    pub fn id(&self) -> Option<&RecordId> {
        self.fault.id.as_deref()
    }

    /// The error for a record that was read, but that a command cannot take.
    #[cfg(feature = "cli")]
    pub(crate) fn refusing(record: GameRecord, place: Place, reason: String) -> Self {
        Self { place, fault: Fault::unsupported(reason).of(record.id) }
    }

    /// Whether the whole source is at fault, rather than one record.
    pub fn is_about_source(&self) -> bool {
        self.place.record == 0
    }
}

/// A value, or what is wrong with the text.
pub(super) type Parsed<T> = Result<T, Fault>;

/// What a parser found next.
pub(super) struct Found {
    /// The line on which it starts; 0 in a binary file.
    pub line: u64,
    pub record: Parsed<GameRecord>,
    /// Whether it is a line of words, which is no fault at the top of a file.
    pub may_be_title: bool,
    /// Whether it has been found to be a title, and so is skipped.
    pub is_title: bool,
}

impl Found {
    pub fn new(line: u64, record: Parsed<GameRecord>) -> Self {
        Self { line, record, may_be_title: false, is_title: false }
    }

    pub fn is_unknown(&self) -> bool {
        self.record.as_ref().is_err_and(|fault| fault.kind == ReadErrorKind::UnknownFormat)
    }
}

/// What a parser finds wrong. The reader adds the place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Fault {
    pub kind: ReadErrorKind,
    pub message: String,
    id: Option<Box<RecordId>>,
}

impl Fault {
    pub fn new(kind: ReadErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), id: None }
    }

    pub fn of(self, id: Option<RecordId>) -> Self {
        Self { id: id.map(Box::new), ..self }
    }

    /// `what` says which text, and how it was decoded.
    pub fn undecodable(what: impl fmt::Display) -> Self {
        let message = format!("{what}: name its encoding with --encoding, such as latin1 or shift_jis");
        Self::new(ReadErrorKind::Encoding, message)
    }

    pub fn unsupported(message: impl Into<String>) -> Self {
        Self::new(ReadErrorKind::Unsupported, message)
    }

    pub fn unrecognised(message: impl Into<String>) -> Self {
        Self::new(ReadErrorKind::UnknownFormat, message)
    }

    pub fn ambiguous(message: impl Into<String>) -> Self {
        Self::new(ReadErrorKind::Ambiguous, message)
    }

    pub fn unknown(text: &str) -> Self {
        let message = format!("{} is not a position or a game in any format that flank reads", excerpt(text));
        Self::unrecognised(message).or_opening(text)
    }

    /// Suggests the opening that `typed` resembles, if any.
    pub fn or_opening(mut self, typed: &str) -> Self {
        self.message.extend(similar_opening(typed).map(|name| format!("; did you mean the opening {name}?")));
        self
    }

    pub fn too_long(what: &str) -> Self {
        let message = format!("the {what} is over the limit of {} MiB", MAX_RECORD_BYTES >> 20);
        Self::new(ReadErrorKind::TooLarge, message)
    }

    pub fn too_deep() -> Self {
        let message = format!("variations are nested over the limit of {MAX_NESTING} deep");
        Self::new(ReadErrorKind::TooLarge, message)
    }

    pub fn other_size(size: impl fmt::Display) -> Self {
        Self::unsupported(format!("a {size}x{size} board is not supported: flank plays 8x8 Othello"))
    }

    /// `name` is a variant's, or the size of a board.
    pub fn other_variant(name: &str) -> Self {
        let message =
            format!("the variant {} is not supported: flank plays standard 8x8 Othello", excerpt(name));
        name.parse::<u8>().map_or(Self::unsupported(message), Self::other_size)
    }
}

impl<T: Into<String>> From<T> for Fault {
    fn from(message: T) -> Self {
        Self::new(ReadErrorKind::Malformed, message)
    }
}
