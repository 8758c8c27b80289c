//! `openings`: what the book and the user's games say about a position.

use serde::{Deserialize, Serialize};

use super::game::about;
use super::{Error, Side, Study};
use crate::analysis::render::review::player;
use crate::board::{Color, Move, Position, Square};
use crate::database::{Branch, Filter, GameId, Tally, Words, mirror_images, parse_years};
use crate::formats::parse_game;
use crate::openings::names::{opening_name, position_name};

const GAMES_AT_ONCE: usize = 50;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Request {
    position: String,
    player: Option<String>,
    color: Option<Side>,
    event: Option<String>,
    year: Option<String>,
    /// How many games of the list the client has.
    #[serde(default)]
    skip: usize,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct OpeningView {
    moves: Vec<Row>,
    /// The results for the side to move.
    total: Tally,
    /// The results for the filter's player.
    player: Tally,
    games: Vec<ListedGame>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct ListedGame {
    id: GameId,
    black: String,
    white: String,
    about: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "OpeningMove"))]
struct Row {
    #[cfg_attr(test, ts(type = "string"))]
    #[serde(rename = "move")]
    played: Move,
    #[serde(flatten)]
    tally: Tally,
    /// The move and its mirror images.
    #[cfg_attr(test, ts(type = "string[]"))]
    squares: Vec<Square>,
    opening: Option<&'static str>,
    book: Option<String>,
}

impl Row {
    fn new(position: &Position, Branch { played, tally }: Branch) -> Self {
        let squares = played.square().map(|square| mirror_images(position, square)).unwrap_or_default();
        let opening = position.play(played).ok().and_then(|after| position_name(&after));
        Self {
            played: squares.first().map_or(played, |&first| first.into()),
            tally,
            squares,
            opening,
            book: None,
        }
    }
}

/// The games that reach `position`, and have what was typed into the page's boxes.
pub(super) fn filter(
    position: Position,
    player: Option<String>,
    color: Option<Side>,
    event: Option<String>,
    year: Option<String>,
) -> Result<Filter, Error> {
    Ok(Filter {
        player: player.as_deref().and_then(Words::parts),
        color: color.map(Color::from),
        after: Some(position),
        event: event.as_deref().and_then(Words::parts),
        years: year.as_deref().map(parse_years).transpose().map_err(Error::bad_request)?,
    })
}

pub(super) fn openings(study: &Study, request: Request) -> Result<OpeningView, Error> {
    let position = parse_game(&request.position)?.game.position();
    let filter = filter(position, request.player, request.color, request.event, request.year)?;
    let library = study.library();
    let node = library.games.node(&filter);

    // The moves of the games come first, and then those that only the book knows.
    let mut rows: Vec<_> = node.branches.iter().map(|&branch| Row::new(&position, branch)).collect();
    for (played, score) in study.book.moves(&position) {
        let unplayed = Row::new(&position, Branch { played, tally: Tally::default() });
        let book = Some(format!("{score:.1}"));
        match rows.iter_mut().find(|row| row.played == unplayed.played) {
            Some(row) => row.book = book,
            None => rows.push(Row { book, ..unplayed }),
        }
    }

    // Files are mostly in order of time, so the last game is the latest.
    let listed = node.games.iter().rev().skip(request.skip).take(GAMES_AT_ONCE).filter_map(|&id| {
        let record = library.games.record(id)?;
        let [black, white] = [Color::Black, Color::White].map(|side| player(&record, side));
        let about = [about(&record), opening_name(&record.game).unwrap_or_default().into()];
        let about: Vec<_> = about.into_iter().filter(|part| !part.is_empty()).collect();
        Some(ListedGame { id, black, white, about: about.join(" · ") })
    });
    Ok(OpeningView { moves: rows, total: node.mover, player: node.player, games: listed.collect() })
}
