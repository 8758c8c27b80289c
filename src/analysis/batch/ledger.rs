//! The file beside a results file that says what each result is the result of.
//!
//! `FILE.resume` is JSON lines. The first gives the format and the run's settings, and each of the
//! others is a [`Receipt`] for one result. A receipt is written before its result, so every byte of
//! the results has one, and nothing ever has to be parsed out of the results themselves.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{BatchError, Refusal};
use crate::sys::journal::json_lines::{Layout, json_line};
use crate::sys::journal::{Journal, before_zeros};
use crate::sys::output::{OutputError, with_suffix};

const FORMAT: &str = "flank-resume/1";
/// How every version of the format begins.
const MAGIC: &[u8] = br#"{"format":"flank-resume/"#;
const LAYOUT: Layout = Layout { format: FORMAT, longest_line: 64 << 20 };
/// So many bytes of a result are kept, to tell a torn one from somebody else's short file.
const OPENING_BYTES: usize = 12;

/// All that a run's results depend on besides its records, by the name that the user knows it by.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Settings(BTreeMap<String, String>);

impl Settings {
    /// A setting that is `None` is left out, so that a new one does not outdate old ledgers.
    pub fn set(&mut self, name: &str, value: Option<impl ToString>) -> &mut Self {
        self.0.extend(value.map(|value| (name.to_owned(), value.to_string())));
        self
    }

    pub fn set_flag(&mut self, name: &str, is_given: bool) -> &mut Self {
        self.set(name, is_given.then_some("given"))
    }

    /// Each difference from the `earlier` settings, in words.
    fn changes_from(&self, earlier: &Self) -> Vec<String> {
        let names = self.0.keys().chain(earlier.0.keys()).unique();
        let change = |name: &String| {
            let [was, is] =
                [earlier, self].map(|settings| settings.0.get(name).map_or("not given", String::as_str));
            (was != is).then(|| format!("{name} was {was} and is now {is}"))
        };
        names.filter_map(change).collect()
    }
}

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    #[serde(default)]
    settings: Settings,
}

/// What a run's totals need of a result, so that a resumed run can count the earlier ones.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Outcome {
    /// What is wrong, with its place. It makes the exit code 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fault: Option<String>,
    /// Whatever else the job adds up.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tally: Option<serde_json::Value>,
}

/// One result: where it stands, what it answers, and enough of its bytes to recognise it by.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Receipt {
    /// Its offset in the results file.
    pub at: u64,
    /// The record's number, or [`Self::FOOTER`].
    pub index: u64,
    /// A checksum of the record.
    pub record: u32,
    pub bytes: u64,
    lines: usize,
    crc: u32,
    opening: String,
    #[serde(flatten)]
    pub outcome: Outcome,
}

impl Receipt {
    /// The index of the totals that end a file, which answer no record.
    pub const FOOTER: u64 = 0;

    pub fn new(at: u64, index: u64, record: u32, text: &str, outcome: Outcome) -> Self {
        Self {
            at,
            index,
            record,
            bytes: text.len() as u64,
            lines: count_lines(text.as_bytes()),
            crc: crc32fast::hash(text.as_bytes()),
            opening: text[..text.floor_char_boundary(OPENING_BYTES)].to_owned(),
            outcome,
        }
    }

    pub fn is_for(&self, result: &[u8]) -> bool {
        result.len() as u64 == self.bytes && crc32fast::hash(result) == self.crc
    }

    /// Whether `tail` can be what a kill left of the result.
    pub fn is_for_torn(&self, tail: &[u8]) -> bool {
        let written = before_zeros(tail);
        let begins_alike = written.iter().zip(self.opening.bytes()).all(|(&found, wanted)| found == wanted);
        (written.len() as u64) < self.bytes && count_lines(tail) < self.lines && begins_alike
    }
}

fn count_lines(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte == b'\n').count()
}

pub(super) struct Ledger(Journal);

