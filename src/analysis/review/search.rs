//! The searches of a review.
//!
//! A quick survey goes from the last position to the first. Then each move that would be blamed is
//! checked: every position that its loss depends on is searched far deeper, and near the end a loss
//! that still stands is then solved. A check can clear one move and expose another, so checking goes
//! on until no blame rests on the survey.

use super::scoresheet::{Scoresheet, is_proved};
use super::{Ply, Review};
use crate::analysis::candidates::Candidate;
use crate::analysis::{Discs, StudyOptions};
use crate::board::Position;
use crate::engine::{Cancelled, Engine};
use crate::formats::GameRecord;
use crate::search::{Cancel, Limits};

impl Engine {
    /// Finds what each move of a game cost, and where the game was lost.
    ///
    /// ```
    /// use flank::{Cancel, Color, Engine, Limits, Options, StudyOptions, Verdict};
    ///
    /// let mut engine = Engine::new(&Options::default().threads(1).hash_mb(16))?;
    /// let record = flank::parse_game("e6 f4 e3 f6 g5 d6 e7 f5 c5")?;
    /// let options = StudyOptions::default().limits(Limits::default().depth(3));
    /// let review = engine.review(&record, &options, &Cancel::new())?;
    ///
    /// assert_eq!(review.loser(), Some(Color::White));
    /// let blunder = &review.plies[7];
    /// assert_eq!((blunder.verdict, &blunder.punishment[..]), (Verdict::Blunder, &["c5".parse()?][..]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If `cancel` is set before the review ends.
    pub fn review(
        &mut self,
        record: &GameRecord,
        options: &StudyOptions,
        cancel: &Cancel,
    ) -> Result<Review, Cancelled> {
        self.review_with(record, options, cancel, |_, _| {})
    }

    /// Like [`review`](Self::review), and hands each ply with its index to `progress` as it is
    /// found, the last first. The finished review may correct a ply, since the check of an earlier
    /// move looks again at the positions after it.
    ///
    /// # Errors
    /// If `cancel` is set before the review ends.
    pub fn review_with(
        &mut self,
        record: &GameRecord,
        options: &StudyOptions,
        cancel: &Cancel,
        mut progress: impl FnMut(usize, &Ply),
    ) -> Result<Review, Cancelled> {
        let length = record.game.moves().len();
        let sheet = Scoresheet::new(record, options);
        let is_searched_deeply = vec![false; length + 1];
        let mut reviewer = Reviewer { engine: self, options, cancel, sheet, is_searched_deeply, nodes: 0 };

        reviewer.survey(length)?;
        for index in (0..length).rev() {
            reviewer.survey(index)?;
            while reviewer.needs_check(&reviewer.sheet.ply(index))
                && let Some(check) = reviewer.next_check(&reviewer.sheet, index)
            {
                reviewer.make(check)?;
            }
            progress(index, &reviewer.sheet.ply(index));
        }
        loop {
            let sheet = reviewer.sheet.with_book_carried_forward();
            let review = sheet.review(reviewer.nodes);
            let check = (0..length)
                .filter(|&index| review.is_listed(index) || reviewer.needs_check(&review.plies[index]))
                .find_map(|index| reviewer.next_check(&sheet, index));
            match check {
                Some(check) => reviewer.make(check)?,
                None => return Ok(review),
            }
        }
    }
}

/// More work on the position with this index.
enum Check {
    Search(usize),
    Solve(usize),
}

/// Every `index` here counts the plies before a position of the game.
struct Reviewer<'a> {
    engine: &'a mut Engine,
    options: &'a StudyOptions,
    cancel: &'a Cancel,
    sheet: Scoresheet<'a>,
    is_searched_deeply: Vec<bool>,
    nodes: u64,
}

