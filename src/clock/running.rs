//! A player's own account of the time left, which is finer than what controllers report.

use std::time::Duration;

use super::control::{Period, TimeControl};
use crate::search::Clock;

/// What a controller says is left.
#[cfg(feature = "cli")]
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reading {
    pub time: Duration,
    /// Whether `time` is in whole seconds.
    pub rounded: bool,
    /// The moves due in `time`; 0 in main time.
    pub moves: u32,
}

#[cfg(feature = "cli")]
impl Reading {
    /// The time left, given that our own count says `own`.
    ///
    /// Some controllers round down and some to the nearest second. Our own figure stands if either
    /// could give this reading; if not, the least time that the reading can mean replaces it.
    fn correct(&self, own: Duration) -> Duration {
        if !self.rounded {
            return self.time;
        }
        let least = self.time.saturating_sub(Duration::from_millis(500));
        if (least..=self.time + Duration::from_secs(1)).contains(&own) { own } else { least }
    }
}

/// One side's clock.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SideClock {
    control: TimeControl,
    main: Duration,
    /// What is left of the current period.
    period: Option<Period>,
    /// Whether `period` surely ends at the same move as the controller's. Lag blurs at which move the main time ran out.
    is_in_step: bool,
    /// Added to the main time, once, if a move oversteps it.
    grace: Duration,
}

impl SideClock {
    /// A full clock. Running out of time loses, so it counts on no grace.
    pub fn new(control: TimeControl) -> Self {
        let is_in_step = control.main.is_zero() || control.overtime.is_some_and(|period| period.moves == 1);
        Self { control, main: control.main, period: control.overtime, is_in_step, grace: Duration::ZERO }
    }

    /// A full clock on which a side that has run out of time plays on in its grace time. That is
    /// `usual_grace` unless the control names another.
    #[cfg(feature = "cli")]
    pub fn with_grace(control: TimeControl, usual_grace: Duration) -> Self {
        Self { grace: control.grace.unwrap_or(usual_grace), ..Self::new(control) }
    }

    /// The clock after moves that took these times.
    pub fn after(mut self, moves: impl Iterator<Item = Duration>) -> Self {
        moves.for_each(|time| self.charge(time));
        self
    }

    /// What is left before any overtime.
    pub fn main_time(&self) -> Duration {
        self.main
    }

    /// The same clock at the start of a game.
    #[cfg(feature = "cli")]
    pub fn restarted(&self) -> Self {
        Self::new(self.control)
    }

    /// The time that a move takes on its way to the controller: `overhead`, if the user gave it.
    pub fn lag(&self, overhead: Option<Duration>) -> Duration {
        overhead.unwrap_or_else(|| self.control.affordable_lag())
    }

    /// What the search may count on, with `lag` held back for every move that the time must cover.
    pub fn for_search(&self, empties: u32, lag: Duration) -> Clock {
        // One more than our half, since the opponent may pass.
        let moves_to_come = empties.div_ceil(2) + 1;
        match self.period.zip(self.control.overtime) {
            Some((period, _)) if self.main.is_zero() && self.is_in_step => {
                let moves = period.moves.min(moves_to_come);
                Clock::new(period.time.saturating_sub(lag * moves)).moves_to_go(moves)
            }
            // Even shares fit into a period wherever it begins.
            Some((_, full)) => Clock::new(self.main).overtime((full.time / full.moves).saturating_sub(lag)),
            None => {
                let increment = self.control.increment;
                let held_back = lag + lag.saturating_sub(increment) * (moves_to_come - 1);
                Clock::new(self.main.saturating_sub(held_back)).increment(increment.saturating_sub(lag))
            }
        }
    }

    /// Accounts for one move.
    pub fn charge(&mut self, spent: Duration) {
        if spent > self.main {
            self.main += std::mem::take(&mut self.grace);
        }
        let beyond_main = spent.checked_sub(self.main);
        self.main = self.main.saturating_sub(spent) + self.control.increment;
        if let (Some(period), Some(spent)) = (self.period, beyond_main) {
            self.period = match period.moves {
                1 => self.control.overtime,
                moves => Some(Period { time: period.time.saturating_sub(spent), moves: moves - 1 }),
            };
        }
    }

