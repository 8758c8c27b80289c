//! `game`: a game in any format as the positions that the page draws.

use serde::{Deserialize, Serialize};

use super::Error;
use super::tree::TreeNode;
use crate::analysis::page::view::Step;
use crate::analysis::render::review::circumstances;
use crate::board::{Game, Position, Square};
use crate::formats::{Format, GameRecord, parse_game};
use crate::sys::text::printable;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Request {
    position: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct GameView {
    #[cfg_attr(test, ts(type = "string"))]
    start: Position,
    #[cfg_attr(test, ts(type = "string[]"))]
    moves: Vec<Square>,
    /// The start, and the position after each move.
    steps: Vec<Step>,
    /// The moves with their variations and notes.
    root: TreeNode,
    black: String,
    white: String,
    about: String,
    /// The main line as flank-game/1 text, which keeps the labels for exports.
    record: String,
}

pub(super) fn game(request: Request) -> Result<GameView, Error> {
    Ok(view(&parse_game(&request.position)?))
}

pub(super) fn view(record: &GameRecord) -> GameView {
    GameView {
        start: record.game.start(),
        moves: squares(&record.game),
        steps: Step::all(&record.game),
        root: TreeNode::of(record),
        black: printable(&record.black),
        white: printable(&record.white),
        about: about(record),
        record: Format::Json.write(&GameRecord { variations: Vec::new(), ..record.clone() }),
    }
}

pub(super) fn squares(game: &Game) -> Vec<Square> {
    game.moves().iter().filter_map(|played| played.square()).collect()
}

/// The result if there is one, the event, the site and the date.
pub(super) fn about(record: &GameRecord) -> String {
    circumstances(record)[usize::from(record.result().is_none())..].join(" · ")
}

/// The game in `position` with the labels of `record`, from which it may have strayed. Labels that
/// belong to the moves, such as the result, hold only as far as the moves do.
pub(super) fn labelled(position: &str, record: Option<&str>) -> Result<GameRecord, Error> {
    let played = parse_game(position)?;
    let Some(original) = record.map(parse_game).transpose()? else { return Ok(played) };
    let (before, now) = (squares(&original.game), squares(&played.game));
    if original.game.start() == played.game.start() && before == now {
        return Ok(original);
    }
    let shared = before.iter().zip(&now).take_while(|(before, now)| before == now).count();
    let GameRecord { black, white, event, site, date, opening, .. } = original;
    Ok(GameRecord { black, white, event, site, date, opening: opening.min(shared), ..played.game.into() })
}
