//! A thread's own table of exact bounds. It is small, because a probe that misses the CPU's nearest
//! caches costs more than the few further hits would save.

use std::io;

use bytemuck::{Pod, Zeroable};

use super::cold_path;
use crate::board::Board;
use crate::search::units::{Units, WholeDiscs};

/// 64 KB.
const SLOTS: usize = 4096;
/// No section has fewer than 2 to this power slots.
const LEAST_INDEX_BITS: u32 = 10;
/// The kinds of bound. An unused slot has neither.
const LOWER: u64 = 1;
const UPPER: u64 = 2;

/// The whole board in 16 bytes, with a bound on its score.
///
/// In place of the opponent's discs a slot holds a 64-bit key, from which they could be recovered
/// with the help of the mover's. The key's top bits are the slot's index, so they need not be stored:
///
/// ```text
/// key             | index: 10 | rest: 54 |
/// key_and_bound               | rest: 54 | kind: 2 | bound: 8 |
/// ```
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(16))]
struct Slot {
    mover: u64,
    key_and_bound: u64,
}

pub(super) struct Cache {
    slots: Box<[Slot; SLOTS]>,
    /// Set by whoever is about to store, so that clearing an untouched cache is free.
    pub(super) used: bool,
}

/// A board's slot, and the rest of its key.
#[inline(always)]
fn locate(board: Board, empties: usize) -> (usize, u64) {
    // Multiplying by an odd number can be undone, so no two boards with one mover share a key.
    let key = (board.mover.rotate_left(29) ^ board.opponent).wrapping_mul(0xd6e8_feb8_6659_fd93);
    // Sections by size, so that the many small nodes do not push out the few large ones.
    let (section, bits) = match empties {
        ..=7 => (0, LEAST_INDEX_BITS),
        8..=9 => (SLOTS / 4, LEAST_INDEX_BITS),
        _ => (SLOTS / 2, LEAST_INDEX_BITS + 1),
    };
    (section + (key >> (64 - bits)) as usize, key << LEAST_INDEX_BITS)
}

impl Cache {
    pub fn new() -> io::Result<Self> {
        Ok(Self { slots: bytemuck::try_zeroed_box().map_err(|()| io::ErrorKind::OutOfMemory)?, used: false })
    }

    /// Needed only to make node counts repeat: the bounds themselves never go stale.
    pub fn clear(&mut self) {
        if std::mem::take(&mut self.used) {
            bytemuck::fill_zeroes(&mut self.slots[..]);
        }
    }

    /// A bound that settles whether the score of `board`, which has `empties`, exceeds `alpha`.
    #[inline(always)]
    pub(super) fn get(&self, board: Board, empties: usize, alpha: WholeDiscs) -> Option<WholeDiscs> {
        let (index, rest) = locate(board, empties);
        let slot = &self.slots[index];
        if slot.mover != board.mover {
            return None;
        }
        cold_path();
        let found = slot.key_and_bound ^ rest;
        let bound = Units(i32::from(found as i8));
        (found >> 8 == kind(alpha, bound)).then_some(bound)
    }

    /// `bound` is the result of a test against `alpha`.
    #[inline(always)]
    pub(super) fn set(&mut self, board: Board, empties: usize, alpha: WholeDiscs, bound: WholeDiscs) {
        let (index, rest) = locate(board, empties);
        let key_and_bound = rest | kind(alpha, bound) << 8 | u64::from(bound.0 as u8);
        self.slots[index] = Slot { mover: board.mover, key_and_bound };
    }
}

#[inline(always)]
fn kind(alpha: WholeDiscs, bound: WholeDiscs) -> u64 {
    if bound > alpha { LOWER } else { UPPER }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::naive::random_board;

    #[test]
    fn every_bound_survives_settles_only_what_it_proves_and_belongs_to_one_board() {
        let (mut cache, mut rng) = (Cache::new().unwrap(), fastrand::Rng::with_seed(1));
        for bound in (-64..=64).step_by(2).map(Units) {
            for tested in [bound - WholeDiscs::STEP, bound] {
                let board = random_board(&mut rng, 9);
                cache.set(board, 9, tested, bound);
                for alpha in (-65..=64).map(Units) {
                    let settled = (bound > alpha) == (bound > tested);
                    assert_eq!(cache.get(board, 9, alpha), settled.then_some(bound));
                }
                // The first change moves only the index, and the second the stored key too.
                for change in [1 << 63, 1] {
                    assert_eq!(
                        cache.get(Board { opponent: board.opponent ^ change, ..board }, 9, tested),
                        None
                    );
                }
            }
        }
    }
}
