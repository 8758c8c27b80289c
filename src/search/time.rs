//! How much of the clock a move gets.

use std::time::Duration;

use super::passes::Pass;
use super::{Certainty, Clock, Limits, Line};
use crate::board::Score;

/// An even position with 20 empties takes about this many nodes to solve…
const NODES_AT_20_EMPTIES: f64 = 4e6;
/// …and each further empty multiplies them by this.
const GROWTH_PER_EMPTY: f64 = 2.2;
/// A proof takes about this many times the pass before it.
const PROOF_OVER_LAST_PASS: f64 = 4.0;

/// In seconds.
#[derive(Clone, Copy, Debug)]
struct Budget {
    /// What a move of ordinary difficulty should take.
    target: f64,
    /// What this move can take and still leave enough for the rest.
    most: f64,
}

impl Budget {
    fn new(clock: Clock, empties: u32, nodes_per_second: f64) -> Self {
        let [remaining, increment, overtime] =
            [clock.remaining, clock.increment, clock.overtime].map(|time| time.as_secs_f64());
        // Once the game is solved the other moves are almost free, so the clock need last only
        // until then, with a few shares over for the solve and what follows.
        let solvable = 20.0
            + (remaining / 10.0 * nodes_per_second / NODES_AT_20_EMPTIES).max(1e-3).log(GROWTH_PER_EMPTY);
        let until_solved = (f64::from(empties) - solvable).max(0.0) / 2.0;
        let mut shares = until_solved + 2.0;
        let mut spendable = 0.5;
        if let Some(moves) = clock.moves_to_go.map(f64::from) {
            shares = shares.min(moves);
            spendable = f64::max(spendable, 0.9 / moves);
        }
        // Few games are decided in the opening.
        let weight = if empties > 48 && clock.moves_to_go.is_none() { 0.7 } else { 1.0 };
        let most = remaining * spendable + 0.9 * overtime;
        Self { target: (weight * remaining / shares + increment + overtime).min(most), most }
    }
}

/// Decides, between passes, whether to go on and for how long.
pub(super) struct Timer {
    fixed: Duration,
    budget: Option<Budget>,
    /// Grows when the best move changes or its score drops, and fades while they hold.
    doubt: f64,
    last_pass_ended: Duration,
    last_pass_took: Duration,
}

impl Timer {
    pub fn new(limits: &Limits, empties: u32, nodes_per_second: f64) -> Self {
        Self {
            fixed: limits.time.unwrap_or(Duration::MAX),
            budget: limits.clock.map(|clock| Budget::new(clock, empties, nodes_per_second)),
            doubt: 0.0,
            last_pass_ended: Duration::ZERO,
            last_pass_took: Duration::ZERO,
        }
    }

    /// Takes note of a finished pass.
    pub fn observe(&mut self, before: Option<&Line>, now: &Line, elapsed: Duration) {
        self.last_pass_took = elapsed.saturating_sub(std::mem::replace(&mut self.last_pass_ended, elapsed));
        self.doubt *= 0.6;
        if let Some(before) = before {
            let dropped = now.certainty != Certainty::Outcome
                && before.score.units() - now.score.units() > 2 * Score::DISC;
            self.doubt +=
                0.6 * f64::from(before.moves.first() != now.moves.first()) + 0.3 * f64::from(dropped);
        }
    }

    /// When `pass` must end, counted from the start of the search, if it is worth beginning.
    pub fn allow(&self, pass: Pass, elapsed: Duration, forced: bool) -> Option<Duration> {
        let Some(Budget { target, most }) = self.budget else { return Some(self.fixed) };
        let spent = elapsed.as_secs_f64();
        let proof_ends = spent + PROOF_OVER_LAST_PASS * self.last_pass_took.as_secs_f64();
        let seconds = if forced {
            return None;
        } else if pass.is_proof() && proof_ends < 0.6 * most {
            most
        } else if spent < target * (0.55 + 0.5 * self.doubt) {
            most.min(target * (2.0 + self.doubt))
        } else {
            return None;
        };
        Some(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX).min(self.fixed))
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
                    let budget = Budget::new(clock, empties, 3e7);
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
            left -= Duration::from_secs_f64(Budget::new(Clock::new(left), empties, 3e7).target);
        }
        assert!(SECOND / 4 < left && left < 3 * SECOND, "{left:?}");
    }
}
