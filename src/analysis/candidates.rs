//! The scored moves of one position, and how the book's scores take the place of a search's.

use super::Discs;
use crate::board::{Game, Move, Position};
use crate::book::Book;
use crate::search::{Certainty, Line};

/// A move, its score for the mover, and the play that the score rests on.
#[derive(Clone, Debug)]
pub(crate) struct Candidate {
    /// It begins with the move, and is empty only if the game is over.
    pub line: Vec<Move>,
    pub score: Discs,
    /// How many moves ahead of the position the score looks, not counting passes.
    pub depth: u32,
    pub exact: bool,
    /// Its score is an estimate, but a solve has shown that another move is at least as good.
    pub is_ruled_out: bool,
    pub from_book: bool,
}

impl Candidate {
    pub fn played(&self) -> Option<Move> {
        self.line.first().copied()
    }

    /// Whether a solve has scored it or ruled it out.
    pub fn is_settled(&self) -> bool {
        self.exact || self.is_ruled_out
    }

    /// A book's score comes from a search at the end of its best line, so it looks that much further.
    fn of_book(position: &Position, played: Move, score: Discs, book: &Book) -> Option<Self> {
        let rest = book.best_line(&position.play(played).ok()?);
        let mut line = Game::from_position(*position);
        [played].iter().chain(rest.moves()).try_for_each(|&next| line.play(next)).ok()?;
        let discs_before_leaf = (position.empties() - line.position().empties()).saturating_sub(1);
        let depth = discs_before_leaf.saturating_add(book.depth_at_end_of(&line).unwrap_or(0));
        let line = line.moves().to_vec();
        Some(Self { line, score, depth, exact: false, is_ruled_out: false, from_book: true })
    }

    fn outweighs(&self, book_move: &Self) -> bool {
        self.is_settled() || self.depth > book_move.depth
    }
}

impl From<&Line> for Candidate {
    fn from(line: &Line) -> Self {
        let exact = line.certainty == Certainty::Exact;
        Self {
            line: line.moves.clone(),
            score: line.score.into(),
            depth: line.depth,
            exact,
            is_ruled_out: false,
            from_book: false,
        }
    }
}

/// Gives each move the book's score and line, unless its search was deeper than the book's or solved
/// it. Then sorts the moves best first.
pub(crate) fn adopt_book(candidates: &mut Vec<Candidate>, position: &Position, book: &Book) {
    let listed = if candidates.iter().all(Candidate::is_settled) { Vec::new() } else { book.moves(position) };
    let listed: Vec<_> = (listed.into_iter())
        .filter_map(|(played, score)| Candidate::of_book(position, played, score.into(), book))
        .collect();

    // The book also holds the best of the moves that leave it, so no move that it lacks is better than that.
    let leaves_book = |known: &&Candidate| {
        known.line.len() == 1 && position.play(known.line[0]).is_ok_and(|after| !after.is_over())
    };
    if let Some(ceiling) = listed.iter().find(leaves_book).or(listed.first()) {
        let is_listed = |other: &Candidate| listed.iter().any(|known| known.played() == other.played());
        for other in candidates.iter_mut().filter(|other| !is_listed(other) && !other.outweighs(ceiling)) {
            other.score = other.score.min(ceiling.score);
        }
    }
    for known in listed {
        match candidates.iter_mut().find(|searched| searched.played() == known.played()) {
            Some(searched) if searched.outweighs(&known) => {}
            // Where the book ends at once, the search knows better how play goes on.
            Some(searched) if known.line.len() == 1 => {
                *searched = Candidate { line: std::mem::take(&mut searched.line), ..known };
            }
            Some(searched) => *searched = known,
            None => candidates.push(known),
        }
    }
    candidates.sort_by_key(|candidate| (-candidate.score, !candidate.from_book));
}
