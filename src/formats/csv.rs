//! Games in the rows of a table with a header, such as eOthello's CSV.

use csv_core::{ReadFieldResult, ReaderBuilder};
use itertools::Itertools;

use super::board;
use super::error::{Fault, Parsed};
use super::fields::{self, Field};
use super::input::{Input, is_line_end};
use super::moves::{resembles_moves, scan_field, starts_with_run};
use super::record::{GameRecord, RecordId};
use super::spelling::{fold, side_to_move};
use crate::board::Color;

/// A quote that is open for more lines than this is never closed.
const MAX_ROW_LINES: usize = 256;

/// A table whose header has been read.
pub(super) struct Table {
    reader: csv_core::Reader,
    pub delimiter: char,
    /// Each column's field, place and name, in the order of the fields and then of their names' ranks.
    columns: Vec<(Field, usize, String)>,
}

impl Table {
    /// The table that `line` is the header of, if it names `fewest` columns and one of moves or boards.
    pub fn from_header(line: &str, fewest: usize) -> Option<Self> {
        let holds_games = |name: &str| {
            matches!(Field::named(name).0, Field::Moves | Field::Board)
                && !name.trim_end().ends_with(|c: char| c.is_ascii_digit())
        };
        line.split([',', ';', '\t', '|']).find(|name| holds_games(name))?;
        let delimiter = ['|', '\t', ';', ','].into_iter().max_by_key(|&mark| line.matches(mark).count())?;
        let reader = ReaderBuilder::new().delimiter(delimiter as u8).build();
        let mut table = Self { reader, delimiter, columns: Vec::new() };
        let (names, _) = table.split(&mut Input::of_text(line))?;
        let ranked = names.iter().enumerate().map(|(at, name)| (Field::named(name), at, name.clone()));
        table.columns = ranked.sorted().map(|((field, _), at, name)| (field, at, name)).collect();
        let has_games = matches!(table.columns.first(), Some((Field::Moves | Field::Board, ..)));
        // A comment or a sentence may speak of moves, but hardly of two fields.
        let is_comment = (line.starts_with(['#', '%']) || line.trim_end().ends_with([':', '.']))
            && table.columns.get(1).is_none_or(|(field, ..)| *field == Field::Other);
        let has_squares = names.iter().any(|name| resembles_moves(name));
        (has_games && names.len() >= fewest && !has_squares && !is_comment).then_some(table)
    }

    /// The cells of the next row and its length, or `None` if a quote in it is never closed.
    fn split(&mut self, input: &mut Input) -> Option<(Vec<String>, usize)> {
        let (mut cells, mut cell, mut length) = (Vec::with_capacity(self.columns.len()), Vec::new(), 0);
        let (mut at, mut is_fresh) = (0, true);
        self.reader.reset();
        for _ in 0..MAX_ROW_LINES {
            let end = input.find(at, is_line_end)?;
            let line = &input.peek(end + 1)[at..];
            let mut rest = if line.is_empty() { b"\n" } else { line };
            cell.resize(length + rest.len(), 0);
            while !rest.is_empty() {
                // A space after the delimiter would hide an opening quote.
                let spaces = rest.iter().take_while(|&&byte| is_fresh && byte == b' ').count();
                let (result, read, written) = self.reader.read_field(&rest[spaces..], &mut cell[length..]);
                (rest, length, is_fresh) = (&rest[spaces + read..], length + written, false);
                if let ReadFieldResult::Field { record_end } = result {
                    cells.push(String::from_utf8_lossy(&cell[..length]).trim().to_owned());
                    (length, is_fresh) = (0, true);
                    if record_end {
                        let is_whole = at == 0 || !cells.iter().any(|cell| self.has_swallowed_row(cell));
                        return is_whole.then_some((cells, end));
                    }
                }
            }
            at += Some(line.len()).filter(|&count| count > 0)?;
        }
        None
    }

    /// Whether a quote that was left open has closed in a later row, and so hidden a game in a cell.
    fn has_swallowed_row(&self, cell: &str) -> bool {
        let is_game = |piece: &str| piece.len() >= 8 && starts_with_run(piece.trim().as_bytes());
        cell.contains(['\n', '\r'])
            && cell.contains(self.delimiter)
            && cell.split([self.delimiter, '\n', '\r']).any(is_game)
            && !scan_field(cell).is_ok_and(|moves| moves.is_game() && !moves.has_label && !moves.has_suffix)
    }

    /// Reads the row that `input` stands at, and moves past it even if it is bad. Returns `None`, and
    /// moves nowhere, if the line is empty, a comment, another header or no row of this table.
    pub fn read(&mut self, input: &mut Input) -> Option<Parsed<GameRecord>> {
        let (first_line, side) = (input.line_length()?, input.options.side);
        let Some((cells, length)) = self.split(input) else {
            input.consume(first_line);
            return Some(Err("a quote in this row is never closed".into()));
        };
        let row = input.text(length);
        if (cells.len() < 2 && self.columns.len() > 1) || !row.contains(char::is_alphanumeric) {
            return None;
        }
        let record = self.parse(&cells, side);
        let is_comment =
            || row.starts_with(['#', '%']) && !row[1..].starts_with(|c: char| c.is_ascii_digit());
        let is_other = || !resembles_moves(&row) && (is_comment() || Self::from_header(&row, 1).is_some());
        if record.is_err() && (is_other() || row.starts_with("{\"") || row.starts_with("(;")) {
            return None;
        }
        input.consume(length);
        let id =
            self.columns.iter().find(|(field, ..)| *field == Field::Id).and_then(|(_, at, _)| cells.get(*at));
        Some(record.map_err(|fault| fault.of(id.cloned().map(RecordId::Text))))
    }

    fn parse(&self, cells: &[String], side: Option<Color>) -> Parsed<GameRecord> {
        let (found, expected) = (cells.len(), self.columns.len());
        if cells.iter().skip(expected).any(|cell| !cell.is_empty()) {
            let advice = "put quotes around the moves, or any cell that holds the delimiter";
            return Err(format!("the row has {found} fields and the header {expected}: {advice}").into());
        }
        let filled =
            || self.columns.iter().filter_map(|(field, at, name)| Some((*field, name, &**cells.get(*at)?)));
        // A column called `moves` or `position` may hold a count or a rank.
        let is_count = |cell: &str| cell.len() <= 4 && cell.parse::<f64>().is_ok();
        let has_text = |cell: &str| !cell.is_empty() && !is_count(cell);
        let cell = |wanted| {
            filled().find(|&(field, _, cell)| field == wanted && has_text(cell)).map(|(.., cell)| cell)
        };
        let moves = cell(Field::Moves);
        let board = cell(Field::Board).filter(|board| moves.is_none() || board::is_attempted(&fold(board)));
        if board.is_none() && !moves.is_some_and(|moves| moves.contains(char::is_alphanumeric)) {
            return Err(Fault::unrecognised("the row has no moves in a column named moves or transcript"));
        }
        let side = cell(Field::Side).and_then(|side| side_to_move(&fold(side))).or(side);
        let mut record = fields::parse_game(board, moves, side)?;
        filled().for_each(|(field, name, cell)| field.store(&mut record, name, cell));
        Ok(record)
    }
}
