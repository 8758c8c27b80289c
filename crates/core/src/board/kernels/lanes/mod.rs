//! Eight positions at once, one in each lane of a vector.
//!
//! The other kernels spend a vector's lanes on the directions of one position. These suit a search that has
//! many positions at hand, and they need no branch.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod one_by_one;
#[cfg(test)]
mod tests;

use std::ops::{Add, BitAnd, BitOr, BitXor, Not, Shl, Shr};

use bytemuck::{Pod, cast};

use super::Kernels;

pub const WIDTH: usize = 8;

/// The files b to g. A run of discs that is not vertical stays within them.
const INNER_FILES: u64 = 0x7e7e_7e7e_7e7e_7e7e;
const NOT_FILE_A: u64 = 0xfefe_fefe_fefe_fefe;
const NOT_FILE_H: u64 = 0x7f7f_7f7f_7f7f_7f7f;

#[cfg(target_arch = "x86_64")]
const NIBBLE_COUNTS: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];

/// The seven squares that follow a1 in steps of `step`, heedless of the board's sides.
#[cfg(target_arch = "x86_64")]
const fn ray(step: u32) -> u64 {
    let (mut squares, mut distance) = (0, 1);
    while distance < 8 {
        squares |= 1 << (distance * step);
        distance += 1;
    }
    squares
}

