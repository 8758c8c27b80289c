//! Files that are only appended to, so that a killed run can be resumed.
//!
//! Each record is appended in one write. A kill can therefore damage only the last one, and a power
//! cut can also leave zeros where data was to be. Both are the *torn tail*, which resuming cuts off.
//! [`replay`] reads every such file; `json_lines` builds on it for those that are text.

#[cfg(feature = "cli")]
pub(crate) mod json_lines;

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::output::{self, Cause, OutputError, Target};

/// A longer run of zeros is no lost write, and a device could give them for ever.
const MOST_ZEROS: usize = 64 << 20;

/// What the reader of one record found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Found {
    Whole,
    /// Less than a record, which is an error unless only zeros follow.
    Torn,
}

/// How many bytes of a journal are whole records, and how many follow them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Replayed {
    pub whole: u64,
    pub torn: u64,
}

/// Calls `read_record` until `source` ends. Each call must read one record, or fail.
pub(crate) fn replay<E: From<io::Error>>(
    source: impl Read,
    mut read_record: impl FnMut(&mut dyn BufRead) -> Result<Found, E>,
) -> Result<Replayed, E> {
    // The limit is never reached; its fall counts the bytes read.
    let mut reader = BufReader::with_capacity(1 << 16, source).take(u64::MAX);
    let mut whole = 0;
    while !reader.fill_buf()?.is_empty() {
        let found = read_record(&mut reader)?;
        match found {
            Found::Whole => whole = u64::MAX - reader.limit(),
            Found::Torn if only_zeros_follow(&mut reader)? => {
                return Ok(Replayed { whole, torn: u64::MAX - reader.limit() - whole });
            }
            Found::Torn => {
                let fault = format!("the record at byte {whole} is damaged, and it is not the last");
                return Err(io::Error::new(io::ErrorKind::InvalidData, fault).into());
            }
        }
    }
    Ok(Replayed { whole, torn: 0 })
}

/// Reads on while there are zeros, and says whether the file ends there.
pub(crate) fn only_zeros_follow(reader: &mut dyn BufRead) -> io::Result<bool> {
    let mut zeros = 0;
    while let length @ 1.. = reader.fill_buf()?.len() {
        zeros += length;
        if zeros > MOST_ZEROS || reader.fill_buf()?.iter().any(|&byte| byte != 0) {
            return Ok(false);
        }
        reader.consume(length);
    }
    Ok(true)
}

/// `bytes` without the zeros at their end.
pub(crate) fn before_zeros(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)]
}

/// An open journal. No other process can open it as one, but any can read it.
#[derive(Debug)]
pub(crate) struct Journal {
    /// As the user gave it.
    path: PathBuf,
    file: File,
    length: u64,
    is_stream: bool,
}

impl Journal {
    /// Makes the checks of [`Output::update`](output::Output::update), and creates the file if need be.
    pub fn open(path: &Path, inputs: &[&Path]) -> Result<Self, OutputError> {
        let open = || -> Result<Self, Cause> {
            let (file, length, is_stream) = match Target::find(path, inputs)? {
                Target::Stream(stream) => (stream, 0, true),
                Target::File(file) => {
                    let mut file = open_as_only_writer(&file)?;
                    let length = file.seek(SeekFrom::End(0))?;
                    (file, length, false)
                }
            };
            Ok(Self { path: path.to_owned(), file, length, is_stream })
        };
        open().map_err(|cause| OutputError::new(path, cause))
    }

    /// Like [`open`](Self::open), for the results of a run, which `--overwrite` discards.
    pub fn open_results(path: &Path, inputs: &[&Path]) -> Result<Self, OutputError> {
        let mut journal = Self::open(path, inputs)?;
        if output::overwrites() {
            journal.truncate(0)?;
        }
        Ok(journal)
    }

    /// Whether it is a device or a pipe, which holds nothing to resume from.
    pub fn is_stream(&self) -> bool {
        self.is_stream
    }

    pub fn len(&self) -> u64 {
        self.length
    }

    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    /// Lets `read` see the file from its start.
    pub fn read<T, E: From<io::Error>>(
        &mut self,
        read: impl FnOnce(&mut dyn BufRead) -> Result<T, E>,
    ) -> Result<T, E> {
        if self.is_stream {
            return read(&mut io::empty());
        }
        self.file.rewind()?;
        let found = read(&mut BufReader::new(&self.file));
        self.file.seek(SeekFrom::End(0))?;
        found
    }

    /// [Replays](replay) the file and then cuts off any torn tail. An error leaves the file whole.
    pub fn resume<E: From<io::Error>>(
        &mut self,
        read_record: impl FnMut(&mut dyn BufRead) -> Result<Found, E>,
    ) -> Result<Replayed, E> {
        let replayed = self.read(|file| replay(file, read_record))?;
        if replayed.torn > 0 {
            self.truncate(replayed.whole).map_err(io::Error::from)?;
        }
        Ok(replayed)
    }

    /// Keeps only the first `length` bytes.
    pub fn truncate(&mut self, length: u64) -> Result<(), OutputError> {
        if !self.is_stream {
            let end = self.file.set_len(length).and_then(|()| self.file.seek(SeekFrom::End(0)));
            self.length = end.map_err(|error| OutputError::new(&self.path, error))?;
        }
        Ok(())
    }

    /// Adds whole records, unbuffered, so that they are safe from then on if the process is killed.
    pub fn append(&mut self, records: &[u8]) -> Result<(), OutputError> {
        if let Err(error) = self.file.write_all(records) {
            // After a full disk, leave no part of a record for the next one to follow.
            self.truncate(self.length).ok();
            return Err(OutputError::new(&self.path, error));
        }
        self.length += records.len() as u64;
        Ok(())
    }
}

/// Not in append mode, in which Windows can neither shorten a file nor lock it.
fn open_as_only_writer(path: &Path) -> Result<File, Cause> {
    let mut options = File::options();
    options.read(true).write(true).create(true).truncate(false);
    // A lock on Windows would shut readers out too. Sharing the file for reading only does not.
    #[cfg(windows)]
    {
        const FILE_SHARE_READ: u32 = 1;
        std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, FILE_SHARE_READ);
    }
    let file = options.open(path)?;
    #[cfg(not(windows))]
    output::lock_exclusively(&file)?;
    Ok(file)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_line(reader: &mut dyn BufRead) -> io::Result<Found> {
        let mut line = String::new();
        reader.read_line(&mut line)?;
        match line.strip_suffix('\n') {
            Some("foreign") => Err(io::Error::other("not ours")),
            Some(_) => Ok(Found::Whole),
            None => Ok(Found::Torn),
        }
    }

    #[test]
    fn only_a_torn_tail_is_cut_and_only_a_second_writer_is_kept_out() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("journal");
        std::fs::write(&path, "one\ntw").unwrap();
        let mut journal = Journal::open(&path, &[]).unwrap();
        assert!(Journal::open(&path, &[]).unwrap_err().is_busy());
        assert_eq!(journal.resume(read_line).unwrap(), Replayed { whole: 4, torn: 2 });
        journal.append(b"foreign\nthr").unwrap();
        assert!(journal.resume(read_line).is_err());
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "one\nforeign\nthr");
    }
}
