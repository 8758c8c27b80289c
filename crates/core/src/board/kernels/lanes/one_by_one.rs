//! Lanes as plain arrays, where vectors are too narrow to repay the lanes that have nothing to do.

use std::array::from_fn;

use super::{LaneKernels, WIDTH};
use crate::board::kernels::{self, Kernels};
use crate::board::{Bitboard, Board};

type Array = [u64; WIDTH];

/// Kernels that find the moves and flips of one lane after another.
pub trait OneByOne: Kernels {}

impl OneByOne for kernels::Portable {}
#[cfg(target_arch = "aarch64")]
impl OneByOne for kernels::Neon {}
#[cfg(target_feature = "simd128")]
impl OneByOne for kernels::Simd128 {}

#[inline(always)]
fn mask(holds: bool) -> u64 {
    u64::from(holds).wrapping_neg()
}

/// The lanes of `values` that are not zero.
#[inline(always)]
fn used(values: Array) -> impl Iterator<Item = usize> {
    let bits = (0..WIDTH).fold(0, |bits, lane| bits | u64::from(values[lane] != 0) << lane);
    Bitboard(bits).into_iter().map(|lane| lane.index() % WIDTH)
}

impl<K: OneByOne> LaneKernels for K {
    type Vector = Array;

    #[inline(always)]
    fn and(self, a: Array, b: Array) -> Array {
        from_fn(|lane| a[lane] & b[lane])
    }

    #[inline(always)]
    fn or(self, a: Array, b: Array) -> Array {
        from_fn(|lane| a[lane] | b[lane])
    }

    #[inline(always)]
    fn xor(self, a: Array, b: Array) -> Array {
        from_fn(|lane| a[lane] ^ b[lane])
    }

    #[inline(always)]
    fn sum(self, a: Array, b: Array) -> Array {
        from_fn(|lane| a[lane].wrapping_add(b[lane]))
    }

    #[inline(always)]
    fn up(self, a: Array, bits: u32) -> Array {
        from_fn(|lane| a[lane] << bits)
    }

    #[inline(always)]
    fn down(self, a: Array, bits: u32) -> Array {
        from_fn(|lane| a[lane] >> bits)
    }

    #[inline(always)]
    fn count(self, a: Array) -> Array {
        from_fn(|lane| a[lane].count_ones().into())
    }

    #[inline(always)]
    fn is_empty(self, a: Array) -> Array {
        from_fn(|lane| mask(a[lane] == 0))
    }

    #[inline(always)]
    fn less(self, a: Array, b: Array) -> Array {
        from_fn(|lane| mask(a[lane] < b[lane]))
    }

    #[inline(always)]
    fn choose(self, mask: Array, yes: Array, no: Array) -> Array {
        from_fn(|lane| yes[lane] & mask[lane] | no[lane] & !mask[lane])
    }

    #[inline(always)]
    fn bits(self, mask: Array) -> u8 {
        (0..WIDTH).fold(0, |bits, lane| bits | mask[lane] as u8 & 1 << lane)
    }

    #[inline(always)]
    fn pack(self, a: Array, bits: u8, into: &mut Array) {
        let mut place = 0;
        for (lane, value) in a.into_iter().enumerate() {
            into[place % WIDTH] = value;
            place += usize::from(bits >> lane & 1);
        }
    }

    #[inline(always)]
    fn lane_flips(self, mover: Array, opponent: Array, square: Array) -> Array {
        let mut flips = [0; WIDTH];
        for lane in used(square) {
            let board = Board { mover: mover[lane], opponent: opponent[lane] };
            flips[lane] = self.flips(board, Bitboard(square[lane]).first()).0;
        }
        flips
    }

    #[inline(always)]
    fn lane_moves(self, mover: Array, opponent: Array, wanted: Array) -> Array {
        let mut moves = [0; WIDTH];
        for lane in used(wanted) {
            moves[lane] = self.moves(Board { mover: mover[lane], opponent: opponent[lane] }).0;
        }
        moves
    }
}
