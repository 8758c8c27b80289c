//! A position on one line: 64 squares in any usual alphabet, OBF's scores, and Edax's FEN.

use std::fmt::Write;

use itertools::Itertools;

use super::error::{Fault, Parsed};
use super::moves::{MoveText, leading_move, push_move, scan_field, single_move, starts_with_run};
use super::record::GameRecord;
use super::spelling::{decimal, side_to_move};
use crate::board::{Color, Game, Move, Position};
use crate::openings::named_opening;
use crate::sys::text::excerpt;

/// A run of this many squares is taken for a board, if a broken one.
const FEWEST_CELLS: usize = 16;
/// How many words of a label may come before a board.
const MAX_LABEL_WORDS: usize = 12;

/// The characters for squares that a text begins with. A 65th is the side to move.
#[derive(Default)]
pub(super) struct Cells {
    black: u64,
    white: u64,
    pub count: usize,
    last: Option<Color>,
    /// The bytes of the text that they take.
    pub length: usize,
}

impl Cells {
    pub fn scan(text: &str) -> Self {
        let (bytes, mut cells) = (text.as_bytes(), Self::default());
        let is_other = |rest: &[u8]| leading_move(rest).is_some() || matches!(rest, [b'-', b'0'..=b'9', ..]);
        for (at, &byte) in bytes.iter().enumerate() {
            match CELLS[usize::from(byte)] {
                Some(disc) if cells.count < 64 || !is_other(&bytes[at..]) => {
                    let bit = if cells.count < 64 { 1 << cells.count } else { 0 };
                    cells.black |= u64::from(disc == Some(Color::Black)) * bit;
                    cells.white |= u64::from(disc == Some(Color::White)) * bit;
                    (cells.count, cells.last, cells.length) = (cells.count + 1, disc, at + 1);
                }
                // After the side, a hyphen or a word is something else.
                None if cells.count == 65 && cells.last.is_some() && byte != b'/' => break,
                None if b" \t/|,;\"'".contains(&byte) => {}
                _ => break,
            }
        }
        cells
    }

    pub fn position(&self, side: Color) -> Position {
        Position::from_discs(self.black, self.white, side)
    }
}

/// [`Color::of_cell`] as a table, since branching on each square would take most of the time for OBF.
const CELLS: [Option<Option<Color>>; 256] = {
    let (mut table, mut byte) = ([None; 256], 0_u8);
    while byte < 128 {
        table[byte as usize] = Color::of_cell(byte as char);
        byte += 1;
    }
    table
};

pub(super) fn is_cell(byte: u8) -> bool {
    CELLS[usize::from(byte)].is_some()
}

/// Whether a line begins with 64 squares run together and a space.
pub(super) fn starts_plainly(line: &[u8]) -> bool {
    line.get(64) == Some(&b' ') && line[..64].iter().all(|&byte| is_cell(byte))
}

/// The game that the word `start` or an opening's name stands for.
pub(super) fn named(text: &str) -> Option<GameRecord> {
    let start = text.trim().eq_ignore_ascii_case("start").then(Game::new);
    start.or_else(|| named_opening(text)).map(GameRecord::from)
}

/// Where a board begins in a folded line, if it has one. A label may come first.
pub(super) fn find(line: &str) -> Option<usize> {
    let mut at = 0;
    for word in line.split([' ', '\t', ',', ';', ':', '"', '[', '=']).take(MAX_LABEL_WORDS) {
        let begins_board = || word.len() >= 8 && word.bytes().take(8).all(is_cell);
        if is_fen(word) || (begins_board() && Cells::scan(&line[at..]).count >= 64) {
            return Some(at);
        }
        at += word.len() + 1;
    }
    // One wrong character early in a long word should still be reported as a fault in a board.
    let word = line.split(' ').next().unwrap_or(line);
    let like_cell = |byte: &u8| is_cell(*byte) || matches!(byte, b'0'..=b'2');
    let mostly_cells = || word.len() >= 60 && word.bytes().filter(like_cell).count() * 4 > word.len() * 3;
    (Cells::scan(line).count >= FEWEST_CELLS || mostly_cells()).then_some(0)
}

/// Whether a field is meant as a position. One called `start` or `board` may be a time or a table's number.
pub(super) fn is_attempted(field: &str) -> bool {
    field.len() >= 40 || Cells::scan(field).count >= 8 || is_fen(field) || named(field).is_some()
}

