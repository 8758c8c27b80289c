//! One row of a diagram or a score sheet.

use itertools::Itertools;

use crate::board::Color;
use crate::formats::board::Cells;
use crate::formats::spelling::side_to_move;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cell {
    /// A character of a board string.
    Sign(char),
    Number(i8),
}

impl Cell {
    fn parse(word: &str) -> Option<Self> {
        match word {
            "" | "+" | "--" | ".." | "__" => Some(Self::Sign('-')),
            "##" | "XX" => Some(Self::Sign('X')),
            "()" | "OO" => Some(Self::Sign('O')),
            _ if word.len() > 2 => None,
            _ => word.parse().ok().map(Self::Number).or_else(|| {
                let sign = word.chars().exactly_one().ok()?;
                Color::of_cell(sign).map(|_| Self::Sign(sign))
            }),
        }
    }
}

/// One row of a grid.
#[derive(Clone)]
pub(super) struct Row {
    /// Its number, if that is written at either end.
    pub label: Option<u8>,
    pub cells: [Cell; 8],
    /// The text to the right of it.
    pub beside: String,
}

impl Row {
    pub fn parse(text: &str) -> Option<Self> {
        let boxed =
            ['|', '\t', ',', ';'].into_iter().find_map(|delimiter| Self::parse_boxed(text, delimiter));
        // A game server puts a bar before each line.
        let text = text.trim_start_matches(['|', ' ']);
        let labelled = || {
            let (label, rest) = text.split_at_checked(1)?;
            let rest = rest.strip_prefix([':', ')']).unwrap_or(rest);
            let is_number = rest.starts_with(|c: char| c.is_ascii_digit());
            Self::parse_spaced(rest, Some(parse_label(label).filter(|_| !is_number)?))
        };
        boxed.or_else(labelled).or_else(|| Self::parse_spaced(text, None))
    }

    /// Cells with a delimiter between them, which may be blank.
    fn parse_boxed(text: &str, delimiter: char) -> Option<Self> {
        let inner = text.strip_prefix('|').unwrap_or(text);
        let text = if delimiter == '|' { inner.strip_suffix('|').unwrap_or(inner) } else { text };
        let words: Vec<_> = text.splitn(11, delimiter).map(str::trim).collect();
        let (label, words) = match words[..] {
            [label, ref cells @ .., again] if cells.len() == 8 && label == again => {
                (Some(parse_label(label)?), cells)
            }
            [label, ref cells @ ..] if cells.len() == 8 => (Some(parse_label(label)?), cells),
            _ => (None, &words[..]),
        };
        let cells = words.iter().map(|word| Cell::parse(word)).collect::<Option<Vec<_>>>()?;
        Some(Self { label, cells: cells.try_into().ok()?, beside: String::new() })
    }

    /// Cells run together or with spaces between them, and whatever stands beside them.
    fn parse_spaced(text: &str, label: Option<u8>) -> Option<Self> {
        const GAPS: [char; 3] = [' ', '\t', '|'];
        let mut rest = text.trim_start_matches(GAPS);
        let is_run =
            rest.bytes().take_while(|&byte| Color::of_cell(byte.into()).is_some()).take(9).count() == 8;
        let mut cells = [Cell::Sign('-'); 8];
        for cell in &mut cells {
            rest = rest.trim_start_matches(GAPS);
            let length = if is_run { 1 } else { rest.find(GAPS).unwrap_or(rest.len()) };
            *cell = Cell::parse(rest.get(..length).filter(|word| !word.is_empty())?)?;
            rest = &rest[length..];
        }
        let beside = rest.trim_start_matches(GAPS);
        let (word, after) = beside.split_once(GAPS).unwrap_or((beside, ""));
        let has_numbers = cells.iter().any(|cell| matches!(cell, Cell::Number(_)));
        let right_label = parse_label(word).filter(|&right| label.map_or(!has_numbers, |left| left == right));
        let is_set_off = right_label.is_some() || rest.starts_with("  ") || rest.starts_with('\t');
        let beside = if right_label.is_some() { after.trim() } else { beside };
        let is_remark = !has_numbers
            && Cells::scan(beside).count < 4
            && (is_set_off || side_and_moves(beside).is_some() || side_to_move(beside).is_some());
        let label = label.or(right_label);
        (beside.is_empty() || is_remark).then(|| Self { label, cells, beside: beside.to_owned() })
    }

    pub fn has_numbers(&self) -> bool {
        self.cells.iter().any(|cell| matches!(cell, Cell::Number(_)))
    }

    /// Whether it may as well be a line drawn under a title, or an empty row of a table.
    pub fn may_be_rule(&self) -> bool {
        let is_empty = |cell: &Cell| matches!(cell, Cell::Sign('-' | '.' | '_'));
        let is_blank = self.beside.is_empty() && self.cells.iter().all(is_empty);
        self.label.is_none() && (is_blank || self.cells == [Cell::Sign('*'); 8])
    }
}

fn parse_label(word: &str) -> Option<u8> {
    word.parse().ok().filter(|&label| word.len() == 1 && label <= 8)
}

/// The side that a text such as `X` or `O; f5` begins with, as after a board on one line.
pub(super) fn side_and_moves(text: &str) -> Option<Color> {
    let (letter, rest) = text.split_at_checked(1)?;
    side_to_move(letter).filter(|_| rest.is_empty() || rest.starts_with(';'))
}
