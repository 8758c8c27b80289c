//! The plan and the shards' results, as JSON lines. `docs/reference.md` describes both.

use std::collections::HashSet;
use std::io::Read;

use anyhow::{Context, anyhow, bail, ensure};
use encoding_rs_io::DecodeReaderBytes;
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize};

use super::{Facts, Proof, Subtree};
use crate::board::Position;
use crate::sys::journal::Journal;
use crate::sys::journal::json_lines::{Layout, Tail, json_line};
use crate::sys::output::OutputError;

const PLAN_FORMAT: &str = "flank-plan/1";
const PROOFS_FORMAT: &str = "flank-subtrees/1";
/// Each two plies make about ten times as many subtrees.
pub(crate) const MAX_PLIES: u32 = 8;
const LONGEST_LINE: usize = 1000;

pub(super) fn position<'de, D: Deserializer<'de>>(source: D) -> Result<Position, D::Error> {
    String::deserialize(source)?.parse().map_err(D::Error::custom)
}

pub(super) fn score<'de, D: Deserializer<'de>>(source: D) -> Result<i32, D::Error> {
    let score = i32::deserialize(source)?;
    let is_possible = (-64..=64).contains(&score) && score % 2 == 0;
    if is_possible {
        Ok(score)
    } else {
        Err(D::Error::custom(format!("no game ends with a score of {score}")))
    }
}

/// The first line of either file.
#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    #[serde(deserialize_with = "position")]
    position: Position,
    plies: u32,
}

impl Header {
    fn parse(line: &[u8], format: &str) -> anyhow::Result<Self> {
        let fields = parse::<serde_json::Value>(line).unwrap_or_default();
        match fields["format"].as_str() {
            Some(found) if found == format => parse(line),
            Some(found) => bail!("its format is {found:?}, not {format}"),
            None => bail!("expected the header of a {format} file, in UTF-8"),
        }
    }
}

fn parse<T: DeserializeOwned>(line: &[u8]) -> anyhow::Result<T> {
    // The parser has seen only this line, so its own count of lines would mislead.
    serde_json::from_slice(line)
        .map_err(|error| anyhow!(error.to_string().replace(" at line 1 column ", " at column ")))
}

/// Hands each line to `take`, and names the line in any error.
fn read_lines(
    source: impl Read,
    format: &'static str,
    mut take: impl FnMut(&[u8]) -> anyhow::Result<()>,
) -> anyhow::Result<Tail> {
    Layout { format, longest_line: LONGEST_LINE }
        .read(source, |line| take(line.text).with_context(|| format!("line {}", line.number)))
}

/// A position and the subtrees of all rounds so far. Rounds only add to them, so each keeps its shard.
pub(crate) struct Plan {
    pub root: Position,
    pub plies: u32,
    pub subtrees: Vec<Subtree>,
}

/// What the shards' files held.
pub(crate) struct Proved {
    pub facts: Facts,
    pub nodes: u64,
    pub seconds: f64,
    /// A result that is read twice, as from a copy of a file, was worked out only once.
    seen: HashSet<(Position, u64, u64)>,
}

impl Proved {
    fn add(&mut self, proof: &Proof) -> anyhow::Result<()> {
        ensure!((0.0..1e12).contains(&proof.seconds), "no search takes {} seconds", proof.seconds);
        self.facts.add(proof)?;
        if self.seen.insert((proof.position, proof.nodes, proof.seconds.to_bits())) {
            self.nodes = self.nodes.saturating_add(proof.nodes);
            self.seconds += proof.seconds;
        }
        Ok(())
    }
}

impl Plan {
    pub fn read(source: impl Read) -> anyhow::Result<Self> {
        let mut plan: Option<Self> = None;
        let tail = read_lines(DecodeReaderBytes::new(source), PLAN_FORMAT, |line| {
            let Some(Self { root, plies, subtrees }) = &mut plan else {
                let Header { position: root, plies, .. } = Header::parse(line, PLAN_FORMAT)?;
                ensure!((1..=MAX_PLIES).contains(&plies), "plies must be from 1 to {MAX_PLIES}");
                plan = Some(Self { root, plies, subtrees: Vec::new() });
                return Ok(());
            };
            let subtree: Subtree = parse(line)?;
            let is_below = subtree.position.empties() == root.empties().saturating_sub(*plies);
            ensure!(is_below, "it is not {plies} plies below the plan's position");
            subtrees.push(subtree);
            Ok(())
        })?;
        // A plan is written in one step, so a kill never cuts one.
        ensure!(!tail.is_torn, "its last line is cut short: copy the plan again");
        plan.context("it is empty")
    }