/// A board and what follows it: moves played from there, or OBF's `move:score;` list.
/// `side` is the side to move if the text does not give one.
pub(super) fn parse(text: &str, side: Option<Color>) -> Parsed<GameRecord> {
    let (position, rest) = if is_fen(text) { parse_fen(text)? } else { parse_position(text, side)? };
    let mut record = GameRecord::from(Game::from_position(position));
    let rest = rest[..rest.bytes().position(|byte| byte == b'%' || byte == b'#').unwrap_or(rest.len())]
        .trim_matches([' ', '\t', ';', ',']);
    let numbers = || words(rest).filter(|word| !word.ends_with('.') && decimal(word).is_some()).count();
    if lists_scores(rest) {
        record.move_scores = parse_scores(rest, &position)?;
    } else if let (true, Ok(score @ -64..=64)) = (rest.starts_with(['+', '-']), rest.parse()) {
        let sign = if position.side_to_move() == Color::Black { 1 } else { -1 };
        record.theoretical = Some((position.empties(), sign * score));
    } else if !rest.is_empty() {
        let moves = MoveText::scan(rest)?;
        // Books and training data put a depth, a best move and a score beside a board.
        if moves.count <= 1 && numbers() > 0 && numbers() + moves.count == words(rest).count() {
            let remark = "a square among numbers after a board is kept as a comment, and not played";
            record.remarks.extend((moves.count == 1).then(|| remark.into()));
            record.comment = rest.into();
        } else if moves.has_label && moves.count > 0 {
            let (text, advice) = (excerpt(rest), "leave out the words, or put % before them");
            return Err(Fault::ambiguous(format!(
                "the squares in {text} may be moves or a remark: {advice}"
            )));
        } else {
            moves.add_to(&mut record)?;
        }
    }
    Ok(record)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split([' ', '\t', ';', ',', ':', '"']).filter(|word| !word.is_empty())
}

/// A position in a folded field of its own.
pub(super) fn parse_field(field: &str, side: Option<Color>) -> Parsed<GameRecord> {
    let board = field.replace(['\r', '\n'], " ");
    match find(board.trim_end()) {
        None if Cells::scan(&board).count < 8 => named(field).ok_or_else(|| Fault::unknown(&board)),
        at => parse(board[at.unwrap_or(0)..].trim(), side),
    }
}

/// The game on a folded line of a transcript file: moves, a board, a board and moves, or a name.
pub(super) fn parse_line(line: &str, side: Option<Color>) -> Parsed<GameRecord> {
    if starts_plainly(line.as_bytes()) {
        return parse(line, side);
    } else if !starts_with_run(line.as_bytes()) && (find(line).is_some() || named(line).is_some()) {
        return parse_field(line, side);
    }
    let mut record = GameRecord::default();
    scan_field(line)?.add_to(&mut record)?;
    Ok(record)
}

/// The position that `text` begins with, and the rest.
pub(super) fn parse_position(text: &str, side: Option<Color>) -> Parsed<(Position, &str)> {
    let cells = Cells::scan(text);
    let (board, rest) = text.split_at(cells.length);
    let stray = rest.chars().next().filter(|c| !c.is_whitespace() && !";,\"]".contains(*c));
    match (cells.count, cells.last, stray) {
        (65, Some(side), _) => {
            let words = ["lack", "hite", " to move", " to play"];
            let rest = words.iter().fold(rest, |rest, word| match rest.split_at_checked(word.len()) {
                Some((start, after)) if start.eq_ignore_ascii_case(word) => after,
                _ => rest,
            });
            Ok((cells.position(side), rest))
        }
        (65, None, _) => Err("the side to move, after the 64 squares, must be X or O".into()),
        (..64, _, Some(digit @ '0'..='2')) => Err(refuse_digits(digit)),
        (count @ ..64, _, Some(stray)) => {
            Err(format!("square {} of the board is {stray:?}: expected X, O or -", count + 1).into())
        }
        (64, Some(_), _) if board.split(' ').map(str::len).eq([63, 1]) => {
            Err("the board has 63 squares before the side to move: expected 64".into())
        }
        (64, ..) => match (side_to_move(rest), side) {
            (Some(side), _) => Ok((cells.position(side), "")),
            (_, Some(side)) => Ok((cells.position(side), rest)),
            _ => Ok((infer_side(&cells, rest)?, rest)),
        },
        (count, ..) => Err(match [4, 6, 10, 12].into_iter().find(|n| count == n * n || count == n * n + 1) {
            Some(size) => Fault::other_size(size),
            None => {
                format!("the board has {count} characters: expected 64 squares and the side to move").into()
            }
        }),
    }
}

pub(super) fn refuse_digits(digit: char) -> Fault {
    Fault::ambiguous(format!(
        "a board of digits is ambiguous, since programs disagree on what {digit} is: \
         write X for Black, O for White and - for empty"
    ))
}

