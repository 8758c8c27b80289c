//! What the searching commands share: their flags, and starting a batch from them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use serde::Serialize;

use super::console::Terminal;
use super::input::InputArgs;
use crate::analysis::batch::{Batch, BatchError, BatchTotals, Collector, Job, Selection, Settings};
use crate::book::Book;
use crate::cli::Exit;
use crate::cli::options::{EngineArgs, LimitArgs};
use crate::engine::Options;
use crate::formats::{RecordId, Source};
use crate::sys::output::{self, Kind, Output};

#[derive(clap::Args)]
pub(super) struct BatchArgs {
    #[command(flatten)]
    pub input: InputArgs,

    /// Write the results to FILE; if it holds the first of them already, go on from there
    #[arg(long, short, value_name = "FILE")]
    pub out: Option<PathBuf>,
}

impl BatchArgs {
    /// Whether the name of the `--out` file asks for a format.
    pub fn out_is(&self, extensions: &[&str]) -> bool {
        let found = self.out.as_deref().and_then(Path::extension);
        found.is_some_and(|found| extensions.iter().any(|extension| found.eq_ignore_ascii_case(extension)))
    }
}

#[derive(clap::Args)]
pub(super) struct BookArgs {
    /// Take the scores of openings from FILE instead of the built-in book
    #[arg(long, value_name = "FILE", conflicts_with = "no_book")]
    book: Option<PathBuf>,

    /// Search openings like any other position
    #[arg(long)]
    no_book: bool,
}

impl BookArgs {
    /// The book, which `run` then knows as an input and a setting.
    pub fn open(&self, run: &mut Run<'_>) -> anyhow::Result<Option<Book>> {
        let book = match &self.book {
            _ if self.no_book => None,
            Some(path) => Some(Book::load(path)?),
            None => Some(Book::built_in()),
        };
        run.other_inputs.extend(self.book.clone());
        let checksum =
            book.as_ref().filter(|_| run.out.is_some()).map(|book| format!("{:08x}", book.checksum()));
        run.settings.set("the book's checksum", checksum);
        Ok(book)
    }
}

/// A batch as the flags describe it.
pub(super) struct Run<'a> {
    pub selection: Selection,
    pub settings: Settings,
    out: Option<&'a Path>,
    engine: Options,
    /// The files that it reads besides its records.
    other_inputs: Vec<PathBuf>,
}

impl<'a> Run<'a> {
    pub fn new(
        command: &str,
        layout: &str,
        args: &'a BatchArgs,
        engine: &EngineArgs,
    ) -> anyhow::Result<Self> {
        let (mut settings, engine) = (Settings::default(), engine.options());
        settings.set("the command", Some(command)).set("the layout", Some(layout));
        Ok(Self {
            selection: args.input.requests(command, layout.starts_with("JSON")),
            settings,
            out: args.out.as_deref(),
            other_inputs: engine.weights.iter().cloned().collect(),
            engine: engine.preloaded()?,
        })
    }

    /// Notes that the results are estimates, which depend on the limits and the weights.
    pub fn estimates_to(&mut self, limits: &LimitArgs) -> anyhow::Result<()> {
        let constants = self.engine.tuned.iter().map(|(name, value)| format!("{name}={value}")).join(" ");
        self.settings
            .set("--depth", limits.depth)
            .set_flag("--pruned", limits.pruned)
            .set("--nodes", limits.nodes)
            .set("--move-time", limits.move_time.map(|time| time.as_secs_f64()))
            .set("--set", Some(constants).filter(|constants| !constants.is_empty()))
            .set("the weights' checksum", Some(format!("{:08x}", self.engine.load_weights()?.id())));
        Ok(())
    }

    fn inputs(&self) -> Vec<&Path> {
        let records = self.selection.sources.iter().filter_map(Source::path);
        records.chain(self.other_inputs.iter().map(PathBuf::as_path)).collect()
    }

    /// Opens a second output, such as a picture.
    pub fn open(&self, path: Option<&Path>, kind: Kind) -> anyhow::Result<Option<Output>> {
        Ok(path.map(|path| Output::replacing(path, kind, &self.inputs())).transpose()?)
    }

    pub fn answer(&self, job: &impl Job, collector: &mut impl Collector) -> anyhow::Result<BatchTotals> {
        self.answer_on(&Terminal::with_bar(&self.selection), job, collector)
    }

    pub fn answer_on(
        &self,
        terminal: &Arc<Terminal>,
        job: &impl Job,
        collector: &mut impl Collector,
    ) -> anyhow::Result<BatchTotals> {
        let (selection, inputs, mut settings) = (&self.selection, self.inputs(), self.settings.clone());
        output::check_stdout(&inputs)?;
        settings.set("--shard", selection.shard).set("--empties", selection.empties);
        let console = terminal.clone();
        let batch =
            Batch { selection, out: self.out, inputs: &inputs, settings, engine: &self.engine, console };
        let totals = batch.run(job, collector);
        terminal.clear();
        totals.map_err(|error| match (error, self.out) {
            (BatchError::Refused(refusal), Some(path)) => anyhow::anyhow!(
                "cannot resume {}: {refusal}. It is left as it is: repeat the earlier command with the flank that ran it, name another \
                 file, or add --overwrite to start again",
                path.display()
            ),
            (BatchError::Io(error), Some(path)) => {
                anyhow::anyhow!("cannot resume {}: {error}", path.display())
            }
            // Unwrapped, because the exit code depends on it.
            (BatchError::Output(error), _) => error.into(),
            (error, _) => error.into(),
        })
    }
}

pub(super) fn exit_code(totals: &BatchTotals) -> Exit {
    Exit::failing_if(totals.faults > 0)
}

/// `result` as a line of JSON, after the number and the id of its record.
pub(super) fn json_line(index: u64, id: Option<&RecordId>, result: &impl Serialize) -> String {
    #[derive(Serialize)]
    struct Numbered<'a, T> {
        index: u64,
        #[serde(skip_serializing_if = "Option::is_none")]
        id: Option<&'a RecordId>,
        #[serde(flatten)]
        result: &'a T,
    }
    serde_json::to_string(&Numbered { index, id, result }).expect("text and numbers always serialise") + "\n"
}
