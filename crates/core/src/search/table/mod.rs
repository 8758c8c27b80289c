//! The transposition table that all threads share.
//!
//! An entry holds the whole board, so there are no false hits, and a sequence number, so there are
//! no torn reads. Only a prefix of the memory is in use, which grows with the search: a small
//! problem stays in the cache, and clearing costs no more than the search did.
#![allow(unsafe_code)]

mod entry;
mod seqlock;

use std::io;
use std::ptr::NonNull;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
// `tests/interleavings.rs` compiles `seqlock` against a model of `atomic` instead.
use std::sync::atomic::{self, AtomicU64, AtomicUsize};

use bytemuck::Zeroable;
pub(super) use entry::Entry;
use seqlock::SeqLock;

use crate::board::Board;
use crate::board::kernels::prefetch;
use crate::sys::memory::Pages;

const MIN_BUCKETS: usize = 256;
/// No system has pages smaller than 4 KB.
const BUCKETS_PER_PAGE: usize = 4096 / size_of::<Bucket>();

#[repr(transparent)]
struct Slot(SeqLock);

impl Slot {
    #[inline(always)]
    fn decode([mover, opponent, entry]: [u64; 3]) -> (Board, Entry) {
        (Board { mover, opponent }, bytemuck::cast(entry))
    }

    /// May mix the words of two writes.
    #[inline(always)]
    fn peek(&self) -> (Board, Entry) {
        Self::decode(self.0.peek())
    }

    #[inline(always)]
    fn read(&self) -> Option<(Board, Entry)> {
        self.0.read().map(Self::decode)
    }

    #[inline(always)]
    fn update(&self, board: Board, entry: Entry) {
        self.0.update(|old| {
            let (old_board, old) = Self::decode(old);
            let entry = if old_board == board { entry.merged(old) } else { entry };
            [board.mover, board.opponent, bytemuck::cast(entry)]
        });
    }
}

#[repr(C, align(64))]
struct Bucket([Slot; 2]);

pub(super) struct Table {
    /// Points into `_memory`, which is reached in no other way.
    first: NonNull<Bucket>,
    capacity: usize,
    _memory: Pages,
    /// The buckets in use; never more than `capacity`. The others are all zeros.
    active: AtomicUsize,
    /// The buckets that the system has been made to supply; never fewer than `active`.
    supplied: Mutex<usize>,
    age: u8,
}

// SAFETY: the table owns the memory behind its pointer, and shares only atomics.
unsafe impl Send for Table {}
// SAFETY: as above.
unsafe impl Sync for Table {}

impl Table {
    pub fn new(megabytes: usize) -> io::Result<Self> {
        let bytes = megabytes.max(1).checked_mul(1 << 20).ok_or(io::ErrorKind::OutOfMemory)?;
        let mut memory = Pages::zeroed(bytes)?;
        let first = NonNull::from(memory.bytes_mut()).cast();
        Ok(Self {
            first,
            capacity: bytes / size_of::<Bucket>(),
            _memory: memory,
            active: MIN_BUCKETS.into(),
            supplied: MIN_BUCKETS.into(),
            age: 0,
        })
    }

    #[inline(always)]
    fn buckets(&self) -> &[Bucket] {
        // SAFETY: the memory is aligned to a cache line, holds `capacity` buckets and lives as long as
        // `self`; zeros are valid atomics.
        unsafe { std::slice::from_raw_parts(self.first.as_ptr(), self.active.load(Relaxed)) }
    }

    #[inline(always)]
    fn bucket(&self, board: Board) -> &Bucket {
        let buckets = self.buckets();
        &buckets[((u128::from(board.key()) * buckets.len() as u128) >> 64) as usize]
    }

    #[inline(always)]
    pub fn prefetch(&self, board: Board) {
        prefetch(self.bucket(board));
    }

    #[inline(always)]
    pub fn probe(&self, board: Board) -> Option<Entry> {
        for slot in &self.bucket(board).0 {
            if let Some((found, entry)) = slot.read()
                && found == board
            {
                return Some(entry);
            }
        }
        None
    }

    #[inline(always)]
    pub fn store(&self, board: Board, mut entry: Entry) {
        entry.age = self.age;
        self.insert(board, entry);
    }

