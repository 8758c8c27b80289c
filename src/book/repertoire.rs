//! The lines that a player has to learn: one move of their own in each position, and every good reply.

use std::collections::HashMap;

use super::Book;
use crate::board::{Board, Color, Game, Move, Position, Score, Square, Symmetry};
#[cfg(feature = "cli")]
use crate::formats::{GameRecord, Note, write_sgf_with_variations};

const MOST_LINES: usize = 50_000;

/// What a repertoire has to cover.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Syllabus {
    /// The learner's side.
    pub color: Color,
    /// A reply is covered if it is at most this much worse than the best.
    pub within: Score,
    /// The learner's moves count as equal if they are at most this much worse than the best.
    pub slack: Score,
    /// How many moves into the game the lines go.
    pub plies: u32,
}

/// A tree of moves, as the lines from its root to each of its ends.
pub(crate) struct Repertoire {
    /// Depth first, with the best reply first. There is none if the opening is out of the book.
    pub lines: Vec<RepertoireLine>,
}

#[derive(Clone)]
pub(crate) struct RepertoireLine {
    /// The opening and the moves that follow it.
    pub game: Game,
    /// For each move after the opening, its score for its mover.
    pub scores: Vec<Score>,
    /// For each move after the opening, how much worse it is than the best.
    pub losses: Vec<Score>,
    /// The book ends before the syllabus does, or may lack good replies beside the line's last move.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the program prints it"))]
    pub is_cut_short: bool,
}

#[derive(Debug, thiserror::Error)]
#[error("that is more than {MOST_LINES} lines: ask for a smaller margin or fewer moves")]
pub(crate) struct TooManyLines;

impl Book {
    /// The lines that follow `opening`. Among the learner's equal moves it takes the one that leaves
    /// the fewest lines.
    pub(crate) fn repertoire(&self, opening: &Game, syllabus: &Syllabus) -> Result<Repertoire, TooManyLines> {
        let mut tree = Tree { book: self, syllabus, counts: HashMap::new() };
        if tree.count(opening.position()) > MOST_LINES {
            return Err(TooManyLines);
        }
        let mut lines = Vec::new();
        if !self.moves(&opening.position()).is_empty() {
            let (game, scores, losses) = (opening.clone(), Vec::new(), Vec::new());
            tree.collect(RepertoireLine { game, scores, losses, is_cut_short: false }, &mut lines);
        }
        Ok(Repertoire { lines })
    }
}

impl Repertoire {
    /// One game with variations, and each move's score.
    #[cfg(feature = "cli")]
    pub fn to_sgf(&self) -> String {
        let record = |line: &RepertoireLine| {
            let unscored = std::iter::repeat_n(None, line.game.moves().len() - line.scores.len());
            let evals = unscored.chain(line.scores.iter().map(|score| Some(score.discs())));
            let notes = evals.map(|eval| Note { eval, ..Note::default() }).collect();
            GameRecord { notes, ..line.game.clone().into() }
        };
        let records: Vec<_> = self.lines.iter().map(record).collect();
        let Some((main, variations)) = records.split_first() else { return String::new() };
        write_sgf_with_variations(main, variations)
    }
}

struct Tree<'a> {
    book: &'a Book,
    syllabus: &'a Syllabus,
    /// The number of lines from each canonical position.
    counts: HashMap<Position, usize>,
}

struct Branch {
    played: Move,
    score: Score,
    loss: Score,
    /// The number of lines that begin with this move.
    lines: usize,
}

impl Tree<'_> {
    fn is_end(&self, position: &Position) -> bool {
        position.is_over() || position.empties() + self.syllabus.plies <= Board::START.empties()
    }

    /// A position has only one leaf, so if a good reply is the leaf, those without a score may be good too.
    fn may_lack_replies(&self, line: &Game) -> bool {
        let [.., before, after] = line.positions() else { return false };
        before.side_to_move() != self.syllabus.color
            && !after.is_over()
            && self.book.score(after).is_none()
            && self.book.moves(before).len() < before.board().legal_squares().len() as usize
    }

    fn count(&mut self, position: Position) -> usize {
        let key = position.canonical().0;
        if let Some(&count) = self.counts.get(&key) {
            return count;
        }
        let branches = self.branches(position);
        let count = branches.iter().map(|branch| branch.lines).fold(0, usize::saturating_add).max(1);
        self.counts.insert(key, count);
        count
    }

    /// The moves of the tree in `position`, best first.
    fn branches(&mut self, position: Position) -> Vec<Branch> {
        let moves = if self.is_end(&position) { Vec::new() } else { self.book.moves(&position) };
        let is_own = position.side_to_move() == self.syllabus.color;
        let margin = if is_own { self.syllabus.slack } else { self.syllabus.within };
        let mut branches = Vec::new();
        for &(played, score) in &moves {
            let loss = Score::from_units(moves[0].1.units() - score.units());
            let is_image =
                played.square().is_some_and(|square| mirror_images(&position, square)[0] != square);
            if let Some(after) = position.play(played).ok().filter(|_| loss <= margin && !is_image) {
                branches.push(Branch { played, score, loss, lines: self.count(after) });
            }
        }
        if is_own {
            branches.sort_by_key(|branch| branch.lines);
            branches.truncate(1);
        }
        branches
    }

    fn collect(&mut self, line: RepertoireLine, lines: &mut Vec<RepertoireLine>) {
        let position = line.game.position();
        let branches = self.branches(position);
        if branches.is_empty() {
            let is_cut_short = !self.is_end(&position) || self.may_lack_replies(&line.game);
            return lines.push(RepertoireLine { is_cut_short, ..line });
        }
        for Branch { played, score, loss, .. } in branches {
            let mut longer = line.clone();
            longer.scores.push(score);
            longer.losses.push(loss);
            if longer.game.play(played).is_ok() {
                self.collect(longer, lines);
            }
        }
    }
}

/// `square` and the squares that are the same move because `position` is symmetric. The first
/// stands for them all; at the start that is f5, as is the custom.
pub(crate) fn mirror_images(position: &Position, square: Square) -> Vec<Square> {
    let keeping = Symmetry::all().filter(|symmetry| symmetry.board(position.board()) == position.board());
    let mut images: Vec<_> = keeping.map(|symmetry| symmetry.square(square)).collect();
    images.sort_by_key(|&image| (Some(image) != Square::new(5, 4), image));
    images.dedup();
    images
}
