//! Kernels for NEON: two lines or rays in each vector.

use std::arch::aarch64::*;

use bytemuck::cast;

use super::edges::stable_edges;
use super::tables::{BRACKETABLE, LINES, NEAR_END, RAYS, STEPS, last_flips_by_rank};
use super::{Bitboard, Cpu, HeldBoard, Kernels};
use crate::board::{Board, Square};

#[derive(Clone, Copy, Debug)]
pub struct Neon(());

/// Lanes `2 * half` and `2 * half + 1` of a table with one entry a line.
#[inline(always)]
fn pair(lines: [u64; 4], half: usize) -> uint64x2_t {
    cast([lines[2 * half], lines[2 * half + 1]])
}

/// Shift counts for a pair of lines. A negative `times` shifts down.
#[inline(always)]
fn shifts(half: usize, times: i64) -> int64x2_t {
    cast([i64::from(STEPS[2 * half]) * times, i64::from(STEPS[2 * half + 1]) * times])
}

#[inline(always)]
fn union(lanes: uint64x2_t) -> u64 {
    let [low, high]: [u64; 2] = cast(lanes);
    low | high
}

impl Neon {
    pub fn detect() -> Option<Self> {
        std::arch::is_aarch64_feature_detected!("neon").then_some(Self(()))
    }

    /// The bracketed runs on four rays that go towards higher bits.
    #[inline(always)]
    fn flips_upwards(self, board: Board, rays: [u64; 4]) -> u64 {
        // SAFETY: the token proves NEON.
        unsafe {
            let (mover, opponent, one) =
                (vdupq_n_u64(board.mover), vdupq_n_u64(board.opponent), vdupq_n_u64(1));
            let mut flips = vdupq_n_u64(0);
            for half in 0..2 {
                let ray = pair(rays, half);
                let stops = vbicq_u64(ray, opponent);
                let bracket = vandq_u64(vbicq_u64(stops, vsubq_u64(stops, one)), mover);
                flips = vorrq_u64(flips, vandq_u64(ray, vqsubq_u64(bracket, one)));
            }
            union(flips)
        }
    }
}

impl Kernels for Neon {
    const CPU: Cpu = Cpu::Neon;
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
        // SAFETY: the token proves NEON.
        unsafe {
            let (mover, mut beyond_runs) = (vdupq_n_u64(board.mover), vdupq_n_u64(0));
            for (half, way) in [(0, 1), (0, -1), (1, 1), (1, -1)] {
                let (step, double) = (shifts(half, way), shifts(half, 2 * way));
                let runs = vandq_u64(vdupq_n_u64(board.opponent), pair(BRACKETABLE, half));
                let pairs = vandq_u64(runs, vshlq_u64(runs, step));
                let mut run = vandq_u64(runs, vshlq_u64(mover, step));
                run = vorrq_u64(run, vandq_u64(runs, vshlq_u64(run, step)));
                run = vorrq_u64(run, vandq_u64(pairs, vshlq_u64(run, double)));
                run = vorrq_u64(run, vandq_u64(pairs, vshlq_u64(run, double)));
                beyond_runs = vorrq_u64(beyond_runs, vshlq_u64(run, step));
            }
            Bitboard(union(beyond_runs))
        }
    }

    #[inline(always)]
    fn held_flips(self, board: HeldBoard<Self>, square: Square) -> u64 {
        // On the board turned half round, which is one instruction here, the other rays go up too.
        let turned = Board { mover: board.mover.reverse_bits(), opponent: board.opponent.reverse_bits() };
        let up = self.flips_upwards(board.release(self), RAYS[square.index()].up);
        up | self.flips_upwards(turned, RAYS[63 - square.index()].up).reverse_bits()
    }

    #[inline(always)]
    fn last_flip_count(self, discs: u64, square: Square) -> i32 {
        let lines = LINES[square.index()].0;
        // SAFETY: the token proves NEON.
        let sums: [u8; 16] = unsafe {
            let discs: uint8x16_t = cast(vdupq_n_u64(discs));
            let rank_bits: uint8x16_t = cast(vdupq_n_u64(0x8040_2010_0804_0201));
            let straight = vandq_u8(vtstq_u8(discs, cast(pair(lines, 0))), rank_bits);
            let diagonal = vandq_u8(vtstq_u8(discs, cast(pair(lines, 1))), rank_bits);
            let quarters = vpaddq_u8(straight, diagonal);
            let halves = vpaddq_u8(quarters, quarters);
            cast(vpaddq_u8(halves, halves))
        };
        last_flips_by_rank(discs, square, [sums[1], sums[2], sums[3]])
    }

    #[inline(always)]
    fn stable(self, board: Board) -> Bitboard {
        // SAFETY: the token proves NEON.
        unsafe {
            let mut full = [vdupq_n_u64(!board.empty_squares().0); 2];
            for (half, full) in full.iter_mut().enumerate() {
                let (mut up, mut down) = (*full, *full);
                for (level, (&top, &bottom)) in NEAR_END[0].iter().zip(&NEAR_END[1]).enumerate() {
                    up = vandq_u64(up, vorrq_u64(pair(top, half), vshlq_u64(up, shifts(half, -1 << level))));
                    down = vandq_u64(
                        down,
                        vorrq_u64(pair(bottom, half), vshlq_u64(down, shifts(half, 1 << level))),
                    );
                }
                *full = vandq_u64(up, down);
            }
            let mut stable = stable_edges(board);
            loop {
                let (known, mut held) = (vdupq_n_u64(stable), vdupq_n_u64(board.mover & BRACKETABLE[2]));
                for (half, &full) in full.iter().enumerate() {
                    let beside =
                        vorrq_u64(vshlq_u64(known, shifts(half, 1)), vshlq_u64(known, shifts(half, -1)));
                    held = vandq_u64(held, vorrq_u64(full, beside));
                }
                let gained = vgetq_lane_u64::<0>(held) & vgetq_lane_u64::<1>(held) & !stable;
                if gained == 0 {
                    return Bitboard(stable);
                }
                stable |= gained;
            }
        }
    }
}
