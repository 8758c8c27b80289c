//! The game in one JSON value.

use itertools::Itertools;
use serde_json::Value;

use super::{apps, own};
use crate::board::Color;
use crate::formats::error::{Fault, Parsed};
use crate::formats::fields::{self, Field};
use crate::formats::moves::{in_braces, scan_field, single_move};
use crate::formats::record::{GameRecord, RecordId};
use crate::formats::result::GameResult;
use crate::formats::spelling::{color_of, decimal, fold, is_among, side_to_move};
use crate::formats::{board, dates};
use crate::openings::named_opening;
use crate::sys::text::excerpt;

/// The members of an object, in the order of their fields and then of their names' ranks.
struct Members<'a>(Vec<(Field, &'a str, &'a Value)>);

impl<'a> Members<'a> {
    fn of(object: &'a Value) -> Self {
        let members = object.as_object().into_iter().flatten();
        let ranked =
            members.map(|(key, value)| (Field::named(key), &**key, value)).sorted_by_key(|one| one.0);
        Self(ranked.map(|((field, _), key, value)| (field, key, value)).collect())
    }

    fn values(&self, wanted: Field) -> impl Iterator<Item = &'a Value> {
        self.0.iter().filter(move |(field, ..)| *field == wanted).map(|&(.., value)| value)
    }

    /// A number here is a count of the moves. Othello Quest has them inside its `position`, and a
    /// position may itself be given as moves.
    fn moves(&self) -> Option<&'a Value> {
        let nested = self.values(Field::Board).map(|position| &position["moves"]);
        let is_count = |value: &Value| value.as_str().is_some_and(|text| text.parse::<u8>().is_ok());
        let is_list_of_games = |value: &Value| value[0].is_object() && is_game(&value[0]);
        let is_moves = |value: &&Value| {
            (value.is_string() && !is_count(value)) || (value.is_array() && !is_list_of_games(value))
        };
        self.values(Field::Moves)
            .chain(nested)
            .find(is_moves)
            .or_else(|| self.values(Field::Board).find(|value| is_line(value)))
    }

    /// One text, or a list of rows or of squares, in which an empty square may be blank.
    fn board(&self) -> Option<String> {
        self.values(Field::Board).find_map(|value| match value {
            // Other moves go on from it.
            Value::String(text) if is_line(value) && self.moves() != Some(value) => {
                let line = fields::parse_game(None, Some(text), None);
                Some(line.map_or_else(|_| text.clone(), |line| line.game.position().to_string()))
            }
            Value::String(text) => board::is_attempted(&fold(text)).then(|| text.clone()),
            Value::Array(_) => {
                let text = ["\"\"", "\" \"", "null"]
                    .iter()
                    .fold(value.to_string(), |text, blank| text.replace(blank, "-"));
                Some(text.replace(['[', ']', '"', ','], ""))
            }
            _ => None,
        })
    }
}

/// Whether a value gives a position by the moves that lead to it, or by its opening's name.
fn is_line(value: &Value) -> bool {
    value.as_str().filter(|text| !board::is_attempted(&fold(text))).is_some_and(|text| {
        named_opening(text).is_some()
            || scan_field(text).is_ok_and(|moves| moves.count > 0 && !moves.has_label)
    })
}

/// Whether a value is the record of one game or position.
pub(super) fn is_game(value: &Value) -> bool {
    match value {
        Value::Object(_) if value["format"] == own::FORMAT => true,
        Value::Object(_) => {
            let members = Members::of(value);
            members.moves().is_some() || members.board().is_some() || apps::is_egaroucid(value)
        }
        Value::Array(list) => list.first().is_some_and(|first| is_one_move(first) && !first.is_number()),
        _ => false,
    }
}

pub(super) fn is_one_move(value: &Value) -> bool {
    value.is_number() || value.as_str().is_some_and(|text| single_move(text).is_some())
}

/// Whether a game is anywhere in a value.
pub(super) fn holds_games(value: &Value) -> bool {
    match value {
        Value::String(text) => {
            board::find(text).is_some()
                || scan_field(text).is_ok_and(|moves| moves.opens() && moves.count > 1 && !moves.has_label)
        }
        Value::Array(list) => is_game(value) || list.iter().any(holds_games),
        Value::Object(object) => is_game(value) || object.values().any(holds_games),
        _ => false,
    }
}

/// `side` is to move on a board that does not say.
pub(super) fn parse(value: &Value, side: Option<Color>) -> Parsed<GameRecord> {
    let members = match value {
        Value::Object(_) => Members::of(value),
        Value::String(text) if text.trim().is_empty() => return Err(Fault::unknown(text)),
        Value::String(_) | Value::Array(_) => {
            return fields::parse_game(None, Some(&moves_text(value)?), side);
        }
        _ => return Err(Fault::unknown(&value.to_string())),
    };
    let id = members.values(Field::Id).find(|id| !id.is_null()).map(|id| match id {
        Value::String(text) => RecordId::Text(text.clone()),
        // Data frames write whole numbers as `7.0`.
        _ => (id.to_string().trim_end_matches(".0").parse())
            .map_or(RecordId::Text(id.to_string()), RecordId::Number),
    });
    match parse_object(value, &members, side) {
        Ok(record) => Ok(GameRecord { id, ..record }),
        Err(fault) => Err(fault.of(id)),
    }
}

