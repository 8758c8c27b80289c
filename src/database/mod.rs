//! The user's games, held in memory for questions about openings.
//!
//! A game takes a byte a move and a few numbers, and each name is kept once. There is no index to
//! build or store: a question goes through all the games, and `tree.rs` explains why that is quick.

mod copies;
mod filter;
mod habits;
mod tree;

use std::collections::HashMap;
use std::hash::Hash;
use std::ops::Range;

pub(crate) use filter::{Filter, Words, parse_years};
pub(crate) use habits::{Choice, Habit, Judge};
pub(crate) use tree::{Branch, Tally};

pub(crate) use crate::book::mirror_images;

use crate::board::{Color, Game, Position, Square};
use crate::formats::{Ending, GameRecord, GameResult};

/// A game's place in the order in which the games were added, from 0.
pub(crate) type GameId = usize;

#[derive(Default)]
pub(crate) struct Database {
    games: Vec<PackedGame>,
    /// The squares played in all games, one game after another. Passes are forced, so none is kept.
    squares: Vec<Square>,
    starts: Interned<Position>,
    players: Interned<String>,
    events: Interned<String>,
    /// Sites and dates, which no question searches by their words.
    labels: Interned<String>,
    copies: copies::Copies,
}

/// The numbers are places in the database's lists.
struct PackedGame {
    squares: Range<usize>,
    start: u32,
    black: u32,
    white: u32,
    event: u32,
    site: u32,
    date: u32,
    year: Option<u16>,
    imposed: u8,
    result: Option<GameResult>,
    ending: Option<Ending>,
}

impl PackedGame {
    fn player(&self, side: Color) -> u32 {
        if side == Color::Black { self.black } else { self.white }
    }
}

impl Database {
    pub fn len(&self) -> usize {
        self.games.len()
    }

    /// Says that the games from here on come from another file.
    pub fn next_file(&mut self) {
        self.copies.next_file();
    }

    /// Returns false, and adds nothing, if the game was in an earlier file.
    pub fn add(&mut self, record: &GameRecord) -> bool {
        if !self.copies.is_new(record) {
            return false;
        }
        let first = self.squares.len();
        self.squares.extend(record.game.moves().iter().filter_map(|played| played.square()));
        self.games.push(PackedGame {
            squares: first..self.squares.len(),
            start: self.starts.number(&record.game.start()),
            black: self.players.number(&record.black),
            white: self.players.number(&record.white),
            event: self.events.number(&record.event),
            site: self.labels.number(&record.site),
            date: self.labels.number(&record.date),
            year: filter::year_of(&record.date),
            imposed: record.opening.min(64) as u8,
            result: record.result(),
            ending: record.ending,
        });
        true
    }

    /// The game as it was added, without its notes and clocks.
    pub fn record(&self, id: GameId) -> Option<GameRecord> {
        let packed = self.games.get(id)?;
        let mut game = Game::from_position(*self.starts.get(packed.start));
        for &square in self.squares_of(packed) {
            game.play(square.into()).ok()?;
        }
        Some(GameRecord {
            black: self.players.get(packed.black).clone(),
            white: self.players.get(packed.white).clone(),
            event: self.events.get(packed.event).clone(),
            site: self.labels.get(packed.site).clone(),
            date: self.labels.get(packed.date).clone(),
            stated_result: packed.result,
            ending: packed.ending,
            opening: packed.imposed.into(),
            ..game.into()
        })
    }

    /// The named players with their numbers of games, the busiest first.
    pub fn players(&self) -> Vec<(&str, usize)> {
        let mut players: Vec<_> = self.players.values.iter().map(|name| (name.as_str(), 0)).collect();
        for game in &self.games {
            players[game.black as usize].1 += 1;
            players[game.white as usize].1 += usize::from(game.white != game.black);
        }
        players.retain(|(name, _)| !name.is_empty());
        players.sort_by_key(|&(_, games)| std::cmp::Reverse(games));
        players
    }

    /// The games that meet all of `filter` but its position, each with the player's side in it.
    pub fn select(&self, filter: &Filter) -> impl Iterator<Item = (GameId, Option<Color>)> {
        let players = filter.player.as_ref().map(|words| self.players.holding(words));
        let events = filter.event.as_ref().map(|words| self.events.holding(words));
        self.games.iter().enumerate().filter_map(move |(id, game)| {
            let side = match &players {
                Some(wanted) => Some(filter.sides().find(|&side| wanted[game.player(side) as usize])?),
                None => None,
            };
            let at_event = events.as_ref().is_none_or(|wanted| wanted[game.event as usize]);
            (at_event && filter.takes_year(game.year)).then_some((id, side))
        })
    }

    fn squares_of(&self, game: &PackedGame) -> &[Square] {
        &self.squares[game.squares.clone()]
    }
}

/// Values that recur, each known by a number.
#[derive(Default)]
struct Interned<T> {
    values: Vec<T>,
    numbers: HashMap<T, u32>,
}

impl<T: Clone + Eq + Hash> Interned<T> {
    fn number(&mut self, value: &T) -> u32 {
        self.numbers.get(value).copied().unwrap_or_else(|| {
            let number = self.values.len() as u32;
            self.values.push(value.clone());
            self.numbers.insert(value.clone(), number);
            number
        })
    }

    fn get(&self, number: u32) -> &T {
        &self.values[number as usize]
    }
}

impl Interned<String> {
    /// For each name, whether it has `words`. Parts of words count only if no name has them whole.
    fn holding(&self, words: &Words) -> Vec<bool> {
        let whole: Vec<_> = self.values.iter().map(|name| words.are_in(name)).collect();
        if whole.contains(&true) {
            whole
        } else {
            self.values.iter().map(|name| words.are_parts_of(name)).collect()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_typed_name_is_found_in_parts_unless_some_player_has_it_whole() {
        let mut database = Database::default();
        for name in ["Lee, Ann", "Anna Leeds", "Bo"] {
            database.add(&GameRecord { black: name.into(), ..GameRecord::default() });
        }
        let found = |player| database.node(&Filter { player, ..Filter::default() }).games;
        assert_eq!(found(Words::parts("ann lee")), [0]);
        assert_eq!(found(Words::parts("LE an")), [0, 1]);
        assert!(found(Words::new("le an")).is_empty());
    }
}
