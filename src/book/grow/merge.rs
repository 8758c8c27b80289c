//! Joining books, and the rules by which a position gets its leaf and its score.

use itertools::Itertools;

use crate::board::{Bitboard, Board};
use crate::book::store::{Origin, Table};
use crate::book::{Book, Leaf, Positions, Record};

impl Book {
    /// All the positions of `books`, which must have been [verified](Self::verify). One book alone keeps
    /// its scores, even if it is another program's and they are not those of negamax.
    pub(crate) fn merge(books: &[Self]) -> Self {
        if let [only] = books {
            return only.clone();
        }
        let all = books.iter().map(Self::records).kmerge_by(|a, b| a.board() < b.board());
        let mut table = Table::new(all.dedup_by(|a, b| a.board() == b.board()).collect());
        for place in table.bottom_up() {
            let board = table.records[place].board();
            let leaves = books.iter().filter_map(|book| book.find(board)?.leaf());
            table.records[place] = backed_up(&table, board, |outside| best_leaf(leaves, outside));
        }
        Self::from_records(table.records, Origin::default())
    }
}

/// The deepest of the leaves whose move is among `outside`, and the earliest of equals. Failing that, a
/// waiting one.
pub(super) fn best_leaf(leaves: impl Iterator<Item = Leaf>, outside: Bitboard) -> Option<Leaf> {
    let usable = leaves.filter(|leaf| leaf.square.is_none_or(|square| outside.contains(square)));
    usable.min_by_key(|leaf| (leaf.square.is_none(), std::cmp::Reverse(leaf.effort.depth)))
}

/// The record of `board`, given the scores of its successors. `leaf` is told which moves leave the book;
/// if its answer is not one of them, the position has to wait for a search.
pub(super) fn backed_up(
    book: &impl Positions,
    board: Board,
    leaf: impl FnOnce(Bitboard) -> Option<Leaf>,
) -> Record {
    let (best, outside) = book.survey(board);
    let leaf =
        best_leaf(leaf(outside).into_iter(), outside).unwrap_or(Leaf::waiting(None, Default::default()));
    let leaf = Some(leaf).filter(|_| !outside.is_empty());
    Record::new(board, best.max(leaf.map(|leaf| leaf.score)).unwrap_or_default(), leaf)
}
