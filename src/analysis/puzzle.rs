//! Endgame positions with a single best move, found in games by the solver.

use std::ops::RangeInclusive;

use crate::board::{Color, Game, Position};
use crate::engine::Engine;
use crate::formats::GameRecord;
use crate::player::Level;
use crate::search::{Cancel, Limits};

pub(crate) const EMPTIES: RangeInclusive<u32> = 3..=20;
/// Unless it is a mistake, a puzzle has at most this many empties fewer than were asked for.
const EMPTIES_SLACK: u32 = 2;
/// With fewer legal moves, a guess would do.
const FEWEST_CHOICES: usize = 3;
/// For this many games and nodes, the finder holds out for a puzzle in which only the best move
/// avoids a loss.
const PATIENCE_GAMES: usize = 12;
const PATIENCE_NODES: u64 = 5_000_000;
/// Made-up games are played at a level that makes them sensible, close and varied.
const FRESH_LEVEL: u8 = 13;

/// A game to look through.
pub(crate) struct Source {
    pub record: GameRecord,
    /// The side whose turns count. Without it, both do.
    pub side: Option<Color>,
}

pub(crate) struct Puzzle {
    pub record: GameRecord,
    /// The index of its position in the game.
    pub ply: usize,
    /// Whether there is no point in looking for a better one.
    is_ideal: bool,
}

pub(crate) struct Finder<'a> {
    /// The most empty squares.
    pub empties: u32,
    /// Whether the game must have missed the best move.
    pub wants_mistakes: bool,
    /// Positions, as text, that are not to be asked again.
    pub seen: &'a [String],
    pub cancel: &'a Cancel,
}

impl Finder<'_> {
    /// A puzzle from the games that `next_game` gives.
    pub fn find(
        &self,
        engine: &mut Engine,
        mut next_game: impl FnMut(&mut Engine) -> Option<Source>,
    ) -> Option<Puzzle> {
        let (mut found, mut games, mut nodes) = (None::<Puzzle>, 0, 0);
        while !self.cancel.is_cancelled()
            && found
                .as_ref()
                .is_none_or(|found| !found.is_ideal && games < PATIENCE_GAMES && nodes < PATIENCE_NODES)
            && let Some(source) = next_game(engine)
        {
            found = self.find_in(engine, source, &mut nodes).or(found);
            games += 1;
        }
        found
    }

    /// A game that the engine plays against itself, as far as a puzzle may lie.
    pub fn fresh_game(&self, engine: &mut Engine) -> Option<Source> {
        let (mut game, level) = (Game::new(), Level::new(FRESH_LEVEL).ok()?);
        while game.position().empties() + EMPTIES_SLACK > self.empties {
            let decision =
                level.choose(engine, &game.position(), &Limits::default(), fastrand::u64(..), self.cancel);
            if game.play(decision.played).is_err() {
                break;
            }
        }
        Some(Source { record: game.into(), side: None })
    }

    /// The game's first puzzle, unless a later one is ideal.
    fn find_in(
        &self,
        engine: &mut Engine,
        Source { record, side }: Source,
        nodes: &mut u64,
    ) -> Option<Puzzle> {
        let mut found = None;
        for (ply, position) in record.game.positions().iter().enumerate() {
            let played = record.game.moves().get(ply).copied();
            // No one chose the moves of an imposed opening, so they are no one's mistakes.
            let is_imposed = self.wants_mistakes && ply < record.opening;
            if is_imposed || !self.admits(position, side) {
                continue;
            }
            let report = engine.search_with(position, &Limits::default().lines(2), self.cancel, |_| {});
            *nodes += report.nodes;
            let [best, second] = &report.lines[..] else { continue };
            let was_missed = played.is_some() && played != report.best_move();
            if self.cancel.is_cancelled()
                || best.score == second.score
                || (self.wants_mistakes && !was_missed)
            {
                continue;
            }
            if self.wants_mistakes || (best.score.discs() >= 0.0 && second.score.discs() < 0.0) {
                found = Some((ply, true));
                break;
            }
            found = found.or(Some((ply, false)));
        }
        found.map(|(ply, is_ideal)| Puzzle { record, ply, is_ideal })
    }

    fn admits(&self, position: &Position, side: Option<Color>) -> bool {
        let fewest = if self.wants_mistakes { *EMPTIES.start() } else { self.empties - EMPTIES_SLACK };
        (fewest..=self.empties).contains(&position.empties())
            && side.is_none_or(|side| side == position.side_to_move())
            && position.legal_moves().len() >= FEWEST_CHOICES
            && !self.seen.contains(&position.to_string())
    }
}
