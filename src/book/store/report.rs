//! A whole book, described or written out.

use std::collections::HashSet;
use std::io::{self, Write};

use itertools::Itertools;

use super::{BookError, BookFormat, Table, edax, egaroucid, journal, packed};
use crate::board::{Board, Color, Game, Position};
use crate::book::{Book, Positions};

impl Book {
    /// Tells one book's file from another.
    pub(crate) fn checksum(&self) -> u32 {
        self.0.origin.commit.checksum
    }

    pub(crate) fn format(&self) -> BookFormat {
        self.0.origin.format
    }

    /// Fails if the look-ups so far have met any damage, so that their answers mean nothing.
    pub(crate) fn check(&self) -> Result<(), BookError> {
        self.corrupt_unless(!self.is_damaged())
    }

    /// How many positions lack a search for their best move out of the book, as after a merge.
    pub(crate) fn waiting(&self) -> usize {
        self.0.census.waiting as usize
    }

    /// The least and the greatest depth of the leaves.
    pub(crate) fn depth_range(&self) -> Option<(usize, usize)> {
        self.0.census.leaves.iter().positions(|&count| count > 0).minmax().into_option()
    }

    /// The depth that most leaves have.
    pub(crate) fn usual_depth(&self) -> u8 {
        self.0.census.usual_depth()
    }

    /// The book must have been [verified](Self::verify).
    pub(crate) fn write(&self, format: BookFormat, out: &mut dyn Write) -> io::Result<()> {
        let table = || Table::new(self.records().collect());
        match format {
            BookFormat::Flank => journal::write(self, out),
            BookFormat::Packed => out.write_all(&packed::pack(&table())),
            BookFormat::Edax => edax::write::write(&table(), out),
            BookFormat::Egaroucid => egaroucid::write::write(&table(), out),
        }
    }

    /// Visits each position once, with a game that ends in it. The games begin at the standard
    /// start if they can, and else at a set-up position with Black to move.
    pub(crate) fn walk<E>(&self, mut visit: impl FnMut(&Game) -> Result<(), E>) -> Result<(), E> {
        let mut seen = HashSet::new();
        self.walk_from(&mut Game::new(), &mut seen, &mut visit)?;
        let unseen = self.records().map(|record| record.board()).filter(|board| !seen.contains(board));
        for board in unseen.sorted_by_key(|board| board.empties()).rev() {
            let start = Position::from_board(board, Color::Black);
            self.walk_from(&mut Game::from_position(start), &mut seen, &mut visit)?;
        }
        Ok(())
    }

    fn walk_from<E>(
        &self,
        game: &mut Game,
        seen: &mut HashSet<Board>,
        visit: &mut impl FnMut(&Game) -> Result<(), E>,
    ) -> Result<(), E> {
        let position = game.position();
        if !position.must_pass() {
            let board = position.board().canonical().0;
            if self.find(board).is_none() || !seen.insert(board) {
                return Ok(());
            }
            visit(game)?;
        }
        for (played, _) in self.moves(&position) {
            if game.play(played).is_ok() {
                self.walk_from(game, seen, visit)?;
                game.undo();
            }
        }
        Ok(())
    }
}
