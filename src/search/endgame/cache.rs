//! A thread's own table of exact bounds, small enough to stay in its L2 cache.

use std::io;

use bytemuck::{Pod, Zeroable};

use crate::board::{Board, Square};

/// 320 KB. Four times as much saves 2 % of the nodes, and pushes the weights out of the cache.
const MAX_BITS: u32 = 14;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed(4))]
struct Slot {
    mover: u64,
    opponent: u64,
    known: Known,
}

/// Bounds on the final score, in discs.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Known {
    pub lower: i8,
    pub upper: i8,
    /// The index of the move that gave `lower`, or more than 63.
    pub best: u16,
}

impl Known {
    const NOTHING: Self = Self { lower: -64, upper: 64, best: 64 };

    /// With the result of a test against `alpha` added.
    #[inline(always)]
    pub fn and(self, alpha: i32, score: i32, best: Square) -> Self {
        if score > alpha {
            Self { lower: score as i8, best: best.index() as u16, ..self }
        } else {
            Self { upper: score as i8, ..self }
        }
    }
}

pub(in crate::search) struct Cache {
    slots: Box<[Slot]>,
    /// Turns a key into an index.
    shift: u32,
    used: bool,
}

impl Cache {
    /// Smaller when there are very many threads, so that all together stay under 64 MB.
    pub fn new(threads: usize) -> io::Result<Self> {
        let bits = MAX_BITS.min(21 - threads.next_power_of_two().ilog2());
        let slots = bytemuck::try_zeroed_slice_box(1 << bits).map_err(|()| io::ErrorKind::OutOfMemory)?;
        Ok(Self { slots, shift: 64 - bits, used: false })
    }

    /// Needed only to make node counts repeat: the bounds themselves never go stale.
    pub fn clear(&mut self) {
        if std::mem::take(&mut self.used) {
            bytemuck::fill_zeroes(&mut self.slots);
        }
    }

    #[inline(always)]
    pub(super) fn index(&self, board: Board) -> usize {
        (board.key() >> self.shift) as usize
    }

    #[inline(always)]
    pub(super) fn get(&self, index: usize, board: Board) -> Known {
        let Slot { mover, opponent, known } = self.slots[index];
        if (mover ^ board.mover) | (opponent ^ board.opponent) == 0 { known } else { Known::NOTHING }
    }

    #[inline(always)]
    pub(super) fn set(&mut self, index: usize, board: Board, known: Known) {
        self.slots[index] = Slot { mover: board.mover, opponent: board.opponent, known };
        self.used = true;
    }
}
