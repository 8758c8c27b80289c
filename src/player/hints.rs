//! Judging a position for the user. This is done at full strength, whatever the player's level.

use super::{Player, or_default_time};
use crate::board::{Move, Position, Score};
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

    /// The book's best `count` moves, except those that a search to `limits` is sure to see further into.
    fn book_lines(&self, position: &Position, count: usize, limits: &Limits) -> Vec<Line> {
        let sure_depth = limits.depth.filter(|_| limits.time.is_none() && limits.nodes.is_none());
        let least_reach = sure_depth.unwrap_or(0).min(position.empties());
        let moves = self.book_moves(position).into_iter().take(count);
        let lines = moves.filter_map(|scored| self.book_line(position, scored));
        lines.filter(|line| line.depth + line.moves.len() as u32 > least_reach).collect()
    }

    /// A book move with its line to the edge of the book.
    fn book_line(&self, position: &Position, (played, score): (Move, Score)) -> Option<Line> {
        let rest = self.book.best_line(&position.play(played).ok()?);
        let depth = self.book.move_depth(position, played)?.max(1);
        let moves = [&[played], rest.moves()].concat();
        Some(Line::estimate(moves, score, depth))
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
