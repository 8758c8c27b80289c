//! A record of what a run was, so that resuming it with anything changed is refused by name.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::ensure;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::entrant::Entrant;
use super::json_lines::Existing;
use crate::sys::text::printable;

/// The keys are compared with those in old files, so they must never be reworded.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Setup {
    settings: BTreeMap<String, String>,
    #[serde(flatten)]
    hashes: Hashes,
}

/// The engines' programs, and the files that their commands name, by keys such as `engine 1's file net`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Hashes {
    /// Records of flank 0.2.0 have only these CRC-32s. Every file that ends in its own CRC-32, as
    /// weights and books do, has the same one.
    files: BTreeMap<String, String>,
    sha256: BTreeMap<String, String>,
}

impl Hashes {
    pub fn has_sha256(&self) -> bool {
        !self.sha256.is_empty()
    }

    /// The keys of the files that both have, and that differ by the best hash that both have.
    fn changed_since<'a>(&'a self, earlier: &'a Self) -> impl Iterator<Item = &'a String> {
        let (now, was) = match self.has_sha256() && earlier.has_sha256() {
            true => (&self.sha256, &earlier.sha256),
            false => (&self.files, &earlier.files),
        };
        now.iter().filter(|&(key, hash)| was.get(key).is_some_and(|old| old != hash)).map(|(key, _)| key)
    }

    /// Whether one engine's files differ from its `earlier` ones in more than their names.
    pub fn is_another_build_than(&self, earlier: &Self) -> bool {
        match self.has_sha256() && earlier.has_sha256() {
            true => !self.sha256.values().sorted().eq(earlier.sha256.values().sorted()),
            false => self.changed_since(earlier).next().is_some(),
        }
    }
}

impl Setup {
    pub fn note(&mut self, key: impl Into<String>, value: impl ToString) {
        self.settings.insert(key.into(), value.to_string());
    }

    pub fn note_engine(&mut self, label: &str, entrant: &Entrant, margin: Duration, files: &EngineFiles) {
        self.note(format!("{label} command"), entrant);
        if let Some(limit) = entrant.limit {
            self.note(format!("{label} limit"), limit);
        }
        if entrant.limit.is_some_and(|limit| limit.starting_time().is_some()) {
            self.note(format!("{label} margin"), entrant.margin.unwrap_or(margin).as_secs_f64());
        }
        for path in files.unwritten() {
            let name = path.file_name().unwrap_or_default().display();
            if let Ok([crc, sha256]) = hash(path) {
                // Two folders may each have a file of this name.
                let key = format!("{label} file {name}");
                *self.hashes.files.entry(key.clone()).or_default() += &crc;
                *self.hashes.sha256.entry(key).or_default() += &sha256;
            }
        }
    }

    /// The label of the engine with this place in an event's list, from 0.
    pub fn label(seat: usize) -> String {
        format!("engine {}'s", seat.saturating_add(1))
    }

    /// The files of the engine in `seat`, with keys that do not name the seat.
    pub fn build(&self, seat: usize) -> Hashes {
        let label = Self::label(seat);
        let own = |all: &BTreeMap<String, String>| {
            all.iter()
                .filter_map(|(key, hash)| Some((key.strip_prefix(&label)?.into(), hash.clone())))
                .collect()
        };
        Hashes { files: own(&self.hashes.files), sha256: own(&self.hashes.sha256) }
    }

    /// Each setting that differs from `earlier`, in words. Empty if none does.
    pub fn changes_since(&self, earlier: &Self) -> String {
        let shown = |value: Option<&String>| value.map_or("not set".into(), |value| format!("`{value}`"));
        let keys = earlier.settings.keys().merge(self.settings.keys()).dedup();
        let mut changes = keys.filter_map(|key| {
            let (was, is) = (earlier.settings.get(key), self.settings.get(key));
            (was != is).then(|| format!("{key} was {}, and is now {}", shown(was), shown(is)))
        });
        printable(&changes.join("; "))
    }

    /// Fails, naming the cause, unless this run is the `earlier` one.
    pub fn check_against(&self, earlier: &Self, existing: Existing) -> anyhow::Result<()> {
        let changes = self.changes_since(earlier);
        ensure!(changes.is_empty(), "it is from a run with other settings: {changes}");
        let changed = self.hashes.changed_since(&earlier.hashes).join(", ");
        ensure!(
            changed.is_empty() || existing == Existing::Resume { allow_changed_files: true },
            "what the engines run has changed since ({changed}): add --allow-changed-files if they play as before"
        );
        Ok(())
    }
}

/// The files that an engine's command names, as they stood before the engine was first started.
pub(super) struct EngineFiles(Vec<(PathBuf, Option<Stamp>)>);

/// A file's length and the time of its last change.
type Stamp = (u64, SystemTime);

impl EngineFiles {
    pub fn of(entrant: &Entrant) -> Self {
        Self(entrant.files().into_iter().map(|path| (path.clone(), stamp(&path))).collect())
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().map(|(path, _)| path.as_path())
    }

    /// A file that starting the engine has changed, such as its log, is no part of how it plays.
    fn unwritten(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().filter(|(path, before)| stamp(path) == *before).map(|(path, _)| path.as_path())
    }
}

fn stamp(path: &Path) -> Option<Stamp> {
    let metadata = path.metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

/// The CRC-32 and the SHA-256 of a file, in hexadecimal.
fn hash(path: &Path) -> std::io::Result<[String; 2]> {
    let mut reader = BufReader::with_capacity(1 << 16, File::open(path)?);
    let (mut crc, mut sha256) = (crc32fast::Hasher::new(), Sha256::new());
    while let length @ 1.. = reader.fill_buf()?.len() {
        crc.update(reader.buffer());
        sha256.update(reader.buffer());
        reader.consume(length);
    }
    Ok([
        format!("{:08x}", crc.finalize()),
        sha256.finalize().iter().map(|byte| format!("{byte:02x}")).join(""),
    ])
}
