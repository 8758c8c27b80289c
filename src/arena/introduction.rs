//! Meeting the engines before an event.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, ensure};

use super::entrant::Protocol;
use super::event::Event;
use super::limit::Limit;

/// GTP has no command for a depth. These engines, by the start of their `name`, have a flag for it.
const DEPTH_FLAGS: [(&str, &str); 2] = [("flank", "--depth"), ("edax", "-l")];

impl Event<'_> {
    /// Starts each engine once, so that a wrong command is an error and not a string of forfeits.
    /// Settles names and how depths are passed on, and returns warnings for the user.
    pub fn introduce_entrants(&mut self) -> anyhow::Result<Vec<String>> {
        let mut names = HashSet::new();
        for entrant in self.entrants.iter().filter(|entrant| !entrant.name.is_empty()) {
            ensure!(names.insert(entrant.name.clone()), "two engines are named {:?}", entrant.name);
        }
        let mut warnings = Vec::new();
        for index in 0..self.entrants.len() {
            let knows_depth = self.entrants[index].fill_in_depth()?;
            let own_name = self.ask_name(index)?;
            let entrant = &mut self.entrants[index];
            if entrant.name.is_empty() {
                entrant.name = unused_name(&own_name, &mut names);
            }
            let needs_flag = entrant.protocol == Protocol::Gtp && !knows_depth;
            let Some(Limit::Depth(depth)) = entrant.limit.filter(|_| needs_flag) else { continue };
            if let Some(flag) = depth_flag(&own_name, &entrant.words) {
                entrant.words.extend([flag.to_owned(), depth.to_string()]);
                self.ask_name(index)?;
            } else {
                let advice = "write {depth} in its command";
                warnings.push(format!(
                    "{} is not told the depth and thinks as its flags say: {advice}",
                    entrant.name
                ));
            }
        }
        Ok(warnings)
    }

    fn ask_name(&self, index: usize) -> anyhow::Result<String> {
        let entrant = &self.entrants[index];
        if let Some(dir) = &entrant.dir {
            ensure!(dir.is_dir(), "the working directory {} does not exist", dir.display());
        }
        let mut seat = self.seat(index, 0)?;
        let player = seat.player().with_context(|| format!("cannot start `{}`", entrant.command_line()))?;
        let program = Path::new(&entrant.words[0]).file_stem().unwrap_or_default().to_string_lossy();
        Ok(if player.name().is_empty() { program.into() } else { player.name().into() })
    }
}

/// The flag that sets this engine's depth, if it has one that its command does not use already.
fn depth_flag(own_name: &str, command: &[String]) -> Option<&'static str> {
    let &(_, flag) = DEPTH_FLAGS.iter().find(|(name, _)| own_name.to_lowercase().starts_with(name))?;
    command.iter().all(|word| word.split('=').next() != Some(flag)).then_some(flag)
}

/// `name`, or else `name-2`, `name-3` and so on.
fn unused_name(name: &str, used: &mut HashSet<String>) -> String {
    let (mut candidate, mut number) = (name.to_owned(), 1);
    while !used.insert(candidate.clone()) {
        number += 1;
        candidate = format!("{name}-{number}");
    }
    candidate
}
