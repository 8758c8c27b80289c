//! The opening book: positions, each with the best move that leads out of the book, and scores
//! backed up from those moves by negamax.
//!
//! No links are stored. A move is in the book if the position after it is, so transpositions
//! cannot be missed. `docs/internals/book.md` has the layouts and the method of growth.

#[cfg(feature = "cli")]
pub(crate) mod grow;
mod lookup;
mod record;
#[cfg(feature = "study")]
mod repertoire;
mod store;
#[cfg(all(test, feature = "cli"))]
mod tests;

use std::fmt;
use std::sync::Arc;

use itertools::Itertools;

use record::{Census, Effort, Key, Leaf, Positions, Record};
#[cfg(feature = "cli")]
pub(crate) use repertoire::{Repertoire, RepertoireLine};
#[cfg(feature = "study")]
pub(crate) use repertoire::{Syllabus, mirror_images};
pub use store::BookError;
#[cfg(feature = "cli")]
pub(crate) use store::BookFormat;
use store::{Origin, Run};

use crate::board::Board;

/// An opening book: scored moves for the positions that games usually begin with. A position is
/// found however it was reached, turned or mirrored. The default book is empty, and clones share
/// their positions.
///
/// ```
/// use flank::{Book, Position};
///
/// let book = Book::built_in();
/// let position = Position::START.play("f5".parse()?)?;
/// let (best, score) = book.moves(&position)[0];
/// assert_eq!(book.best_line(&position).moves()[0], best);
/// assert_eq!(book.score(&position), Some(score));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default)]
pub struct Book(Arc<Contents>);

#[derive(Default)]
struct Contents {
    /// Oldest first. A record replaces any of its board in an earlier run.
    runs: Vec<Arc<Run>>,
    census: Census,
    origin: Origin,
}

impl Book {
    fn new(runs: Vec<Arc<Run>>, census: Census, origin: Origin) -> Self {
        Self(Arc::new(Contents { runs, census, origin }))
    }

    /// The records must be sorted.
    fn from_records(records: Vec<Record>, origin: Origin) -> Self {
        let census = Census::of(records.iter().copied());
        Self::new(vec![Arc::new(Run::Memory(records))], census, origin)
    }

    /// How many positions it holds, counting turned and mirrored ones once.
    pub fn len(&self) -> usize {
        self.0.census.positions as usize
    }

    /// Whether it holds no position.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// In the order of their boards.
    fn records(&self) -> impl Iterator<Item = Record> {
        newest_records(&self.0.runs)
    }
}

/// The last record of each board in `runs`, in the order of the boards.
fn newest_records(runs: &[Arc<Run>]) -> impl Iterator<Item = Record> {
    let newest_first = runs.iter().rev().flat_map(|run| run.slices()).enumerate();
    newest_first
        .map(|(age, slice)| slice.iter().map(move |record| (record, age)))
        .kmerge_by(|(a, a_age), (b, b_age)| (a.board(), a_age) < (b.board(), b_age))
        .map(|(record, _)| *record)
        .dedup_by(|a, b| a.board() == b.board())
}

impl Positions for Book {
    fn find(&self, canonical: Board) -> Option<Record> {
        let found = self.0.runs.iter().rev().find_map(|run| run.find(canonical));
        found.filter(|_| !self.is_damaged())
    }
}

impl PartialEq for Book {
    fn eq(&self, other: &Self) -> bool {
        self.records().eq(other.records())
    }
}

impl fmt::Debug for Book {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Book").field("positions", &self.len()).finish_non_exhaustive()
    }
}
