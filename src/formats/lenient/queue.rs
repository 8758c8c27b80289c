//! The lines of loose text that have been taken from the input but not yet used.

use std::collections::VecDeque;

use super::caption::Caption;
use super::line::{Kind, Line, classify, classify_plain};
use crate::formats::csv::Table;
use crate::formats::error::Fault;
use crate::formats::fields::Field;
use crate::formats::input::Input;
use crate::formats::moves::resembles_moves;
use crate::formats::spelling::fold;
use crate::formats::{json, pgn, tree};

/// How far ahead a record may look. A game with a line for each move and each number fits.
const MAX_LINES_AHEAD: usize = 256;

/// A record, or a header, that is not loose text.
pub(super) enum Start {
    Json,
    /// GGF or SGF, at this offset.
    Tree(usize),
    Pgn,
    Header(Box<Table>),
}

pub(super) struct Queue {
    pub input: Input,
    pub lines: VecDeque<Line>,
    /// Under a header, a line with this character is a row of the table.
    pub delimiter: Option<char>,
    last_number: u64,
    /// Whether the last line was part of a note, which lines of words go on with.
    is_in_note: bool,
}

impl Queue {
    pub fn new(input: Input) -> Self {
        Self { input, lines: VecDeque::new(), delimiter: None, last_number: 0, is_in_note: false }
    }

    /// Takes the line that the input stands at, or else says what it begins.
    pub fn pull(&mut self, indent: usize) -> Option<Start> {
        let input = &mut self.input;
        let (number, after_blank) = (input.line, input.line > self.last_number + 1);
        let first = input.byte_at(indent)?;
        if json::starts_at(input, indent) {
            return Some(Start::Json);
        } else if !b"#%/;[{".contains(&first)
            && let Some(start) = tree::find_start(input, indent)
        {
            return Some(Start::Tree(start));
        }
        let length = input.line_length();
        let original = input.text(length.unwrap_or(0));
        let text = fold(&original).trim().to_owned();
        let mut kind = match classify_plain(&text) {
            _ if length.is_none() => Some(Kind::Broken(Fault::too_long("line"))),
            None if pgn::is_tag(original.trim_start()) => return Some(Start::Pgn),
            None => {
                match original.contains([',', ';', '\t', '|']).then(|| Table::from_header(&original, 2)) {
                    Some(Some(table)) => return Some(Start::Header(Box::new(table))),
                    _ => classify(original.trim(), &text),
                }
            }
            plain => plain,
        };
        let is_words = matches!(&kind, Some(Kind::Caption(one)) if one.values.is_empty() && one.side.is_none())
            || matches!(kind, Some(Kind::Words | Kind::Aside));
        if self.is_in_note && is_words && !after_blank && !resembles_moves(&text) {
            kind = Some(Kind::Caption(Caption::of(&[(Field::Comment, &original)])));
        }
        self.is_in_note = !input.options.asks
            && matches!(&kind, Some(Kind::Caption(one)) if one.first_field() == Some(Field::Comment));
        match length.filter(|_| kind.is_some()) {
            Some(length) => input.consume(length),
            None => input.skip_line(),
        }
        // A comment does not hide a blank line above it.
        if kind.is_some() || !after_blank {
            self.last_number = number;
        }
        self.lines.extend(kind.map(|kind| Line { number, after_blank, is_indented: indent > 0, text, kind }));
        None
    }

    /// The line `index` places ahead, if it is loose text.
    pub fn peek(&mut self, index: usize) -> Option<&Line> {
        while self.lines.len() <= index && index < MAX_LINES_AHEAD && !self.input.ends_question() {
            let (indent, length) = (self.input.seek_text()?, self.input.line_length()?);
            let is_row = self.delimiter.is_some_and(|delimiter| self.input.text(length).contains(delimiter));
            if is_row || self.pull(indent).is_some() {
                return None;
            }
        }
        self.lines.get(index)
    }

    /// Like [`peek`](Self::peek), if no blank line comes just before that line.
    pub fn touching(&mut self, index: usize) -> Option<&Line> {
        self.peek(index).filter(|line| !line.after_blank)
    }
}
