//! `train/lines`: the lines of `flank book lines` as a study.

use serde::Deserialize;

use crate::board::{Color, Score};
use crate::book::Syllabus;
use crate::formats::{GameRecord, parse_game};
use crate::study::game::{GameView, view};
use crate::study::{Error, Side, Study};

/// A study with more lines than this would be slow to draw, and no one could learn it.
const MOST_LINES: usize = 2000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::study) struct Request {
    /// The opening that the lines begin with.
    position: String,
    color: Side,
    /// A reply is covered if it is at most this many discs worse than the best.
    within: u8,
    /// How many moves into the game the lines go.
    plies: u8,
}

pub(in crate::study) fn lines(study: &Study, request: Request) -> Result<GameView, Error> {
    let (opening, color) = (parse_game(&request.position)?.game, Color::from(request.color));
    let within = Score::from_discs(request.within.min(64).into());
    let syllabus = Syllabus { color, within, slack: Score::default(), plies: request.plies.into() };
    let lines = study.book.repertoire(&opening, &syllabus)?.lines;
    if lines.len() > MOST_LINES {
        let message = format!("that is over {MOST_LINES} lines: ask for fewer replies or fewer moves");
        return Err(Error::bad_request(message));
    }
    let first = lines.first().ok_or_else(|| Error::not_found("the book does not have this opening"))?;
    let mut record =
        GameRecord { event: format!("Book lines for {}", color.title()), ..first.game.clone().into() };
    for line in &lines[1..] {
        record.add_line(&line.game, &[]);
    }
    Ok(view(&record))
}
