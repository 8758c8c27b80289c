//! Telling whether a file holds the kind of thing that is about to be written to it.

use std::fs::File;
use std::io::{self, Read, Seek};

/// Enough of a file to hold any magic, and the first line of a list.
const HEAD_BYTES: usize = 4096;

/// What a file holds, as seen by an output of some [`Kind`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Content {
    /// No bytes, or only white space.
    Nothing,
    One,
    /// A collection of records.
    Several,
    /// Something of another kind.
    Other,
}

/// Judges a file by its first bytes, less any byte-order mark and white space, and by all of it.
pub(crate) type Survey = fn(head: &[u8], whole: File) -> Content;

#[derive(Clone, Copy, Debug)]
enum Test {
    Beginnings(&'static [&'static [u8]]),
    Survey(Survey),
}

/// A kind of file. `crate::kinds` lists them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Kind {
    /// As in "it holds something other than NAME".
    pub(super) name: &'static str,
    pub(super) is_irreplaceable: bool,
    test: Test,
}

impl Kind {
    /// The files that start with one of these `beginnings`.
    pub const fn beginning(name: &'static str, beginnings: &'static [&'static [u8]]) -> Self {
        Self { name, is_irreplaceable: false, test: Test::Beginnings(beginnings) }
    }

    pub const fn surveyed(name: &'static str, survey: Survey) -> Self {
        Self { name, is_irreplaceable: false, test: Test::Survey(survey) }
    }

    /// Such a file gathers work over many runs, so not even another of its kind replaces it.
    pub const fn irreplaceable(self) -> Self {
        Self { is_irreplaceable: true, ..self }
    }

    pub(super) fn survey(self, mut file: &File) -> io::Result<Content> {
        let mut bytes = Vec::new();
        file.rewind()?;
        file.take(HEAD_BYTES as u64).read_to_end(&mut bytes)?;
        file.rewind()?;
        let head = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii_start();
        Ok(match self.test {
            _ if head.is_empty() && bytes.len() < HEAD_BYTES => Content::Nothing,
            Test::Survey(survey) => survey(head, file.try_clone()?),
            Test::Beginnings(known) if known.iter().any(|start| head.starts_with(start)) => Content::One,
            Test::Beginnings(_) => Content::Other,
        })
    }
}
