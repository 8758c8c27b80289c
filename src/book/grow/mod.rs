//! Changing a book: growing it, merging it and saving it.
//!
//! Growth goes in *rounds*. A round plans some jobs, and does them in *steps*, each of which leaves a
//! whole book. A plan follows from the book alone, so growth can be stopped after any step and resumed.

mod draft;
mod dropout;
mod main_lines;
mod merge;
pub(super) mod parents;
mod played;
mod question;
mod shared_file;

use std::collections::{BTreeSet, VecDeque};
use std::time::Instant;

use itertools::Itertools;

pub(crate) use draft::Draft;
pub(crate) use main_lines::MainLines;
pub(crate) use played::PlayedPositions;
pub(crate) use question::Question;
pub(crate) use shared_file::{LOCK_PATIENCE, SaveError, SharedFile};

pub(crate) use super::record::Effort;
use super::{Key, Leaf, Positions, Record};
use crate::board::{Board, Color, Game, Move, Position, Score, Square};

/// The most positions that a step adds. Its searches depend on each other, so it is kept whole or not at all.
const ADDITIONS_PER_STEP: usize = 128;

/// What a book is to become.
#[derive(Clone)]
pub(crate) struct Growth {
    /// Its positions are added first, and expansion starts from the last of them.
    pub opening: Game,
    /// These positions are added next, in this order.
    pub played: Vec<Board>,
    pub expansion: Expansion,
    /// The size at which to stop adding.
    pub positions: usize,
    /// Expansion adds no position beyond this many moves from the standard start.
    pub plies: u32,
    /// The search for a new leaf.
    pub effort: Effort,
    /// Whether leaves from a shallower search, or from other weights, are first searched again.
    pub refresh: bool,
    /// The most leaves that a step searches again.
    pub repeats_per_step: usize,
    pub deadline: Option<Instant>,
}

/// What a book gains beyond the opening and the played positions.
#[derive(Clone, Copy)]
pub(crate) enum Expansion {
    /// Nothing, and even waiting leaves are searched only along the opening.
    Learning,
    None,
    DropOut,
    MainLines(MainLines),
}

impl Growth {
    /// Adds the positions of `game`, at a cost that does not depend on the size of the book.
    pub fn learning(game: &Game, effort: Effort) -> Self {
        Self {
            opening: game.clone(),
            played: Vec::new(),
            expansion: Expansion::Learning,
            positions: usize::MAX,
            plies: 60,
            effort,
            refresh: false,
            repeats_per_step: usize::MAX,
            deadline: None,
        }
    }

