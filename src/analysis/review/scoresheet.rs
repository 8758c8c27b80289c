//! The scored moves of every position of a game, and the review that follows from them.
//!
//! The move played is never searched: its score is that of the position it led to. So what is known
//! of the ending flows back into the middle game, and a score cannot contradict the next one.

use super::reasons::reason;
use super::{Ply, Review, Scored, Verdict};
use crate::analysis::candidates::{Candidate, adopt_book};
use crate::analysis::{Discs, StudyOptions};
use crate::board::{Move, Position};
use crate::book::Book;
use crate::formats::GameRecord;
use crate::openings::opening_name;

/// A line that is not proved is cut to this many moves: the further it goes, the less it says.
const LONGEST_ESTIMATED_LINE: usize = 10;

/// It is filled in from the last position to the first. Every `index` counts the plies before a position.
#[derive(Clone)]
pub(super) struct Scoresheet<'a> {
    record: &'a GameRecord,
    book: &'a Book,
    /// How many of the first discs the players did not choose.
    imposed: usize,
    /// The search's scores of the alternatives to each move played, and of the last position's best move.
    searched: Vec<Vec<Candidate>>,
    /// Those with the move played and the book's scores, best first. Empty for a position not yet entered.
    rankings: Vec<Vec<Candidate>>,
}

/// Whether the best of a position's candidates is proved to be the best, and its score exact.
pub(super) fn is_proved(candidates: &[Candidate]) -> bool {
    candidates.iter().all(Candidate::is_settled)
}

impl<'a> Scoresheet<'a> {
    pub fn new(record: &'a GameRecord, options: &'a StudyOptions) -> Self {
        let blank = vec![Vec::new(); record.game.positions().len()];
        let imposed = options.skip.unwrap_or(record.opening);
        Self { record, book: &options.book, imposed, searched: blank.clone(), rankings: blank }
    }

