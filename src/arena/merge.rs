//! One result from several files of records, such as those of an event's shards.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::ensure;
use encoding_rs_io::DecodeReaderBytes;

use super::json_lines::read_entries;
use super::record::MatchRecord;
use super::schedule::GameSet;
use super::setup::{Hashes, Setup};
use super::stats::{Sprt, Tally};

/// Fitting the ratings of a long chain of engines takes a pass over the results for each of them.
const MOST_ENGINES: usize = 1000;

pub(crate) struct Merger {
    pub tally: Tally,
    /// Records that were left out because their event had that game already.
    pub repeats: u64,
    pub mixed_builds: BTreeSet<MixedBuilds>,
    games_by_event: HashMap<String, GameSet>,
    /// The latest build of each engine by its name, and the file that it was seen in.
    builds: HashMap<String, (Hashes, PathBuf)>,
}

/// An engine whose program or files were not the same in all its games.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct MixedBuilds {
    pub engine: String,
    /// The records of one build and of the other. They are one file if a resumed run allowed the change.
    pub files: [PathBuf; 2],
}

impl Merger {
    pub fn new(sprt: Option<Sprt>) -> Self {
        let (mixed_builds, games_by_event, builds) = Default::default();
        Self { tally: Tally::new([], sprt), repeats: 0, mixed_builds, games_by_event, builds }
    }

    /// Adds the records of the file at `path`. Says whether its last line was incomplete, and so left out.
    pub fn add_file(&mut self, path: &Path, file: impl Read) -> anyhow::Result<bool> {
        let mut unnumbered = 0..;
        // The setup of the run that wrote the lines in hand, its event, and its seats that were looked at.
        let mut run: Option<(Setup, String, HashSet<usize>)> = None;
        let take = |mut record: MatchRecord| {
            if let Some(setup) = record.setup.take() {
                run = Some((setup, record.event.clone(), HashSet::new()));
            }
            if let Some((setup, _, seen)) = run.as_mut().filter(|(_, event, _)| *event == record.event) {
                for (seat, engine) in record.seats.into_iter().flatten().zip([&record.black, &record.white]) {
                    if seen.insert(seat) {
                        self.note_build(engine, setup.build(seat), path);
                    }
                }
            }
            // Records from another tool are paired in the order in which they come.
            let game = record.game.or(unnumbered.next()).unwrap_or_default();
            record.game = Some(game);
            if record.event.is_empty() {
                record.event = path.display().to_string();
            }
            if self.games_by_event.entry(record.event.clone()).or_default().insert(game) {
                self.tally.add(&record);
            } else {
                self.repeats += 1;
            }
            ensure!(self.tally.engines() <= MOST_ENGINES, "the records name over {MOST_ENGINES} engines");
            Ok(())
        };
        Ok(read_entries(DecodeReaderBytes::new(file), take)?.is_torn)
    }

    fn note_build(&mut self, engine: &str, build: Hashes, path: &Path) {
        if let Some((earlier, earlier_path)) = self.builds.get(engine) {
            if build.is_another_build_than(earlier) {
                self.mixed_builds.insert(MixedBuilds {
                    engine: engine.into(),
                    files: [earlier_path.clone(), path.into()],
                });
            } else if earlier.has_sha256() && !build.has_sha256() {
                // The SHA-256 will tell later builds apart better than a CRC-32.
                return;
            }
        }
        self.builds.insert(engine.into(), (build, path.into()));
    }
}
