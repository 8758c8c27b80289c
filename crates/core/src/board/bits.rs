//! The board as two sets of squares, one bit each, seen from the side to move.

use super::Square;
use super::kernels::{Bitboard, Kernels, Portable};

/// The discs, without their colours. The two sets never overlap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Board {
    pub mover: u64,
    pub opponent: u64,
}

impl Board {
    pub const START: Self = Self { mover: 1 << 28 | 1 << 35, opponent: 1 << 27 | 1 << 36 };

    #[inline(always)]
    pub const fn mover_discs(self) -> Bitboard {
        Bitboard(self.mover)
    }

    #[inline(always)]
    pub const fn opponent_discs(self) -> Bitboard {
        Bitboard(self.opponent)
    }

    #[inline(always)]
    pub const fn empty_squares(self) -> Bitboard {
        Bitboard(!(self.mover | self.opponent))
    }

    #[inline(always)]
    pub const fn empties(self) -> u32 {
        self.empty_squares().len()
    }

    /// The same discs with the other side to move.
    #[inline(always)]
    pub const fn passed(self) -> Self {
        Self { mover: self.opponent, opponent: self.mover }
    }

    /// The board after a move on `square` that turns `flips`.
    #[inline(always)]
    pub const fn after(self, square: Square, Bitboard(flips): Bitboard) -> Self {
        Self { mover: self.opponent ^ flips, opponent: self.mover ^ flips ^ square.bit() }
    }

    /// The mover's lead in discs if the game ends here, with empty squares given to the winner.
    #[inline(always)]
    pub const fn final_score(self) -> i32 {
        let lead = self.mover.count_ones() as i32 - self.opponent.count_ones() as i32;
        lead + lead.signum() * self.empties() as i32
    }

    /// Well mixed in its high bits, which the tables index by.
    #[inline(always)]
    pub const fn key(self) -> u64 {
        let first = self.mover.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let second = self.opponent.swap_bytes().wrapping_mul(0xd6e8_feb8_6659_fd93);
        let mixed = first ^ second;
        (mixed ^ (mixed >> 32)).wrapping_mul(0xbf58_476d_1ce4_e5b9)
    }

    /// The squares the mover can play. Hot code asks its kernels instead, here and below.
    pub fn legal_squares(self) -> Bitboard {
        Portable.moves(self)
    }

    /// The discs turned by a move on the empty `square`; none if it is illegal.
    pub fn flips(self, square: Square) -> Bitboard {
        Portable.flips(self, square)
    }

    /// The board after a legal move.
    pub fn play(self, square: Square) -> Self {
        Portable.play(self, square)
    }

    /// Discs of the mover that can be shown never to flip. Some stable discs may be missing.
    pub fn stable_discs(self) -> Bitboard {
        Portable.stable(self)
    }

    pub fn is_over(self) -> bool {
        self.legal_squares().is_empty() && self.passed().legal_squares().is_empty()
    }
}
