//! Opening a book's file in a time that does not grow with its size.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use super::{BookError, BookFormat, Cause, journal};
use crate::book::Book;
use crate::sys::framing::Damage;

/// A file up to this size is copied, so that nothing that happens to it later can matter.
const MOST_BYTES_COPIED: u64 = 4 << 20;
/// Up to this size, all the checksums are tested at once. That takes about 20 ms.
const MOST_BYTES_CHECKED: u64 = 64 << 20;

impl Book {
    /// Opens a book of flank, Edax (`book.dat`) or Egaroucid (`.egbk3`).
    ///
    /// A large book of flank's own is mapped into memory, and beyond 64 MB each part is checked when
    /// it is first used. If one proves damaged, the book logs an error and has no moves from then on.
    ///
    /// # Errors
    /// If the file cannot be read, is not a book, has a later format version, or is damaged.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, BookError> {
        let path = path.as_ref();
        let named = |cause: Cause| BookError { path: Some(path.to_owned()), cause };
        let unreadable = |error| named(Damage::Io(error).into());
        let mut file = File::open(path).map_err(unreadable)?;
        let mut bytes = Vec::new();
        file.by_ref().take(journal::HEADER_BYTES as u64).read_to_end(&mut bytes).map_err(unreadable)?;
        BookFormat::of(&bytes).ok_or_else(|| named(Cause::NoBook))?;
        let length = file.metadata().map_err(unreadable)?.len();
        if length <= MOST_BYTES_COPIED {
            file.read_to_end(&mut bytes).map_err(unreadable)?;
            let book = Self::parse(Arc::new(bytes), Some(path.to_owned()))?;
            return book.verify().map(|()| book);
        }
        let open = || Self::parse(Arc::new(map(&file).map_err(unreadable)?), Some(path.to_owned()));
        // A save between the mapping and the reading of the header makes the file seem truncated.
        let book = open().or_else(|error| match error.cause {
            Cause::Own(Damage::Truncated) => open(),
            _ => Err(error),
        })?;
        let is_sound = length > MOST_BYTES_CHECKED || book.0.runs.iter().all(|run| run.has_right_checksums());
        book.corrupt_unless(is_sound).map(|()| book)
    }
}

#[allow(unsafe_code)]
fn map(file: &File) -> std::io::Result<memmap2::Mmap> {
    // SAFETY: flank never changes or cuts off a record that a book's file holds. It appends, or puts
    // another file in its place. The header does change, but it is copied out once, on opening.
    unsafe { memmap2::Mmap::map(file) }
}
