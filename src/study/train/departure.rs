//! `train/departures`: where a game left the user's repertoires.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::repertoire::{Repertoire, Source, key};
use crate::analysis::page::view::Step;
use crate::formats::parse_game;
use crate::study::game::squares;
use crate::study::{Error, Side};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::study) struct Request {
    position: String,
    repertoires: Vec<Source>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(in crate::study) struct Departures {
    /// For each colour, from the repertoire that the game followed longest.
    departures: Vec<Departure>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Departure {
    color: Side,
    /// The number of moves to the game's last position in the repertoire.
    at: usize,
    message: String,
}

pub(in crate::study) fn departures(request: Request) -> Result<Departures, Error> {
    let game = parse_game(&request.position)?.game;
    let (steps, played) = (Step::all(&game), squares(&game));
    let mut found = Vec::new();
    for source in &request.repertoires {
        let (repertoire, name) = (Repertoire::new(source)?, &source.name);
        // A game may leave and come back by another order of moves.
        let Some(at) = steps.iter().rposition(|step| repertoire.holds(&step.position)) else { continue };
        let (position, number) = (steps[at].position, at + 1);
        let (side, moves) = (position.side_to_move(), repertoire.moves(&position));
        let known = moves.iter().unique_by(|(_, after)| key(after)).map(|(square, _)| square).join(" or ");
        let message = match played.get(at) {
            None => format!("The game stayed in “{name}”."),
            Some(_) if known.is_empty() => format!("The game followed “{name}” to its end, at move {at}."),
            Some(square) if side == repertoire.color => {
                format!("{} left “{name}” at move {number} with {square}, in place of {known}.", side.title())
            }
            Some(square) => {
                format!("“{name}” has no answer to {}'s {square} at move {number}.", side.title())
            }
        };
        found.push((repertoire.color, Departure { color: repertoire.color.into(), at, message }));
    }
    found.sort_by_key(|(_, departure)| std::cmp::Reverse(departure.at));
    let departures =
        found.into_iter().unique_by(|&(color, _)| color).map(|(_, departure)| departure).collect();
    Ok(Departures { departures })
}
