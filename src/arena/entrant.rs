//! An engine as the user describes it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, bail, ensure};

use super::limit::{Limit, seconds};

/// Stands for a fixed depth in a command or a start-up command.
const DEPTH_PLACEHOLDER: &str = "{depth}";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Protocol {
    #[default]
    Gtp,
    NBoard,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Entrant {
    /// Empty until the user or the engine gives one.
    pub name: String,
    pub limit: Option<Limit>,
    pub(super) margin: Option<Duration>,
    pub(super) protocol: Protocol,
    /// The program and its arguments; never empty.
    pub(super) words: Vec<String>,
    pub(super) dir: Option<PathBuf>,
    pub(super) init: Vec<String>,
    pub(super) implied_passes: bool,
}

impl FromStr for Entrant {
    type Err = anyhow::Error;

    /// Reads `[KEY=VALUE]... [nboard:]PROGRAM [ARGUMENT]...`, quoted as in a POSIX shell.
    fn from_str(text: &str) -> anyhow::Result<Self> {
        let mut entrant = Self::default();
        for word in shell_words::split(text)? {
            if !entrant.words.is_empty() {
                entrant.words.push(word);
                continue;
            }
            let word = entrant.take_protocol(&word);
            match word.split_once('=').filter(|(key, _)| !key.contains(['/', '\\', '.'])) {
                Some((key, value)) => entrant.set(key, value)?,
                None if word.is_empty() => {}
                None => entrant.words.push(word.to_owned()),
            }
        }
        ensure!(!entrant.words.is_empty(), "no program is named");
        Ok(entrant)
    }
}

impl Entrant {
    /// Applies one `KEY=VALUE` setting.
    pub fn set(&mut self, key: &str, value: &str) -> anyhow::Result<()> {
        ensure!(!value.contains(char::is_control), "{key} has a control character");
        let place = || format!("{key}={value}");
        match key {
            "name" => self.name = value.trim().to_owned(),
            "dir" => self.dir = Some(value.into()),
            "init" => self.init.push(value.to_owned()),
            "tc" => self.set_limit(Limit::parse_clock(value).with_context(place)?)?,
            "move-time" => self.set_limit(Limit::parse_move_time(value).with_context(place)?)?,
            "depth" => self.set_limit(Limit::parse_depth(value).with_context(place)?)?,
            "margin" => self.margin = Some(seconds(value).with_context(place)?),
            "passes" if matches!(value, "sent" | "implied") => self.implied_passes = value == "implied",
            "passes" => bail!("passes={value}: expected sent or implied"),
            _ => bail!(
                "unknown engine setting {key:?}: expected name, dir, init, tc, move-time, depth, margin or passes"
            ),
        }
        Ok(())
    }

    fn set_limit(&mut self, limit: Limit) -> anyhow::Result<()> {
        ensure!(self.limit.replace(limit).is_none(), "an engine takes only one of tc, move-time and depth");
        Ok(())
    }

    fn take_protocol<'a>(&mut self, word: &'a str) -> &'a str {
        for (prefix, protocol) in [("nboard:", Protocol::NBoard), ("gtp:", Protocol::Gtp)] {
            if let Some(rest) = word.strip_prefix(prefix) {
                self.protocol = protocol;
                return rest;
            }
        }
        word
    }

    /// Puts the fixed depth wherever the user left a place for it, and says whether there was one.
    pub(super) fn fill_in_depth(&mut self) -> anyhow::Result<bool> {
        let mut filled = false;
        for text in
            self.words.iter_mut().chain(&mut self.init).filter(|text| text.contains(DEPTH_PLACEHOLDER))
        {
            let Some(Limit::Depth(depth)) = self.limit else {
                bail!("{text:?} asks for a depth, but none is set");
            };
            *text = text.replace(DEPTH_PLACEHOLDER, &depth.to_string());
            filled = true;
        }
        Ok(filled)
    }

    pub(super) fn command_line(&self) -> String {
        shell_words::join(&self.words)
    }

    pub(super) fn command(&self) -> Command {
        let mut program = PathBuf::from(&self.words[0]);
        if let Some(dir) = self.dir.as_ref().filter(|_| program.components().count() > 1) {
            // Systems disagree on whether a relative program is looked for before or after the move to `dir`.
            program = std::path::absolute(dir.join(&program)).unwrap_or(program);
        }
        let mut command = Command::new(program);
        command.args(&self.words[1..]).current_dir(self.dir.as_deref().unwrap_or(Path::new(".")));
        command
    }

    /// Everything about the engine that decides how it plays, for telling events apart.
    pub(super) fn description(&self) -> String {
        let limit = self.limit.map(|limit| limit.to_string()).unwrap_or_default();
        let dir = self.dir.as_deref().unwrap_or(Path::new(".")).display();
        format!("{}\n{}\n{dir}\n{limit}\n{}\n", self.name, self.command_line(), self.init.join("\n"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_come_before_the_program_and_arguments_stay_as_they_are() {
        let entrant: Entrant =
            "name='old one' init='set contempt 0' depth=4 nboard:./a.out name=x 'b c'".parse().unwrap();
        assert_eq!((entrant.name.as_str(), entrant.protocol), ("old one", Protocol::NBoard));
        assert_eq!(entrant.limit, Some(Limit::Depth(4)));
        assert_eq!(entrant.init, ["set contempt 0"]);
        assert_eq!(entrant.words, ["./a.out", "name=x", "b c"]);
        assert_eq!("nboard: name=a x".parse::<Entrant>().unwrap(), "name=a nboard:x".parse().unwrap());
        assert_eq!("runs/rate=3/engine".parse::<Entrant>().unwrap().words, ["runs/rate=3/engine"]);
    }

    #[test]
    fn nonsense_is_refused() {
        for bad in
            ["", "nboard:", "name=a", "'x", "colour=red x", "tc=1 depth=2 x", "depth=0 x", "passes=no x"]
        {
            assert!(bad.parse::<Entrant>().is_err(), "{bad}");
        }
    }
}
