//! What Othello Quest, Egaroucid and `flank match` put in the games that they save.

use itertools::Itertools;
use serde_json::Value;

use crate::board::{Color, Game, Position};
use crate::clock::parse_seconds;
use crate::formats::error::Parsed;
use crate::formats::play::{next_move_number, play};
use crate::formats::record::GameRecord;
use crate::formats::result::{Ending, GameResult};

pub(super) const MATCH_FORMAT: &str = "flank-match/1";

/// A match record lists a score and a time for each disc after the opening.
pub(super) fn read_match(record: &mut GameRecord, object: &Value) {
    record.ending = record.ending.or((object["reason"] != "finished").then_some(Ending::Forfeit));
    record.tags.retain(|tag| tag.name != "reason");
    let discs: Vec<_> = record.game.moves().iter().positions(|played| played.square().is_some()).collect();
    for (turn, index) in discs.into_iter().skip(record.opening).enumerate() {
        let time = object["times"][turn].as_f64().and_then(|seconds| parse_seconds(&seconds.to_string()));
        let note = record.note_mut(index);
        (note.eval, note.time) = (object["scores"][turn].as_f64(), time);
    }
}

/// Takes the result from an Othello Quest status such as `LOSE:RESIGN`, which follows the last move
/// and speaks of the side whose turn it then is.
pub(super) fn read_quest_status(record: &mut GameRecord, moves: &Value) {
    let Some(status) = moves.as_array().and_then(|list| list.iter().rev().find_map(|one| one["s"].as_str()))
    else {
        return;
    };
    let (outcome, reason) = status.split_once(':').unwrap_or((status, ""));
    let mover = record.game.position().side_to_move();
    record.ending = Ending::from_words(reason);
    record.stated_result = match outcome {
        "WIN" => Some(GameResult::Winner(mover)),
        "LOSE" => Some(GameResult::Winner(mover.other())),
        "DRAW" => Some(GameResult::Margin(0.0)),
        _ => record.stated_result,
    };
}

/// Egaroucid keeps each position of a game under its number of discs.
fn egaroucid_nodes(object: &Value) -> impl Iterator<Item = (u8, &Value)> {
    object.as_object().into_iter().flatten().filter_map(|(key, node)| Some((key.parse().ok()?, node)))
}

pub(super) fn is_egaroucid(object: &Value) -> bool {
    egaroucid_nodes(object).any(|(_, node)| node.get("board_player").is_some())
}

pub(super) fn read_egaroucid(object: &Value) -> Parsed<Game> {
    let mut positions = egaroucid_nodes(object).sorted_by_key(|&(discs, _)| discs).map(|(discs, node)| {
        egaroucid_position(node).ok_or_else(|| format!("the position with {discs} discs is not a board"))
    });
    let mut game = Game::from_position(positions.next().ok_or("the game has no position")??);
    for next in positions {
        let (next, number) = (next?, next_move_number(&game));
        let added = game.position().board().empty_squares() & !next.board().empty_squares();
        if !added.is_empty() {
            play(&mut game, added.first().into())?;
        }
        if [Color::Black, Color::White].iter().any(|&color| game.position().discs(color) != next.discs(color))
        {
            return Err(format!("move {number}: no single move leads to the next board").into());
        }
    }
    Ok(game)
}

/// Egaroucid's bitboards have a1 in the highest bit, and its player 0 is Black.
fn egaroucid_position(node: &Value) -> Option<Position> {
    let discs = |key: &str| node[key].as_u64().or(node[key].as_i64().map(i64::cast_unsigned));
    let side = if node["player"].as_u64()? == 0 { Color::Black } else { Color::White };
    let (mover, opponent) = (discs("board_player")?, discs("board_opponent")?);
    Position::from_bitboards(mover.reverse_bits(), opponent.reverse_bits(), side).ok()
}
