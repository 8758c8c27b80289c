//! A book with changes that have not been saved. A change costs time and memory only for the positions
//! whose scores it moves.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use itertools::Itertools;

use super::merge::{backed_up, best_leaf};
use super::parents::for_each_parent;
use crate::board::Board;
use crate::book::store::{Origin, Run};
use crate::book::{Book, BookError, Census, Key, Leaf, Positions, Record, newest_records};

/// A run is merged into the one before it unless that has over this many times its records. More would
/// mean fewer runs to look through, and more records written again.
const RUN_RATIO: usize = 4;

pub(crate) struct Draft {
    base: Book,
    changes: HashMap<Board, Record>,
    /// The boards whose leaves were set. The other changes follow from these.
    searched: HashSet<Board>,
    census: Census,
}

/// A move whose score the book knows, and after which the game goes on.
pub(super) struct Edge {
    /// How much worse it is than the best, in the units of a score.
    pub loss: i32,
    pub child: Board,
    /// The opponent has to pass, so the same side is to move in the child.
    pub passed: bool,
    /// The child is not in the book.
    pub is_leaf: bool,
}

impl Positions for Draft {
    fn find(&self, canonical: Board) -> Option<Record> {
        self.changes.get(&canonical).copied().or_else(|| self.base.find(canonical))
    }
}

impl Draft {
    pub fn new(base: Book) -> Self {
        Self { census: base.0.census, base, changes: HashMap::new(), searched: HashSet::new() }
    }

    pub fn len(&self) -> usize {
        self.census.positions as usize
    }

    pub(super) fn base(&self) -> &Book {
        &self.base
    }

    pub fn has_changes(&self) -> bool {
        !self.changes.is_empty()
    }

    pub fn waiting(&self) -> usize {
        self.census.waiting as usize
    }

    /// The book with the changes as its last run.
    pub fn to_book(&self) -> Book {
        if !self.has_changes() {
            return self.base.clone();
        }
        let changes = self.changes.values().copied().sorted_unstable_by_key(Record::board).collect();
        let runs = self.base.0.runs.iter().cloned().chain([Arc::new(Run::Memory(changes))]);
        let origin = Origin { commit: Default::default(), ..self.base.0.origin.clone() };
        Book::new(runs.collect(), self.census, origin)
    }

    pub(super) fn edges(&self, record: Record) -> impl Iterator<Item = Edge> {
        let (board, leaf) = (record.board(), record.beyond_leaf().zip(record.leaf()));
        let edge = move |key: Key, score: i32, is_leaf| match key {
            Key::Over(_) => None,
            Key::Board { board: child, passed } => {
                Some(Edge { loss: (record.value().units() - score).max(0), child, passed, is_leaf })
            }
        };
        let links = board.legal_squares().into_iter().filter_map(move |square| {
            let key = Key::of(board.play(square));
            edge(key, -self.value(key)?.units(), false)
        });
        links.chain(leaf.and_then(|(key, leaf)| edge(key, leaf.score.units(), true)))
    }

    /// The positions of the book with a move to `board`.
    pub(super) fn parents(&self, board: Board) -> Vec<Record> {
        let mut parents = Vec::new();
        for_each_parent(board, |parent| parents.extend(self.find(parent)));
        parents
    }

    /// Gives each board its leaf, adds those that are new, and backs the scores up by negamax.
    pub(super) fn set_leaves(&mut self, leaves: impl IntoIterator<Item = (Board, Option<Leaf>)>) {
        // A move always fills a square, so in this order a position comes after all that follow it.
        let (mut due, mut added) = (BTreeSet::new(), HashSet::new());
        for (board, leaf) in leaves {
            let known = self.find(board);
            added.extend(known.is_none().then_some(board));
            self.put(known, Record::new(board, known.map(|known| known.value()).unwrap_or_default(), leaf));
            self.searched.insert(board);
            due.insert((board.empties(), board));
        }
        while let Some((_, board)) = due.pop_first() {
            let Some(old) = self.find(board) else { continue };
            let new = backed_up(self, board, |_| old.leaf());
            self.put(Some(old), new);
            if new.value() != old.value() || added.contains(&board) {
                due.extend(self.parents(board).iter().map(|parent| (board.empties() + 1, parent.board())));
            }
        }
    }

    fn put(&mut self, old: Option<Record>, new: Record) {
        if old != Some(new) {
            old.inspect(|old| self.census.count(old, -1));
            self.census.count(&new, 1);
            self.changes.insert(new.board(), new);
        }
    }

    /// The results of this draft's searches, put into a book that another process has saved since.
    pub(super) fn rebased(&self, saved: Book) -> Self {
        let mut rebased = Self::new(saved);
        let leaf_of = |record: Option<Record>| record.and_then(|record| record.leaf());
        let leaves = self.searched.iter().map(|&board| {
            let (ours, theirs) = (leaf_of(self.find(board)), leaf_of(rebased.find(board)));
            let mut outside = rebased.survey(board).1;
            for square in outside {
                if self.value(Key::of(board.play(square))).is_some() {
                    outside.remove(square);
                }
            }
            let is_new = theirs != leaf_of(self.base.find(board));
            (board, best_leaf(ours.into_iter().chain(theirs.filter(|_| is_new)), outside))
        });
        rebased.set_leaves(leaves.collect_vec());
        rebased
    }
}

impl Book {
    /// How many of the first runs are long enough to be left as they are.
    pub(super) fn settled_runs(&self) -> usize {
        let Some((last, earlier)) = self.0.runs.split_last() else { return 0 };
        let (mut kept, mut merged) = (earlier.len(), last.len());
        while kept > 0 && earlier[kept - 1].len() <= RUN_RATIO * merged {
            kept -= 1;
            merged += earlier[kept].len();
        }
        kept
    }

    /// The same book with its short last runs merged into one, so that look-ups stay quick.
    pub(crate) fn compacted(&self) -> Result<Self, BookError> {
        let (kept, merged) = self.0.runs.split_at(self.settled_runs());
        self.corrupt_unless(merged.iter().all(|run| run.has_right_checksums()))?;
        let runs = kept.iter().cloned().chain([Arc::new(Run::Memory(newest_records(merged).collect()))]);
        Ok(Self::new(runs.collect(), self.0.census, self.0.origin.clone()))
    }
}