fn parse_object(value: &Value, members: &Members<'_>, side: Option<Color>) -> Parsed<GameRecord> {
    let (format, known) = (value["format"].as_str().unwrap_or_default(), [own::FORMAT, apps::MATCH_FORMAT]);
    if format.starts_with("flank-") && !known.contains(&format) {
        let (format, known) = (excerpt(format), known.join(" and "));
        return Err(Fault::unsupported(format!("its format is {format}, but this flank reads {known}")));
    }
    check_variant(value)?;
    // In flank's games `board` is the last position, and in its analyses `moves` are alternatives.
    let is_own = format == own::FORMAT || value.get("transcript").and(value.get("finished")).is_some();
    let start = if is_own { value["start"].as_str().map(str::to_owned) } else { members.board() };
    let is_analysis = start.is_some() && !is_own && value["moves"][0].get("score").is_some();
    let moves = members.moves().filter(|_| !is_analysis);
    let stated_side = members.values(Field::Side).find_map(|side| side_to_move(&fold(side.as_str()?)));
    // Othello Quest keeps an imposed opening apart from the moves.
    let imposed = moves_text(&value["position"]["startPos"])?;
    let mut record = if apps::is_egaroucid(value) {
        apps::read_egaroucid(value)?.into()
    } else if start.is_some() || moves.is_some() {
        let text = format!("{imposed} {}", moves_text(moves.unwrap_or(&Value::Null))?);
        fields::parse_game(start.as_deref(), Some(&text), stated_side.filter(|_| !is_own).or(side))?
    } else {
        return Err(Fault::unrecognised("the JSON object has no \"moves\" and no \"position\""));
    };
    record.opening = record.opening.max(scan_field(&imposed)?.count);
    // Beside a position, a score is an engine's.
    let margin = value["score"].as_f64().or_else(|| decimal(value["score"].as_str()?));
    let result = margin.filter(|_| moves.is_some()).and_then(GameResult::from_margin);
    apps::read_quest_status(&mut record, moves.unwrap_or(&Value::Null));
    record.stated_result = result.or(record.stated_result);
    read_labels(&mut record, value, members, is_own, if result.is_some() { "score" } else { "" });
    if format == own::FORMAT {
        own::read(&mut record, value)?;
    } else if format == apps::MATCH_FORMAT {
        apps::read_match(&mut record, value);
    } else if value.get("score").is_none() {
        let keys = ["depth", "level", "nodes", "move_time", "movetime"];
        record.search_key = keys.into_iter().find(|&key| !value[key].is_null());
    }
    Ok(record)
}

fn check_variant(object: &Value) -> Parsed<()> {
    let sizes = [&object["size"], &object["board_size"], &object["position"]["size"]];
    let mut variants = [&object["variant"], &object["gtype"]].into_iter().filter_map(Value::as_str);
    let size = sizes.into_iter().find_map(Value::as_u64).filter(|size| [4, 6, 10, 12].contains(size));
    let anti = variants.find(|name| name.to_ascii_lowercase().contains("anti"));
    size.map(Fault::other_size).or(anti.map(Fault::other_variant)).map_or(Ok(()), Err)
}

/// `taken` is a key that has been read, and so is no tag.
fn read_labels(record: &mut GameRecord, object: &Value, members: &Members<'_>, is_own: bool, taken: &str) {
    let players = &object["players"];
    let first_color = ["color", "colour", "side"].iter().find_map(|&key| color_of(players[0][key].as_str()?));
    let black = usize::from(first_color == Some(Color::White));
    let seated = [(Field::Black, "black", &players[black]), (Field::White, "white", &players[1 - black])];
    let keyed = [(Field::Black, "black", &players["black"]), (Field::White, "white", &players["white"])];
    for &(field, key, value) in seated.iter().chain(&keyed).chain(&members.0) {
        let is_taken = || is_among(key, "format opening_length opening_moves") || key == taken;
        match value.get("name").unwrap_or(value) {
            _ if field == Field::Id || (field >= Field::Comment && (is_own || is_taken())) => {}
            // An instant, of which only the day is kept.
            Value::String(text) if key == "created" => {
                field.store(record, key, &dates::iso(text).unwrap_or_default())
            }
            Value::String(text) => field.store(record, key, text),
            Value::Number(_) if matches!(field, Field::Black | Field::White) => {}
            Value::Number(_) | Value::Bool(_) => field.store(record, key, &value.to_string()),
            _ => {}
        }
    }
    let length = |value: &Value| match value {
        // An opening's name says nothing of what was imposed.
        Value::String(text) => {
            text.parse().ok().or_else(|| Some(scan_field(text).ok().filter(|m| m.is_game())?.count))
        }
        count => Some(count.as_f64()? as usize),
    };
    let stated = ["opening_length", "opening_moves", "opening"].iter().find_map(|&key| length(&object[key]));
    record.opening = stated.unwrap_or(record.opening).min(64);
}

/// Moves are a text, or a list of squares, of their numbers, or of objects that each hold one.
fn moves_text(moves: &Value) -> Parsed<String> {
    let entry = |entry: &Value| match entry.as_str() {
        Some(text) if single_move(text).is_none() => scan_field(text).map(|_| text.into()),
        _ => moves_text(entry),
    };
    match moves {
        Value::Null => Ok(String::new()),
        Value::String(text) => Ok(text.clone()),
        Value::Number(number) => Ok(number.to_string()),
        Value::Array(list) => {
            let entries: Vec<_> = list.iter().map(entry).try_collect()?;
            let is_alike = entries.iter().map(|entry| entry.parse::<f64>().is_ok()).all_equal();
            if is_alike { Ok(entries.join(" ")) } else { Err("the moves mix squares and numbers".into()) }
        }
        Value::Object(keys) if ["m", "move", "square", "s"].iter().any(|&key| keys.contains_key(key)) => {
            let square =
                entry(["m", "move", "square"].iter().find_map(|&key| keys.get(key)).unwrap_or(&Value::Null))?;
            let comment = moves["comment"].as_str().map(in_braces);
            Ok(square + &comment.unwrap_or_default())
        }
        other => Err(format!("{} is not a move", excerpt(&other.to_string())).into()),
    }
}
