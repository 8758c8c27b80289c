//! Edax's options, which are both flags and commands of its console.

use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Context, bail};

use super::{MANUAL_MODE, Session};
use crate::protocol::inbox::first_word;

/// Options about Edax's own output, files and search, which are accepted and have no effect.
#[rustfmt::skip]
const IGNORED_WITH_A_VALUE: [&str; 32] = [
    "verbose", "noise", "width", "echo", "name", "mode", "repeat", "t", "game-time",
    "o", "option-file", "eval-file", "book-file", "game-file", "search-log-file", "ui-log-file", "ggs-log-file",
    "auto-start", "auto-store", "auto-swap", "auto-quit",
    "selectivity", "all-best", "speed", "nps", "probcut-d", "pv-debug", "pv-check", "pv-guess",
    "inc-pvnode-sort-depth", "inc-cutnode-sort-depth", "inc-allnode-sort-depth",
];

/// The size of an entry in Edax's table, whose `-h` is the logarithm of their number.
const EDAX_ENTRY_BYTES: u64 = 24;

/// What one of Edax's options with a value becomes.
pub(crate) enum Equivalent {
    /// flank's flag of this name, with this value.
    Value(&'static str, String),
    /// flank's switch of this name, given or not.
    Switch(&'static str, bool),
    Nothing,
}

/// `None` if Edax has no such option with a value.
pub(crate) fn equivalent(name: &str, value: &str) -> Option<Equivalent> {
    // Edax raises a count that is too low, where flank would refuse it.
    let at_least_one = || if value == "0" { "1".into() } else { value.into() };
    Some(match name {
        "n" | "n-tasks" => Equivalent::Value("threads", at_least_one()),
        "l" | "level" | "d" | "depth" => Equivalent::Value("depth", at_least_one()),
        "move-time" => Equivalent::Value("move-time", value.into()),
        "h" | "hash-table-size" => {
            let bytes = 2u64.checked_pow(value.parse().ok()?)?.checked_mul(EDAX_ENTRY_BYTES)?;
            Equivalent::Value("hash", bytes.div_ceil(1 << 20).to_string())
        }
        "ponder" => Equivalent::Switch("ponder", boolean(value)?),
        "book-usage" => Equivalent::Switch("no-book", !boolean(value)?),
        "book-randomness" => Equivalent::Value("book-margin", value.parse::<u32>().ok()?.min(64).to_string()),
        // Edax starts a new book where there is none, so a missing file is no error.
        "book-file" if Path::new(value).is_file() => Equivalent::Value("book", value.into()),
        _ if IGNORED_WITH_A_VALUE.contains(&name) => Equivalent::Nothing,
        _ => return None,
    })
}

fn boolean(word: &str) -> Option<bool> {
    match word.to_ascii_lowercase().as_str() {
        "on" | "true" | "yes" | "1" => Some(true),
        "off" | "false" | "no" | "0" => Some(false),
        _ => None,
    }
}

/// The number in `text`, or `absent` if there is no text.
pub(super) fn number(text: &str, absent: u32, range: RangeInclusive<u32>) -> anyhow::Result<u32> {
    let number = if text.is_empty() { Some(absent) } else { text.parse().ok() };
    number
        .filter(|number| range.contains(number))
        .with_context(|| format!("expected a number from {} to {}", range.start(), range.end()))
}

impl Session {
    /// Obeys `NAME [=] VALUE`.
    pub(super) fn set_option(&mut self, command: &str) -> anyhow::Result<()> {
        let (name, value) = first_word(command);
        let value = value.trim_start_matches('=').trim_start();
        // The engine keeps no clock here, and `o` is also the command to open a file.
        let is_lacking = value.is_empty() || ["o", "t", "game-time"].contains(&name);
        match (
            name,
            equivalent(if name == "book" { "book-usage" } else { name }, value).filter(|_| !is_lacking),
        ) {
            ("mode" | "m", _) => self.settings.mode = number(value, MANUAL_MODE.into(), 0..=3)? as u8,
            ("verbose", _) => self.settings.is_quiet = number(value, 1, 0..=4)? == 0,
            // A level takes the place of a time, and a time that of a level.
            (_, Some(Equivalent::Value("depth", level))) => {
                self.settings.level = Some(number(&level, 1, 1..=60)?);
                self.player.set_option("move-time", "none")?;
            }
            (_, Some(Equivalent::Value(name, value))) => {
                self.player.set_option(name, &value)?;
                match name {
                    "move-time" => self.settings.level = None,
                    "book" => self.book = value,
                    _ => {}
                }
            }
            (_, Some(Equivalent::Switch("no-book", is_off))) => {
                self.player.set_option("book", if is_off { "none" } else { &self.book })?;
            }
            (_, Some(Equivalent::Switch(name, is_on))) => self.player.set_option(name, &is_on.to_string())?,
            (_, Some(Equivalent::Nothing)) => {}
            (_, None) => bail!("unknown command; `help` lists those of Edax's that flank knows"),
        }
        Ok(())
    }
}
