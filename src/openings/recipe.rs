//! Making balanced openings.

use std::collections::HashSet;

use crate::board::{Game, Position, Square};

/// The settings of `flank openings`.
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
