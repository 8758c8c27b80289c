//! Writing a batch's answers and counting them.

use std::io::{self, Write};
use std::mem::take;
use std::time::Duration;

use super::ledger::Receipt;
use super::results::ResultsFile;
use super::{Answer, BatchError, Collector, Console, Outcome};

/// What became of one record.
pub(super) enum Answered {
    Record { index: u64, identity: u32, answer: Answer },
    BadRecord { outcome: Outcome, reply: String },
}

#[derive(Default)]
pub(crate) struct BatchTotals {
    /// Records answered in this run.
    pub answered: u64,
    /// Those of them that had expected scores, and those that contradict them.
    pub checked: u64,
    pub mismatches: u64,
    /// Bad records and mismatches, those of the run that was resumed included.
    pub faults: u64,
    pub nodes: u64,
    pub elapsed: Duration,
}

pub(super) struct Sink<'a> {
    /// Without one, answers go to standard output.
    file: Option<ResultsFile>,
    /// Emptied once it is written.
    header: String,
    console: &'a dyn Console,
    collector: &'a mut dyn Collector,
    totals: BatchTotals,
    /// Answers that are yet to be written, and their receipts if they go to a file.
    text: String,
    receipts: Vec<Receipt>,
}

impl<'a> Sink<'a> {
    pub fn new(header: String, console: &'a dyn Console, collector: &'a mut dyn Collector) -> Self {
        let (totals, text, receipts) = Default::default();
        Self { file: None, header, console, collector, totals, text, receipts }
    }

    pub fn write_to(&mut self, file: ResultsFile) {
        if file.end() > 0 {
            self.header.clear();
        }
        self.file = Some(file);
    }

    pub fn deliver(&mut self, answers: Vec<Answered>) -> Result<(), BatchError> {
        self.console.advance(answers.len() as u64);
        for answered in answers {
            let outcome = match answered {
                Answered::BadRecord { outcome, reply } => {
                    // A file holds nothing but results, for which its ledger has receipts.
                    self.text.extend(self.file.is_none().then_some(reply));
                    outcome
                }
                Answered::Record { index, identity, answer } => {
                    self.totals.answered += 1;
                    self.totals.nodes += answer.nodes;
                    self.totals.checked += u64::from(answer.checked);
                    self.totals.mismatches += u64::from(answer.outcome.fault.is_some());
                    self.push(index, identity, &answer.text, &answer.outcome);
                    answer.attachment.into_iter().try_for_each(|part| self.collector.attach(part))?;
                    answer.outcome
                }
            };
            self.count(outcome)?;
        }
        self.flush()
    }

    /// Reports the outcome's fault and passes on its tally.
    pub fn count(&mut self, outcome: Outcome) -> Result<(), BatchError> {
        if let Some(fault) = outcome.fault {
            // A script that reads both streams from one pipe gets them in input order.
            self.flush()?;
            self.console.remark(&fault);
            self.totals.faults += 1;
        }
        Ok(outcome.tally.into_iter().try_for_each(|tally| self.collector.count(tally))?)
    }

    pub fn finish(mut self, elapsed: Duration) -> Result<BatchTotals, BatchError> {
        let footer = self.collector.footer();
        if !footer.is_empty() {
            self.push(Receipt::FOOTER, 0, &footer, &Outcome::default());
            self.flush()?;
        }
        Ok(BatchTotals { elapsed, ..self.totals })
    }

    /// The header counts as part of the first result.
    fn push(&mut self, index: u64, identity: u32, text: &str, outcome: &Outcome) {
        let start = self.text.len();
        self.text.extend([&take(&mut self.header), text]);
        if let Some(file) = &self.file {
            let at = file.end() + start as u64;
            self.receipts.push(Receipt::new(at, index, identity, &self.text[start..], outcome.clone()));
        }
    }

    fn flush(&mut self) -> Result<(), BatchError> {
        let (text, receipts) = (take(&mut self.text), take(&mut self.receipts));
        let mut print = || io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush());
        match &mut self.file {
            _ if text.is_empty() => Ok(()),
            Some(file) => Ok(file.append(&receipts, &text)?),
            None => self.console.make_room(&mut print).map_err(BatchError::Stdout),
        }
    }
}
