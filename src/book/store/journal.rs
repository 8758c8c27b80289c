//! flank's own format, version 2: a header, and then one entry for each save.
//!
//! An entry holds a run of records, and says how many of the runs before it still count. The header's
//! *commit* is written last and says where the entries end, so a save that is cut off leaves the book
//! as it was, and yet a truncated file is known for what it is.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use super::Origin;
use super::run::{BLOCK_RECORDS, Run, SharedBytes, Stored};
use crate::book::{Book, Census, Record};
use crate::sys::framing::{self, CHECKSUM_BYTES, Damage, Framing};

pub(super) const FRAMING: Framing = Framing { magic: *b"FLANKBOK", name: "book", version: 2 };
pub(in crate::book) const HEADER_BYTES: usize = framing::HEADER_BYTES + size_of::<Commit>();

/// Which state a file is in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, packed)]
pub(in crate::book) struct Commit {
    /// Of the last entry's head and block checksums, going on from the checksum of the entry before it.
    pub checksum: u32,
    /// Where the last entry ends. It is 0 for a book in any other format.
    pub length: u64,
}

/// The start of an entry. The records follow, and then the checksum of each block of them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Head {
    kept_runs: u32,
    records: u32,
    /// Of the whole book as this entry leaves it.
    census: Census,
}

impl Commit {
    const EMPTY: Self = Self { checksum: 0, length: HEADER_BYTES as u64 };

    pub fn of(header: &[u8]) -> Option<Self> {
        header.get(framing::HEADER_BYTES..HEADER_BYTES).map(bytemuck::pod_read_unaligned)
    }

    /// The state after one more entry.
    fn after(self, head: &Head, block_checksums: &[u8]) -> Self {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.checksum);
        hasher.update(bytemuck::bytes_of(head));
        hasher.update(block_checksums);
        Self { checksum: hasher.finalize(), length: self.length + entry_bytes(head.records.into()) }
    }
}

pub(in crate::book) fn entry_bytes(records: u64) -> u64 {
    let checksums = records.div_ceil(BLOCK_RECORDS as u64) * CHECKSUM_BYTES as u64;
    size_of::<Head>() as u64 + records * size_of::<Record>() as u64 + checksums
}

/// Reads the heads of the entries, and none of their records.
pub(in crate::book) fn open(shared: &SharedBytes, origin: Origin) -> Result<Book, Damage> {
    let bytes = (**shared).as_ref();
    let commit = Commit::of(bytes).ok_or(Damage::Truncated)?;
    let bytes =
        usize::try_from(commit.length).ok().and_then(|end| bytes.get(..end)).ok_or(Damage::Truncated)?;
    let (mut so_far, mut runs, mut census) = (Commit::EMPTY, Vec::new(), None);
    while so_far.length < commit.length {
        let start = so_far.length as usize + size_of::<Head>();
        let head = bytes.get(so_far.length as usize..start).ok_or(Damage::Corrupt)?;
        let head: Head = bytemuck::pod_read_unaligned(head);
        let end = so_far.length + entry_bytes(head.records.into());
        if end > commit.length || head.kept_runs as usize > runs.len().min(MOST_RUNS) {
            return Err(Damage::Corrupt);
        }
        let records = start..start + head.records as usize * size_of::<Record>();
        so_far = so_far.after(&head, &bytes[records.end..end as usize]);
        runs.truncate(head.kept_runs as usize);
        runs.push(records);
        census = Some(head.census);
    }
    let census = census.filter(|_| so_far == commit).ok_or(Damage::Corrupt)?;
    let runs = runs.into_iter().map(|records| Arc::new(Run::Stored(Stored::new(shared.clone(), records))));
    Ok(Book::new(runs.collect(), census, Origin { commit, ..origin }))
}

/// Each run is several times as long as the next, so no sound file comes near this.
const MOST_RUNS: usize = 32;

#[cfg(feature = "cli")]
pub(in crate::book) use writing::{append, write};

#[cfg(feature = "cli")]
mod writing {
    use std::fs::File;
    use std::io::{self, Seek, SeekFrom, Write};

    use itertools::Itertools;

    use super::*;

    /// Writes a file of one entry. It goes through the records twice, so as to hold none of them.
    pub fn write(book: &Book, out: &mut dyn Write) -> io::Result<()> {
        let head = Head { kept_runs: 0, records: book.0.census.positions, census: book.0.census };
        let checksums = block_checksums(book.records());
        out.write_all(&FRAMING.header())?;
        out.write_all(bytemuck::bytes_of(&Commit::EMPTY.after(&head, &checksums)))?;
        out.write_all(bytemuck::bytes_of(&head))?;
        book.records().try_for_each(|record| out.write_all(bytemuck::bytes_of(&record)))?;
        out.write_all(&checksums)
    }

    /// Adds the last run of `book` to a file in the state `commit`, whose first runs are the book's others.
    pub fn append(book: &Book, mut file: &File, commit: Commit) -> io::Result<Commit> {
        let Some((last, kept)) = book.0.runs.split_last() else { return Ok(commit) };
        let records = last.slices().concat();
        let head =
            Head { kept_runs: kept.len() as u32, records: records.len() as u32, census: book.0.census };
        let checksums = block_checksums(records.iter().copied());
        file.seek(SeekFrom::Start(commit.length))?;
        for part in [bytemuck::bytes_of(&head), bytemuck::cast_slice(&records), &checksums] {
            file.write_all(part)?;
        }
        file.sync_data()?;
        let commit = commit.after(&head, &checksums);
        file.seek(SeekFrom::Start(framing::HEADER_BYTES as u64))?;
        file.write_all(bytemuck::bytes_of(&commit))?;
        file.sync_data().map(|()| commit)
    }

    fn block_checksums(records: impl Iterator<Item = Record>) -> Vec<u8> {
        let checksum = |block: Vec<Record>| crc32fast::hash(bytemuck::cast_slice(&block)).to_le_bytes();
        records.chunks(BLOCK_RECORDS).into_iter().flat_map(|block| checksum(block.collect())).collect()
    }
}
