//! Reading a text whose format has been named. Whatever is not in that format is a fault.

use super::csv::Table;
use super::error::{Fault, Found, Parsed};
use super::input::Input;
use super::numbers::{self, Numbering};
use super::options::InputFormat;
use super::record::GameRecord;
use super::sgf::{self, Rows};
use super::spelling::{fold, is_comment};
use super::tree::{self, Property};
use super::{board, ggf, json, pgn};
use crate::sys::text::excerpt;

/// A text in a named format, and what its parser remembers between records.
pub(super) struct Strict {
    pub input: Input,
    format: InputFormat,
    json: json::Walker,
    table: Option<Table>,
}

impl Strict {
    pub fn new(input: Input, format: InputFormat) -> Self {
        Self { input, format, json: json::Walker::default(), table: None }
    }

    pub fn next(&mut self) -> Option<Found> {
        loop {
            let (input, format) = (&mut self.input, self.format);
            if let Some(found) = self.json.resume(input) {
                return Some(found);
            }
            let indent = input.seek_text()?;
            let (line, first) = (input.line, input.byte_at(indent)?);
            let record = match format {
                InputFormat::Ggf | InputFormat::Sgf | InputFormat::GoguiSgf => {
                    tree::find_start(input, indent)
                        .map(|at| tree::read(input, at, |game| parse(game, format)))
                }
                InputFormat::Pgn if !b"#%;".contains(&first) => Some(pgn::read(input)),
                InputFormat::Json if matches!(first, b'[' | b'{') => {
                    self.json.begin();
                    continue;
                }
                InputFormat::Csv => self.table.as_mut().and_then(|table| table.read(input)),
                _ => None,
            };
            if let Some(record) = record.or_else(|| self.read_line()) {
                return Some(Found::new(line, record));
            }
        }
    }

    /// Consumes a line. `None` if it is a comment, a header or only punctuation.
    fn read_line(&mut self) -> Option<Parsed<GameRecord>> {
        let Some(line) = self.input.take_line() else { return Some(Err(Fault::too_long("line"))) };
        if self.format == InputFormat::Csv
            && let Some(table) = Table::from_header(&line, 1)
        {
            self.table = Some(table);
            return None;
        }
        let (line, side) = (fold(&line), self.input.options.side);
        let line = line.trim();
        let is_board = || board::starts_plainly(line.as_bytes()) || board::find(line).is_some();
        let refusal =
            |expected: &str| Err(Fault::unrecognised(format!("{} is not {expected}", excerpt(line))));
        Some(match self.format {
            _ if is_comment(line.as_bytes()) || !(line.contains(char::is_alphanumeric) || is_board()) => {
                return None;
            }
            format if line.contains("(;") || line.starts_with("{\"") => refusal(format.name()),
            InputFormat::Transcript => board::parse_line(line, side),
            InputFormat::Obf if is_board() => board::parse_line(line, side),
            InputFormat::OpenSpiel => numbers::read_column(line, &mut self.input),
            InputFormat::Csv if self.table.is_none() => {
                refusal("a header that names a column of moves or boards")
            }
            InputFormat::Indices => Numbering::Indices.parse(line),
            InputFormat::RowColumn => Numbering::RowColumn.parse(line),
            InputFormat::Tokens => Numbering::Tokens.parse(line),
            format => refusal(format.name()),
        })
    }
}

fn parse(game: &[Property<'_>], format: InputFormat) -> Parsed<GameRecord> {
    match (format, tree::is_ggf(game, format == InputFormat::Ggf)?) {
        (InputFormat::Ggf, true) => ggf::parse(game),
        (InputFormat::Sgf, false) => sgf::parse(game, Rows::FromTop),
        (InputFormat::GoguiSgf, false) => sgf::parse(game, Rows::FromBottom),
        (_, is_ggf) => {
            Err(format!("the game is {}, not {format}", if is_ggf { "ggf" } else { "sgf" }).into())
        }
    }
}
