//! How a match or a tuning run stands: a bar on a terminal, and otherwise a line now and then.

use std::fmt::Display;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::ProgressBar;

use crate::cli::{notice, progress};
use crate::sys::threads::lock;

/// A line is due after each such share of the games, and after each [`LONGEST_SILENCE`].
const LINES: u64 = 20;
const FEWEST_GAMES_A_LINE: u64 = 10;
const LONGEST_SILENCE: Duration = Duration::from_secs(60);

pub(super) struct Progress {
    bar: ProgressBar,
    games: u64,
    /// The games played and the time, when the last line was printed.
    last_line: Mutex<(u64, Instant)>,
}

impl Progress {
    /// For a run of `games`, of which earlier runs have `played` some.
    pub fn new(games: u64, played: u64) -> Self {
        let bar = progress::bar(Some(games)).with_position(played);
        bar.reset_eta();
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(500));
        }
        Self { bar, games, last_line: Mutex::new((played, Instant::now())) }
    }

    pub fn remark(&self, remark: impl Display) {
        self.bar.suspend(|| notice(remark));
    }

    pub fn show(&self, played: u64, standing: impl FnOnce() -> String) {
        if !self.bar.is_hidden() {
            self.bar.set_message(standing());
            return self.bar.set_position(played);
        }
        let mut last_line = lock(&self.last_line);
        let (played_then, time) = *last_line;
        if played >= played_then + (self.games / LINES).max(FEWEST_GAMES_A_LINE)
            || time.elapsed() >= LONGEST_SILENCE
        {
            notice(format_args!("{played} of {} games: {}", self.games, standing()));
            *last_line = (played, Instant::now());
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