    /// Takes the controller's word where it differs from ours by more than rounding.
    #[cfg(feature = "cli")]
    pub fn correct(&mut self, reading: Reading) {
        match self.period {
            // A clock with no main time is in a period, whatever the count says.
            Some(period) if reading.moves > 0 || self.control.main.is_zero() => {
                // Under Japanese rules the count is of periods, not moves.
                let most = self.control.overtime.map_or(1, |full| full.moves);
                let moves = if reading.moves == 0 { period.moves } else { reading.moves.min(most) };
                (self.main, self.is_in_step) = (Duration::ZERO, true);
                self.period = Some(Period { time: reading.correct(period.time), moves });
            }
            _ => {
                self.main = reading.correct(self.main);
                if !self.main.is_zero() {
                    self.period = self.control.overtime;
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ms(milliseconds: u64) -> Duration {
        Duration::from_millis(milliseconds)
    }

    fn whole(seconds: u64, moves: u32) -> Reading {
        Reading { time: Duration::from_secs(seconds), rounded: true, moves }
    }

    #[test]
    fn a_reading_corrects_only_beyond_rounding() {
        let fine = Reading { time: ms(1200), rounded: false, moves: 0 };
        for (own, reading, expected) in [
            (900, whole(0, 0), 900),
            (1600, whole(2, 0), 1600),
            (1400, whole(2, 0), 1500),
            (9000, whole(2, 0), 1500),
            (9000, whole(0, 0), 0),
            (1600, fine, 1200),
        ] {
            let mut clock = SideClock::new(TimeControl::sudden_death(ms(own)));
            clock.correct(reading);
            assert_eq!(clock.main, ms(expected), "{own} ms against {reading:?}");
        }
    }

    #[test]
    fn main_time_runs_into_periods_that_renew() {
        let mut clock = SideClock::new(TimeControl::canadian(ms(1000), ms(3000), 3));
        assert_eq!(clock.for_search(60, ms(10)), Clock::new(ms(1000)).overtime(ms(990)));
        clock.charge(ms(1500));
        assert_eq!(clock.for_search(58, ms(10)), Clock::new(ms(0)).overtime(ms(990)));
        clock.correct(whole(2, 2));
        assert_eq!(clock.for_search(58, ms(10)), Clock::new(ms(2480)).moves_to_go(2));
        clock.charge(ms(100));
        clock.charge(ms(100));
        assert_eq!(clock.for_search(54, ms(10)), Clock::new(ms(2970)).moves_to_go(3));
    }

    #[test]
    fn grace_is_given_once_and_only_after_the_main_time() {
        let full = SideClock::with_grace(TimeControl::sudden_death(ms(1000)), ms(2000));
        let left = |moves: &[u64]| full.after(moves.iter().copied().map(ms)).main_time();
        assert_eq!([left(&[900]), left(&[900, 200]), left(&[1100, 2000])], [ms(100), ms(1900), ms(0)]);
    }

    #[test]
    fn a_japanese_reading_counts_periods() {
        let mut clock = SideClock::new(TimeControl::japanese(ms(9000), ms(2000), 5));
        clock.correct(whole(2, 4));
        assert_eq!(clock.for_search(40, ms(10)), Clock::new(ms(1990)).moves_to_go(1));
    }

    /// The controller's clock is a second one, charged with the lag that we can only allow for.
    #[test]
    fn a_search_that_spends_all_it_is_given_never_oversteps() {
        let lag = ms(5);
        for control in [
            TimeControl::sudden_death(ms(200)),
            TimeControl::fischer(ms(500), ms(2)),
            TimeControl::fischer(ms(500), ms(50)),
            TimeControl::canadian(ms(300), ms(1000), 10),
            TimeControl::japanese(ms(0), ms(100), 1),
        ] {
            let mut clock = SideClock::new(control);
            for empties in (2..=60).rev().step_by(2) {
                let given = clock.for_search(empties, lag);
                let spent = given.remaining + given.overtime + lag;
                let left = clock.main + clock.period.map_or(Duration::ZERO, |period| period.time);
                assert!(spent <= left, "{control:?} with {empties} empties");
                clock.charge(spent);
            }
        }
    }
}