    fn header(&self, format: &str) -> String {
        json_line(&Header { format: format.into(), position: self.root, plies: self.plies })
    }

    pub fn to_text(&self) -> String {
        std::iter::once(self.header(PLAN_FORMAT)).chain(self.subtrees.iter().map(json_line)).collect()
    }

    pub fn nothing_proved(&self) -> Proved {
        Proved { facts: Facts::new(self.root, self.plies), nodes: 0, seconds: 0.0, seen: HashSet::new() }
    }

    /// Adds to `proved` the results in a shard's file, or in several that were joined.
    pub fn read_proofs(&self, source: impl Read, proved: &mut Proved) -> anyhow::Result<Tail> {
        let mut has_header = false;
        read_lines(source, PROOFS_FORMAT, |line| {
            if has_header && parse::<serde_json::Value>(line)?.get("format").is_none() {
                return proved.add(&parse(line)?);
            }
            let header = Header::parse(line, PROOFS_FORMAT)?;
            has_header = (header.position, header.plies) == (self.root, self.plies);
            ensure!(has_header, "it is for another position or depth than the plan");
            Ok(())
        })
    }
}

/// A shard's file, open for more results.
pub(crate) struct ProofFile(Journal);

impl ProofFile {
    /// Adds to `proved` what the `journal` holds. An error leaves the file whole.
    pub fn resume(mut journal: Journal, plan: &Plan, proved: &mut Proved) -> anyhow::Result<Self> {
        let tail = journal.read(|file| plan.read_proofs(file, proved))?;
        journal.mend(&tail)?;
        if !tail.has_lines {
            journal.append(plan.header(PROOFS_FORMAT).as_bytes())?;
        }
        Ok(Self(journal))
    }

    pub fn append(&mut self, proof: &Proof) -> Result<(), OutputError> {
        self.0.append(json_line(proof).as_bytes())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PLAN: &[u8] = include_bytes!("../../../tests/fixtures/plan-v1.jsonl");
    const PROOFS: &[u8] = include_bytes!("../../../tests/fixtures/subtrees-v1.jsonl");

    #[test]
    fn a_shard_cut_at_any_byte_resumes_after_its_whole_lines() {
        let (plan, folder) = (Plan::read(PLAN).unwrap(), tempfile::tempdir().unwrap());
        let (path, lines) = (folder.path().join("shard"), PROOFS.split_inclusive(|&byte| byte == b'\n'));
        for length in 0..=PROOFS.len() {
            for zeros in [0, 2 * LONGEST_LINE] {
                std::fs::write(&path, [&PROOFS[..length], &vec![0; zeros]].concat()).unwrap();
                let mut proved = plan.nothing_proved();
                ProofFile::resume(Journal::open(&path, &[]).unwrap(), &plan, &mut proved).unwrap();
                let whole = PROOFS[..length].iter().filter(|&&byte| byte == b'}').count().max(1);
                assert_eq!(
                    std::fs::read(&path).unwrap(),
                    lines.clone().take(whole).collect::<Vec<_>>().concat()
                );
                assert_eq!(proved.seen.len(), whole - 1);
            }
        }
    }

    #[test]
    fn joined_and_repeated_files_count_each_result_once() {
        let plan = Plan::read(PLAN).unwrap();
        let [once, twice] = [1, 2].map(|copies| {
            let mut proved = plan.nothing_proved();
            plan.read_proofs(&PROOFS.repeat(copies)[..], &mut proved).unwrap();
            (proved.nodes, proved.seconds, proved.facts.solution().unwrap())
        });
        assert_eq!(once, twice);
    }
}
