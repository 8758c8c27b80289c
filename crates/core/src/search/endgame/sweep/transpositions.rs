//! The larger positions that the prover has moved to, in this sweep and in earlier ones.
//!
//! A position is entered when it is reached, and taken out again if it becomes suspect. So the entries of a
//! finished sweep are proved, and those of the running sweep are only hoped for.

use bytemuck::Zeroable;

use super::doubts::Node;
use super::{MOST_NODES, WIDTH};
use crate::board::Board;

/// 48 KB.
const INDEX_BITS: u32 = 11;

#[derive(Clone, Copy, Zeroable)]
struct Slot {
    mover: u64,
    opponent: u64,
    /// `sweep << 24 | needed discs << 16 | node`.
    stamp: u64,
}

pub(super) enum Seen {
    Never,
    Proved,
    /// In the running sweep, after the move of this node.
    At(Node),
}

#[derive(Zeroable)]
pub(in crate::search::endgame) struct Transpositions {
    slots: [Slot; 1 << INDEX_BITS],
    /// By node, the slot that it took, if it took one in this sweep.
    taken: [u16; MOST_NODES + WIDTH],
    /// That of the running sweep's root.
    stamp: u64,
    /// No slot up to this stamp counts.
    cleared: u64,
}

impl Transpositions {
    pub fn clear(&mut self) {
        self.cleared = self.stamp | 0xff_ffff;
    }

    /// Begins a sweep in which the prover must end with `needed` discs.
    #[inline(always)]
    pub(super) fn begin(&mut self, needed: u64) {
        // The count of sweeps gets this far after some days.
        if self.stamp >> 63 == 1 {
            bytemuck::write_zeroes(self);
        }
        self.stamp = (self.stamp | 0xff_ffff) + 1 + (needed << 16);
    }

    /// Looks up the position after the move of `node`, and enters it if it is new.
    #[inline(always)]
    pub(super) fn visit(&mut self, board: Board, node: Node) -> Seen {
        let key = (board.mover.rotate_left(29) ^ board.opponent).wrapping_mul(0xd6e8_feb8_6659_fd93);
        let index = (key >> (64 - INDEX_BITS)) as usize;
        let (slot, needed) = (&mut self.slots[index], |stamp: u64| (stamp >> 16) as u8);
        if slot.mover == board.mover
            && slot.opponent == board.opponent
            && slot.stamp > self.cleared
            && needed(slot.stamp) >= needed(self.stamp)
        {
            return if slot.stamp >= self.stamp { Seen::At(slot.stamp as Node) } else { Seen::Proved };
        }
        *slot = Slot { mover: board.mover, opponent: board.opponent, stamp: self.stamp | u64::from(node) };
        self.taken[usize::from(node)] = index as u16;
        Seen::Never
    }

    /// Takes out the entry of `node`, if it has one.
    #[inline(always)]
    pub(super) fn forget(&mut self, node: Node) {
        let slot = &mut self.slots[usize::from(self.taken[usize::from(node)]) % (1 << INDEX_BITS)];
        if slot.stamp == self.stamp | u64::from(node) {
            slot.stamp = 0;
        }
    }
}