/// The receipts of a ledger, by their offsets.
pub(super) type Receipts = Box<dyn Iterator<Item = Receipt>>;

impl Ledger {
    pub fn path_for(results: &Path) -> PathBuf {
        with_suffix(results, ".resume")
    }

    /// Begins the ledger of an empty results file. Any earlier one has nothing left to speak for.
    pub fn start(results: &Path, inputs: &[&Path], settings: &Settings) -> Result<Self, BatchError> {
        let path = Self::path_for(results);
        let mut journal = Journal::open_results(&path, inputs)?;
        let mut opening = Vec::new();
        journal.read(|file| file.take(MAGIC.len() as u64).read_to_end(&mut opening))?;
        if !MAGIC.starts_with(before_zeros(&opening)) {
            return Err(BatchError::ForeignLedger(path));
        }
        journal.truncate(0)?;
        let mut ledger = Self(journal);
        ledger.append([&Header { format: FORMAT.into(), settings: settings.clone() }])?;
        Ok(ledger)
    }

    /// Opens the ledger of earlier results, provided that they were made with these `settings`.
    pub fn resume(
        results: &Path,
        inputs: &[&Path],
        settings: &Settings,
    ) -> Result<(Self, Receipts), BatchError> {
        let path = Self::path_for(results);
        if !path.metadata().is_ok_and(|found| found.len() > 0) {
            return Err(Refusal::NoLedger(path).into());
        }
        let mut journal = Journal::open(&path, inputs)?;
        // The receipts are in order of offset, except where a resumed run did results again.
        // Each ordered stretch is read by a reader of its own, so that memory stays flat.
        let (mut stretches, mut has_header, mut last_at) = (Vec::new(), false, u64::MAX);
        let damaged = || Refusal::BadLedger(path.clone());
        let tail = journal.read(|file| {
            LAYOUT.read(file, |line| -> Result<(), BatchError> {
                if !std::mem::replace(&mut has_header, true) {
                    return Ok(check_header(line.text, settings, &path)?);
                }
                let receipt: Receipt = serde_json::from_slice(line.text).map_err(|_| damaged())?;
                if receipt.at < std::mem::replace(&mut last_at, receipt.at) {
                    stretches.push(line.start);
                }
                Ok(())
            })
        });
        let tail = match tail {
            Ok(tail) if has_header => tail,
            Err(error @ BatchError::Refused(_)) => return Err(error),
            _ => return Err(damaged().into()),
        };
        journal.mend(&tail)?;
        stretches.push(journal.len());
        let stretches =
            stretches.into_iter().tuple_windows().map(|(start, end)| read_stretch(&path, start, end));
        let merged = stretches.collect::<io::Result<Vec<_>>>()?.into_iter().kmerge_by(|a, b| a.at < b.at);
        Ok((Self(journal), Box::new(merged)))
    }

    pub fn append<'a, T: Serialize + 'a>(
        &mut self,
        lines: impl IntoIterator<Item = &'a T>,
    ) -> Result<(), OutputError> {
        self.0.append(lines.into_iter().map(json_line).collect::<String>().as_bytes())
    }
}

fn check_header(line: &[u8], settings: &Settings, path: &Path) -> Result<(), Refusal> {
    let header: Header = serde_json::from_slice(line).map_err(|_| Refusal::BadLedger(path.to_owned()))?;
    if header.format != FORMAT {
        return Err(Refusal::LedgerFormat { path: path.to_owned(), found: header.format, known: FORMAT });
    }
    let changes = settings.changes_from(&header.settings);
    if changes.is_empty() { Ok(()) } else { Err(Refusal::Settings(changes.join(", "))) }
}

/// The lines have been checked once. Should one fail now, its result goes unproved and is refused.
fn read_stretch(path: &Path, start: u64, end: u64) -> io::Result<impl Iterator<Item = Receipt> + use<>> {
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(start))?;
    Ok(BufReader::new(file.take(end - start))
        .lines()
        .map_while(|line| serde_json::from_str(&line.ok()?).ok()))
}
