//! Lists of openings, and making balanced ones.

pub(crate) mod names;
#[cfg(feature = "cli")]
mod recipe;

pub use names::opening_name;
pub(crate) use names::{named_opening, similar_opening};
#[cfg(feature = "cli")]
pub(crate) use recipe::Recipe;

use crate::board::{Game, Move, Position};

/// Made by `flank openings`; docs/tournaments.md has the command.
const BUILT_IN: &str = include_str!("balanced.txt");

/// Games that are not over, to start other games from. There is at least one.
pub(crate) struct Openings(Vec<Opening>);

/// A [`Game`] without its positions, since a list may hold millions.
struct Opening {
    start: Position,
    moves: Vec<Move>,
}

/// The built-in openings: a few thousand short games that end in distinct and nearly level positions.
///
/// Matches start from them, so that two players who never vary do not repeat one game.
///
/// ```
/// let openings = flank::balanced_openings();
/// assert!(openings.len() >= 2000 && openings[0].transcript().starts_with("f5"));
/// ```
pub fn balanced_openings() -> Vec<Game> {
    let openings = Openings::balanced();
    (0..openings.count()).map(|round| openings.game(round)).collect()
}

impl Openings {
    /// The built-in list.
    pub fn balanced() -> Self {
        let games =
            BUILT_IN.lines().map(|line| names::replay(line).expect("a test replays the built-in list"));
        Self::new(games).expect("the built-in list is not empty")
    }

    /// `None` if there is no game.
    pub fn new(games: impl Iterator<Item = Game>) -> Option<Self> {
        let opening = |game: Game| Opening { start: game.start(), moves: game.moves().to_vec() };
        Some(Self(games.map(opening).collect())).filter(|list| !list.0.is_empty())
    }

    #[cfg(feature = "cli")]
    pub fn shuffled(mut self, seed: u64) -> Self {
        fastrand::Rng::with_seed(seed).shuffle(&mut self.0);
        self
    }

    pub fn count(&self) -> u64 {
        self.0.len() as u64
    }

    /// When the list runs out it starts again.
    pub fn game(&self, round: u64) -> Game {
        let opening = &self.0[(round % self.count()) as usize];
        let mut game = Game::from_position(opening.start);
        opening.moves.iter().try_for_each(|&played| game.play(played)).expect("they were read as legal");
        game
    }

    /// Match records store this to recognise their list, so it must never change.
    #[cfg(feature = "cli")]
    pub fn checksum(&self) -> u32 {
        let mut hash = crc32fast::Hasher::new();
        for opening in &self.0 {
            if opening.start != Position::START {
                hash.update(opening.start.to_string().as_bytes());
            }
            let squares = opening.moves.iter().filter_map(|played| played.square());
            hash.update(&squares.map(|square| square.index() as u8).chain([u8::MAX]).collect::<Vec<_>>());
        }
        hash.finalize()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn the_built_in_list_is_long_and_distinct_under_symmetry() {
        let openings = Openings::balanced();
        let ends = (0..openings.count()).map(|round| openings.game(round).position());
        let distinct: HashSet<_> = ends.map(|position| position.canonical().0).collect();
        assert_eq!(distinct.len() as u64, openings.count());
        assert!(distinct.len() >= 2000);
    }
}
