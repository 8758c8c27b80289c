//! The plan of a table's growth, in pieces that any thread may take.
//!
//! First the system is made to supply the new memory. Then the table takes its new size, and the old entries move.

use std::ops::Range;

/// 2 MB, a huge page. One can take milliseconds to supply on a virtual machine, so the clock is read after each.
const SUPPLIED_AT_ONCE: usize = 1 << 15;
const MOVED_AT_ONCE: usize = 1 << 10;

/// Buckets to work on.
pub(super) enum Piece {
    Supply(Range<usize>),
    Move(Range<usize>),
}

/// All counts are of buckets.
pub(super) struct Growth {
    /// The size that the table is growing to, or has.
    pub target: usize,
    /// Those up to here have been supplied, or are being.
    supplied: usize,
    supplying: usize,
    /// Those below this still hold entries that belong elsewhere.
    unmoved: usize,
}

impl Growth {
    pub fn at(size: usize) -> Self {
        Self { target: size, supplied: size, supplying: 0, unmoved: 0 }
    }

    /// Forgets the plan, but not what the system has supplied.
    pub fn cancel(&mut self, size: usize) {
        (self.target, self.unmoved) = (size, 0);
    }

    pub fn is_done(&self, size: usize) -> bool {
        size == self.target && self.unmoved == 0
    }

    /// The next piece, if any is ready. `size` is the table's, which this raises once the memory is there.
    pub fn take(&mut self, size: &mut usize) -> Option<Piece> {
        if self.supplied < self.target {
            let first = self.supplied;
            self.supplied = self.target.min(first + SUPPLIED_AT_ONCE);
            self.supplying += self.supplied - first;
            return Some(Piece::Supply(first..self.supplied));
        }
        if *size < self.target && self.supplying == 0 {
            self.unmoved = std::mem::replace(size, self.target);
        }
        // Entries only move up, so going down meets none twice.
        let end = self.unmoved;
        self.unmoved = end.saturating_sub(MOVED_AT_ONCE);
        (end > 0).then_some(Piece::Move(self.unmoved..end))
    }

    pub fn note_supplied(&mut self, buckets: usize) {
        self.supplying -= buckets;
    }
}