    /// Takes the board's own slot, or else the slot worth less. An entry of this search counts eightfold.
    #[inline(always)]
    fn insert(&self, board: Board, entry: Entry) {
        let [first, second] = &self.bucket(board).0;
        let worth = |slot: &Slot| match slot.peek() {
            (found, _) if found == board => -1,
            (_, old) => i32::from(old.worth()) * if old.age == self.age { 8 } else { 1 },
        };
        (if worth(first) <= worth(second) { first } else { second }).update(board, entry);
    }

    /// Marks the entries stored so far as the first to be replaced.
    pub fn begin_search(&mut self) {
        self.age = self.age.wrapping_add(1);
    }

    pub fn clear(&mut self) {
        // SAFETY: the active buckets are within the mapping, and `&mut self` excludes other users.
        unsafe { self.first.write_bytes(0, *self.active.get_mut()) };
        self.active = MIN_BUCKETS.into();
    }

    /// How many entries it holds before it should grow, if it still can.
    pub fn room(&self) -> u64 {
        let buckets = self.buckets().len();
        if buckets < self.capacity { 2 * buckets as u64 } else { u64::MAX }
    }

    /// Touches fresh pages one at a time. Each can take milliseconds on a virtual machine, and a
    /// search would meet hundreds of them between two readings of its clock.
    fn supply(&self, supplied: &mut usize, buckets: usize, interrupted: impl Fn() -> bool) {
        while *supplied < buckets.min(self.capacity) && !interrupted() {
            // A write, because some kernels give a page that is read first no huge page.
            // SAFETY: the bucket is within the mapping, and its first word is an atomic.
            unsafe { self.first.add(*supplied).cast::<AtomicU64>().as_ref() }.store(0, Relaxed);
            *supplied += BUCKETS_PER_PAGE;
        }
    }

    /// Grows to hold about `entries`, as far as the memory allows, unless another thread is at it.
    /// Once `interrupted` says so it must keep saying so. Entries that have not been moved by then
    /// are lost, as are some that other threads store meanwhile, which is harmless.
    pub fn reserve(&self, entries: u64, interrupted: impl Fn() -> bool) {
        let Ok(mut supplied) = self.supplied.try_lock() else { return };
        let old = self.buckets();
        let wanted = usize::try_from(entries / 2).unwrap_or(usize::MAX).min(self.capacity);
        if wanted <= old.len() {
            return;
        }
        let size = wanted.max(2 * old.len()).min(self.capacity);
        self.supply(&mut supplied, size, &interrupted);
        if interrupted() {
            return;
        }
        self.active.fetch_max(size, Relaxed);
        // Entries only move up, so going down meets none twice.
        for (index, bucket) in old.iter().enumerate().rev() {
            if index % 1024 == 0 && interrupted() {
                return;
            }
            for slot in &bucket.0 {
                if let Some((board, entry)) = slot.read()
                    && entry.depth > 0
                {
                    slot.update(Board::default(), Entry::zeroed());
                    self.insert(board, entry);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;
    use crate::board::Square;
    use crate::board::naive::random_board;
    use crate::search::selectivity::Selectivity;
    use crate::search::units::Units;

    #[test]
    fn growing_keeps_entries_and_clearing_drops_them() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut table = Table::new(3).unwrap();
        let mut boards: Vec<_> = (0..300).map(|_| random_board(&mut rng, 20)).collect();
        let entry = Entry::new(5, Selectivity::None, [Units(0), Units(1)], Units(9), Square::from_index(0));
        boards.iter().for_each(|&board| table.store(board, entry));
        boards.retain(|&board| table.probe(board).is_some());
        table.reserve(u64::MAX, || false);
        assert!(boards.len() > 200 && boards.iter().all(|&board| table.probe(board).is_some()));
        table.clear();
        table.reserve(u64::MAX, || false);
        assert!(boards.iter().all(|&board| table.probe(board).is_none()));
    }

    #[test]
    fn an_interrupted_growth_leaves_no_fresh_page_in_use_and_is_taken_up_again() {
        let table = Table::new(1).unwrap();
        let (asked, pages) = (Cell::new(0), (table.capacity - MIN_BUCKETS) / BUCKETS_PER_PAGE);
        for expected in [MIN_BUCKETS, table.capacity] {
            asked.set(0);
            table.reserve(u64::MAX, || asked.replace(asked.get() + 1) > 2 * pages / 3);
            assert_eq!(table.buckets().len(), expected);
        }
    }
}
