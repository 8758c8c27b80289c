//! How much of the clock a move gets.

use std::time::Duration;

use super::iterations::Iteration;
use crate::board::Score;
use crate::search::{Certainty, Clock, Limits, Line, Tuning};

/// An even position with 20 empties takes about this many nodes to solve…
const NODES_AT_20_EMPTIES: f64 = 4e6;
/// …and each further empty multiplies them by this.
const GROWTH_PER_EMPTY: f64 = 2.2;
/// A proof takes about this many times the iteration before it.
const PROOF_OVER_LAST_ITERATION: f64 = 4.0;

fn factor(thousandths: i32) -> f64 {
    f64::from(thousandths) / 1000.0
}

/// In seconds.
#[derive(Clone, Copy, Debug)]
struct Budget {
    /// The time for a move of ordinary difficulty.
    target: f64,
    /// The longest time for this move that leaves enough for the rest of the game.
    most: f64,
    /// The time that cannot be saved for a later move, as in byo-yomi.
    perishable: f64,
}

impl Budget {
    fn new(clock: Clock, empties: u32, nodes_per_second: f64, tuning: &Tuning) -> Self {
        let [remaining, increment, overtime] =
            [clock.remaining, clock.increment, clock.overtime].map(|time| time.as_secs_f64());
        // Once the game is solved the other moves are almost free, so the clock need last only
        // until then, with a few shares over for the solve and the moves after it.
        let nodes = remaining * factor(tuning.solve_fits_within) * nodes_per_second;
        let solvable = 20.0 + (nodes / NODES_AT_20_EMPTIES).max(1e-3).log(GROWTH_PER_EMPTY);
        let importance = |empties: f64| importance(empties - solvable, tuning);
        let own_moves = (0..=empties).rev().step_by(2).map(f64::from).take_while(|&each| each > solvable);
        let until_solved: f64 = own_moves.map(importance).sum();
        let mut shares =
            (until_solved + factor(tuning.solve_shares) * importance(solvable)) / importance(empties.into());
        let (mut spendable, mut perishable) = (0.5, overtime);
        if let Some(moves) = clock.moves_to_go.map(f64::from) {
            shares = shares.min(moves);
            spendable = f64::max(spendable, 0.9 / moves);
            // Nearly nothing until the period's last move, and then all of it.
            perishable += remaining / (moves * moves);
        }
        let most = remaining * spendable + 0.9 * overtime;
        Self { target: (remaining / shares + increment + overtime).min(most), most, perishable }
    }
}

/// The time for a move `before_solve` empties ahead of the solve, where an opening move has 1. The nearer
/// the end, the more discs a move can lose, and the more a longer search saves.
fn importance(before_solve: f64, tuning: &Tuning) -> f64 {
    let halvings = before_solve.max(0.0) / factor(tuning.late_time_half_life);
    1.0 + factor(tuning.late_time) * 0.5f64.powf(halvings)
}

/// Decides, between iterations, whether to go on and for how long.
pub(in crate::search) struct Timer<'a> {
    tuning: &'a Tuning,
    /// The limit on this move alone.
    fixed: Duration,
    budget: Option<Budget>,
    /// Grows when the best move changes or its score drops, and fades while they hold.
    instability: f64,
    /// The share of recent work that went on the best move's rivals. Hopeless ones are soon refuted, so
    /// it is small when the move is obvious.
    contest: f64,
    /// When the iteration in hand must end.
    deadline: Duration,
    last_ended: Duration,
    last_took: Duration,
}

impl<'a> Timer<'a> {
    pub fn new(limits: &Limits, empties: u32, nodes_per_second: f64, tuning: &'a Tuning) -> Self {
        Self {
            tuning,
            fixed: limits.time.unwrap_or(Duration::MAX),
            budget: limits.clock.map(|clock| Budget::new(clock, empties, nodes_per_second, tuning)),
            instability: 0.0,
            contest: 0.0,
            deadline: Duration::MAX,
            last_ended: Duration::ZERO,
            last_took: Duration::ZERO,
        }
    }

