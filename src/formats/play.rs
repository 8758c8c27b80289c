//! Playing the moves of a record, with errors that give the move's number.

use itertools::Itertools;

use super::error::{Fault, Parsed, ReadErrorKind};
use crate::board::{Color, Game, Move};
use crate::sys::text::excerpt;

/// Plays a move of a record. A pass after the end, which some programs write, is dropped.
pub(super) fn play(game: &mut Game, played: Move) -> Parsed<()> {
    match game.play(played) {
        Err(_) if played == Move::Pass && game.position().is_over() => Ok(()),
        other => other.map_err(|illegal| refuse_move(next_move_number(game), illegal)),
    }
}

/// Like [`play`], where the record also says whose move it is.
pub(super) fn play_as(game: &mut Game, color: Color, played: Move) -> Parsed<()> {
    let (position, before) = (game.position(), game.moves().len());
    if position.side_to_move() == color {
        play(game, played)?;
        if game.moves().len() <= before + 1 {
            return Ok(());
        }
        // The move was taken as the other side's, after a pass.
        let fault = format!("illegal move {played} for {color}, who must pass");
        return Err(refuse_move(next_move_number(game) - 1, fault));
    } else if position.must_pass() {
        play(game, Move::Pass)?;
    } else if !position.is_over() {
        let (other, legal) = (color.other(), position.legal_moves().iter().join(" "));
        let fault = format!(
            "illegal move {played} for {color}: it is {other}'s turn, and the legal moves are {legal}"
        );
        return Err(refuse_move(next_move_number(game), fault));
    }
    play(game, played)
}

/// The fault of `word`, which stands where the next move of `game` should.
pub(super) fn refuse_word(game: &Game, word: &str) -> Fault {
    let (number, word) = (next_move_number(game), excerpt(word));
    format!("move {number}: {word} is not a move on an 8x8 board: expected a1 to h8, or pass").into()
}

fn refuse_move(number: u32, cause: impl std::fmt::Display) -> Fault {
    Fault::new(ReadErrorKind::IllegalMove, format!("move {number}: {cause}"))
}

/// Players number the discs; a pass has no number.
pub(super) fn next_move_number(game: &Game) -> u32 {
    game.start().empties() - game.position().empties() + 1
}