    fn moves(&self) -> &'a [Move] {
        self.record.game.moves()
    }

    pub fn position(&self, index: usize) -> Position {
        self.record.game.positions()[index]
    }

    pub fn is_last(&self, index: usize) -> bool {
        index == self.moves().len()
    }

    pub fn searched(&self, index: usize) -> &[Candidate] {
        &self.searched[index]
    }

    pub fn ranking(&self, index: usize) -> &[Candidate] {
        &self.rankings[index]
    }

    pub fn played(&self, index: usize) -> &Candidate {
        let is_played = |candidate: &&Candidate| candidate.played() == Some(self.moves()[index]);
        self.rankings[index].iter().find(is_played).expect("every legal move is scored")
    }

    pub fn best_was_played(&self, index: usize) -> bool {
        !self.is_last(index) && self.rankings[index][0].played() == Some(self.moves()[index])
    }

    /// The legal moves other than the move played and its mirror images, such as the start has.
    pub fn alternatives(&self, index: usize) -> Vec<Move> {
        let position = self.position(index);
        let shape = |choice: Move| position.play(choice).ok().map(|after| after.board().canonical().0);
        let played = self.moves().get(index).and_then(|&played| shape(played));
        position.legal_moves().into_iter().filter(|&choice| shape(choice) != played).collect()
    }

    /// Takes a search's scores for a position, and backs them up through the positions entered before it.
    pub fn enter(&mut self, index: usize, searched: Vec<Candidate>) {
        self.searched[index] = searched;
        self.rankings[index] = self.rank(index);
        for earlier in (0..index).rev() {
            if self.rankings[earlier].is_empty() {
                break;
            }
            self.rankings[earlier] = self.rank(earlier);
        }
    }

    fn rank(&self, index: usize) -> Vec<Candidate> {
        let (position, mut candidates) = (self.position(index), self.searched[index].clone());
        let Some(&played) = self.moves().get(index) else {
            adopt_book(&mut candidates, &position, self.book);
            return candidates;
        };
        let (replies, alternatives) = (&self.rankings[index + 1], self.alternatives(index));
        let backed_up = |image: Move| Candidate {
            line: if image == played { [&[played], &replies[0].line[..]].concat() } else { vec![image] },
            score: -replies[0].score,
            depth: replies[0].depth + u32::from(played != Move::Pass),
            exact: is_proved(replies),
            is_ruled_out: false,
            from_book: replies[0].from_book,
        };
        let images = position.legal_moves().into_iter().filter(|choice| !alternatives.contains(choice));
        candidates.extend(images.clone().map(backed_up));
        adopt_book(&mut candidates, &position, self.book);
        // The next position has weighed the book's scores against the search's, so its verdict stands.
        if !self.book.moves(&self.position(index + 1)).is_empty() {
            candidates.retain(|candidate| alternatives.contains(&candidate.line[0]));
            candidates.extend(images.map(backed_up));
        }
        sort(&mut candidates, Some(played));
        candidates
    }

    /// Where the game leaves the book, the book and the search have both scored one position. If the
    /// book has looked deeper, the search's scores are shifted to agree with it. The shift goes on for
    /// as long as the best move was played, and ends at the first that was not.
    pub fn with_book_carried_forward(&self) -> Self {
        let mut sheet = self.clone();
        for index in 1..sheet.rankings.len() {
            let (wanted, best) = (-sheet.played(index - 1).score, &sheet.rankings[index][0]);
            let (shift, played) = (wanted - best.score, self.moves().get(index).copied());
            if shift == Discs::ZERO || best.exact {
                continue;
            }
            let worse_move = played.map(|_| sheet.played(index).score).filter(|&score| score < best.score);
            for candidate in sheet.rankings[index].iter_mut().filter(|candidate| !candidate.exact) {
                let is_held = Some(candidate.score) == worse_move;
                candidate.score = if is_held { candidate.score.min(wanted) } else { candidate.score + shift };
            }
            sort(&mut sheet.rankings[index], played);
        }
        sheet
    }

    pub fn ply(&self, index: usize) -> Ply {
        let (position, candidates) = (self.position(index), &self.rankings[index]);
        let scored = |candidate: &Candidate| Scored {
            played: candidate.line[0],
            score: candidate.score,
            exact: candidate.exact,
        };
        let (played, best) = (scored(self.played(index)), &candidates[0]);
        let discs_before = self.position(0).empties() - position.empties();
        let mut ply = Ply {
            position,
            number: played.played.square().map(|_| discs_before + 1),
            played,
            choices: candidates.iter().map(scored).collect(),
            exact: is_proved(candidates),
            book: best.from_book,
            verdict: match candidates.len() {
                _ if (discs_before as usize) < self.imposed => Verdict::Imposed,
                1 => Verdict::Forced,
                _ => Verdict::of_loss(best.score - played.score),
            },
            reason: None,
            best_line: Vec::new(),
            punishment: Vec::new(),
        };
        if ply.loss() > Discs::ZERO {
            (ply.best_line, ply.punishment) = (shown_line(best), shown_line(&self.rankings[index + 1][0]));
        }
        if ply.verdict.is_error() || ply.changed_result() {
            ply.reason = reason(&ply);
        }
        ply
    }

    pub fn review(&self, nodes: u64) -> Review {
        let (game, last) = (&self.record.game, &self.rankings[self.moves().len()][0]);
        let left_book = self
            .book
            .exit(game)
            .and_then(|exit| (exit..self.moves().len()).find(|&at| self.moves()[at] != Move::Pass));
        let book_moves = left_book.map(|index| self.book.moves(&self.position(index))).unwrap_or_default();
        let mut review = Review {
            record: self.record.clone(),
            opening: opening_name(game),
            plies: (0..game.moves().len()).map(|index| self.ply(index)).collect(),
            last: game.position(),
            last_score: last.score,
            last_is_exact: last.exact,
            losing_ply: None,
            left_book,
            book_move: book_moves.first().map(|&(best, _)| best),
            nodes,
        };
        review.losing_ply = review.find_losing_ply();
        if let Some(index) = review.losing_ply {
            review.plies[index].reason = reason(&review.plies[index]);
        }
        review
    }
}

/// Best first, and the move played before its equals.
fn sort(candidates: &mut [Candidate], played: Option<Move>) {
    candidates.sort_by_key(|candidate| (-candidate.score, candidate.played() != played));
}

fn shown_line(candidate: &Candidate) -> Vec<Move> {
    let length = if candidate.exact { usize::MAX } else { LONGEST_ESTIMATED_LINE };
    candidate.line.iter().copied().take(length).collect()
}
