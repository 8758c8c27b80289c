//! A *run*: records in the order of their boards, wherever they lie.

use std::ops::Range;
use std::panic::RefUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::packed::Packed;
use crate::board::Board;
use crate::book::Record;

/// The records that share a checksum.
pub(super) const BLOCK_RECORDS: usize = 1024;

/// The bytes of a file, copied or mapped.
pub(in crate::book) type SharedBytes = Arc<dyn AsRef<[u8]> + Send + Sync + RefUnwindSafe>;

pub(in crate::book) enum Run {
    Memory(Vec<Record>),
    Stored(Stored),
    Packed(Box<Packed<'static>>),
}

impl Run {
    pub fn find(&self, board: Board) -> Option<Record> {
        let search =
            |records: &[Record]| Some(records[records.binary_search_by_key(&board, Record::board).ok()?]);
        match self {
            Self::Memory(records) => search(records),
            Self::Stored(stored) => stored.find(board),
            Self::Packed(packed) => search(packed.layer(board.empties())?),
        }
    }

    #[cfg(feature = "cli")]
    pub fn len(&self) -> usize {
        match self {
            Self::Memory(records) => records.len(),
            Self::Stored(stored) => stored.records().len(),
            Self::Packed(packed) => packed.census.positions as usize,
        }
    }

    /// All its records, in sorted slices that share no board.
    pub fn slices(&self) -> Vec<&[Record]> {
        match self {
            Self::Memory(records) => vec![records],
            Self::Stored(stored) => vec![stored.records()],
            Self::Packed(packed) => (0..=64).filter_map(|empties| packed.layer(empties)).collect(),
        }
    }

    pub fn is_damaged(&self) -> bool {
        matches!(self, Self::Stored(stored) if stored.is_damaged.load(Relaxed))
    }

    pub fn has_right_checksums(&self) -> bool {
        let Self::Stored(stored) = self else { return true };
        (0..stored.is_checked.len()).all(|block| stored.check(block))
    }

    pub fn is_sound(&self) -> bool {
        self.slices().into_iter().all(are_sound)
    }
}

pub(super) fn are_sound(records: &[Record]) -> bool {
    records.iter().all(Record::is_sound) && records.is_sorted_by(|a, b| a.board() < b.board())
}

/// Records that are used where they lie in a file. Each block is checked when it is first needed.
pub(in crate::book) struct Stored {
    bytes: SharedBytes,
    records: Range<usize>,
    /// Where the checksum of the first block begins.
    checksums: usize,
    is_checked: Box<[AtomicBool]>,
    is_damaged: AtomicBool,
}

impl Stored {
    /// The checksums follow the records.
    pub(super) fn new(bytes: SharedBytes, records: Range<usize>) -> Self {
        let blocks = (records.len() / size_of::<Record>()).div_ceil(BLOCK_RECORDS);
        let is_checked = (0..blocks).map(|_| AtomicBool::new(false)).collect();
        Self { bytes, checksums: records.end, records, is_checked, is_damaged: AtomicBool::new(false) }
    }

    fn records(&self) -> &[Record] {
        bytemuck::cast_slice(&(*self.bytes).as_ref()[self.records.clone()])
    }

    fn find(&self, board: Board) -> Option<Record> {
        let records = self.records();
        let place = records.partition_point(|record| record.board() < board);
        // Damage elsewhere could lead the search astray, but never to two sound records around the board.
        let mut around = place.saturating_sub(1)..records.len().min(place + 1);
        let is_sound = around.all(|place| self.check(place / BLOCK_RECORDS));
        records.get(place).copied().filter(|record| is_sound && record.board() == board)
    }

    fn check(&self, block: usize) -> bool {
        if self.is_checked[block].load(Relaxed) {
            return true;
        }
        let records = self.records().chunks(BLOCK_RECORDS).nth(block).unwrap_or_default();
        let found = crc32fast::hash(bytemuck::cast_slice(records)).to_le_bytes();
        let is_right = (*self.bytes).as_ref()[self.checksums + block * found.len()..].starts_with(&found);
        self.is_checked[block].store(is_right, Relaxed);
        if !is_right && !self.is_damaged.swap(true, Relaxed) {
            log::error!("the book is corrupt, and is no longer used");
        }
        is_right
    }
}
