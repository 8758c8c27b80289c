//! Drop-out expansion: the book grows where a game is most likely to leave it.
//!
//! A line costs its length plus a price for each disc conceded along it, and the cheapest leaves
//! become positions. All that a round does follows from the book alone, so growth can be resumed.

use std::collections::BTreeSet;

use super::negamax::{Leaves, is_overgrown, outside_moves};
use super::{Book, Effort, Key, Leaf};
use crate::board::{Board, Color, Game, Move, Position, Score, Square, squares};

/// The moves of depth that a conceded disc costs: the book's side need not know its own bad
/// moves, but has to expect the opponent's.
const PRICES: Costs = Costs { own: 3, opposing: 1 };

/// A pair of figures: for a mover who is on the book's side, and for one who is against it.
#[derive(Clone, Copy)]
struct Costs {
    own: i32,
    opposing: i32,
}

impl Costs {
    const FREE: Self = Self { own: 0, opposing: 0 };

    /// In [`Score`] units, after one more move that concedes `loss` of them.
    fn after(self, loss: i32) -> Self {
        Self {
            own: self.own + Score::DISC + PRICES.own * loss,
            opposing: self.opposing + Score::DISC + PRICES.opposing * loss,
        }
    }

    fn for_the_other_side(self) -> Self {
        Self { own: self.opposing, opposing: self.own }
    }

    fn min(self, other: Self) -> Self {
        Self { own: self.own.min(other.own), opposing: self.opposing.min(other.opposing) }
    }
}

/// A search that the book needs: which of these moves is best, and its score for the mover?
pub(crate) struct Question {
    pub position: Position,
    /// Legal squares, at least one.
    pub among: Vec<Move>,
}

/// What a book is to become.
pub(crate) struct Growth {
    /// Its positions are added, and the book grows from the last.
    pub opening: Game,
    /// The size at which to stop.
    pub positions: usize,
    /// No position is added beyond this many moves from the standard start.
    pub plies: u32,
    /// The search that answers the questions.
    pub effort: Effort,
    /// Whether leaves from a shallower search, or from other weights, are first searched again.
    pub refresh: bool,
}

impl Growth {
    /// The book after one more round, or `None` if it is finished or `search` gives up.
    /// `search` answers all the questions, in their order.
    pub fn round(
        &self,
        book: &Book,
        search: impl FnOnce(&[Question]) -> Option<Vec<(Square, Score)>>,
    ) -> Option<Book> {
        let mut leaves = book.leaves();
        let batch = batch_size(book.len());
        let mut due: Vec<_> = self.due(&leaves).take(2 * batch).collect();
        if due.is_empty() {
            let added = self.additions(book, batch.min(self.positions.saturating_sub(book.len())));
            leaves.extend(added.iter().map(|&board| (board, None)));
            due = self.due(&leaves).chain(added).collect();
        }
        if due.is_empty() {
            return None;
        }
        let mut questions = Vec::new();
        for board in due {
            leaves.insert(board, None);
            let among: Vec<_> = squares(outside_moves(&leaves, board)).map(Move::Place).collect();
            if !among.is_empty() {
                questions.push(Question { position: Position::from_board(board, Color::Black), among });
            }
        }
        for (question, (square, score)) in questions.iter().zip(search(&questions)?) {
            let board = question.position.board();
            let effort = Effort { depth: self.effort.depth.min(board.empties() as u8), ..self.effort };
            leaves.insert(board, Some(Leaf { square, score, effort }));
        }
        Some(Book::from_leaves(&leaves))
    }

    /// The positions whose leaf has to be searched again.
    fn due(&self, leaves: &Leaves) -> impl Iterator<Item = Board> {
        leaves.iter().filter_map(move |(&board, &leaf)| {
            let leaf = leaf?;
            let is_solved = u32::from(leaf.effort.depth) >= board.empties();
            let is_dated =
                leaf.effort.depth < self.effort.depth || leaf.effort.weights != self.effort.weights;
            (is_overgrown(leaves, board, leaf) || self.refresh && is_dated && !is_solved).then_some(board)
        })
    }

    /// Up to `count` new positions: those of the opening, or else those after the cheapest leaves.
    fn additions(&self, book: &Book, count: usize) -> BTreeSet<Board> {
        let opening = self.opening.positions().iter().filter_map(|seen| Key::of(seen.board()).board());
        let mut wanted: Vec<_> = opening.filter(|&board| book.index(board).is_none()).collect();
        if wanted.is_empty() {
            wanted = self.frontier(book);
        }
        wanted.into_iter().take(count).collect()
    }

    /// The positions just outside the book, cheapest first for whichever colour needs them more.
    fn frontier(&self, book: &Book) -> Vec<Board> {
        let mut costs: Vec<Option<Costs>> = vec![None; book.len()];
        if let Some(root) = Key::of(self.opening.position().board()).board().and_then(|key| book.index(key)) {
            costs[root] = Some(Costs::FREE);
        }
        let mut frontier = Vec::new();
        for index in book.by_empties().into_iter().rev() {
            let (record, Some(so_far)) = (book.records[index], costs[index]) else { continue };
            for (square, score) in book.scored_moves(record.board(), record.leaf()) {
                let Key::Board { board, passed } = Key::of(record.board().play(square)) else { continue };
                let cost = so_far.after(record.value().units() - score.units());
                let cost = if passed { cost } else { cost.for_the_other_side() };
                match book.index(board) {
                    Some(child) => costs[child] = Some(costs[child].map_or(cost, |known| known.min(cost))),
                    None if board.empties() + self.plies >= Board::START.empties() => {
                        frontier.push((cost.own.min(cost.opposing), board));
                    }
                    None => {}
                }
            }
        }
        frontier.sort_unstable();
        frontier.into_iter().map(|(_, board)| board).collect()
    }
}

/// Positions added in a round: few enough that their scores would hardly have changed the choice,
/// and enough to share among threads and to outweigh a pass over the whole book.
fn batch_size(positions: usize) -> usize {
    (positions / 16).clamp(1, 64).max(positions / 512)
}
