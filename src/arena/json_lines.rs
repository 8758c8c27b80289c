//! Journals with a line of JSON for each entry: the games of a match, or the steps of a tuning run.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, ensure};
use serde::Serialize;

use crate::sys::journal::Journal;
use crate::sys::journal::json_lines::{Layout, Tail, json_line};

pub(crate) trait Entry: Serialize + Sized {
    /// The value of `format`, which is written as the first field.
    const FORMAT: &'static str;
    /// What to call one in a message.
    const NOUN: &'static str;

    fn parse(line: &[u8]) -> anyhow::Result<Self>;
}

/// Hands each entry to `take`. Only the last line may be cut short.
pub(crate) fn read_entries<E: Entry>(
    source: impl Read,
    mut take: impl FnMut(E) -> anyhow::Result<()>,
) -> anyhow::Result<Tail> {
    Layout { format: E::FORMAT, longest_line: 1 << 20 }.read(source, |line| {
        let entry =
            E::parse(line.text).with_context(|| format!("line {} is not {}", line.number, E::NOUN))?;
        take(entry).with_context(|| format!("line {}", line.number))
    })
}

/// What to do with a file that already holds something, unless `--overwrite` has emptied it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Existing {
    Refuse,
    Resume { allow_changed_files: bool },
}

/// The file that a run appends to, locked against a second run.
pub(super) struct JsonLines(Journal);

impl JsonLines {
    /// Afterwards the file is empty, unless it is to be resumed.
    pub fn open(path: &Path, inputs: &[&Path], existing: Existing) -> anyhow::Result<Self> {
        let journal = Journal::open_results(path, inputs)?;
        ensure!(
            journal.is_empty() || existing != Existing::Refuse,
            "cannot write to {}: the file exists: add --resume to go on with it, or --overwrite to start again",
            path.display()
        );
        Ok(Self(journal))
    }

    /// Hands each entry to `take`, and changes nothing.
    pub fn read<E: Entry>(&mut self, take: impl FnMut(E) -> anyhow::Result<()>) -> anyhow::Result<Tail> {
        self.0.read(|file| read_entries(file, take))
    }

    /// Makes the file end in a whole line, so that more can follow.
    pub fn mend(&mut self, tail: &Tail) -> anyhow::Result<()> {
        Ok(self.0.mend(tail)?)
    }

    pub fn append(&mut self, entry: &impl Entry) -> anyhow::Result<()> {
        Ok(self.0.append(json_line(entry).as_bytes())?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::MatchRecord;

    #[test]
    fn a_byte_order_mark_and_the_spelling_of_finished_change_nothing() {
        let read = |text: &str| {
            let mut records = Vec::new();
            let tail = read_entries(text.as_bytes(), |record: MatchRecord| {
                records.push(record);
                Ok(())
            });
            tail.map(|_| records).map_err(|error| format!("{error:#}"))
        };
        let whole = include_str!("../../tests/fixtures/match/records-1.jsonl");
        let edited = format!("\u{feff}{}", whole.replace("finished", " Finished"));
        assert_eq!(read(&edited).unwrap(), read(whole).unwrap());
        assert!(read(&whole.replace("finished", "")).unwrap_err().contains("its reason is \"\""));
    }

    #[test]
    fn a_file_cut_at_any_byte_gives_up_its_whole_records() {
        let whole = include_bytes!("../../tests/fixtures/match/records-1.jsonl");
        for length in 0..=whole.len() {
            let (cut, mut count) = (&whole[..length], 0);
            let tail = read_entries(cut, |_: MatchRecord| {
                count += 1;
                Ok(())
            });
            let tail = tail.unwrap_or_else(|error| panic!("at {length}: {error:#}"));
            assert_eq!(count, cut.iter().filter(|&&byte| byte == b'}').count());
            assert_eq!(tail.is_torn, !matches!(cut.last(), None | Some(b'}' | b'\n')));
        }
    }
}
