//! How long an engine may think, and the clock that the runner keeps for it.

use std::fmt;
use std::time::Duration;

use anyhow::{Context, ensure};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Limit {
    Fischer { main: Duration, increment: Duration },
    MoveTime(Duration),
    Depth(u32),
}

impl Limit {
    pub fn parse_clock(text: &str) -> anyhow::Result<Self> {
        main_and_increment(text).map(|(main, increment)| Self::Fischer { main, increment })
    }

    pub fn parse_move_time(text: &str) -> anyhow::Result<Self> {
        let time = seconds(text)?;
        ensure!(!time.is_zero(), "the time for a move must be above zero");
        Ok(Self::MoveTime(time))
    }

    pub fn parse_depth(text: &str) -> anyhow::Result<Self> {
        let depth = text.parse().ok().filter(|depth| (1..=60).contains(depth));
        depth.map(Self::Depth).context("expected a depth from 1 to 60")
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fischer { main, increment } => {
                write!(f, "tc={}+{}", main.as_secs_f64(), increment.as_secs_f64())
            }
            Self::MoveTime(time) => write!(f, "move-time={}", time.as_secs_f64()),
            Self::Depth(depth) => write!(f, "depth={depth}"),
        }
    }
}

/// Reads `10+0.1`, `60` or `5:00+2`.
pub(crate) fn main_and_increment(text: &str) -> anyhow::Result<(Duration, Duration)> {
    let parts = || {
        let (main, increment) = text.split_once('+').unwrap_or((text, "0"));
        let (minutes, rest) = main.split_once(':').unwrap_or(("0", main));
        anyhow::Ok((60 * seconds(minutes)? + seconds(rest)?, seconds(increment)?))
    };
    let (main, increment) = parts().ok().context("expected SECONDS or SECONDS+INCREMENT, such as 10+0.1")?;
    ensure!(!main.is_zero(), "the clock must start above zero");
    Ok((main, increment))
}

/// A time short enough that no sum of them overflows.
pub(crate) fn seconds(text: &str) -> anyhow::Result<Duration> {
    let seconds = text.parse().ok().filter(|seconds: &f64| (0.0..=1e7).contains(seconds));
    seconds.map(|seconds| Duration::from_secs_f64(seconds.abs())).context("expected seconds, from 0 to 1e7")
}

/// One side's clock in one game.
pub(super) struct Clock {
    limit: Option<Limit>,
    spent: Duration,
    moves: u32,
}

impl Clock {
    pub fn new(limit: Option<Limit>) -> Self {
        Self { limit, spent: Duration::ZERO, moves: 0 }
    }

    /// What the next move may take if the clock may run `margin` below zero. `None` is untimed.
    pub fn allowance(&self, margin: Duration) -> Option<Duration> {
        match self.limit? {
            Limit::Fischer { main, increment } => {
                Some((main + increment * self.moves + margin).saturating_sub(self.spent))
            }
            Limit::MoveTime(time) => Some(time + margin),
            Limit::Depth(_) => None,
        }
    }

    pub fn charge(&mut self, time: Duration) {
        self.spent += time;
        self.moves += 1;
    }

    pub fn spent(&self) -> Duration {
        self.spent
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const fn ms(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    #[test]
    fn clocks_are_read_or_refused() {
        let shown = |text| Limit::parse_clock(text).ok().map(|limit| limit.to_string());
        assert_eq!(shown("10+0.1").as_deref(), Some("tc=10+0.1"));
        assert_eq!(shown("1:30").as_deref(), Some("tc=90+0"));
        for bad in ["", "0", "0+1", "-1", "nan", "inf", "1+", "1+2+3", "1e99", "40/60"] {
            assert_eq!(shown(bad), None, "{bad}");
        }
    }

    #[test]
    fn the_margin_is_given_once_a_game_and_the_increment_after_each_move() {
        let mut clock = Clock::new(Some(Limit::Fischer { main: ms(1000), increment: ms(10) }));
        assert_eq!(clock.allowance(ms(100)), Some(ms(1100)));
        clock.charge(ms(1080));
        assert_eq!((clock.allowance(ms(0)), clock.allowance(ms(100))), (Some(ms(0)), Some(ms(30))));
    }

    #[test]
    fn a_move_time_is_not_saved_up() {
        let mut clock = Clock::new(Some(Limit::MoveTime(ms(500))));
        clock.charge(ms(1));
        assert_eq!(clock.allowance(ms(100)), Some(ms(600)));
    }
}
