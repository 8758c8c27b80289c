//! The board and the table of results, column for column as Edax lays them out.

use std::time::Duration;

use itertools::Itertools;

use crate::board::{Color, Game, Move, Position, Square};
use crate::search::{Certainty, Line};

pub(super) const GAME_OVER: &str = "\n*** Game Over ***\n";
pub(super) const HEADING: &str = " depth|score|       time   |  nodes (N)  |   N/s    | principal variation";
pub(super) const RULE: &str = "------+-----+--------------+-------------+----------+----------------------";
/// So many moves of a line fit in a row.
const MOVES_SHOWN: usize = 9;
/// Edax marks a pruned search with the confidence of its cuts, and this is the lowest.
const PRUNED_PERCENT: u8 = 73;
/// A search prunes only if it is deeper.
const UNPRUNED_DEPTH: u32 = 10;

/// Black's moves are in lower case, and White's in upper.
pub(super) fn name(played: Move, mover: Color) -> String {
    let name = played.square().map_or("ps".into(), |square| square.to_string());
    if mover == Color::White { name.to_ascii_uppercase() } else { name }
}

pub(super) fn time(time: Duration) -> String {
    let (seconds, millis) = (time.as_secs(), time.subsec_millis());
    match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}.{millis:03}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}.{millis:03}"),
    }
}

pub(super) fn speed(nodes: u64, time: Duration) -> u64 {
    (nodes as f64 / time.as_secs_f64().max(0.001)) as u64
}

pub(super) fn whole_discs(line: &Line) -> i32 {
    line.score.discs().round() as i32
}

fn moves(position: &Position, line: &Line) -> String {
    let movers = [position.side_to_move(), position.side_to_move().other()].into_iter().cycle();
    let names = line.moves.iter().zip(movers).map(|(&played, mover)| name(played, mover));
    format!("{:1$}", names.take(MOVES_SHOWN).join(" "), 3 * MOVES_SHOWN - 1)
}

pub(super) fn row(position: &Position, line: &Line, nodes: u64, elapsed: Duration) -> String {
    let depth = match line.certainty {
        Certainty::Selective(percent) => format!("{:2}@{:2}%", position.empties(), percent.min(99)),
        Certainty::Estimate if line.depth > UNPRUNED_DEPTH => format!("{:2}@{PRUNED_PERCENT}%", line.depth),
        Certainty::Estimate => format!("{:5} ", line.depth),
        _ => format!("{:5} ", position.empties()),
    };
    let (score, time, speed) = (whole_discs(line), time(elapsed), speed(nodes, elapsed));
    format!("{depth}  {score:+03}{time:>16} {nodes:13} {speed:10} {}\n", moves(position, line))
}

pub(super) fn book_row(position: &Position, line: &Line) -> String {
    format!("book    {:+}{:42}{}\n", whole_discs(line), "", moves(position, line))
}

pub(super) fn table(rows: &str, is_quiet: bool) -> String {
    if is_quiet || rows.is_empty() { rows.into() } else { format!("{HEADING}\n{RULE}\n{rows}{RULE}\n") }
}

/// What stands before each prompt: the position, its counts, and the game's moves by number.
pub(super) fn state(game: &Game, spent: [Duration; 2], is_quiet: bool) -> String {
    if is_quiet {
        return String::new();
    }
    let position = game.position();
    let edge = |side| format!("  A B C D E F G H            {side}            A  B  C  D  E  F  G  H\n");
    let squares: Vec<_> = game.moves().iter().filter_map(|played| played.square()).collect();
    let disc = |square: Square| match position.disc(square) {
        Some(Color::Black) => '*',
        Some(Color::White) => 'O',
        None if position.legal_mask() & square.bit() != 0 => '.',
        None => '-',
    };
    let entry =
        |square| match (squares.iter().position(|&played| played == square), game.start().disc(square)) {
            (Some(index), _) => format!("{:2}", index + 1),
            (_, Some(Color::Black)) => "##".into(),
            (_, Some(Color::White)) => "()".into(),
            _ => "  ".into(),
        };
    let mut text = format!("\n{}", edge("BLACK"));
    for (index, caption) in captions(game, spent).iter().enumerate() {
        let (rank, row) = (index + 1, || Square::all().skip(8 * index).take(8));
        let (discs, entries) = (row().map(disc).join(" "), row().map(entry).join("|"));
        text += &format!("{rank} {discs} {rank}{caption:24}{rank} |{entries}| {rank}\n");
    }
    text + &edge("WHITE") + if position.is_over() { GAME_OVER } else { "" } + "\n"
}

/// The text between the two boards, for each rank.
fn captions(game: &Game, spent: [Duration; 2]) -> [String; 8] {
    let position = game.position();
    let clock = |side: Color| format!("{:>17}", time(spent[side as usize]));
    let counts = |side: Color| {
        let moving = Position::from_bitboards(position.discs(side), position.discs(side.other()), side);
        let moves = moving.map_or(0, |moving| moving.legal_mask().count_ones());
        format!("   {:2} discs  {moves:2} moves", position.count(side))
    };
    let (stage, turn) = if position.is_over() {
        let result = match position.final_score(Color::Black) {
            0 => "          draw",
            1.. => "       Black won",
            _ => "       White won",
        };
        ("       Game over".into(), result)
    } else {
        let turn = if position.side_to_move() == Color::Black {
            "    Black's turn (*)"
        } else {
            "    White's turn (O)"
        };
        (format!("  ply {:2} ({:2} empties)", game.moves().len() + 1, position.empties()), turn)
    };
    let [black, white] = [Color::Black, Color::White];
    [
        clock(black),
        counts(black),
        String::new(),
        stage,
        turn.into(),
        String::new(),
        counts(white),
        clock(white),
    ]
}
