//! `export`: a game as text in one of flank's formats, or as a picture with move numbers.

use askama::Template;
use serde::{Deserialize, Serialize};

use super::Error;
use super::game::{about, labelled};
use crate::analysis::render::review::player;
use crate::board::{Color, Square};
use crate::formats::{Format, GameRecord};
use crate::sys::text::printable;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Request {
    /// `svg`, or a format of `flank convert`.
    format: String,
    /// The main line.
    position: String,
    #[serde(default)]
    notes: Vec<String>,
    /// The note on the start.
    comment: Option<String>,
    record: Option<String>,
    #[serde(default)]
    variations: Vec<Variation>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Variation {
    /// The whole line, from the start of the game.
    position: String,
    /// A comment for each disc played.
    #[serde(default)]
    notes: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Exported {
    text: String,
}

pub(super) fn export(request: Request) -> Result<Exported, Error> {
    let mut record = with_notes(labelled(&request.position, request.record.as_deref())?, &request.notes);
    if request.format == "svg" {
        return Ok(Exported { text: Picture::of(&record).to_string() });
    }
    let format = request.format.parse::<Format>()?;
    if let Some(comment) = request.comment {
        record.comment = comment;
    }
    for variation in &request.variations {
        let line = with_notes(labelled(&variation.position, None)?, &variation.notes);
        if !record.add_line(&line.game, &line.notes) {
            return Err(Error::bad_request("a variation must have the game's start"));
        }
    }
    let text = format.write(&record);
    Ok(Exported { text })
}

fn with_notes(mut record: GameRecord, comments: &[String]) -> GameRecord {
    record.notes.resize_with(record.game.moves().len(), Default::default);
    let mut given = comments.iter();
    for (note, played) in record.notes.iter_mut().zip(record.game.moves()) {
        match played.square() {
            Some(_) => note.comment = given.next().unwrap_or(&note.comment).clone(),
            // The page has a pass's note as part of the note before it.
            None if !comments.is_empty() => note.comment.clear(),
            None => {}
        }
    }
    record
}

/// A game as books print it: each disc has its move's number and the colour of the side that played it.
#[derive(Template)]
#[template(path = "picture.svg")]
struct Picture {
    discs: Vec<Disc>,
    players: String,
    about: String,
}

struct Disc {
    square: Square,
    is_black: bool,
    number: Option<u32>,
}

impl Picture {
    fn of(record: &GameRecord) -> Self {
        let game = &record.game;
        let at_start = Square::all().filter_map(|square| Some((square, game.start().disc(square)?, None)));
        let played = game.moves().iter().zip(game.positions());
        let played =
            played.filter_map(|(played, position)| Some((played.square()?, position.side_to_move())));
        let numbered = played.zip(1..).map(|((square, side), number)| (square, side, Some(number)));
        let discs = at_start.chain(numbered).map(|(square, side, number)| Disc {
            square,
            is_black: side == Color::Black,
            number,
        });
        let [black, white] = [Color::Black, Color::White].map(|side| player(record, side));
        Self {
            discs: discs.collect(),
            players: fitted(&format!("{black} vs {white}"), 48),
            about: fitted(&about(record), 62),
        }
    }
}

/// `text`, cut to as many characters as fit under the board.
fn fitted(text: &str, most: usize) -> String {
    let text = printable(text);
    text.char_indices().nth(most).map_or_else(|| text.clone(), |(end, _)| format!("{}…", &text[..end]))
}
