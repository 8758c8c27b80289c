//! One search's result as JSON, as `solve` and `analyze` both write it.

use serde::Serialize;
use serde_json::Value;

use super::input::Entry;
use crate::analysis::Discs;
use crate::board::{Move, Position};
use crate::search::{Certainty, Line, Report};

#[derive(Serialize)]
pub(super) struct Row<'a> {
    index: u64,
    empties: u32,
    #[serde(flatten)]
    best: Choice<'a>,
    nodes: u64,
    seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<Vec<Choice<'a>>>,
}

#[derive(Serialize)]
pub(super) struct Choice<'a> {
    #[serde(rename = "move")]
    pub first: Option<Move>,
    pub score: Discs,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pv: Option<&'a [Move]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exact: Option<bool>,
}

impl<'a> Choice<'a> {
    pub fn bare(first: Option<Move>, score: Discs) -> Self {
        Self { first, score, pv: None, depth: None, exact: None }
    }

    pub fn in_full(line: &'a Line) -> Self {
        Self {
            pv: Some(&line.moves),
            depth: Some(line.depth),
            exact: Some(line.certainty == Certainty::Exact),
            ..Self::bare(line.moves.first().copied(), line.score.into())
        }
    }
}

impl<'a> Row<'a> {
    pub fn new(entry: &Entry, report: &Report, best: Choice<'a>, mut moves: Option<Vec<Choice<'a>>>) -> Self {
        // A finished game has a line but no move.
        moves.iter_mut().for_each(|moves| moves.retain(|choice| choice.first.is_some()));
        let empties = entry.record.game.position().empties();
        Self {
            index: entry.index,
            empties,
            best,
            nodes: report.nodes,
            seconds: report.elapsed.as_micros() as f64 / 1e6,
            moves,
        }
    }
}

pub(super) fn json_line(value: &impl Serialize) -> String {
    let mut line = serde_json::to_string(value).expect("text and numbers always serialise");
    line.push('\n');
    line
}

/// The first move of a line for a table, where a finished game has a dash.
pub(super) fn first_move(line: &Line) -> String {
    line.moves.first().map_or("-".into(), Move::to_string)
}

/// How many rows of a table the best `lines` moves take.
pub(super) fn row_count(position: &Position, lines: usize) -> usize {
    (position.board().moves().count_ones() as usize).clamp(1, lines)
}

/// `text` as a row, if it has the number and empties of `entry` and a line that is legal there.
pub(super) fn recall_json(entry: &Entry, text: &str) -> Option<Value> {
    let row: Value = serde_json::from_str(text).ok()?;
    let position = entry.record.game.position();
    let line = row["pv"].as_array()?.iter().filter_map(Value::as_str);
    (row["index"] == entry.index && row["empties"] == position.empties() && is_legal(position, line))
        .then_some(row)
}

/// The fields of each row of a table or CSV, if all have the number and empties of `entry` first,
/// and from field `line_from` on a line that is legal there.
pub(super) fn recall_table<'a>(entry: &Entry, text: &'a str, line_from: usize) -> Option<Vec<Vec<&'a str>>> {
    let position = entry.record.game.position();
    let rows = text.lines().map(|line| {
        let fields: Vec<_> =
            if line.contains(',') { line.split(',').collect() } else { line.split_whitespace().collect() };
        let line = fields.get(line_from..)?.iter().flat_map(|field| field.split_whitespace());
        let fits = fields[0].parse() == Ok(entry.index) && fields[1].parse() == Ok(position.empties());
        (fits && is_legal(position, line)).then_some(fields)
    });
    rows.collect()
}

fn is_legal<'a>(position: Position, mut line: impl Iterator<Item = &'a str>) -> bool {
    line.try_fold(position, |position, played| position.play(played.parse().ok()?).ok()).is_some()
}
