//! Kernels for AVX-512 F, DQ, CD, BW and VL.
//!
//! Where the algorithm is that of AVX2 it is shared: compiled for this instruction set, it gets
//! three-input logic and twice the registers.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::avx2::SHIFTS;
use super::tables::{BRACKETABLE, LINES, RAYS, last_flips_by_rank};
use super::{Avx2, Bitboard, Cpu, HeldBoard, Kernels};
use crate::board::{Board, Square};

/// The truth table of `a | b & c`.
const OR_AND: i32 = 0xf8;

/// One step and two in each of the eight directions. A rotation goes either way in one instruction.
const ROTATIONS: [[[u64; 4]; 2]; 2] = {
    const fn both_ways([a, b, c, d]: [u64; 4]) -> [[u64; 4]; 2] {
        [[a, b, c, d], [64 - a, 64 - b, 64 - c, 64 - d]]
    }
    [both_ways(SHIFTS[0]), both_ways(SHIFTS[1])]
};

#[derive(Clone, Copy, Debug)]
pub struct Avx512(Avx2);

impl Avx512 {
    pub fn detect() -> Option<Self> {
        let found = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512cd")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vl");
        Avx2::detect().filter(|_| found).map(Self)
    }

    #[inline(always)]
    pub fn avx2(self) -> Avx2 {
        self.0
    }
}

impl Kernels for Avx512 {
    const CPU: Cpu = Cpu::Avx512;
    type Held = __m256i;

    #[inline(always)]
    fn hold(self, set: Bitboard) -> __m256i {
        self.0.hold(set)
    }

    #[inline(always)]
    fn release(self, set: __m256i) -> Bitboard {
        self.0.release(set)
    }

    #[inline(always)]
    fn toggle(self, set: __m256i, by: __m256i) -> __m256i {
        self.0.toggle(set, by)
    }

    /// Widening a held board to all eight directions would cost more than it saves.
    #[inline(always)]
    fn beyond_runs(self, HeldBoard { mover, opponent }: HeldBoard<Self>) -> Bitboard {
        self.0.beyond_runs(HeldBoard { mover, opponent })
    }

    #[inline(always)]
    fn moves(self, board: Board) -> Bitboard {
        // SAFETY: the token proves AVX-512.
        unsafe {
            let (step, double) = (cast(ROTATIONS[0]), cast(ROTATIONS[1]));
            let runs = _mm512_and_si512(_mm512_set1_epi64(board.opponent as i64), cast([BRACKETABLE; 2]));
            let pairs = _mm512_and_si512(runs, _mm512_rolv_epi64(runs, step));
            let first =
                _mm512_and_si512(runs, _mm512_rolv_epi64(_mm512_set1_epi64(board.mover as i64), step));
            let mut run = _mm512_ternarylogic_epi64::<OR_AND>(first, runs, _mm512_rolv_epi64(first, step));
            for _ in 0..2 {
                run = _mm512_ternarylogic_epi64::<OR_AND>(run, pairs, _mm512_rolv_epi64(run, double));
            }
            Bitboard(_mm512_reduce_or_epi64(_mm512_rolv_epi64(run, step)) as u64) & board.empty_squares()
        }
    }

    #[inline(always)]
    fn held_flips(self, HeldBoard { mover, opponent }: HeldBoard<Self>, square: Square) -> __m256i {
        let rays = &RAYS[square.index()];
        // SAFETY: the token proves AVX-512.
        unsafe {
            let ones = self.0.splat(!0);

            // Upwards, a borrow runs as far as the first square that is not the opponent's.
            let ray = cast(rays.up);
            let stops = _mm256_andnot_si256(opponent, ray);
            let reach = _mm256_and_si256(ray, _mm256_xor_si256(stops, _mm256_add_epi64(stops, ones)));
            let up = _mm256_maskz_mov_epi64(_mm256_test_epi64_mask(reach, mover), reach);

            // Downwards, a count of leading zeros finds it. It is the mover's if the mover's
            // discs on the ray exceed, as a number, all the squares beyond it.
            let ray = cast(rays.down);
            let stops = _mm256_or_si256(_mm256_andnot_si256(opponent, ray), self.0.splat(1));
            let beyond = _mm256_srlv_epi64(self.0.splat(!0 >> 1), _mm256_lzcnt_epi64(stops));
            let bracketed = _mm256_cmpgt_epu64_mask(_mm256_and_si256(mover, ray), beyond);

            let runs = _mm256_mask_or_epi64(up, bracketed, up, _mm256_andnot_si256(beyond, ray));
            self.0.held_union(_mm256_and_si256(runs, opponent))
        }
    }

    #[inline(always)]
    fn last_flip_count(self, discs: __m256i, square: Square) -> i32 {
        // SAFETY: the token proves AVX-512.
        let held_ranks = unsafe { _mm256_test_epi8_mask(discs, cast(LINES[square.index()].0)) };
        let [_, lines @ ..] = held_ranks.to_le_bytes();
        last_flips_by_rank(self.release(discs).0, square, lines)
    }

    #[inline(always)]
    fn stable(self, board: Board) -> Bitboard {
        self.0.stable(board)
    }
}
