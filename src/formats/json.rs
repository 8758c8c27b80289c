//! Games as JSON: flank's own, its match records, and Othello Quest's.

use serde::Serialize;
use serde_json::Value;

use super::moves::MoveText;
use super::text::fold;
use super::{Ending, GameResult, Parsed, Record, board, excerpt, pgn};
use crate::board::{Color, Game, Position};

const FORMAT: &str = "flank-game/1";
const MATCH_FORMAT: &str = "flank-match/1";

/// Whether a line begins an object, rather than a `{comment}`.
pub(super) fn is_object(line: &str) -> bool {
    line.strip_prefix('{').is_some_and(|rest| rest.trim().is_empty() || rest.trim_start().starts_with('"'))
}

pub(super) fn parse(text: &str) -> Parsed<Record> {
    let object: Value = serde_json::from_str(text).map_err(|error| format!("bad JSON: {error}"))?;
    if let Some(format) = object["format"].as_str()
        && format.starts_with("flank-")
        && ![FORMAT, MATCH_FORMAT].contains(&format)
    {
        return Err(format!(
            "its format is {}, but this flank reads {FORMAT} and {MATCH_FORMAT}",
            excerpt(format)
        ));
    }
    let label = |value: &Value| value.as_str().or(value["name"].as_str()).unwrap_or_default().to_owned();
    let player = |key: &str, seat: usize| label(object.get(key).unwrap_or(&object["players"][seat]));
    let mut record = Record {
        black: player("black", 0),
        white: player("white", 1),
        event: label(&object["event"]),
        site: label(&object["site"]),
        date: label(&object["date"]),
        ending: object["reason"].as_str().and_then(Ending::from_words),
        stated_result: (object["score"].as_f64().and_then(GameResult::from_margin))
            .or_else(|| pgn::parse_result(object["result"].as_str()?)),
        ..Record::default()
    };
    if object["format"] == MATCH_FORMAT && object["reason"] != "finished" {
        record.ending = record.ending.or(Some(Ending::Forfeit));
    }
    let start = ["start", "position", "board"].iter().find_map(|&key| object[key].as_str());
    if let Some(start) = start {
        record.game = Game::from_position(board::parse(&fold(start))?.game.position());
    }
    // Othello Quest keeps an imposed opening apart from the moves.
    let quest = &object["position"];
    play(&mut record.game, &quest["startPos"])?;
    let discs = |game: &Game| game.moves().iter().filter_map(|played| played.square()).count();
    record.opening = match ["opening_length", "opening"].iter().find_map(|&key| object.get(key)) {
        Some(Value::String(moves)) => MoveText::scan(moves)?.count,
        Some(count) => count.as_u64().unwrap_or(0).min(64) as usize,
        None => discs(&record.game),
    };
    match object.get("transcript").or(object.get("moves")).or(quest.get("moves")) {
        Some(moves) => play(&mut record.game, moves)?,
        None if start.is_none() => return Err("the JSON object has no \"moves\" and no \"position\"".into()),
        None => {}
    }
    Ok(record)
}

/// Moves are a transcript, or a list of squares or of objects with the square in `m`.
fn play(game: &mut Game, moves: &Value) -> Parsed<()> {
    match moves {
        Value::Null => Ok(()),
        Value::String(text) => MoveText::scan(&fold(text))?.play_on(game),
        Value::Array(list) => list.iter().try_for_each(|entry| play(game, entry)),
        Value::Object(entry) if entry.contains_key("m") || entry.contains_key("s") => play(game, &moves["m"]),
        other => Err(format!("{} is not a move", excerpt(&other.to_string()))),
    }
}

#[derive(Serialize)]
struct Written<'a> {
    format: &'static str,
    black: Option<&'a str>,
    white: Option<&'a str>,
    event: Option<&'a str>,
    site: Option<&'a str>,
    date: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    start: Option<String>,
    moves: String,
    opening_length: usize,
    finished: bool,
    result: Option<String>,
    score: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    theoretical: Option<Theoretical>,
}

#[derive(Serialize)]
struct Theoretical {
    empties: u32,
    score: i32,
}

pub(super) fn write(record: &Record) -> String {
    fn known(text: &str) -> Option<&str> {
        (!text.is_empty()).then_some(text)
    }
    let (game, result) = (&record.game, record.result());
    let written = Written {
        format: FORMAT,
        black: known(record.name(Color::Black)),
        white: known(record.name(Color::White)),
        event: known(&record.event),
        site: known(&record.site),
        date: known(&record.date),
        start: (game.start() != Position::START).then(|| game.start().to_string()),
        moves: game.transcript(),
        opening_length: record.opening,
        finished: game.position().is_over(),
        result: result.map(pgn::write_result),
        score: match result {
            Some(GameResult::Margin(margin)) if margin.fract() == 0.0 => Some((margin as i64).into()),
            Some(GameResult::Margin(margin)) => Some(margin.into()),
            _ => None,
        },
        reason: record.ending.map(Ending::name),
        theoretical: record.theoretical.map(|(empties, score)| Theoretical { empties, score }),
    };
    serde_json::to_string(&written).expect("text and numbers always serialise")
}
