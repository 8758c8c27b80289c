//! The reader and the analysis commands, through the real binary.

mod batches;
mod blame;
#[path = "../common/mod.rs"]
mod common;
mod explain;
mod faults;
mod library;
mod outputs;
mod page;
mod reading;
mod resuming;
mod review;
mod samples;
mod scripting;
mod searching;
mod writing;

use common::{Run, flank, random_game};
use flank::{Game, Move, Position};

/// The shortest kind of game: Black wipes White out in nine moves.
const WIPEOUT: &str = "e6f4e3f6g5d6e7f5c5";

/// A finished game with a pass well before its end.
fn game_with_pass() -> Game {
    let has_pass = |game: &Game| game.moves().len() > 55 && game.moves()[..55].contains(&Move::Pass);
    (0..).map(|seed| random_game(seed, 0)).find(has_pass).unwrap()
}

fn random_positions(count: u64, empties: u32) -> Vec<Position> {
    (0..count).map(|seed| random_game(seed, empties).position()).collect()
}

fn lines<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string() + "\n").collect()
}

/// The exact score by plain minimax, for a few empties.
fn minimax(position: &Position) -> i64 {
    let scores = position.legal_moves().into_iter().map(|played| -minimax(&position.play(played).unwrap()));
    scores.max().unwrap_or_else(|| position.final_score(position.side_to_move()).into())
}

/// Runs a command, given as words, that must succeed.
#[track_caller]
fn succeed(command: &str, input: impl AsRef<[u8]>) -> Run {
    let run = attempt(command, input);
    assert_eq!(run.code, Some(0), "flank {command}: {}", run.stderr);
    run
}

fn attempt(command: &str, input: impl AsRef<[u8]>) -> Run {
    flank(&command.split_whitespace().collect::<Vec<_>>(), input)
}

fn path_text(path: &std::path::Path) -> &str {
    path.to_str().unwrap()
}