    /// Takes note of a finished iteration.
    pub(super) fn observe(&mut self, before: Option<&Line>, now: &Line, contest: f64, elapsed: Duration) {
        self.contest = contest + factor(self.tuning.contest_kept) * (self.contest - contest);
        self.last_took = elapsed.saturating_sub(std::mem::replace(&mut self.last_ended, elapsed));
        self.instability *= factor(self.tuning.instability_kept);
        if let Some(before) = before {
            let dropped = now.certainty != Certainty::Outcome
                && before.score.units() - now.score.units() > 2 * Score::DISC;
            self.instability += factor(self.tuning.instability_of_new_move)
                * f64::from(before.moves.first() != now.moves.first())
                + factor(self.tuning.instability_of_drop) * f64::from(dropped);
        }
    }

    /// When `iteration` must end, counted from the start of the search, if it is worth beginning.
    pub(super) fn allow(
        &mut self,
        iteration: Iteration,
        elapsed: Duration,
        forced: bool,
    ) -> Option<Duration> {
        let Some(Budget { target, most, perishable }) = self.budget else { return Some(self.fixed) };
        let spent = elapsed.as_secs_f64();
        let proof_ends = spent + PROOF_OVER_LAST_ITERATION * self.last_took.as_secs_f64();
        let start_within = factor(self.tuning.start_iteration_within)
            + factor(self.tuning.start_iteration_per_instability) * self.instability
            + factor(self.tuning.start_iteration_per_contest) * self.contest;
        let seconds = if forced {
            return None;
        } else if iteration.is_proof() && proof_ends < 0.6 * most {
            most
        } else if spent < (target * start_within).max(perishable / 2.0) {
            most.min(target * (factor(self.tuning.stop_iteration_at) + self.instability))
        } else {
            return None;
        };
        self.deadline = self.within_limit(seconds);
        Some(self.deadline)
    }

    /// A later deadline for the iteration in hand, whose best move has just failed low: stopping now
    /// would play a move that is known to be in trouble.
    pub(super) fn extend_after_fail_low(&mut self) -> Option<Duration> {
        let Budget { target, most, .. } = self.budget?;
        self.deadline =
            self.deadline.max(self.within_limit(most.min(target * factor(self.tuning.stop_fail_low_at))));
        Some(self.deadline)
    }

