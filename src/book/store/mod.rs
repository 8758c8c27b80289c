//! Books as bytes: telling the formats apart, and reading and writing each.

mod edax;
mod egaroucid;
#[cfg(feature = "cli")]
mod export;
mod import;
pub(super) mod journal;
mod load;
mod packed;
#[cfg(feature = "cli")]
mod report;
mod run;
mod table;

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

pub(super) use run::Run;
use run::SharedBytes;
#[cfg(feature = "cli")]
pub(super) use table::Table;

use super::{Book, Census};
use crate::sys::framing::Damage;

pub(super) static BUILT_IN: &[u8] = flank_book::FILE;

/// The kinds of book file.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum BookFormat {
    /// flank's own, which is used in place and can be added to.
    #[default]
    Flank,
    /// flank's own in a quarter of the space, which has to be unpacked.
    Packed,
    Edax,
    Egaroucid,
}

/// Where a book came from.
#[derive(Clone, Default)]
pub(super) struct Origin {
    pub path: Option<PathBuf>,
    pub format: BookFormat,
    /// Tells one file from another.
    pub commit: journal::Commit,
}

/// A book that cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("cannot use the book{}: {cause}", path.as_ref().map(|path| format!(" {}", path.display())).unwrap_or_default())]
pub struct BookError {
    path: Option<PathBuf>,
    cause: Cause,
}

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error("it is not a flank book, nor one of Edax or Egaroucid")]
    NoBook,
    #[error(transparent)]
    Own(#[from] Damage),
    #[error("it is an {program} book, but {flaw}")]
    Foreign { program: &'static str, flaw: Flaw },
}

/// What is wrong with another program's book. Positions are counted from 1.
#[derive(Debug, thiserror::Error)]
enum Flaw {
    #[error("it has format version {found}, and flank reads version {known}")]
    Version { found: u8, known: u8 },
    #[error("it is truncated in its header")]
    TruncatedHeader,
    #[error("it is truncated at position {0}")]
    Truncated(usize),
    #[error("it is corrupt at position {0}")]
    Corrupt(usize),
}

impl BookFormat {
    #[cfg(feature = "cli")]
    pub fn is_foreign(self) -> bool {
        matches!(self, Self::Edax | Self::Egaroucid)
    }

    /// That of a file that begins with `bytes`.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        let magics: [(&[u8], _); 4] = [
            (&journal::FRAMING.magic, Self::Flank),
            (&packed::FRAMING.magic, Self::Packed),
            (edax::MAGIC, Self::Edax),
            (egaroucid::MAGIC, Self::Egaroucid),
        ];
        let known = magics.into_iter().find(|(magic, _)| bytes.starts_with(magic));
        known.map(|(_, format)| format)
    }
}

impl Book {
    /// The book inside the library. It is unpacked only as far into the game as it is asked about.
    pub fn built_in() -> Self {
        static BOOK: LazyLock<Book> = LazyLock::new(|| {
            let packed = Box::new(packed::open(BUILT_IN).expect("a test checks these bytes"));
            let census = packed.census;
            let checksum = BUILT_IN.last_chunk().copied().map_or(0, u32::from_le_bytes);
            let commit = journal::Commit { checksum, length: 0 };
            let origin = Origin { path: None, format: BookFormat::Packed, commit };
            Book::new(vec![Arc::new(Run::Packed(packed))], census, origin)
        });
        BOOK.clone()
    }

    /// Reads the bytes of a book of flank, Edax (`book.dat`) or Egaroucid (`.egbk3`).
    ///
    /// # Errors
    /// If they are not a book, have a later format version, or are damaged.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, BookError> {
        let book = Self::parse(Arc::new(bytes), None)?;
        book.verify().map(|()| book)
    }

    fn parse(shared: SharedBytes, path: Option<PathBuf>) -> Result<Self, BookError> {
        let read = || -> Result<Self, Cause> {
            let bytes = (*shared).as_ref();
            let mut origin = Origin {
                path: path.clone(),
                format: BookFormat::of(bytes).ok_or(Cause::NoBook)?,
                ..Origin::default()
            };
            let foreign = |program| move |flaw| Cause::Foreign { program, flaw };
            let records = match origin.format {
                BookFormat::Flank if journal::FRAMING.version_of(bytes)? > 1 => {
                    return Ok(journal::open(&shared, origin)?);
                }
                BookFormat::Flank => import::version_1(bytes)?,
                BookFormat::Packed => packed::read(bytes)?,
                BookFormat::Edax => edax::read(bytes).map_err(foreign("Edax"))?,
                BookFormat::Egaroucid => egaroucid::read(bytes).map_err(foreign("Egaroucid"))?,
            };
            // flank's files end in their own CRC-32, and with that included all would have the same one.
            origin.commit.checksum = crc32fast::hash(&bytes[..bytes.len() - size_of::<u32>()]);
            Ok(Self::from_records(records, origin))
        };
        read().map_err(|cause| BookError { path: path.clone(), cause })
    }

    /// Whether a look-up has met a block with a wrong checksum. The book then answers nothing more.
    pub(super) fn is_damaged(&self) -> bool {
        self.0.runs.iter().any(|run| run.is_damaged())
    }

    /// Checks every record, as is needed before going through all of them.
    pub(crate) fn verify(&self) -> Result<(), BookError> {
        let is_sound = self.0.runs.iter().all(|run| run.has_right_checksums() && run.is_sound());
        self.corrupt_unless(is_sound && Census::of(self.records()) == self.0.census)
    }

    pub(super) fn corrupt_unless(&self, is_sound: bool) -> Result<(), BookError> {
        let corrupt = || BookError { path: self.0.origin.path.clone(), cause: Damage::Corrupt.into() };
        is_sound.then_some(()).ok_or_else(corrupt)
    }
}
