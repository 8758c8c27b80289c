//! A file of results that a killed run can go on from.
//!
//! Resuming is proved, not guessed: each result in the file must have a receipt in the ledger, and
//! the receipt must be for the record that the input now has in that place. Only an unfinished last
//! result is ever cut off. A file that holds anything else is refused and left as it is.

use std::io::{BufRead, Read};
use std::iter::Peekable;
use std::path::Path;

use itertools::Itertools;

use super::ledger::{Ledger, Outcome, Receipt, Receipts, Settings};
use super::{BatchError, Entry, Refusal};
use crate::formats::ReadError;
use crate::sys::journal::{Found, Journal, only_zeros_follow};
use crate::sys::output::OutputError;

pub(super) struct ResultsFile {
    results: Journal,
    /// A device or a pipe has none.
    ledger: Option<Ledger>,
}

/// What resuming passes over, in input order.
pub(super) enum Skipped {
    /// A record whose result is in the file.
    Kept(Outcome),
    BadRecord(ReadError),
}

impl ResultsFile {
    /// Opens `path` and takes from `entries` those that it already answers.
    pub fn open(
        path: &Path,
        inputs: &[&Path],
        settings: &Settings,
        entries: &mut Peekable<impl Iterator<Item = Result<Entry, ReadError>>>,
        identity: impl Fn(&Entry) -> u32,
        mut skip: impl FnMut(Skipped) -> Result<(), BatchError>,
    ) -> Result<Self, BatchError> {
        let mut results = Journal::open_results(path, inputs)?;
        if results.read(only_zeros_follow)? {
            results.truncate(0)?;
            let ledger = (!results.is_stream()).then(|| Ledger::start(path, inputs, settings)).transpose()?;
            return Ok(Self { results, ledger });
        }
        let (ledger, receipts) = Ledger::resume(path, inputs, settings)?;
        let (mut receipts, mut at) = (receipts.peekable(), 0);
        results.resume(|reader| -> Result<Found, BatchError> {
            if reader.fill_buf()?.starts_with(&[0]) {
                return torn_if_last(reader, at);
            }
            let (found, mut receipts) = recognise(reader, at, &mut receipts)?;
            // The totals are written again at the end, with whatever this run adds.
            if receipts.iter().any(|receipt| receipt.index == Receipt::FOOTER) {
                return torn_if_last(reader, at + receipts[0].bytes);
            }
            while let Some(Err(error)) = entries.next_if(Result::is_err) {
                skip(Skipped::BadRecord(error))?;
            }
            let expected = receipts[0].index;
            let Some(Ok(entry)) = entries.peek() else { return Err(Refusal::MissingRecord(expected).into()) };
            let wanted = (entry.index, identity(entry));
            let Some(place) = receipts.iter().position(|receipt| (receipt.index, receipt.record) == wanted)
            else {
                return Err(match entry.index {
                    index if index == expected => Refusal::ChangedRecord(index),
                    index if index < expected => Refusal::NewRecord(index),
                    _ => Refusal::MissingRecord(expected),
                }
                .into());
            };
            if found == Found::Whole {
                let receipt = receipts.swap_remove(place);
                at += receipt.bytes;
                entries.next();
                skip(Skipped::Kept(receipt.outcome))?;
            }
            Ok(found)
        })?;
        Ok(Self { results, ledger: Some(ledger) })
    }

    /// Where the next result will stand.
    pub fn end(&self) -> u64 {
        self.results.len()
    }

    /// `text` is the results that the `receipts` are for.
    pub fn append(&mut self, receipts: &[Receipt], text: &str) -> Result<(), OutputError> {
        self.ledger.iter_mut().try_for_each(|ledger| ledger.append(receipts))?;
        self.results.append(text.as_bytes())
    }
}

/// Reads the result at offset `at`, and returns the receipts that fit it, of which there is at least one.
/// An offset has several receipts if a run was killed between a receipt and its result.
fn recognise(
    reader: &mut dyn BufRead,
    at: u64,
    receipts: &mut Peekable<Receipts>,
) -> Result<(Found, Vec<Receipt>), BatchError> {
    let so_far = receipts.peeking_take_while(|receipt| receipt.at <= at);
    let mut receipts: Vec<_> = so_far.filter(|receipt| receipt.at == at).collect();
    let mut result = Vec::new();
    for length in receipts.iter().map(|receipt| receipt.bytes).sorted() {
        Read::take(&mut *reader, length - result.len() as u64).read_to_end(&mut result)?;
        if length > 0 && receipts.iter().any(|receipt| receipt.is_for(&result)) {
            receipts.retain(|receipt| receipt.is_for(&result));
            return Ok((Found::Whole, receipts));
        }
    }
    receipts.retain(|receipt| receipt.is_for_torn(&result));
    if receipts.is_empty() {
        return Err(Refusal::Unproved(at).into());
    }
    Ok((torn_if_last(reader, at)?, receipts))
}

/// Whatever else follows is not the run's own, from offset `at` on.
fn torn_if_last(reader: &mut dyn BufRead, at: u64) -> Result<Found, BatchError> {
    if only_zeros_follow(reader)? { Ok(Found::Torn) } else { Err(Refusal::Unproved(at).into()) }
}
