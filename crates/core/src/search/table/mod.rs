//! The transposition table that all threads share.
//!
//! An entry holds the whole board, so there are no false hits, and a sequence number, so there are
//! no torn reads. Only a prefix of the memory is in use, which grows with the search: a small
//! problem stays in the cache, and clearing costs no more than the search did.
#![allow(unsafe_code)]

mod entry;
mod growth;
mod seqlock;

use std::io;
use std::ptr::NonNull;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
// `tests/interleavings.rs` compiles `seqlock` against a model of `atomic` instead.
use std::sync::atomic::{self, AtomicBool, AtomicU64, AtomicUsize};

use bytemuck::Zeroable;
pub(super) use entry::Entry;
use growth::{Growth, Piece};
use seqlock::SeqLock;

use crate::board::Board;
use crate::board::kernels::prefetch;
use crate::sys::memory::Pages;
use crate::sys::threads::{Helpers, lock};

const MIN_BUCKETS: usize = 256;
/// 16 MB. Less is not worth waking the other threads for.
const BUCKETS_CLEARED_AT_ONCE: usize = 1 << 18;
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
    growth: Mutex<Growth>,
    /// Whether `growth` may have work, so that nobody locks it for nothing.
    is_growing: AtomicBool,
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
            growth: Growth::at(MIN_BUCKETS).into(),
            is_growing: false.into(),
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

    pub fn clear(&mut self, helpers: Option<&Helpers>) {
        let active = std::mem::replace(self.active.get_mut(), MIN_BUCKETS);
        // SAFETY: the active buckets are within the mapping, and `&mut self` excludes other users.
        let bytes = unsafe {
            std::slice::from_raw_parts_mut(self.first.as_ptr().cast::<u8>(), active * size_of::<Bucket>())
        };
        let pieces = Mutex::new(bytes.chunks_mut(BUCKETS_CLEARED_AT_ONCE * size_of::<Bucket>()));
        let clear = || std::iter::from_fn(|| lock(&pieces).next()).for_each(|piece| piece.fill(0));
        match helpers.filter(|_| active > BUCKETS_CLEARED_AT_ONCE) {
            Some(helpers) => helpers.run_beside(|_| clear(), clear),
            None => clear(),
        }
        lock(&self.growth).cancel(MIN_BUCKETS);
    }

    /// How many entries it holds before it should grow, if it still can.
    pub fn room(&self) -> u64 {
        let buckets = self.buckets().len();
        if buckets < self.capacity { 2 * buckets as u64 } else { u64::MAX }
    }

    /// Begins to grow to hold about `entries`, as far as the memory allows, unless it is growing already. Then it
    /// [helps](Self::help_to_grow).
    pub fn reserve(&self, entries: u64, interrupted: impl Fn() -> bool) {
        let wanted = usize::try_from(entries / 2).unwrap_or(usize::MAX).min(self.capacity);
        if wanted > self.buckets().len() {
            let (mut growth, size) = (lock(&self.growth), self.buckets().len());
            if wanted > size && growth.is_done(size) {
                growth.target = wanted.max(2 * size).min(self.capacity);
                self.is_growing.store(true, Relaxed);
            }
        }
        self.help_to_grow(interrupted);
    }

    /// Does pieces of any growth, until none is ready or it is `interrupted`. An entry is not found between the change
    /// of size and its move, and one that is stored meanwhile may be lost, which is harmless.
    #[inline]
    pub fn help_to_grow(&self, interrupted: impl Fn() -> bool) {
        while self.is_growing.load(Relaxed) && !interrupted() {
            if !self.grow_by_a_piece() {
                break;
            }
        }
    }

    fn grow_by_a_piece(&self) -> bool {
        let mut growth = lock(&self.growth);
        let mut size = self.buckets().len();
        let piece = growth.take(&mut size);
        self.active.store(size, Relaxed);
        self.is_growing.store(!growth.is_done(size), Relaxed);
        drop(growth);
        match piece {
            Some(Piece::Supply(buckets)) => {
                for bucket in buckets.clone().step_by(BUCKETS_PER_PAGE) {
                    // A write, because some kernels give a page that is read first no huge page.
                    // SAFETY: the bucket is within the mapping, and its first word is an atomic.
                    unsafe { self.first.add(bucket).cast::<AtomicU64>().as_ref() }.store(0, Relaxed);
                }
                lock(&self.growth).note_supplied(buckets.len());
            }
            Some(Piece::Move(buckets)) => {
                for slot in self.buckets()[buckets].iter().rev().flat_map(|bucket| &bucket.0) {
                    if let Some((board, entry)) = slot.read()
                        && entry.depth > 0
                    {
                        slot.update(Board::default(), Entry::zeroed());
                        self.insert(board, entry);
                    }
                }
            }
            None => return false,
        }
        true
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
        table.clear(None);
        table.reserve(u64::MAX, || false);
        assert!(boards.iter().all(|&board| table.probe(board).is_none()));
    }

    #[test]
    fn an_interrupted_growth_leaves_no_fresh_page_in_use_and_is_taken_up_again() {
        let (table, asked) = (Table::new(12).unwrap(), Cell::new(0));
        // Six pieces supply the memory.
        for expected in [MIN_BUCKETS, table.capacity] {
            asked.set(0);
            table.reserve(u64::MAX, || asked.replace(asked.get() + 1) >= 4);
            assert_eq!(table.buckets().len(), expected);
        }
    }

    #[test]
    fn threads_share_growing_and_clearing() {
        let (mut table, helpers) = (Table::new(40).unwrap(), Helpers::new(3).unwrap());
        let mut rng = fastrand::Rng::with_seed(2);
        let entry = Entry::new(5, Selectivity::None, [Units(0), Units(1)], Units(9), Square::from_index(0));
        let boards: Vec<_> = (0..20_000).map(|_| random_board(&mut rng, 20)).collect();
        let found = |table: &Table| boards.iter().filter(|&&board| table.probe(board).is_some()).count();
        table.reserve(100_000, || false);
        boards.iter().for_each(|&board| table.store(board, entry));
        let before = found(&table);

        table.reserve(u64::MAX, || true);
        let grow = || {
            while table.is_growing.load(Relaxed) {
                table.help_to_grow(|| false);
            }
        };
        helpers.run_beside(|_| grow(), grow);
        assert_eq!(table.buckets().len(), table.capacity);
        assert!(before > 19_000 && found(&table) > before - 200, "{} of {before}", found(&table));
        table.clear(Some(&helpers));
        table.reserve(u64::MAX, || false);
        assert_eq!(found(&table), 0);
    }
}
