//! The player's use of its opening book: moves, hints and learning.

use std::path::{Path, PathBuf};

use super::{Decision, Level, Player};
use crate::board::{Color, Move, Position, Score};
use crate::book::{Book, BookError};
use crate::search::{Limits, Line};

/// Where a [`Player`]'s opening book comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BookSource {
    /// No book: every move is searched.
    None,
    /// The book inside the library.
    BuiltIn,
    /// A book of flank, Edax or Egaroucid.
    File(PathBuf),
}

impl BookSource {
    pub(super) fn path(&self) -> Option<&Path> {
        if let Self::File(path) = self { Some(path) } else { None }
    }

    pub(super) fn open(&self) -> Result<Book, BookError> {
        Ok(match self {
            Self::None => Book::default(),
            Self::BuiltIn => Book::built_in(),
            Self::File(path) => Book::load(path)?,
        })
    }
}

impl Player {
    /// Sets what a book line that is heading for a draw is worth to Black.
    pub(crate) fn set_contempt(&mut self, contempt: Score) {
        self.contempt = contempt;
    }

    /// The book's moves, best first once contempt is counted.
    fn book_moves(&self, position: &Position) -> Vec<(Move, Score)> {
        let contempt = if position.side_to_move() == Color::Black { self.contempt } else { -self.contempt };
        let mut moves = self.book.moves(position);
        for (_, score) in moves.iter_mut().filter(|(_, score)| score.discs().abs() < 0.5) {
            *score = Score::from_units(score.units() + contempt.units());
        }
        moves.sort_by_key(|&(_, score)| -score);
        moves
    }

    /// The book's move, if it has one and the level plays from it.
    pub(super) fn book_move(&mut self, position: &Position) -> Option<Decision> {
        if self.level() != Level::FULL {
            return None;
        }
        let chosen = self.book.choose(position, self.options.book_margin, &mut self.rng)?;
        let (played, score) =
            if self.contempt == Score::default() { chosen } else { *self.book_moves(position).first()? };
        log::info!("{played} is from the book");
        let line = Line::estimate(vec![played], score, 0);
        Some(Decision { played, line: Some(line), from_book: true, nodes: 0 })
    }

    /// The book's best `count` moves, except those that a search to `limits` is sure to see further into.
    pub(super) fn book_lines(&self, position: &Position, count: usize, limits: &Limits) -> Vec<Line> {
        let sure_depth = limits.depth.filter(|_| limits.time.is_none() && limits.nodes.is_none());
        let least_reach = sure_depth.unwrap_or(0).min(position.empties());
        let moves = self.book_moves(position).into_iter().take(count);
        let lines = moves.filter_map(|scored| self.book_line(position, scored));
        lines.filter(|line| line.depth + line.moves.len() as u32 > least_reach).collect()
    }

    /// A book move with its line to the edge of the book.
    fn book_line(&self, position: &Position, (played, score): (Move, Score)) -> Option<Line> {
        let rest = self.book.best_line(&position.play(played).ok()?);
        let depth = self.book.move_depth(position, played)?.max(1);
        let moves = [&[played], rest.moves()].concat();
        Some(Line::estimate(moves, score, depth))
    }
}

#[cfg(feature = "cli")]
mod learning {
    use super::*;
    use crate::board::Game;
    use crate::book::grow::{Draft, Effort, Grower, Growth, Question, SaveError, SharedFile};
    use crate::search::Cancel;

    /// Learning takes a search or two for each move of the game, so their depth is bounded.
    const MAX_LEARNING_DEPTH: u32 = 16;

    impl Player {
        /// Adds the positions of `game` to the book, and to its file if it has one.
        pub(crate) fn learn(
            &mut self,
            game: &Game,
            depth: Option<u32>,
            cancel: &Cancel,
        ) -> Result<(), SaveError> {
            if self.options.book == BookSource::None {
                return Ok(());
            }
            let weights = self.options.engine.weights.as_deref();
            let file = self
                .options
                .book
                .path()
                .map(|path| SharedFile::open(path, weights.as_slice()))
                .transpose()?;
            // Another process may have added to the file.
            if let Some(saved) = file.as_ref().map(|file| file.read(&self.book)).transpose()?.flatten() {
                self.book = saved;
            }
            let depth = self.limits(depth).depth.unwrap_or(u32::MAX).min(MAX_LEARNING_DEPTH);
            let growth = Growth::learning(game, Effort::of(&self.engine, depth as u8));
            let mut answer = |question: &Question| question.answer(&mut self.engine, None, cancel);
            let mut grower = Grower::new(Draft::new(self.book.clone()), &growth);
            while grower.step(|questions| questions.iter().map(&mut answer).collect()) {}
            if grower.draft.has_changes() {
                self.book = match file {
                    Some(file) => file.save(&grower.draft)?,
                    None => grower.draft.to_book().compacted()?,
                };
            }
            Ok(())
        }
    }
}
