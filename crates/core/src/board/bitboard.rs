//! Sets of squares, one bit each: a1 is bit 0, h1 bit 7 and h8 bit 63.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use crate::board::Square;

/// A set of squares.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Bitboard(pub u64);

impl Bitboard {
    pub const EMPTY: Self = Self(0);
    pub const ALL: Self = Self(u64::MAX);
    pub const CORNERS: Self = Self(0x8100_0000_0000_0081);
    pub const EDGES: Self = Self(0xff81_8181_8181_81ff);
    /// The squares diagonally next to a corner.
    pub const X_SQUARES: Self = Self(0x0042_0000_0000_4200);

    #[inline(always)]
    pub const fn len(self) -> u32 {
        self.0.count_ones()
    }

    #[inline(always)]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub const fn contains(self, square: Square) -> bool {
        self.0 >> square.index() & 1 != 0
    }

    /// The lowest square of a set that has one.
    #[inline(always)]
    pub const fn first(self) -> Square {
        Square::first_of(self.0)
    }

    #[inline(always)]
    pub const fn without_first(self) -> Self {
        Self(self.0 & self.0.wrapping_sub(1))
    }

    #[inline(always)]
    pub const fn remove(&mut self, square: Square) {
        self.0 &= !square.bit();
    }

    /// The squares that touch one of the set.
    #[inline(always)]
    pub const fn adjacent(self) -> Self {
        const NOT_FILE_A: u64 = 0xfefe_fefe_fefe_fefe;
        const NOT_FILE_H: u64 = 0x7f7f_7f7f_7f7f_7f7f;
        let beside = ((self.0 << 1) & NOT_FILE_A) | ((self.0 >> 1) & NOT_FILE_H);
        Self(beside | (beside | self.0) << 8 | (beside | self.0) >> 8)
    }

    /// The squares of the set and those that touch one.
    #[inline(always)]
    pub const fn neighbours(self) -> Self {
        Self(self.0 | self.adjacent().0)
    }
}

impl From<Square> for Bitboard {
    #[inline(always)]
    fn from(square: Square) -> Self {
        Self(square.bit())
    }
}

impl FromIterator<Square> for Bitboard {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Self {
        squares.into_iter().fold(Self::EMPTY, |set, square| set | square.into())
    }
}

impl BitAnd for Bitboard {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Bitboard {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitXor for Bitboard {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
}

impl Not for Bitboard {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl IntoIterator for Bitboard {
    type Item = Square;
    type IntoIter = Squares;

    #[inline(always)]
    fn into_iter(self) -> Squares {
        Squares(self)
    }
}

/// The squares of a set, from a1 upwards.
#[derive(Clone)]
pub struct Squares(Bitboard);

impl Iterator for Squares {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        if self.0.is_empty() {
            return None;
        }
        let square = self.0.first();
        self.0 = self.0.without_first();
        Some(square)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let count = self.0.len() as usize;
        (count, Some(count))
    }
}

impl ExactSizeIterator for Squares {}
