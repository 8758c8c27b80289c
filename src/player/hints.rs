//! Judging a position for the user. This is done at full strength, whatever the player's level.

use super::{Player, or_default_time};
use crate::board::{Position, Score};
use crate::search::{Cancel, Limits, Line, Report};

/// News from [`Player::hints`]. The two kinds name different moves.
pub(crate) enum Hints<'a> {
    Book(&'a [Line]),
    /// It replaces the last of its kind.
    Search(&'a Report),
}

impl Player {
    /// The limits for judging a position: the user's and `depth`, or else the default time.
    pub(crate) fn analysis_limits(&self, depth: Option<u32>) -> Limits {
        or_default_time(self.limits(depth))
    }

    /// Scores `count` moves: the book's best, and by search any that it lacks.
    pub(crate) fn hints(
        &mut self,
        position: &Position,
        count: usize,
        depth: Option<u32>,
        cancel: &Cancel,
        mut show: impl FnMut(Hints),
    ) {
        let known = self.book_lines(position, count, &self.analysis_limits(depth));
        if !known.is_empty() {
            show(Hints::Book(&known));
        }
        let mut others = position.legal_moves();
        others.retain(|&other| known.iter().all(|line| line.moves[0] != other));
        if known.len() < count && !others.is_empty() {
            let limits = self.analysis_limits(depth).lines(count - known.len()).among(&others).open_ended();
            self.analyse(position, &limits, cancel, |report| show(Hints::Search(report)));
        }
    }

    /// Searches with no book. `show` gets each new set of lines, the last too.
    pub(crate) fn analyse(
        &mut self,
        position: &Position,
        limits: &Limits,
        cancel: &Cancel,
        mut show: impl FnMut(&Report),
    ) -> Report {
        let mut shown = Vec::new();
        let mut show_news = |report: &Report| {
            if report.lines != shown {
                shown.clone_from(&report.lines);
                show(report);
            }
        };
        let last = self.engine.search_with(position, limits, cancel, &mut show_news);
        show_news(&last);
        last
    }

    /// Forgets earlier searches.
    pub(crate) fn forget(&mut self) {
        self.engine.clear();
    }

    pub(crate) fn evaluate(&self, position: &Position) -> Score {
        self.engine.evaluate(position)
    }
}
