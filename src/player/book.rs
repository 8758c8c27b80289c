//! The player's use of its opening book.

use std::path::PathBuf;

use super::{Decision, Level, Player};
use crate::board::{Color, Move, Position, Score};
use crate::book::{Book, BookError};
use crate::search::Line;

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
    #[cfg(feature = "cli")]
    pub(super) fn path(&self) -> Option<&std::path::Path> {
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
    /// The book's moves, best first once contempt is counted.
    pub(super) fn book_moves(&self, position: &Position) -> Vec<(Move, Score)> {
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
}
