//! A book's file, which other processes may be adding to as well.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Draft;
use crate::book::store::Origin;
use crate::book::store::journal::{self, Commit};
use crate::book::{Book, BookError, BookFormat};
use crate::sys::output::{Output, OutputError};

/// How long to wait for another process, whose save may have to write a large book anew.
pub(crate) const LOCK_PATIENCE: Duration = Duration::from_secs(60);
/// A smaller book is always written anew, which costs no more than adding to it.
const FEWEST_POSITIONS_APPENDED_TO: usize = 4096;

pub(crate) struct SharedFile {
    output: Output,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum SaveError {
    #[error(transparent)]
    Read(#[from] BookError),
    #[error(transparent)]
    Write(#[from] OutputError),
    #[error("cannot write to {}: {}", .0.display(), .1)]
    Append(PathBuf, std::io::Error),
    #[error("flank adds only to its own books: make one with `flank book merge {} --out NEW`", .0.display())]
    Foreign(PathBuf),
}

impl SharedFile {
    /// Checks that `path` can be written and is none of `inputs`.
    pub fn open(path: &Path, inputs: &[&Path]) -> Result<Self, SaveError> {
        Ok(Self { output: Output::update(path, inputs)? })
    }

    /// The book in the file, which is `known` itself if nobody has saved since that was read. `None` if
    /// there is no file, or only a device such as `/dev/null`.
    pub fn read(&self, known: &Book) -> Result<Option<Book>, SaveError> {
        let path = self.output.path();
        if !path.is_file() {
            return Ok(None);
        }
        let mut header = [0; journal::HEADER_BYTES];
        if File::open(path).and_then(|mut file| file.read_exact(&mut header)).is_err() {
            // Loading names the cause.
            return Ok(Some(Book::load(path)?));
        }
        let commit = known.0.origin.commit;
        if BookFormat::of(&header).is_some_and(BookFormat::is_foreign) {
            Err(SaveError::Foreign(path.to_owned()))
        } else if commit.length > 0 && Commit::of(&header) == Some(commit) {
            Ok(Some(known.clone()))
        } else {
            Ok(Some(Book::load(path)?))
        }
    }

    /// Saves the draft's changes on top of whatever other processes have saved, and returns the result.
    pub fn save(&self, draft: &Draft) -> Result<Book, SaveError> {
        draft.base().check()?;
        let _lock = self.output.lock(LOCK_PATIENCE)?;
        let Some(stored) = self.read(draft.base())? else { return self.replace(&draft.to_book()) };
        let rebased = (stored.checksum() != draft.base().checksum()).then(|| draft.rebased(stored.clone()));
        let draft = rebased.as_ref().unwrap_or(draft);
        if !draft.has_changes() {
            return Ok(stored);
        }
        let (grown, commit) = (draft.to_book(), stored.0.origin.commit);
        grown.check()?;
        let lengths = 1..=2 * journal::entry_bytes(grown.len() as u64);
        if grown.len() < FEWEST_POSITIONS_APPENDED_TO
            || grown.settled_runs() == 0
            || !lengths.contains(&{ commit.length })
        {
            return self.replace(&grown);
        }
        let (grown, path) = (grown.compacted()?, self.output.path());
        let commit =
            File::options().write(true).open(path).and_then(|file| journal::append(&grown, &file, commit));
        let commit = commit.map_err(|error| SaveError::Append(path.to_owned(), error))?;
        Ok(Book::new(grown.0.runs.clone(), grown.0.census, Origin { commit, ..stored.0.origin.clone() }))
    }

    fn replace(&self, book: &Book) -> Result<Book, SaveError> {
        book.verify()?;
        self.output.replace(|out| book.write(BookFormat::Flank, out))?;
        self.read(&Book::default())?.map_or_else(|| Ok(book.compacted()?), Ok)
    }
}
