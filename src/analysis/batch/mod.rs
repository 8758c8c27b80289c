//! One job done for every record of some inputs, on all cores, with the answers in input order.
//!
//! `entries` reads the records, `schedule` spreads the work, `sink` writes the answers, and `results`
//! and `ledger` let a killed run go on.

mod entries;
mod ledger;
mod results;
mod schedule;
mod sink;
mod workload;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

pub(crate) use entries::{Empties, Entry, Selection};
pub(crate) use ledger::{Outcome, Settings};
pub(crate) use sink::BatchTotals;
pub(crate) use workload::Workload;

use self::results::{ResultsFile, Skipped};
use self::sink::{Answered, Sink};
use crate::board::Color;
use crate::engine::{Cancelled, Engine, EngineError, Options};
use crate::formats::{GameRecord, ReadError};
use crate::search::Cancel;
use crate::sys::output::OutputError;

/// Why a batch could not be run to its end.
#[derive(Debug, thiserror::Error)]
pub(crate) enum BatchError {
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    Output(#[from] OutputError),
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("{} is in the way: flank keeps its record of the run under that name", .0.display())]
    ForeignLedger(PathBuf),
    #[error("cannot write to standard output")]
    Stdout(#[source] io::Error),
    #[error("there is no room for the batch's threads")]
    Thread(#[source] io::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Why a file of earlier results cannot be resumed.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("there is no {} to say what run its content came from", .0.display())]
    NoLedger(PathBuf),
    #[error("{}, the record of its run, is damaged", .0.display())]
    BadLedger(PathBuf),
    #[error("{} has the format {found:?}, but this flank reads {known}", path.display())]
    LedgerFormat { path: PathBuf, found: String, known: &'static str },
    #[error("{0}")]
    Settings(String),
    #[error("record {0} of the input has changed since its result was written")]
    ChangedRecord(u64),
    #[error("it has no result for record {0} of the input, though it has for later ones")]
    NewRecord(u64),
    #[error("it has a result for record {0}, which this input lacks")]
    MissingRecord(u64),
    #[error("from byte {0} on it holds something that the run did not write")]
    Unproved(u64),
}

/// The user's view of a batch, apart from its results.
pub(crate) trait Console: Send + Sync {
    /// Says something on standard error.
    fn remark(&self, message: &str);

    /// Counts records that are done.
    fn advance(&self, records: u64);

    /// Says that the records so far took no time, because an earlier run had done them.
    fn restart_clock(&self);

    /// Makes room on the terminal while `write` writes to standard output.
    fn make_room(&self, write: &mut dyn FnMut() -> io::Result<()>) -> io::Result<()>;
}

/// What a job has to say about one record.
#[derive(Default)]
pub(crate) struct Answer {
    /// Whole lines.
    pub text: String,
    /// Its part of a second output, such as a web page.
    pub attachment: Option<String>,
    pub outcome: Outcome,
    pub nodes: u64,
    /// Whether the record had expected scores to compare with.
    pub checked: bool,
}

/// The work of one command.
pub(crate) trait Job: Sync {
    /// What comes before the first answer.
    fn header(&self) -> String {
        String::new()
    }

    fn workload(&self, record: &GameRecord) -> Workload;

    fn answer(&self, engine: &mut Engine, entry: &Entry, cancel: &Cancel) -> Result<Answer, Cancelled>;

    /// What the answer depends on besides the record's moves, id and expected scores.
    fn other_facts(&self, _record: &GameRecord) -> String {
        String::new()
    }
}

/// Hears of the answers in input order, to make something of them all.
pub(crate) trait Collector {
    /// Takes an answer's attachment.
    fn attach(&mut self, _attachment: String) -> io::Result<()> {
        Ok(())
    }

    /// Takes an answer's tally, whether this run or an earlier one made it.
    fn count(&mut self, _tally: serde_json::Value) -> io::Result<()> {
        Ok(())
    }

    /// What comes after the last answer.
    fn footer(&self) -> String {
        String::new()
    }
}

impl Collector for () {}

/// Where a job's records come from and its answers go.
pub(crate) struct Batch<'a> {
    pub selection: &'a Selection,
    /// Without it, the answers go to standard output.
    pub out: Option<&'a Path>,
    /// The files that `out` must not be.
    pub inputs: &'a [&'a Path],
    pub settings: Settings,
    pub engine: &'a Options,
    pub console: Arc<dyn Console>,
}

impl Batch<'_> {
    pub fn run(&self, job: &impl Job, collector: &mut impl Collector) -> Result<BatchTotals, BatchError> {
        let mut entries = self.selection.entries(Some(Arc::clone(&self.console))).peekable();
        let mut sink = Sink::new(job.header(), &*self.console, collector);
        if let Some(path) = self.out {
            let mut kept = 0;
            let skip = |skipped| {
                self.console.advance(1);
                kept += u64::from(matches!(skipped, Skipped::Kept(_)));
                sink.count(match skipped {
                    Skipped::Kept(outcome) => outcome,
                    Skipped::BadRecord(error) => fault(&error),
                })
            };
            let identity = |entry: &Entry| identity(job, &entry.record);
            let file = ResultsFile::open(path, self.inputs, &self.settings, &mut entries, identity, skip)?;
            sink.write_to(file);
            if kept > 0 {
                self.console.restart_clock();
                self.console.remark(&format!("{}: resuming; results kept: {kept}", path.display()));
            }
        }
        let (start, work) = (
            Instant::now(),
            Answering { job, selection: self.selection, needs_identity: self.out.is_some() },
        );
        schedule::run(&work, entries, self.selection.is_live(), self.engine, |answers| {
            sink.deliver(answers)
        })?;
        sink.finish(start.elapsed())
    }
}

