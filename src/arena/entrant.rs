//! An engine as the user describes it.

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use itertools::Itertools;

use super::limit::{Limit, seconds};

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
        for word in split_words(text, cfg!(windows))? {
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

/// Splits as a POSIX shell would, except that a backslash may be left as it is for Windows' paths.
pub(super) fn split_words(text: &str, keep_backslashes: bool) -> anyhow::Result<Vec<String>> {
    // No command line can hold a NUL, so it can stand in for a backslash.
    ensure!(!text.contains('\0'), "a command cannot hold a NUL character");
    let text = if keep_backslashes { text.replace('\\', "\0") } else { text.to_owned() };
    Ok(shell_words::split(&text)?.iter().map(|word| word.replace('\0', "\\")).collect())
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
            "nodes" => self.set_limit(Limit::parse_nodes(value).with_context(place)?)?,
            "margin" => self.margin = Some(seconds(value).with_context(place)?),
            "passes" if matches!(value, "sent" | "implied") => self.implied_passes = value == "implied",
            "passes" => bail!("passes={value}: expected sent or implied"),
            _ => bail!(
                "unknown engine setting {key:?}: expected name, dir, init, tc, move-time, depth, nodes, margin or passes"
            ),
        }
        Ok(())
    }

    fn set_limit(&mut self, limit: Limit) -> anyhow::Result<()> {
        ensure!(
            self.limit.replace(limit).is_none(),
            "an engine takes only one of tc, move-time, depth and nodes"
        );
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

    /// Replaces `{name}` in the command and the start-up commands, and says whether it was there.
    pub(super) fn fill_in(&mut self, name: &str, value: &str) -> bool {
        let (placeholder, mut filled) = (format!("{{{name}}}"), false);
        for text in self.words.iter_mut().chain(&mut self.init).filter(|text| text.contains(&placeholder)) {
            *text = text.replace(&placeholder, value);
            filled = true;
        }
        filled
    }

    /// Fills in `{depth}` or `{nodes}`, and says whether the limit had such a placeholder.
    pub(super) fn fill_in_limit(&mut self) -> anyhow::Result<bool> {
        let work = self.limit.and_then(Limit::fixed_work);
        let filled = work.is_some_and(|(name, amount)| self.fill_in(name, &amount.to_string()));
        for (placeholder, wanted) in [("{depth}", "a depth"), ("{nodes}", "a number of nodes")] {
            if let Some(text) = self.words.iter().chain(&self.init).find(|text| text.contains(placeholder)) {
                bail!("{text:?} asks for {wanted}, but none is set");
            }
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
        command.args(&self.words[1..]).current_dir(self.working_dir());
        command
    }

    pub(super) fn working_dir(&self) -> &Path {
        self.dir.as_deref().unwrap_or(Path::new("."))
    }

    /// The program, and each file that an argument names, such as its weights.
    pub(super) fn files(&self) -> Vec<PathBuf> {
        let (program, dir) = (Path::new(&self.words[0]), self.working_dir());
        let folders = match std::env::var_os("PATH").filter(|_| program.components().count() == 1) {
            Some(path) => std::env::split_paths(&path).collect(),
            None => vec![dir.to_owned()],
        };
        let spellings = [program.to_owned(), program.with_extension(std::env::consts::EXE_EXTENSION)];
        let mut programs = folders.iter().flat_map(|folder| spellings.iter().map(|name| folder.join(name)));
        // A file's name in a start-up command may have spaces, and then it is the rest of the line.
        let in_init = self.init.iter().flat_map(|command| {
            let rests = command.match_indices(' ').map(|(space, _)| &command[space + 1..]);
            command.split(' ').skip(1).chain(rests).unique()
        });
        let values = (self.words[1..].iter().map(String::as_str).chain(in_init))
            .flat_map(|word| [Some(word), word.split_once('=').map(|(_, value)| value)]);
        let arguments = values.flatten().map(|value| dir.join(value)).filter(|path| path.is_file());
        programs.find(|path| path.is_file()).into_iter().chain(arguments).collect()
    }
}

/// As `--engine` reads it, but for the name and the limits.
impl fmt::Display for Entrant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let dir = self.dir.iter().map(|dir| format!("dir={}", shell_words::quote(&dir.to_string_lossy())));
        let init = self.init.iter().map(|command| format!("init={}", shell_words::quote(command)));
        let passes = self.implied_passes.then(|| "passes=implied".to_owned());
        dir.chain(init).chain(passes).try_for_each(|setting| write!(f, "{setting} "))?;
        let protocol = if self.protocol == Protocol::NBoard { "nboard:" } else { "" };
        write!(f, "{protocol}{}", self.command_line())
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
    fn a_windows_path_keeps_its_backslashes() {
        let words = split_words(r#""C:\Program Files\edax\" bin\edax.exe"#, true).unwrap();
        assert_eq!(words, [r"C:\Program Files\edax\", r"bin\edax.exe"]);
        assert_eq!(split_words(r"my\ engine", false).unwrap(), ["my engine"]);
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
