//! The names of the formats, and what the user can say about a source.

use std::fmt;
use std::str::FromStr;

use crate::board::Color;
use crate::sys::text::excerpt;

/// How to read a source. By default, the format is told from its content, and text is UTF-8.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ReadOptions {
    pub(super) format: Option<InputFormat>,
    pub(super) encoding: Option<Encoding>,
    pub(super) side: Option<Color>,
    pub(super) asks: bool,
}

impl ReadOptions {
    /// Reads every record as this format, with no guessing.
    #[must_use]
    pub fn format(self, format: impl Into<Option<InputFormat>>) -> Self {
        Self { format: format.into(), ..self }
    }

    /// Reads text in this encoding, unless it begins with a byte-order mark.
    #[must_use]
    pub fn encoding(self, encoding: impl Into<Option<Encoding>>) -> Self {
        Self { encoding: encoding.into(), ..self }
    }

    /// Gives the move to this side on boards that do not say who has it.
    #[must_use]
    pub fn side(self, side: impl Into<Option<Color>>) -> Self {
        Self { side: side.into(), ..self }
    }

    /// Ends a line of moves or a board at its line break, and a longer record at a blank line, so
    /// that a sender who waits for an answer gets one. [`InputFormat::Moves`] overrides it.
    #[must_use]
    pub fn questions(self, asks: bool) -> Self {
        Self { asks, ..self }
    }
}

/// Defines an enum of formats from the name and the line of help of each.
macro_rules! formats {
    ($(#[$doc:meta])* $kind:ident { $($variant:ident: $name:literal, $help:literal;)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum $kind {
            $(#[doc = $help] $variant,)+
        }

        impl $kind {
            /// Every format.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The name that [`FromStr`] takes.
            pub const fn name(self) -> &'static str {
                [$($name),+][self as usize]
            }

            /// A line for a program's help.
            pub const fn description(self) -> &'static str {
                [$($help),+][self as usize]
            }
        }

        impl fmt::Display for $kind {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.name())
            }
        }

        impl FromStr for $kind {
            type Err = UnknownName;

            fn from_str(name: &str) -> Result<Self, Self::Err> {
                let found = Self::ALL.iter().find(|format| format.name().eq_ignore_ascii_case(name));
                let (name, known) = (excerpt(name), [$($name),+].join(", "));
                found.copied().ok_or_else(|| UnknownName(format!("{name} is not a format: expected {known}")))
            }
        }
    };
}

formats! {
    /// A format that can be asked for by name.
    InputFormat {
        Transcript: "transcript", "One game a line";
        Moves: "moves", "One game over many lines, up to a blank line or the end of play";
        Indices: "0-63", "One game a line, with squares numbered from 0 (a1) to 63 (h8)";
        RowColumn: "11-88", "One game a line, with squares as row and column: 56 is f5";
        Obf: "obf", "One position a line, as 64 squares or as FEN";
        Ggf: "ggf", "Generic Game Format";
        Sgf: "sgf", "Smart Game Format, with row a at the top";
        GoguiSgf: "gogui-sgf", "Smart Game Format, with row a at the bottom";
        Pgn: "pgn", "Othello PGN";
        Json: "json", "JSON";
        Csv: "csv", "A table whose first line is its header";
        Wthor: "wthor", "A .wtb file of the WTHOR database";
        Tokens: "1-60", "One game a line, with squares from 1 to 60 without the centre, as in Othello-GPT";
        OpenSpiel: "openspiel", "One square a line, from 0 to 63, with a blank line between games";
    }
}

formats! {
    /// A format to write games in.
    ///
    /// ```
    /// use flank::{Format, parse_game};
    ///
    /// let mut record = parse_game("f5d6")?;
    /// record.black = "Ann".into();
    /// let text = Format::Ggf.write(&record);
    /// assert!(text.contains("PB[Ann]"));
    /// assert_eq!(parse_game(&text)?, record);
    /// # Ok::<(), flank::ReadError>(())
    /// ```
    Format {
        Transcript: "transcript", "The squares run together, after the board if the start is not the standard one";
        Obf: "obf", "The last position";
        Ggf: "ggf", "Generic Game Format, as on game servers and in NBoard";
        Sgf: "sgf", "Smart Game Format";
        Pgn: "pgn", "Othello PGN";
        Json: "json", "One JSON object a line";
        OthelloTk: "othellotk", "SGF with one move a line, as othelloTk needs it";
    }
}

/// An encoding of text, named by one of the labels that web browsers know.
///
/// ```
/// assert_eq!("sjis".parse::<flank::Encoding>()?.to_string(), "Shift_JIS");
/// # Ok::<(), flank::UnknownName>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(pub(super) &'static encoding_rs::Encoding);

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.0.name())
    }
}

impl FromStr for Encoding {
    type Err = UnknownName;

    fn from_str(label: &str) -> Result<Self, Self::Err> {
        // Names that Windows and Python use, and browsers do not.
        let known = match label.to_ascii_lowercase().as_str() {
            "cp932" => "shift_jis",
            "latin-1" => "latin1",
            "utf-8-sig" => "utf-8",
            _ => label,
        };
        encoding_rs::Encoding::for_label_no_replacement(known.as_bytes()).map(Self).ok_or_else(|| {
            let label = excerpt(label);
            UnknownName(format!("{label} is not an encoding: try utf-8, utf-16le, latin1 or shift_jis"))
        })
    }
}

/// A name that is not that of a format or an encoding. Its message lists some that are.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct UnknownName(String);