/// The arithmetic of [`Lanes`], which says what each method means.
pub trait LaneKernels: Kernels {
    type Vector: Pod;

    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn xor(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn sum(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn up(self, a: Self::Vector, bits: u32) -> Self::Vector;
    fn down(self, a: Self::Vector, bits: u32) -> Self::Vector;
    fn count(self, a: Self::Vector) -> Self::Vector;
    fn is_empty(self, a: Self::Vector) -> Self::Vector;
    fn less(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn choose(self, mask: Self::Vector, yes: Self::Vector, no: Self::Vector) -> Self::Vector;
    fn bits(self, mask: Self::Vector) -> u8;
    fn pack(self, a: Self::Vector, bits: u8, into: &mut [u64; WIDTH]);
    fn lane_flips(self, mover: Self::Vector, opponent: Self::Vector, square: Self::Vector) -> Self::Vector;

    #[inline(always)]
    fn lane_moves(self, mover: Self::Vector, opponent: Self::Vector, wanted: Self::Vector) -> Self::Vector {
        let (mover, opponent) = (Lanes(self, mover), Lanes(self, opponent));
        let inner = opponent & INNER_FILES;
        // Upwards along a rank, a carry runs through the discs.
        let beyond = (inner + (inner & mover << 1))
            | mover.runs(inner, 1)[1] >> 1
            | mover.beyond_runs(inner, 7)
            | mover.beyond_runs(opponent, 8)
            | mover.beyond_runs(inner, 9);
        (beyond & !(mover | opponent) & Lanes(self, wanted)).1
    }
}

/// A set of squares or a number in each lane. A *mask* has all bits set in the lanes where something holds.
#[derive(Clone, Copy)]
pub struct Lanes<K: LaneKernels>(K, K::Vector);

impl<K: LaneKernels> Lanes<K> {
    #[inline(always)]
    pub fn new(k: K, values: [u64; WIDTH]) -> Self {
        Self(k, cast(values))
    }

    /// `value` in every lane.
    #[inline(always)]
    pub fn all(self, value: u64) -> Self {
        Self::new(self.0, [value; WIDTH])
    }

    /// `first + lane`.
    #[inline(always)]
    pub fn counting_from(self, first: u64) -> Self {
        Self::new(self.0, [0, 1, 2, 3, 4, 5, 6, 7]) + first
    }

    /// `1 << lane`.
    #[inline(always)]
    pub fn lane_bits(self) -> Self {
        Self::new(self.0, [1, 2, 4, 8, 16, 32, 64, 128])
    }

    #[inline(always)]
    pub fn values(self) -> [u64; WIDTH] {
        cast(self.1)
    }

    /// The number of squares.
    #[inline(always)]
    pub fn count(self) -> Self {
        Self(self.0, self.0.count(self.1))
    }

    /// A mask.
    #[inline(always)]
    pub fn is_empty(self) -> Self {
        Self(self.0, self.0.is_empty(self.1))
    }

    /// A mask, for numbers below 2^63.
    #[inline(always)]
    pub fn less(self, other: Self) -> Self {
        Self(self.0, self.0.less(self.1, other.1))
    }

    /// `yes` where this mask is set, and `no` elsewhere.
    #[inline(always)]
    pub fn choose(self, yes: Self, no: Self) -> Self {
        Self(self.0, self.0.choose(self.1, yes.1, no.1))
    }

    /// This mask with one bit for each lane.
    #[inline(always)]
    pub fn bits(self) -> u8 {
        self.0.bits(self.1)
    }

    /// Writes the lanes in `bits` to the front of `into`, and anything after them.
    #[inline(always)]
    pub fn pack(self, bits: u8, into: &mut [u64; WIDTH]) {
        self.0.pack(self.1, bits, into);
    }

    /// The set of the first square alone.
    #[inline(always)]
    pub fn first(self) -> Self {
        self & !(self + u64::MAX)
    }

    /// The squares that touch a square of the set.
    #[inline(always)]
    pub fn adjacent(self) -> Self {
        let sides = self << 1 & NOT_FILE_A | self >> 1 & NOT_FILE_H;
        sides | (sides | self) << 8 | (sides | self) >> 8
    }

    /// The moves of the owner of these discs, in the lanes of the mask `wanted`. The other lanes get none.
    #[inline(always)]
    pub fn moves(self, opponent: Self, wanted: Self) -> Self {
        Self(self.0, self.0.lane_moves(self.1, opponent.1, wanted.1))
    }

    /// The discs that the owner of these turns by playing `square`, a set of one empty square or of none.
    #[inline(always)]
    pub fn flips(self, opponent: Self, square: Self) -> Self {
        Self(self.0, self.0.lane_flips(self.1, opponent.1, square.1))
    }

    /// Those of these discs that can never flip: along each of its lines, such a disc has no `empty` square, or
    /// is beside the board's edge or a stable disc.
    #[inline(always)]
    pub fn stable(self, empty: Self) -> Self {
        const SIDES: u64 = 0x8181_8181_8181_8181;
        const ENDS: u64 = 0xff00_0000_0000_00ff;
        let safe = [
            !empty.lines(1, NOT_FILE_A, NOT_FILE_H) | SIDES,
            !empty.lines(7, NOT_FILE_H, NOT_FILE_A) | (SIDES | ENDS),
            !empty.lines(8, u64::MAX, u64::MAX) | ENDS,
            !empty.lines(9, NOT_FILE_A, NOT_FILE_H) | (SIDES | ENDS),
        ];
        let mut stable = self & safe[0] & safe[1] & safe[2] & safe[3];
        loop {
            let mut more = self;
            for (line, step) in [1, 7, 8, 9].into_iter().enumerate() {
                more = more & (safe[line] | stable << step | stable >> step);
            }
            if (more ^ stable).is_empty().bits() == u8::MAX {
                return stable;
            }
            stable = more;
        }
    }

    /// The unbroken runs of `discs` that start beside one of these squares: those that lead up, and those that lead down.
    #[inline(always)]
    fn runs(self, discs: Self, step: u32) -> [Self; 2] {
        let pairs = discs & discs << step;
        let (mut up, mut down) = (discs & self << step, discs & self >> step);
        (up, down) = (up | discs & up << step, down | discs & down >> step);
        for _ in 0..2 {
            (up, down) = (up | pairs & up << (2 * step), down | pairs >> step & down >> (2 * step));
        }
        [up, down]
    }

    #[inline(always)]
    fn beyond_runs(self, discs: Self, step: u32) -> Self {
        let [up, down] = self.runs(discs, step);
        up << step | down >> step
    }

    /// The whole lines through these squares. A step up lands only on `above`, and a step down on `below`.
    #[inline(always)]
    fn lines(mut self, step: u32, mut above: u64, mut below: u64) -> Self {
        for reach in [step, 2 * step, 4 * step] {
            self = self | self << reach & above | self >> reach & below;
            (above, below) = (above & above << reach, below & below >> reach);
        }
        self
    }
}

macro_rules! operator {
    ($name:ident, $method:ident, $kernel:ident) => {
        impl<K: LaneKernels> $name for Lanes<K> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0, self.0.$kernel(self.1, other.1))
            }
        }

        impl<K: LaneKernels> $name<u64> for Lanes<K> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: u64) -> Self {
                self.$method(self.all(other))
            }
        }
    };
}

operator!(BitAnd, bitand, and);
operator!(BitOr, bitor, or);
operator!(BitXor, bitxor, xor);
operator!(Add, add, sum);

impl<K: LaneKernels> Not for Lanes<K> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ u64::MAX
    }
}

impl<K: LaneKernels> Shl<u32> for Lanes<K> {
    type Output = Self;

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        Self(self.0, self.0.up(self.1, bits))
    }
}

impl<K: LaneKernels> Shr<u32> for Lanes<K> {
    type Output = Self;

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        Self(self.0, self.0.down(self.1, bits))
    }
}