    pub fn is_overdue(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Whether the positions after `board` are early enough for expansion to add.
    fn may_extend(&self, board: Board) -> bool {
        board.empties() + self.plies > Board::START.empties()
    }

    fn opening_boards(&self) -> impl Iterator<Item = Board> {
        self.opening.positions().iter().filter_map(|seen| Key::of(seen.board()).board())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Job {
    Add(Board),
    /// Search for the leaf of this position again, to this depth.
    Repeat(Board, u8),
}

/// The best move among a question's and its score, or `None` if the search was cut off.
pub(crate) type Answer = Option<(Square, Score)>;

/// A book that is being grown, one step at a time.
pub(crate) struct Grower<'a> {
    growth: &'a Growth,
    /// It may be replaced between steps by a later state of the book.
    pub draft: Draft,
    /// What is left of the round.
    additions: VecDeque<Board>,
    repeats: VecDeque<(Board, u8)>,
    /// The end of [`Growth::played`] that has not been planned yet.
    played: &'a [Board],
}

impl<'a> Grower<'a> {
    pub fn new(draft: Draft, growth: &'a Growth) -> Self {
        let (additions, repeats) = (VecDeque::new(), VecDeque::new());
        let mut grower = Self { growth, draft, additions, repeats, played: &growth.played };
        if growth.refresh {
            grower.repeat_where(|record| record.is_waiting() || is_dated(record, growth.effort));
        }
        grower
    }

    /// Grows the book by one step, for which `search` answers some questions in their order. Returns false
    /// if the book is finished, the time is up or a search was cut off.
    pub fn step(&mut self, search: impl FnOnce(&[Question]) -> Vec<Answer>) -> bool {
        if self.additions.is_empty() && self.repeats.is_empty() {
            self.plan();
        }
        if self.growth.is_overdue() || self.draft.base().is_damaged() {
            false
        } else if !self.repeats.is_empty() {
            let count = self.repeats.len().min(self.growth.repeats_per_step);
            let repeats = self.repeats.drain(..count).collect();
            self.search(repeats, &BTreeSet::new(), search)
        } else if !self.additions.is_empty() {
            // A new position needs a leaf, and so does each position whose leaf it covers.
            let count = self.additions.len().min(ADDITIONS_PER_STEP);
            let (room, draft) = (self.room(), &self.draft);
            let added: BTreeSet<_> = self
                .additions
                .drain(..count)
                .filter(|&board| draft.find(board).is_none())
                .take(room)
                .collect();
            let covered = added.iter().flat_map(|&board| {
                let is_covered =
                    move |parent: &Record| parent.beyond_leaf().and_then(Key::board) == Some(board);
                draft.parents(board).into_iter().filter(is_covered).map(|parent| parent.board())
            });
            let searched =
                covered.chain(added.iter().copied()).map(|board| (board, self.growth.effort.depth));
            self.search(searched.collect(), &added, search)
        } else {
            false
        }
    }

    /// Finds each board's best move out of the book as it will be with `added`, and stores the results.
    fn search(
        &mut self,
        searched: BTreeSet<(Board, u8)>,
        added: &BTreeSet<Board>,
        search: impl FnOnce(&[Question]) -> Vec<Answer>,
    ) -> bool {
        let ask = |(board, depth): (Board, u8)| {
            let is_added =
                |square| Key::of(board.play(square)).board().is_some_and(|child| added.contains(&child));
            let outside = self.draft.survey(board).1.into_iter().filter(|&square| !is_added(square));
            Question {
                position: Position::from_board(board, Color::Black),
                among: outside.map(Move::Place).collect(),
                depth,
            }
        };
        let (questions, closed): (Vec<_>, Vec<_>) =
            searched.into_iter().map(ask).partition(|question| !question.among.is_empty());
        let answers = search(&questions);
        let is_whole = answers.iter().flatten().count() == questions.len();
        if is_whole || added.is_empty() {
            let leaves = questions.iter().zip(answers).filter_map(|(question, answer)| {
                let ((square, score), board) = (answer?, question.position.board());
                let effort =
                    Effort { depth: question.depth.min(board.empties() as u8), ..self.growth.effort };
                Some((board, Some(Leaf { square: Some(square), score, effort })))
            });
            self.draft
                .set_leaves(leaves.chain(closed.iter().map(|question| (question.position.board(), None))));
        }
        is_whole
    }

    fn room(&self) -> usize {
        self.growth.positions.saturating_sub(self.draft.len())
    }

    /// Plans a round: the waiting leaves, or else the positions that were asked for, or else expansion.
    fn plan(&mut self) {
        let (growth, room) = (self.growth, self.room());
        if matches!(growth.expansion, Expansion::Learning) {
            let is_waiting =
                |board: &Board| self.draft.find(*board).is_some_and(|record| record.is_waiting());
            self.repeats = growth
                .opening_boards()
                .filter(is_waiting)
                .map(|board| (board, growth.effort.depth))
                .collect();
        } else if self.draft.waiting() > 0 {
            self.repeat_where(Record::is_waiting);
        }
        if !self.repeats.is_empty() {
            return;
        }
        let asked = growth.opening_boards().chain(std::mem::take(&mut self.played).iter().copied());
        self.additions =
            asked.filter(|&board| self.draft.find(board).is_none()).unique().take(room).collect();
        let root = Key::of(growth.opening.position().board()).board().filter(|_| self.additions.is_empty());
        let jobs = match (growth.expansion, root) {
            (Expansion::DropOut, Some(root)) => dropout::plan(&self.draft, growth, root, room),
            (Expansion::MainLines(lines), Some(root)) => {
                main_lines::plan(&self.draft, growth, &lines, root, room > 0)
            }
            _ => Vec::new(),
        };
        for job in jobs {
            match job {
                Job::Add(board) => self.additions.push_back(board),
                Job::Repeat(board, depth) => self.repeats.push_back((board, depth)),
            }
        }
    }

    fn repeat_where(&mut self, is_due: impl Fn(&Record) -> bool) {
        let book = self.draft.to_book();
        // A damaged block ends the growth at the next step.
        if book.0.runs.iter().all(|run| run.has_right_checksums()) {
            let due = book.records().filter(is_due).filter(Record::is_sound);
            self.repeats = due.map(|record| (record.board(), self.growth.effort.depth)).collect();
        }
    }
}

/// Whether a search with `effort` could improve on the record's leaf.
fn is_dated(record: &Record, effort: Effort) -> bool {
    record.leaf().is_some_and(|leaf| {
        let is_solved = u32::from(leaf.effort.depth) >= record.board().empties();
        !is_solved && (leaf.effort.depth < effort.depth || leaf.effort.weights != effort.weights)
    })
}