fn fault(error: &ReadError) -> Outcome {
    Outcome { fault: Some(error.to_string()), tally: None }
}

/// A checksum of all in `record` that its answer depends on. Ledgers keep it, so it must not change.
fn identity(job: &impl Job, record: &GameRecord) -> u32 {
    let (mut crc, start) = (crc32fast::Hasher::new(), record.game.start());
    for color in [Color::Black, Color::White] {
        crc.update(&start.discs(color).to_le_bytes());
    }
    let expected = record.move_scores.iter().map(|(listed, score)| format!("{listed}:{score}"));
    let parts = [
        start.side_to_move().to_string(),
        record.game.transcript(),
        record.game.position().side_to_move().to_string(),
        record.id.as_ref().map(ToString::to_string).unwrap_or_default(),
        record.theoretical_now().map(|score| score.to_string()).unwrap_or_default(),
        job.other_facts(record),
    ];
    for part in parts.into_iter().chain(expected) {
        crc.update(part.as_bytes());
        crc.update(b"\n");
    }
    crc.finalize()
}

struct Answering<'a, J> {
    job: &'a J,
    selection: &'a Selection,
    needs_identity: bool,
}

impl<J: Job> schedule::Work for Answering<'_, J> {
    type Item = Result<Entry, ReadError>;
    type Output = Answered;

    fn workload(&self, item: &Self::Item) -> Workload {
        item.as_ref().map_or(Workload::Tiny, |entry| self.job.workload(&entry.record))
    }

    fn run(&self, engine: &mut Engine, item: Self::Item, cancel: &Cancel) -> Result<Answered, Cancelled> {
        Ok(match item {
            Ok(entry) => Answered::Record {
                index: entry.index,
                identity: if self.needs_identity { identity(self.job, &entry.record) } else { 0 },
                answer: self.job.answer(engine, &entry, cancel)?,
            },
            Err(error) => {
                Answered::BadRecord { outcome: fault(&error), reply: self.selection.reply_to(&error) }
            }
        })
    }
}