    fn within_limit(&self, seconds: f64) -> Duration {
        Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX).min(self.fixed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    #[test]
    fn no_budget_exceeds_the_clock() {
        for millis in [0, 1, 50, 1000, 3_600_000] {
            let left = Duration::from_millis(millis);
            let clock = Clock::new(left);
            for clock in [
                clock,
                clock.increment(5 * SECOND),
                clock.moves_to_go(1),
                clock.moves_to_go(9),
                clock.overtime(SECOND),
            ] {
                for empties in 1..=60 {
                    let budget = Budget::new(clock, empties, 3e7, &Tuning::default());
                    assert!(0.0 <= budget.target && budget.target <= budget.most, "{budget:?}");
                    assert!(budget.most <= 0.9 * (left + clock.overtime).as_secs_f64() + 1e-9, "{clock:?}");
                }
            }
        }
    }

    #[test]
    fn sudden_death_is_mostly_spent_before_the_solve() {
        let mut left = 10 * SECOND;
        for empties in (22..=60).rev().step_by(2) {
            left -= Duration::from_secs_f64(
                Budget::new(Clock::new(left), empties, 3e7, &Tuning::default()).target,
            );
        }
        assert!(SECOND / 4 < left && left < 3 * SECOND, "{left:?}");
    }

    fn iteration(certainty: Certainty) -> Iteration {
        Iteration { depth: 9, selectivity: crate::search::selectivity::Selectivity::None, certainty }
    }

    fn line(played: &str, discs: i32) -> Line {
        let (moves, score) = (vec![played.parse().unwrap()], Score::from_discs(discs));
        Line { moves, score, depth: 8, certainty: Certainty::Estimate }
    }

    #[test]
    fn an_unstable_search_gets_more_time_and_a_forced_move_none() {
        let (tuning, limits) = (Tuning::default(), Limits::default().clock(Clock::new(100 * SECOND)));
        let deadline = |now: Line, share_of_target: f64, forced| {
            let mut timer = Timer::new(&limits, 40, 3e7, &tuning);
            let elapsed = SECOND.mul_f64(timer.budget.unwrap().target * share_of_target);
            timer.observe(Some(&line("a1", 0)), &now, 0.2, elapsed);
            timer.allow(iteration(Certainty::Estimate), elapsed, forced)
        };
        let steady = deadline(line("a1", 0), 0.1, false).unwrap();
        assert!(deadline(line("a1", -4), 0.1, false).unwrap() > steady);
        assert!(deadline(line("h8", 0), 0.1, false).unwrap() > steady);
        assert_eq!(deadline(line("a1", 0), 0.7, false), None);
        assert!(deadline(line("h8", 0), 0.7, false).is_some());
        assert_eq!(deadline(line("a1", 0), 0.1, true), None);
    }

    #[test]
    fn an_obvious_move_is_played_early_unless_the_time_would_be_lost() {
        let goes_on = |clock: Clock, contest| {
            let (tuning, limits) = (Tuning::default(), Limits::default().clock(clock));
            let mut timer = Timer::new(&limits, 40, 3e7, &tuning);
            let elapsed = SECOND.mul_f64(timer.budget.unwrap().target * 0.4);
            timer.observe(None, &line("a1", 0), contest, elapsed);
            timer.allow(iteration(Certainty::Estimate), elapsed, false).is_some()
        };
        assert!(goes_on(Clock::new(100 * SECOND), 0.5));
        assert!(!goes_on(Clock::new(100 * SECOND), 0.01));
        assert!(goes_on(Clock::new(Duration::ZERO).overtime(SECOND), 0.01));
        assert!(goes_on(Clock::new(SECOND).moves_to_go(1), 0.01));
    }

    #[test]
    fn a_fail_low_gets_more_time_but_no_more_than_the_move_time() {
        let (tuning, limits) = (Tuning::default(), Limits::default().clock(Clock::new(100 * SECOND)));
        let deadlines = |limits: &Limits| {
            let mut timer = Timer::new(limits, 50, 3e7, &tuning);
            let usual = timer.allow(iteration(Certainty::Estimate), Duration::ZERO, false);
            (usual.unwrap(), timer.extend_after_fail_low())
        };
        let (usual, extended) = deadlines(&limits);
        assert!(usual < extended.unwrap() && extended.unwrap() <= 50 * SECOND);
        assert_eq!(deadlines(&limits.time(SECOND)), (SECOND, Some(SECOND)));
        assert_eq!(deadlines(&Limits::default().time(SECOND)), (SECOND, None));
    }

    #[test]
    fn a_proof_that_should_fit_may_take_half_the_clock_but_no_more_than_the_move_time() {
        let (tuning, limits) = (Tuning::default(), Limits::default().clock(Clock::new(100 * SECOND)));
        let deadline = |limits: &Limits, last_took| {
            let mut timer = Timer::new(limits, 34, 3e7, &tuning);
            timer.observe(None, &line("a1", 0), 0.0, last_took);
            timer.allow(iteration(Certainty::Exact), last_took, false)
        };
        assert_eq!(deadline(&limits, SECOND), Some(50 * SECOND));
        assert_eq!(deadline(&limits, 20 * SECOND), None);
        assert_eq!(deadline(&limits.time(2 * SECOND), SECOND), Some(2 * SECOND));
    }
}
