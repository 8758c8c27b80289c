//! Where games come from: a file, standard input, or text that was typed.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::error::ReadError;
use super::options::ReadOptions;
use super::reader::{Reader, parse_game};
use super::record::GameRecord;
use super::spelling::is_among;
use crate::openings::named_opening;

/// A place to read games or positions from.
///
/// ```
/// use flank::{ReadOptions, Source};
///
/// let record = Source::from_argument("f5 d6 c3").first_game(&ReadOptions::default())?;
/// assert_eq!(record.game.transcript(), "f5d6c3");
/// # Ok::<(), flank::ReadError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// Standard input.
    Stdin,
    /// A file in any format.
    File(PathBuf),
    /// The text itself, in any format.
    Typed(String),
}

impl Source {
    /// What a command-line argument means: `-` is standard input, the name of a file is that file,
    /// and moves, a board, an opening's name or `start` are themselves. Anything else is a missing file.
    pub fn from_argument(argument: impl AsRef<OsStr>) -> Self {
        let argument = argument.as_ref();
        match argument.to_str().filter(|_| !Path::new(argument).exists()) {
            _ if argument == "-" => Self::Stdin,
            Some("") => Self::Typed("start".into()),
            Some(text) if is_typed(text) => Self::Typed(text.to_owned()),
            _ => Self::File(argument.into()),
        }
    }

    /// Like [`from_argument`](Self::from_argument), for several. Typed ones that follow each other
    /// become the lines of one text, so that `f5 d6 c3` is one game and `f5d6 f5f6` two.
    pub fn from_arguments(arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Vec<Self> {
        let mut sources = Vec::new();
        for source in arguments.into_iter().map(Self::from_argument) {
            match (source, sources.last_mut()) {
                // An opening's name above moves would be taken for their title.
                (Self::Typed(text), Some(Self::Typed(before)))
                    if named_opening(&text).or(named_opening(before)).is_none() =>
                {
                    before.extend(["\n", &text]);
                }
                (source, _) => sources.push(source),
            }
        }
        sources
    }

    /// A reader of its records.
    ///
    /// # Errors
    /// If it is a file that cannot be opened.
    pub fn open(&self, options: &ReadOptions) -> Result<Reader, ReadError> {
        let reader = match self {
            Self::Stdin => Reader::stdin(),
            Self::File(path) => Reader::open(path).map_err(|error| match path.extension() {
                Some(_) => error,
                None => ReadError { fault: error.fault.or_opening(&path.to_string_lossy()), ..error },
            })?,
            Self::Typed(text) => Reader::from_text("argument", text),
        };
        Ok(reader.with_options(options))
    }

    /// The first record of a file, or the only one of a typed text.
    ///
    /// # Errors
    /// If there is none, or it cannot be read.
    pub fn first_game(&self, options: &ReadOptions) -> Result<GameRecord, ReadError> {
        match self {
            Self::Typed(text) => Reader::from_text("", text).with_options(options).only(),
            _ => self.open(options)?.first(),
        }
    }

    /// Whether records may be slow to come, as from a pipe or a terminal.
    pub fn is_live(&self) -> bool {
        match self {
            Self::Stdin => true,
            Self::File(path) => !path.is_file(),
            Self::Typed(_) => false,
        }
    }

    /// The path, if it is a file.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            _ => None,
        }
    }
}

/// Whether an argument that names no file is a game or part of one, rather than a wrong path.
fn is_typed(text: &str) -> bool {
    let has_extension = Path::new(text).extension().and_then(OsStr::to_str).is_some_and(|found| {
        found.len() >= 3 && found.bytes().all(|byte| byte.is_ascii_alphabetic()) && found != "pass"
    });
    let like_moves = matches!(text.as_bytes(), [_, b'0'..=b'9', ..] | [b'0'..=b'9' | b'(' | b'[' | b'{', ..]);
    !has_extension
        && (is_among(text, "x o * b w black white pass pa ps")
            || like_moves
            || parse_game(text).is_ok()
            || (text.len() >= 16 && !text.contains(['/', '\\'])))
}