impl Reviewer<'_> {
    /// Scores the alternatives to the move played, or in the last position only the best move.
    fn survey(&mut self, index: usize) -> Result<(), Cancelled> {
        let (position, alternatives) = (self.sheet.position(index), self.sheet.alternatives(index));
        let plan = self.options.review_plan(&position);
        if self.sheet.is_last(index) {
            return self.deepen(index, plan.best.unwrap_or(plan.all));
        }
        let scored = if alternatives.is_empty() {
            Vec::new()
        } else {
            self.search(&position, &plan.all.among(&alternatives).lines(usize::MAX))?
        };
        self.sheet.enter(index, scored);
        plan.best.map_or(Ok(()), |limits| self.deepen(index, limits))
    }

    /// Where a check ends in a solve, any loss gets one, so that perfect play is never faulted.
    fn needs_check(&self, ply: &Ply) -> bool {
        ply.verdict.is_error() || (ply.loss() > Discs::ZERO && self.options.checks_by_solving(&ply.position))
    }

    /// What is left to do before the ply at `index` may be blamed. Its loss depends on its own position,
    /// the next, and each later one that best play in the game led to. The searches come before the
    /// solve, since they often clear the move at a small part of the cost.
    fn next_check(&self, sheet: &Scoresheet<'_>, index: usize) -> Option<Check> {
        let last = (index + 1..).find(|&later| !sheet.best_was_played(later))?;
        let unchecked =
            (index..=last).find(|&at| !self.is_searched_deeply[at] && !is_proved(sheet.ranking(at)));
        let needs_solve =
            self.options.checks_by_solving(&sheet.position(index)) && !is_proved(sheet.ranking(index));
        unchecked.map(Check::Search).or(needs_solve.then_some(Check::Solve(index)))
    }

    fn make(&mut self, check: Check) -> Result<(), Cancelled> {
        match check {
            Check::Search(index) => {
                self.is_searched_deeply[index] = true;
                self.deepen(index, self.options.check_limits(&self.sheet.position(index)))
            }
            Check::Solve(index) => {
                // The exact score of the move played comes from the next position.
                if !self.sheet.is_last(index) && !is_proved(self.sheet.ranking(index + 1)) {
                    self.make(Check::Solve(index + 1))?;
                }
                self.deepen(index, Limits::default())
            }
        }
    }

    /// Searches for the best alternative to the move played, and scores no other alternative as high.
    fn deepen(&mut self, index: usize, limits: Limits) -> Result<(), Cancelled> {
        let (position, mut others) = (self.sheet.position(index), self.sheet.searched(index).to_vec());
        if self.sheet.is_last(index) {
            let best = self.search(&position, &limits.lines(1))?;
            self.sheet.enter(index, best);
            return Ok(());
        }
        if others.iter().all(|other| other.exact) {
            return Ok(());
        }
        // To prove that nothing beats an exact score costs far less than to solve the runner-up.
        let proved = Some(self.sheet.played(index)).filter(|played| played.exact).map(|played| played.score);
        let limits = limits.among(&self.sheet.alternatives(index)).lines(1);
        let limits = match proved {
            Some(score) => limits.window(score.hundredths() / 100, i32::MAX),
            None => limits,
        };
        let best = self.search(&position, &limits)?.swap_remove(0);

        // The other moves were only found to be no better, and must not seem to have been found equal.
        let ceiling = (best.score - Discs::from_hundredths(1)).max(Discs::whole(-64));
        for other in others.iter_mut().filter(|other| !other.exact) {
            (other.score, other.is_ruled_out) = (other.score.min(ceiling), best.exact);
        }
        let is_only_a_bound =
            best.depth >= position.empties() && proved.is_some_and(|score| best.score <= score);
        if !is_only_a_bound {
            others.retain(|other| other.played() != best.played());
            others.insert(0, best);
        }
        self.sheet.enter(index, others);
        Ok(())
    }

    fn search(&mut self, position: &Position, limits: &Limits) -> Result<Vec<Candidate>, Cancelled> {
        let report = self.engine.search_with(position, limits, self.cancel, |_| {});
        Cancelled::check(self.cancel)?;
        self.nodes += report.nodes;
        Ok(report.lines.iter().map(Candidate::from).collect())
    }
}
