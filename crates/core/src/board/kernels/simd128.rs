//! Kernels for WebAssembly's 128-bit vectors.
//!
//! Both lanes of a vector always shift by the same count. So the second lane holds the board upside
//! down, where the downward half of a file or diagonal runs upwards too. Ranks stay in plain integers.

use std::arch::wasm32::*;

use bytemuck::cast;

use super::portable::{beyond_runs_on, flips_on};
use super::tables::{BRACKETABLE, LINES, RAYS, STEPS, last_flips_by_rank};
use super::{Bitboard, Cpu, HeldBoard, Kernels, Portable};
use crate::board::{Board, Square};

/// WebAssembly cannot detect features, so this exists only in a build with `simd128` enabled.
#[derive(Clone, Copy, Debug)]
pub struct Simd128;

/// By square, the upward rays of its file and diagonals, each beside that of its mirror image.
static RAY_PAIRS: [[[u64; 2]; 4]; 64] = {
    let mut pairs = [[[0; 2]; 4]; 64];
    let mut index = 0;
    while index < 64 * 4 {
        let (square, line) = (index / 4, index % 4);
        pairs[square][line] = [RAYS[square].up[line], RAYS[square ^ 56].up[line]];
        index += 1;
    }
    pairs
};

#[inline(always)]
fn beside_mirror(set: u64) -> v128 {
    let set = u64x2_splat(set);
    u8x16_shuffle::<0, 1, 2, 3, 4, 5, 6, 7, 7, 6, 5, 4, 3, 2, 1, 0>(set, set)
}

/// The union of the first lane and the mirror image of the second.
#[inline(always)]
fn union(lanes: v128) -> u64 {
    let turned = u8x16_shuffle::<15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0>(lanes, lanes);
    u64x2_extract_lane::<0>(v128_or(lanes, turned))
}

impl Kernels for Simd128 {
    const CPU: Cpu = Cpu::Simd128;
    type Held = u64;

    #[inline(always)]
    fn hold(self, set: Bitboard) -> u64 {
        set.0
    }

    #[inline(always)]
    fn release(self, set: u64) -> Bitboard {
        Bitboard(set)
    }

    #[inline(always)]
    fn toggle(self, set: u64, by: u64) -> u64 {
        set ^ by
    }

    #[inline(always)]
    fn beyond_runs(self, board: HeldBoard<Self>) -> Bitboard {
        let (mover, opponent) = (beside_mirror(board.mover), beside_mirror(board.opponent));
        // A shift off the top of the board loses the run, so only the side files need a mask.
        let inner = v128_and(opponent, u64x2_splat(BRACKETABLE[0]));
        let mut beyond_runs = u64x2_splat(0);
        for (step, runs) in [(STEPS[1], opponent), (STEPS[2], inner), (STEPS[3], inner)] {
            let pairs = v128_and(runs, u64x2_shl(runs, step));
            let mut run = v128_and(runs, u64x2_shl(mover, step));
            run = v128_or(run, v128_and(runs, u64x2_shl(run, step)));
            run = v128_or(run, v128_and(pairs, u64x2_shl(run, 2 * step)));
            run = v128_or(run, v128_and(pairs, u64x2_shl(run, 2 * step)));
            beyond_runs = v128_or(beyond_runs, u64x2_shl(run, step));
        }
        Bitboard(union(beyond_runs) | beyond_runs_on(0, board.release(self)))
    }

    #[inline(always)]
    fn held_flips(self, board: HeldBoard<Self>, square: Square) -> u64 {
        let (mover, opponent) = (beside_mirror(board.mover), beside_mirror(board.opponent));
        let mut flips = u64x2_splat(0);
        for &rays in &RAY_PAIRS[square.index()][1..] {
            // A borrow runs as far as the first square that is not the opponent's.
            let rays: v128 = cast(rays);
            let stops = v128_andnot(rays, opponent);
            let reach = v128_and(rays, v128_xor(stops, u64x2_add(stops, u64x2_splat(!0))));
            let run = v128_andnot(reach, mover);
            flips = v128_or(flips, v128_andnot(run, u64x2_eq(run, reach)));
        }
        union(flips) | flips_on(0, board.release(self), square)
    }

    #[inline(always)]
    fn last_flip_count(self, discs: u64, square: Square) -> i32 {
        // A byte is a rank, so the bytes that are not zero give a line's discs with one bit a rank.
        let [straight, diagonal] = cast::<_, [v128; 2]>(LINES[square.index()].0)
            .map(|lines| !u8x16_bitmask(u8x16_eq(v128_and(u64x2_splat(discs), lines), u8x16_splat(0))));
        last_flips_by_rank(discs, square, [(straight >> 8) as u8, diagonal as u8, (diagonal >> 8) as u8])
    }

    #[inline(always)]
    fn stable(self, board: Board) -> Bitboard {
        Portable.stable(board)
    }
}
