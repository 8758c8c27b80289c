//! Eight rows of eight squares: a diagram of a position, or a score sheet with a move's number on each.

use itertools::Itertools;

use super::line::Kind;
use super::queue::Queue;
use super::row::{Cell, Row, side_and_moves};
use crate::board::{Color, Position, Square};
use crate::formats::board::{self, Cells};
use crate::formats::error::{Fault, Parsed};
use crate::formats::numbers::Numbering;
use crate::formats::play::play;
use crate::formats::record::GameRecord;
use crate::formats::spelling::side_to_move;

/// Uses up the grid that begins the queue, and returns its rows from a1 to h8. `None`, with nothing
/// used, if its first line is not a row after all, but a rule or a list of numbers.
pub(super) fn take(queue: &mut Queue, mut is_reversed: bool) -> Option<Parsed<Vec<Row>>> {
    // Games of eight moves each, as numbers, are not a score sheet: that has no number in the centre.
    let is_game =
        |row: &Row| matches!(row.cells[0], Cell::Number(n) if Numbering::opened_by(n.into()).is_some());
    let (mut rows, mut used) = (Vec::<Row>::new(), 0);
    while rows.len() < 8 && !(queue.input.options.asks && rows.first().is_some_and(is_game)) {
        let index = used + usize::from(matches!(queue.peek(used).map(|line| &line.kind), Some(Kind::Rule)));
        let Some(Kind::Row(row)) = queue.peek(index).map(|line| &line.kind) else { break };
        if rows.first().is_some_and(|first| first.label.is_some() != row.label.is_some()) {
            break;
        }
        rows.push(row.clone());
        used = index + 1;
    }
    let has_free_centre = rows.len() == 8 && !matches!(rows[3].cells[3], Cell::Number(1..));
    let is_list = (rows.len() == 1 && rows[0].has_numbers()) || (is_game(&rows[0]) && !has_free_centre);
    if is_list || rows.iter().all(Row::may_be_rule) {
        return None;
    }
    queue.lines.drain(..used);
    if rows.len() < 8 {
        return Some(Err(format!("the board has {} of its 8 rows of 8 squares", rows.len()).into()));
    }
    while let Some(line) = queue.touching(0) {
        match &line.kind {
            Kind::Columns { is_reversed: below } => is_reversed |= below,
            Kind::Rule => {}
            Kind::Row(row) if row.label.is_none() && rows[0].may_be_rule() && rows[7].beside.is_empty() => {
                queue.lines.pop_front();
                let message = "the board has more than 8 rows: remove any line drawn over or under it";
                return Some(Err(Fault::ambiguous(message)));
            }
            _ => break,
        }
        queue.lines.pop_front();
    }
    let labels: Vec<_> = rows.iter().filter_map(|row| row.label).collect();
    if labels.iter().tuple_windows().all(|(upper, lower)| *upper == lower + 1) && !labels.is_empty() {
        // The text beside the rows stays where it was written.
        let cells: Vec<_> = rows.iter().map(|row| row.cells).collect();
        rows.iter_mut().rev().zip(cells).for_each(|(row, cells)| row.cells = cells);
    } else if !labels.iter().tuple_windows().all(|(upper, lower)| upper + 1 == *lower) {
        let labels = labels.iter().join(" ");
        return Some(Err(format!("the rows are numbered {labels}: expected 1 to 8, or 8 to 1").into()));
    }
    rows.iter_mut().filter(|_| is_reversed).for_each(|row| row.cells.reverse());
    Some(Ok(rows))
}

pub(super) fn read_score_sheet(rows: &[Row]) -> Parsed<GameRecord> {
    let cells = rows.iter().flat_map(|row| row.cells);
    let numbered = Square::all().zip(cells).filter_map(|(square, cell)| match cell {
        Cell::Number(number) if number != 0 => Some((number, square)),
        _ => None,
    });
    let moves: Vec<_> = numbered.sorted().collect();
    let is_centre = |&(_, square): &(i8, Square)| Position::START.disc(square).is_some();
    if moves.iter().all(|&(number, _)| number <= 2) && (moves.is_empty() || moves.iter().any(is_centre)) {
        return Err(board::refuse_digits('1'));
    }
    if let Some((expected, &(number, _))) =
        (1..).zip(&moves).find(|&(expected, &(number, _))| number != expected)
    {
        let fault = if number < expected { format!("{number} twice") } else { format!("no {expected}") };
        return Err(format!("the score sheet has {fault}").into());
    }
    let mut record = GameRecord::default();
    moves.iter().try_for_each(|&(_, square)| play(&mut record.game, square.into()))?;
    Ok(record)
}

/// The side to move, if the text beside the rows gives it.
pub(super) fn side_beside(rows: &[Row]) -> Option<Color> {
    // A lone colour beside a row may head a player's clock, so only after the last is it the side.
    let in_phrase =
        rows.iter().filter(|row| row.beside.contains(' ')).find_map(|row| side_to_move(&row.beside));
    side_and_moves(&rows[7].beside).or(in_phrase).or_else(|| side_to_move(&rows[7].beside))
}

/// Where no side is `stated`, marks on the legal moves may show it, and failing that it is `usual`.
pub(super) fn read_diagram(rows: &[Row], stated: Option<Color>, usual: Option<Color>) -> Parsed<GameRecord> {
    let sign = |cell| if let Cell::Sign(sign) = cell { sign } else { '-' };
    let squares: String = rows.iter().flat_map(|row| row.cells).map(sign).collect();
    // Beside `X`, a star is not a black disc; beside `-`, a dot is not just an empty square.
    let marks = [('*', ['X', 'x']), ('.', ['-', '-'])];
    let mark = marks.into_iter().find(|(mark, others)| squares.contains(*mark) && squares.contains(others));
    let mark = mark.map_or(' ', |(mark, _)| mark);
    let marked = squares.chars().positions(|sign| sign == mark).map(|index| 1 << index).sum::<u64>();
    let squares = squares.replace(mark, "-");
    let is_marked =
        |&side: &Color| marked != 0 && Cells::scan(&squares).position(side).legal_mask() == marked;
    let sides: Vec<_> = [Color::Black, Color::White].into_iter().filter(is_marked).collect();
    if mark == '*' && sides.is_empty() {
        return Err(Fault::ambiguous("the diagram has both X and *, and the stars are not the legal moves"));
    }
    let tail = side_and_moves(&rows[7].beside).map_or("", |_| &rows[7].beside[1..]);
    board::parse(&(squares + tail), stated.or(sides.into_iter().exactly_one().ok()).or(usual))
}
