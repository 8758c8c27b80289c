//! The player's use of its opening book: moves, hints and learning.

use std::path::{Path, PathBuf};

use super::{Decision, Level, Player};
use crate::board::{Color, Game, Move, Position, Score};
use crate::book::{Book, BookError, Effort, Grower, Growth, Question, SaveError, SharedFile};
use crate::search::{Cancel, Line};

/// Learning takes a search or two for each move of the game, so their depth is bounded.
const MAX_LEARNING_DEPTH: u32 = 16;

/// Where a [`Player`]'s opening book comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BookSource {
    /// No book: every move is searched.
    None,
    /// The book inside the library.
    BuiltIn,
    /// A file written by `flank book`.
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
        let moves = self.book_moves(position);
        let played = if self.contempt == Score::default() {
            self.book.choose(position, self.options.book_margin, &mut self.rng)?
        } else {
            moves.first()?.0
        };
        let (_, score) = moves.into_iter().find(|(known, _)| *known == played)?;
        log::info!("{played} is from the book");
        let line = Line::estimate(vec![played], score, 0);
        Some(Decision { played, line: Some(line), from_book: true, nodes: 0 })
    }

    /// The book's best `count` moves.
    pub(super) fn book_lines(&self, position: &Position, count: usize) -> Vec<Line> {
        let moves = self.book_moves(position).into_iter().take(count);
        moves.filter_map(|scored| self.book_line(position, scored)).collect()
    }

    /// A book move with its line to the edge of the book.
    fn book_line(&self, position: &Position, (played, score): (Move, Score)) -> Option<Line> {
        let rest = self.book.best_line(&position.play(played).ok()?);
        let depth = self.book.depth_at_end_of(&rest).or_else(|| self.book.depth(position)).unwrap_or(1);
        let moves = [&[played], rest.moves()].concat();
        Some(Line::estimate(moves, score, depth))
    }

    /// Adds the positions of `game` to the book, and to its file if it has one. Cancelling keeps
    /// those that are done.
    pub(crate) fn learn(
        &mut self,
        game: &Game,
        depth: Option<u32>,
        cancel: &Cancel,
    ) -> Result<(), SaveError> {
        if self.options.book == BookSource::None {
            return Ok(());
        }
        // The file is read again, since another process may have added to it.
        let weights = self.options.engine.weights.as_deref();
        let mut file =
            self.options.book.path().map(|path| SharedFile::open(path, weights.as_slice())).transpose()?;
        let known = file.as_ref().map(SharedFile::book).filter(|book| !book.is_empty()).unwrap_or(&self.book);
        let depth = self.limits(depth).depth.unwrap_or(u32::MAX).min(MAX_LEARNING_DEPTH);
        let growth = Growth {
            opening: game.clone(),
            played: Vec::new(),
            positions: usize::MAX,
            plies: None,
            effort: Effort::of(&self.engine, depth as u8),
            refresh: false,
        };
        let mut answer = |question: &Question| question.answer(&mut self.engine, None, cancel);
        let mut grower = Grower::new(known, &growth);
        while grower.round(|questions| questions.iter().map(&mut answer).collect()) {}
        self.book = grower.book();
        if let Some(file) = file.as_mut().filter(|file| *file.book() != self.book) {
            file.save(self.book.clone())?;
            self.book = file.book().clone();
        }
        Ok(())
    }
}