/// The side is not guessed from the number of discs, which any pass upsets.
fn infer_side(cells: &Cells, rest: &str) -> Parsed<Position> {
    let (black, white) = (cells.position(Color::Black), cells.position(Color::White));
    let first = MoveText::scan(rest).ok().and_then(|moves| moves.first());
    let can_move = |position: Position| match first {
        Some(played) => position.play(played).is_ok(),
        None => position.legal_mask() != 0,
    };
    match (can_move(black), can_move(white)) {
        _ if black == Position::START || black.is_over() => Ok(black),
        (true, false) => Ok(black),
        (false, true) => Ok(white),
        _ => Err(Fault::ambiguous(
            "the side to move is missing: add X or O after the 64 squares, or use --side black or --side white",
        )),
    }
}

fn lists_scores(text: &str) -> bool {
    text.split_once(':').is_some_and(|(before, _)| {
        let name = before.trim_end().rsplit([' ', '\t', ';', ',', '"']).next().unwrap_or(before);
        single_move(name).is_some() || (name.len() == 2 && name.ends_with(|c: char| c.is_ascii_digit()))
    })
}

fn parse_scores(text: &str, position: &Position) -> Parsed<Vec<(Move, i32)>> {
    let (mut scores, mut words) = (Vec::with_capacity(16), words(text));
    while let Some(name) = words.next() {
        let value = words.next().unwrap_or_default();
        // Filler for "no move, no score".
        if name == "--" && value == "-127" {
            continue;
        }
        let played = single_move(name)
            .ok_or_else(|| format!("{} is not a move: expected move:score", excerpt(name)))?;
        let score = value.parse::<i8>().ok().map(f64::from).or_else(|| decimal(value));
        let score = score.filter(|score| score.fract() == 0.0 && score.abs() <= 64.0);
        let score = score
            .ok_or_else(|| format!("the score of {played} is {}: expected -64 to +64", excerpt(value)))?;
        if played == Move::Pass && position.is_over() {
            continue;
        }
        position.play(played).map_err(|illegal| format!("a score is given for an {illegal}"))?;
        if scores.iter().any(|&(listed, _)| listed == played) {
            return Err(format!("{played} is given two scores").into());
        }
        scores.push((played, score as i32));
    }
    Ok(scores)
}

pub(super) fn write_obf(record: &GameRecord) -> String {
    let mut line = format!("{};", record.game.position());
    for (played, score) in &record.move_scores {
        line.push(' ');
        push_move(&mut line, *played, "PS");
        let _ = write!(line, ":{score:+};");
    }
    line.make_ascii_uppercase();
    line
}

fn is_fen(text: &str) -> bool {
    let rows = text.bytes().take_while(|byte| matches!(byte, b'p' | b'P' | b'0'..=b'9' | b'/'));
    // Other numbers between slashes, such as dates, are told apart by having no disc.
    let has_disc = rows.filter(|&byte| byte == b'/').count() >= 3 && text.contains(['p', 'P']);
    has_disc || text.starts_with("8/8/8/8/8/8/8/8")
}

/// The position, and what follows it. Row 8 comes first; `p` is Black and `P` White.
fn parse_fen(text: &str) -> Parsed<(Position, &str)> {
    let (rows, rest) = text.split_once([' ', '\t']).unwrap_or((text, ""));
    let rows: Vec<_> = rows.rsplit('/').collect();
    if rows.len() != 8 {
        return Err(Fault::other_size(rows.len()));
    }
    let mut cells = String::new();
    for (rank, row) in rows.iter().enumerate() {
        for letter in row.chars() {
            match letter {
                'p' => cells.push('X'),
                'P' => cells.push('O'),
                '1'..='8' => cells.extend(('1'..=letter).map(|_| '-')),
                _ => return Err(format!("the FEN holds {letter:?}: expected p, P or 1 to 8").into()),
            }
        }
        if cells.len() != 8 * (rank + 1) {
            return Err(format!("row {} of the FEN does not have 8 squares", rank + 1).into());
        }
    }
    let rest = rest.trim_start();
    let side = rest.chars().next().and_then(Color::of_cell).flatten();
    let side = side.ok_or("the side to move is missing: add b or w after the FEN's rows")?;
    let rest = rest[1..].trim_start_matches(|c: char| c == ' ' || c == '-' || c.is_ascii_digit());
    Ok((Cells::scan(&cells).position(side), rest))
}

pub(super) fn write_fen(position: &Position) -> String {
    let cells = position.to_string().replace('X', "p").replace('O', "P");
    let mut rows = (0..8).rev().map(|rank| &cells[8 * rank..8 * rank + 8]).join("/");
    for run in (1..=8).rev() {
        rows = rows.replace(&"-".repeat(run), &run.to_string());
    }
    format!("{rows} {} - - 0 1", if position.side_to_move() == Color::Black { 'b' } else { 'w' })
}
