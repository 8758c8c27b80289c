//! The rules of a clock, and the one parser of times.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

/// GTP's largest integer. Times are held to it so that no sum of them overflows.
const MAX_SECONDS: f64 = i32::MAX as f64;

/// How much time one side has for a game.
///
/// It is written as the main time, in seconds or as `[h:]m:s`, and then any increment after a `+`.
///
/// ```
/// use std::time::Duration;
///
/// let control: flank::TimeControl = "5:00+2".parse()?;
/// assert_eq!(control.main(), Duration::from_secs(300));
/// assert_eq!(control.to_string(), "300+2");
/// # Ok::<(), flank::ParseTimeError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TimeControl {
    pub(crate) main: Duration,
    pub(crate) increment: Duration,
    pub(crate) grace: Option<Duration>,
    pub(super) overtime: Option<Period>,
}

/// So much time for so many moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Period {
    pub time: Duration,
    pub moves: u32,
}

impl TimeControl {
    /// `main` has to last for the whole game.
    pub fn sudden_death(main: Duration) -> Self {
        Self { main, ..Self::default() }
    }

    /// `main` to begin with, and `increment` more after each move.
    pub fn fischer(main: Duration, increment: Duration) -> Self {
        Self { main, increment, ..Self::default() }
    }

    /// After `main`, `period` for every `moves` moves. An empty period is no overtime.
    #[cfg(feature = "cli")]
    pub(crate) fn canadian(main: Duration, period: Duration, moves: u32) -> Self {
        let overtime = (moves > 0 && !period.is_zero()).then_some(Period { time: period, moves });
        Self { overtime, ..Self::sudden_death(main) }
    }

    /// After `main`, `period` for each move. Spare periods are never spent: they insure against lag.
    #[cfg(feature = "cli")]
    pub(crate) fn japanese(main: Duration, period: Duration, count: u32) -> Self {
        Self::canadian(main, period, count.min(1))
    }

    /// Lets a side that has run out of time play on for `grace`, which GGF calls the extension.
    pub fn with_grace(self, grace: Duration) -> Self {
        Self { grace: Some(grace), ..self }
    }

    /// The time at the start of the game.
    pub fn main(&self) -> Duration {
        self.main
    }

    /// The time gained with each move.
    pub fn increment(&self) -> Duration {
        self.increment
    }

    /// The time to play on in after the main time has run out, if any was stated.
    pub fn grace(&self) -> Option<Duration> {
        self.grace
    }

    /// A guess at the lag that this clock can afford to allow for. Lag averages out over main time,
    /// but one slow move is enough to overstep a period, which therefore gives up a larger share.
    #[cfg(feature = "study")]
    pub(super) fn affordable_lag(&self) -> Duration {
        let share = match self.overtime {
            Some(period) => period.time / period.moves / 10,
            None => (self.main / 30 + self.increment) / 20,
        };
        share.clamp(Duration::from_millis(2), Duration::from_millis(50))
    }
}

/// Text that is not a [`TimeControl`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseTimeError {
    /// A part of it is not a time from 0 to 2147483647 seconds.
    #[error("expected SECONDS or SECONDS+INCREMENT, such as 10+0.1")]
    Malformed,
    /// The main time is zero.
    #[error("the clock must start above zero")]
    NoTime,
}

impl FromStr for TimeControl {
    type Err = ParseTimeError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (main, increment) = text.split_once('+').unwrap_or((text, "0"));
        let [main, increment] = [main, increment].map(parse_seconds);
        match main.zip(increment).ok_or(ParseTimeError::Malformed)? {
            (Duration::ZERO, _) => Err(ParseTimeError::NoTime),
            (main, increment) => Ok(Self::fischer(main, increment)),
        }
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}+{}", self.main.as_secs_f64(), self.increment.as_secs_f64())
    }
}

/// Reads `[[hours:]minutes:]seconds`, where each part may have a fraction.
pub(crate) fn parse_seconds(text: &str) -> Option<Duration> {
    let seconds = text.splitn(3, ':').try_fold(0.0, |sum, part| {
        let part: f64 = part.trim().parse().ok().filter(|part| *part >= 0.0)?;
        Some(60.0 * sum + part)
    })?;
    (seconds <= MAX_SECONDS).then(|| Duration::from_secs_f64(seconds))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_controls_are_read_or_refused() {
        let shown = |text: &str| text.parse::<TimeControl>().map(|control| control.to_string());
        for (text, expected) in [
            ("10+0.1", "10+0.1"),
            ("1:30", "90+0"),
            ("1:00:00+0:30", "3600+30"),
            ("2147483647", "2147483647+0"),
        ] {
            assert_eq!(shown(text).as_deref(), Ok(expected));
        }
        for bad in ["", "-1", "nan", "inf", "1+", "1+2+3", "2147483648", "40/60", "2:-30", "1:1:1:1", "5:"] {
            assert_eq!(shown(bad), Err(ParseTimeError::Malformed), "{bad}");
        }
        assert_eq!(shown("0+1"), Err(ParseTimeError::NoTime));
    }
}
