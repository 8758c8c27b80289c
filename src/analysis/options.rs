//! How hard a review or an explanation looks.

use super::Analysis;
use crate::board::Position;
use crate::book::Book;
use crate::search::Limits;

/// A default review's depths for the best move and for all the others. `scripts/measure_review.py`
/// measures what they cost and how accurate they are.
pub(crate) const REVIEW_DEPTH: u32 = 15;
const REVIEW_SURVEY_DEPTH: u32 = 11;
/// By default, positions with at most this many empties are solved.
pub(super) const SOLVED_EMPTIES: u32 = 20;
/// A default review solves every move from here on, and before that only the best.
const WHOLLY_SOLVED_EMPTIES: u32 = 18;
/// A solve of this many more empties than the depth adds little to a review's time.
const EMPTIES_BEYOND_DEPTH: u32 = 12;
/// A review that is limited only by nodes or time solves positions with at most this many empties.
const SOLVED_EMPTIES_WITHOUT_DEPTH: u32 = 16;
/// The check of a move that would be blamed looks this much further than the review, which takes
/// about fifteen times as long. Two more plies would double the cost of the checks.
pub(crate) const CHECK_EXTRA_DEPTH: u32 = 6;
/// A check gets this many times the review's nodes or time, and spends them on the best move alone.
const CHECK_EFFORT: u32 = 4;
/// A check ends in a solve this many empties before the review solves every position, up to a limit.
const CHECK_EXTRA_EMPTIES: u32 = 4;
pub(crate) const MOST_CHECK_EMPTIES: u32 = 24;

/// The settings of [`Engine::review`](crate::Engine::review) and [`Engine::explain`](crate::Engine::explain).
/// The default is that of the commands of the same names, and `None` restores a limit's default.
#[derive(Clone, Debug)]
pub struct StudyOptions {
    limits: Option<Limits>,
    solved_empties: Option<u32>,
    pub(super) skip: Option<usize>,
    pub(super) book: Book,
}

impl Default for StudyOptions {
    fn default() -> Self {
        Self { limits: None, solved_empties: None, skip: None, book: Book::built_in() }
    }
}

impl StudyOptions {
    /// Searches each position to these limits, unless it is solved. A review searches further before it
    /// blames a move.
    pub fn limits(self, limits: impl Into<Option<Limits>>) -> Self {
        Self { limits: limits.into(), ..self }
    }

    /// Solves positions with up to this many empties, whatever the limits.
    pub fn exact(self, empties: impl Into<Option<u32>>) -> Self {
        Self { solved_empties: empties.into(), ..self }
    }

    /// Blames no one for the first `moves` of a game, instead of for the opening that its record
    /// says was imposed.
    pub fn skip(self, moves: impl Into<Option<usize>>) -> Self {
        Self { skip: moves.into(), ..self }
    }

    /// Takes the scores of openings from this book instead of the built-in one, or from none.
    pub fn book(self, book: Option<Book>) -> Self {
        Self { book: book.unwrap_or_default(), ..self }
    }

    /// Limits that the user gives are obeyed to the letter.
    pub(crate) fn explanation_limits(&self, position: &Position) -> Limits {
        let limits = match (&self.limits, self.solved_empties) {
            (_, Some(empties)) if position.empties() <= empties => Limits::default(),
            (Some(given), _) => given.clone(),
            (None, _) => Analysis::default_limits(position),
        };
        limits.lines(usize::MAX)
    }

    /// A review always solves the ending, as the rest is built on it.
    pub(super) fn review_plan(&self, position: &Position) -> ReviewPlan {
        let (solve, empties) = (Limits::default(), position.empties());
        let Some(given) = &self.limits else {
            let survey = solve.clone().depth(REVIEW_SURVEY_DEPTH).pruned();
            return match empties {
                _ if empties <= self.solved_empties.unwrap_or(WHOLLY_SOLVED_EMPTIES) => {
                    ReviewPlan::even(solve)
                }
                ..=SOLVED_EMPTIES if self.solved_empties.is_none() => {
                    ReviewPlan { all: survey, best: Some(solve) }
                }
                _ => ReviewPlan { all: survey, best: Some(solve.depth(REVIEW_DEPTH).pruned()) },
            };
        };
        ReviewPlan::even(if empties <= self.review_solved_empties() { solve } else { given.clone() })
    }

    fn review_solved_empties(&self) -> u32 {
        self.solved_empties.unwrap_or(match self.limits.as_ref().map(|given| given.depth) {
            None => SOLVED_EMPTIES,
            Some(None) => SOLVED_EMPTIES_WITHOUT_DEPTH,
            Some(Some(depth)) => depth.saturating_add(EMPTIES_BEYOND_DEPTH).min(SOLVED_EMPTIES),
        })
    }

    pub(super) fn checks_by_solving(&self, position: &Position) -> bool {
        let solved = self.review_solved_empties();
        position.empties() <= solved.saturating_add(CHECK_EXTRA_EMPTIES).min(MOST_CHECK_EMPTIES).max(solved)
    }

    /// The search that confirms a review's scores before a move is blamed.
    pub(super) fn check_limits(&self, position: &Position) -> Limits {
        let mut limits = self.limits.clone().unwrap_or(Limits::default().depth(REVIEW_DEPTH)).pruned();
        if let Some(depth) = limits.depth {
            // A depth that reached the end of the game would be a solve, which could take hours.
            let short_of_the_end = position.empties().saturating_sub(1);
            limits = limits.depth(depth.saturating_add(CHECK_EXTRA_DEPTH).min(short_of_the_end).max(depth));
        }
        if let Some(nodes) = limits.nodes {
            limits = limits.nodes(nodes.saturating_mul(CHECK_EFFORT.into()));
        }
        if let Some(time) = limits.time {
            limits = limits.time(time.saturating_mul(CHECK_EFFORT));
        }
        limits
    }
}

/// How a review searches one position. A loss depends only on the best move's score, and finding that
/// costs a fraction of scoring every move, so by default the best move gets a deeper search of its own.
pub(super) struct ReviewPlan {
    /// For every move.
    pub all: Limits,
    /// For the best move, if that is searched further.
    pub best: Option<Limits>,
}

impl ReviewPlan {
    fn even(all: Limits) -> Self {
        Self { all, best: None }
    }
}
