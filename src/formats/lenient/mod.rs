//! Reading a text whose format is not named. The parsers of the formats never call into this folder.
//!
//! A record in brackets, or a row under a header, shows its format by how it begins, and goes to that
//! format's parser. What remains is loose text: `line` says what each line of it is, and `loose` puts
//! the lines together, with the help of `wrapped` for moves, `grid` for diagrams and score sheets, and
//! `caption` for the names and dates around a game. `top` judges the beginning of a source.

mod caption;
mod grid;
mod line;
mod loose;
mod queue;
mod row;
mod top;
mod wrapped;

use loose::Loose;
use queue::Start;
pub(super) use top::{read_top, refuse_other_files};

use super::csv::Table;
use super::error::{Fault, Found, Parsed};
use super::input::Input;
use super::record::GameRecord;
use super::sgf::{self, Rows};
use super::tree::{self, Property, value_of};
use super::{ggf, json, pgn};

/// A text, and what is remembered between its records.
pub(super) struct Lenient {
    json: json::Walker,
    table: Option<Table>,
    loose: Loose,
}

impl Lenient {
    pub fn new(input: Input) -> Self {
        Self { json: json::Walker::default(), table: None, loose: Loose::new(input) }
    }

    pub fn input(&mut self) -> &mut Input {
        &mut self.loose.queue.input
    }

    /// The number of the first line that has been looked at and belongs to no record yet.
    pub fn first_unused_line(&self) -> u64 {
        self.loose.queue.lines.front().map_or(u64::MAX, |line| line.number)
    }

    pub fn next(&mut self) -> Option<Found> {
        loop {
            let queue = &mut self.loose.queue;
            if let Some(found) = self.json.resume(&mut queue.input) {
                return Some(self.loose.pass_on(found));
            } else if queue.lines.is_empty() {
                let Some(indent) = queue.input.seek_text() else { return self.loose.finish() };
                let line = queue.input.line;
                let row = self.table.as_mut().and_then(|table| table.read(&mut queue.input));
                let record = match row.ok_or_else(|| queue.pull(indent)) {
                    Ok(row) => Some(row),
                    Err(Some(Start::Tree(start))) => Some(tree::read(&mut queue.input, start, parse_tree)),
                    Err(Some(Start::Pgn)) => Some(pgn::read(&mut queue.input)),
                    Err(Some(Start::Json)) => {
                        self.json.begin();
                        None
                    }
                    Err(Some(Start::Header(table))) => {
                        queue.input.take_line();
                        (queue.delimiter, self.table) = (Some(table.delimiter), Some(*table));
                        None
                    }
                    Err(None) => None,
                };
                if let Some(record) = record {
                    return Some(self.loose.pass_on(Found::new(line, record)));
                }
            } else if let Some(found) = self.loose.read() {
                return Some(found);
            }
        }
    }
}

/// Reads GGF, or an SGF game whose writer may have counted its rows from the bottom, or taken it for Go.
fn parse_tree(game: &[Property<'_>]) -> Parsed<GameRecord> {
    if tree::is_ggf(game, false)? {
        return ggf::parse(game);
    }
    let [kind, size, program, first] = ["GM", "SZ", "AP", "B"].map(|key| value_of(game, key));
    let by_gogui = program.is_some_and(|program| program.to_ascii_lowercase().contains("gogui"));
    let names_squares = first.is_some_and(|played| played.ends_with(|c: char| c.is_ascii_digit()));
    let [from_top, from_bottom] =
        [Rows::FromTop, Rows::FromBottom].map(|rows| move || sgf::parse(game, rows));
    let not_go = || Fault::unsupported("this is Go, which is not supported: Othello is GM[2]");
    let advice = "the game is legal if its rows count from the bottom: use --from gogui-sgf";
    match kind {
        Some("2") if !by_gogui => from_top().map_err(|fault| match from_bottom() {
            Ok(_) => Fault::ambiguous(format!("{}; {advice}", fault.message)),
            Err(_) => fault,
        }),
        // Programs made for Go write no GM, or GM[1], whatever the game.
        Some("1") | None if size != Some("8") && (kind.is_some() || !names_squares) => Err(not_go()),
        _ if by_gogui || names_squares => from_bottom(),
        // From the standard start, no first move is legal both ways.
        _ => match from_top().or_else(|fault| from_bottom().map_err(|_| fault)) {
            Ok(record) if record.game.moves().is_empty() => Err(not_go()),
            Err(fault) => Err(Fault::new(fault.kind, fault.message + "; with no GM[2], this may be Go")),
            record => record,
        },
    }
}
