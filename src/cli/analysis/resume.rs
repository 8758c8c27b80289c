//! Going on from an output file that a killed run left behind.
//!
//! The file is its own checkpoint. Its answers are matched with the input, record by record, and
//! only an unfinished last one is cut off. A file that holds anything else is left as it is.

use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use anyhow::{bail, ensure};
use indicatif::ProgressBar;

use super::input::{Entries, Entry, remark};
use super::job::Job;

/// Far beyond any answer; it keeps a file of another kind out of memory.
const LONGEST_ANSWER: u64 = 16 << 20;
const ADVICE: &str = "give the same inputs and flags as before, or remove the file to start again";

/// Where an answer ends.
#[derive(Clone, Copy)]
pub(super) enum Extent {
    Lines(usize),
    /// At its first blank line.
    Paragraph,
}

pub(super) struct Resumed {
    /// Ready to be added to.
    pub file: File,
    pub has_header: bool,
    /// The first record that the file lacks.
    pub pending: Option<Entry>,
    /// How many of the records skipped are bad or mismatched.
    pub faults: u64,
}

/// Opens `path` and takes from `entries` those that it already answers.
pub(super) fn open(
    path: &Path,
    job: &impl Job,
    entries: &mut Entries,
    bar: &ProgressBar,
) -> anyhow::Result<Resumed> {
    let is_device = path.metadata().is_ok_and(|found| !found.is_file());
    let file = File::options().read(!is_device).write(true).create(true).truncate(false).open(path)?;
    let mut resumed = Resumed { file, has_header: false, pending: None, faults: 0 };
    if is_device {
        return Ok(resumed);
    }
    // Some network file systems have no locks, which is no reason to refuse them.
    if let Err(TryLockError::WouldBlock) = resumed.file.try_lock() {
        bail!("another run is writing to it");
    }
    let mut old = BufReader::new(&resumed.file);
    let header = job.header();
    let (text, complete) = read(&mut old, Extent::Lines(header.lines().count()))?;
    ensure!(header.starts_with(&text), "it holds something else: {ADVICE}");
    let mut length = if complete { text.len() } else { 0 };
    resumed.has_header = complete;

    let mut kept = 0;
    while !old.fill_buf()?.is_empty() {
        let fault = match entries.next() {
            None => bail!("it holds more than the results of this input: {ADVICE}"),
            Some(Err(error)) => Some(error.to_string()),
            Some(Ok(entry)) => {
                let (text, complete) = read(&mut old, job.extent(&entry.record))?;
                if !complete {
                    let is_ours =
                        length > 0 || text.starts_with(job.opening()) || job.opening().starts_with(&text);
                    ensure!(is_ours && old.fill_buf()?.is_empty(), "it holds something else: {ADVICE}");
                    resumed.pending = Some(entry);
                    break;
                }
                let Some(fault) = job.recognise(&entry, &text) else {
                    bail!("it holds something other than the result for record {}: {ADVICE}", entry.index);
                };
                (length, kept) = (length + text.len(), kept + 1);
                fault
            }
        };
        bar.inc(1);
        if let Some(fault) = fault {
            remark(bar, fault);
            resumed.faults += 1;
        }
    }
    resumed.file.set_len(length as u64)?;
    resumed.file.seek(SeekFrom::End(0))?;
    bar.reset_eta();
    if kept > 0 {
        remark(bar, format_args!("{}: resuming; results kept: {kept}", path.display()));
    }
    Ok(resumed)
}

/// The next answer, and whether all of it is there.
fn read(old: &mut impl BufRead, extent: Extent) -> io::Result<(String, bool)> {
    let (mut old, mut bytes, mut lines) = (old.take(LONGEST_ANSWER), Vec::new(), 0);
    let complete = loop {
        match extent {
            Extent::Lines(wanted) if lines == wanted => break true,
            Extent::Paragraph if bytes.ends_with(b"\n\n") => break true,
            _ if old.read_until(b'\n', &mut bytes)? == 0 || !bytes.ends_with(b"\n") => break false,
            _ => lines += 1,
        }
    };
    Ok((String::from_utf8_lossy(&bytes).into_owned(), complete))
}
