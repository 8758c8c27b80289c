//! Lists of openings, and making balanced ones.

pub(crate) mod names;

use std::collections::HashSet;

pub(crate) use names::named_opening;
pub use names::opening_name;

use crate::board::{Game, Move, Position, Square};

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

/// What `flank openings` is asked for.
pub(crate) struct Recipe {
    pub plies: u32,
    /// The largest lead, in discs, that still counts as balanced.
    pub max_score: f64,
    pub depth: u32,
    pub seed: u64,
}

impl Recipe {
    /// Random openings that are balanced and lead to positions distinct under symmetry. They end when
    /// no more can be found. `score` gives a position's value in discs at a depth.
    pub fn generate(&self, mut score: impl FnMut(&Position, u32) -> f64) -> impl Iterator<Item = Game> {
        /// Tries in a row without a find, after which the supply counts as used up.
        const PATIENCE: usize = 50_000;
        /// A quick search throws out most lines; it is trusted to within this many discs.
        const QUICK_SLACK: f64 = 2.0;
        let (mut rng, mut seen) = (fastrand::Rng::with_seed(self.seed), HashSet::new());
        let mut is_balanced = move |position: &Position| {
            score(position, self.depth.div_ceil(2)).abs() <= self.max_score + QUICK_SLACK
                && score(position, self.depth).abs() <= self.max_score
        };
        std::iter::from_fn(move || {
            (0..PATIENCE)
                .filter_map(|_| random_opening(&mut rng, self.plies))
                .find(|game| seen.insert(game.position().canonical().0) && is_balanced(&game.position()))
        })
    }
}

/// It starts with f5, as is the custom. `None` if a side ran out of moves.
fn random_opening(rng: &mut fastrand::Rng, plies: u32) -> Option<Game> {
    let mut game = Game::new();
    game.play(Square::new(5, 4)?.into()).ok()?;
    for _ in 1..plies {
        game.play(rng.choice(game.position().legal_moves())?.square()?.into()).ok()?;
    }
    (game.position().legal_mask() != 0).then_some(game)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Color;

    #[test]
    fn the_built_in_list_is_long_and_distinct_under_symmetry() {
        let openings = Openings::balanced();
        let ends = (0..openings.count()).map(|round| openings.game(round).position());
        let distinct: HashSet<_> = ends.map(|position| position.canonical().0).collect();
        assert_eq!(distinct.len() as u64, openings.count());
        assert!(distinct.len() >= 2000);
    }

    #[test]
    fn generation_finds_every_distinct_position_and_then_ends() {
        // The published counts of positions up to symmetry: 1, 3, 14, 60.
        let recipe = Recipe { plies: 4, max_score: 0.0, depth: 1, seed: 1 };
        assert_eq!(recipe.generate(|_, _| 0.0).count(), 60);
    }

    #[test]
    fn only_what_the_full_search_calls_balanced_is_kept() {
        let lead = |position: &Position| f64::from(position.count(Color::Black)) - 6.0;
        let recipe = Recipe { plies: 8, max_score: 1.0, depth: 6, seed: 1 };
        let games = recipe.generate(|position, depth| if depth == 6 { lead(position) } else { 0.0 });
        let leads: HashSet<_> = games.take(200).map(|game| lead(&game.position()) as i32).collect();
        assert_eq!(leads, HashSet::from([-1, 0, 1]));
    }
}
