//! What one line of loose text is.

use super::caption::Caption;
use super::row::Row;
use crate::formats::board::{self, Cells};
use crate::formats::error::Fault;
use crate::formats::fields::Field;
use crate::formats::moves::{MoveText, leading_move, resembles_moves, starts_with_run};
use crate::formats::numbers::{self, Numbering};
use crate::formats::spelling::{is_comment, side_to_move};

pub(super) struct Line {
    pub number: u64,
    pub after_blank: bool,
    pub is_indented: bool,
    /// Folded and trimmed.
    pub text: String,
    pub kind: Kind,
}

pub(super) enum Kind {
    /// Moves, legal or not.
    Moves(MoveText),
    /// A position on one line, from this offset.
    Board(usize),
    /// The word `start`, or an opening's name.
    Name,
    /// Eight squares of a diagram or a score sheet.
    Row(Row),
    /// The letters over the columns of one.
    Columns {
        is_reversed: bool,
    },
    /// A list of numbers.
    Numbers,
    Caption(Caption),
    /// Punctuation alone, or a comment in brackets.
    Rule,
    /// A move's number, or a variation, on a line of its own. It is skipped inside a game.
    Aside,
    Words,
    Broken(Fault),
}

impl Line {
    pub fn moves(&self) -> Option<&MoveText> {
        match &self.kind {
            Kind::Moves(moves) => Some(moves),
            _ => None,
        }
    }

    /// Whether it holds a game or a position, or the start of one.
    pub fn is_record(&self) -> bool {
        matches!(self.kind, Kind::Moves(_) | Kind::Board(_) | Kind::Row(_) | Kind::Columns { .. })
    }
}

/// The kind of a folded line that begins as nearly every line of a large file does.
pub(super) fn classify_plain(text: &str) -> Option<Kind> {
    let is_mark = |byte: u8| matches!(byte, b' ' | b',' | b';' | b'\t' | b'(');
    if board::starts_plainly(text.as_bytes()) {
        return Some(Kind::Board(0));
    }
    let rest = &text[text.bytes().position(is_mark).unwrap_or(text.len())..];
    let is_alone = rest.is_empty() || (rest.starts_with(' ') && rest.len() < 64 && !rest.contains('('));
    (starts_with_run(text.as_bytes()) && is_alone)
        .then(|| MoveText::scan(text).map_or_else(Kind::Broken, Kind::Moves))
}

/// The kind of any other line, or `None` for a comment.
pub(super) fn classify(original: &str, text: &str) -> Option<Kind> {
    if text.is_empty() || is_comment(text.as_bytes()) {
        return None;
    } else if let Some(row) = Row::parse(text) {
        return Some(Kind::Row(row));
    } else if let Some(is_reversed) = column_order(text) {
        return Some(Kind::Columns { is_reversed });
    } else if is_rule(text) {
        return Some(Kind::Rule);
    } else if board::named(text).is_some() {
        return Some(Kind::Name);
    } else if text.ends_with('"') && text.matches('"').count() == 1 && resembles_moves(text) {
        return Some(Kind::Broken(
            "a quoted cell runs over several lines, so its table needs a header".into(),
        ));
    }
    let caption = Caption::labelled(original);
    let label = caption.as_ref().and_then(Caption::first_field);
    let moves = match (board::find(text), MoveText::scan(text)) {
        _ if matches!(label, Some(Field::Comment | Field::Hint)) => return caption.map(Kind::Caption),
        (Some(at), _) => return Some(Kind::Board(at)),
        (None, Ok(moves)) => moves,
        (None, Err(fault)) if resembles_moves(text) || leading_move(text.as_bytes()).is_some() => {
            return Some(Kind::Broken(fault));
        }
        (None, Err(_)) => return Some(caption.map_or(Kind::Words, Kind::Caption)),
    };
    let is_named = label.is_some() && label != Some(Field::Moves);
    Some(match caption {
        _ if is_meant_as_moves(&moves, text, label) => Kind::Moves(moves),
        // `#1` may begin a comment after all.
        _ if text.starts_with('#') && !resembles_moves(text) && !text.contains([',', ';', '\t']) => {
            return None;
        }
        _ if numbers::scan(text).is_some_and(|list| is_number_list(&list)) => Kind::Numbers,
        _ if label != Some(Field::Date) && numbers::hides_game(text) => Kind::Broken(Fault::ambiguous(
            "a game as numbers needs a line of its own, or a table with a header",
        )),
        Some(caption) if is_named && !resembles_moves(text.split('(').next().unwrap_or(text)) => {
            Kind::Caption(caption)
        }
        _ if (resembles_moves(text) || moves.count > 1) && moves.has_label && !text.contains("://") => {
            Kind::Words
        }
        _ => match Caption::unlabelled(original, text) {
            Some(caption) => Kind::Caption(caption),
            None if moves.has_label || moves.count > 0 => words_or_board(text),
            None if text.starts_with(['{', '(']) && !resembles_moves(text) => Kind::Rule,
            None => Kind::Aside,
        },
    })
}

/// Among words, a square or two are more likely part of a sentence than a game.
fn is_meant_as_moves(moves: &MoveText, text: &str, label: Option<Field>) -> bool {
    let has_columns = text.contains(['\t', ',', ';', '=']) || text.contains("  ");
    let is_own_column = text
        .get(2..)
        .is_some_and(|rest| ["\t", ",", ";", " =", "  "].iter().any(|gap| rest.starts_with(gap)));
    match (moves.count, moves.has_label) {
        (0, _) => {
            !moves.is_empty() && label.is_none_or(|field| field == Field::Moves) && !text.contains("://")
        }
        (1, false) => !moves.has_suffix || moves.number.is_some_and(|number| number < 100) || is_own_column,
        (1, true) => label == Some(Field::Moves) || (moves.number.is_some() && has_columns),
        (2, true) => moves.has_run || text.contains(':') || has_columns,
        _ => true,
    }
}

/// Two numbers that begin no game are more likely a score, and a short run of digits a date.
fn is_number_list(numbers: &[i64]) -> bool {
    numbers.len() > 4 || (numbers.len() > 1 && Numbering::opened_by(numbers[0]).is_some())
}

/// A few squares with no word among them are a board that was cut short.
fn words_or_board(text: &str) -> Kind {
    let cells = Cells::scan(text);
    if cells.count >= 6 && cells.length == text.len() { Kind::Board(0) } else { Kind::Words }
}

/// Punctuation alone, such as a line under a title or an empty row of a table.
fn is_rule(text: &str) -> bool {
    let has_discs = text.contains('*') && text.contains(['-', '.']) && Cells::scan(text).count > 8;
    let is_markup = text.starts_with("```") || (text.len() == 5 && text.starts_with("sep="));
    is_markup || (!has_discs && !text.contains(char::is_alphanumeric) && side_to_move(text).is_none())
}

/// Whether the columns run from h to a, if the line begins with their letters or numbers.
fn column_order(text: &str) -> Option<bool> {
    let marks = text.bytes().filter(u8::is_ascii_alphanumeric).take(8).map(|mark| mark.to_ascii_lowercase());
    match &marks.collect::<Vec<_>>()[..] {
        b"abcdefgh" => Some(false),
        b"hgfedcba" => Some(true),
        _ => None,
    }
}
