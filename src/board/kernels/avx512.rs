//! Kernels for AVX-512 F, DQ, CD, BW and VL.
//!
//! Where the algorithm is that of AVX2 it is shared: compiled for this instruction set, it gets
//! three-input logic and twice the registers.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::avx2::SHIFTS;
use super::tables::{BRACKETABLE, LINES, RAYS, last_flips_by_rank};
use super::{Avx2, Cpu, Kernels};
use crate::board::{Board, Square};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx512(Avx2);

impl Avx512 {
    pub fn detect() -> Option<Self> {
        let found = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512cd")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vl");
        Avx2::detect().filter(|_| found).map(Self)
    }
}

impl Kernels for Avx512 {
    const CPU: Cpu = Cpu::Avx512;

    #[inline(always)]
    fn moves(self, board: Board) -> u64 {
        self.0.moves(board)
    }

    #[inline(always)]
    fn moves_of_both(self, board: Board) -> [u64; 2] {
        // SAFETY: the token proves AVX-512.
        unsafe {
            let (step, double) = (cast([SHIFTS[0]; 2]), cast([SHIFTS[1]; 2]));
            let (first, second) =
                (_mm512_set1_epi64(board.mover as i64), _mm512_set1_epi64(board.opponent as i64));
            let movers = _mm512_mask_blend_epi64(0xf0, first, second);
            let runs = _mm512_and_si512(_mm512_mask_blend_epi64(0xf0, second, first), cast([BRACKETABLE; 2]));
            let mut up = _mm512_and_si512(runs, _mm512_sllv_epi64(movers, step));
            let mut down = _mm512_and_si512(runs, _mm512_srlv_epi64(movers, step));
            up = _mm512_or_si512(up, _mm512_and_si512(runs, _mm512_sllv_epi64(up, step)));
            down = _mm512_or_si512(down, _mm512_and_si512(runs, _mm512_srlv_epi64(down, step)));
            let pairs_up = _mm512_and_si512(runs, _mm512_sllv_epi64(runs, step));
            let pairs_down = _mm512_srlv_epi64(pairs_up, step);
            for _ in 0..2 {
                up = _mm512_or_si512(up, _mm512_and_si512(pairs_up, _mm512_sllv_epi64(up, double)));
                down = _mm512_or_si512(down, _mm512_and_si512(pairs_down, _mm512_srlv_epi64(down, double)));
            }
            let beyond = _mm512_or_si512(_mm512_sllv_epi64(up, step), _mm512_srlv_epi64(down, step));
            [
                self.0.union(_mm512_castsi512_si256(beyond)) & board.empty(),
                self.0.union(_mm512_extracti64x4_epi64::<1>(beyond)) & board.empty(),
            ]
        }
    }

    #[inline(always)]
    fn flips(self, board: Board, square: Square) -> u64 {
        let rays = &RAYS[square.index()];
        // SAFETY: the token proves AVX-512.
        unsafe {
            let (mover, opponent, ones) =
                (self.0.splat(board.mover), self.0.splat(board.opponent), self.0.splat(!0));

            // Upwards, a borrow runs as far as the first square that is not the opponent's.
            let ray = cast(rays.up);
            let stops = _mm256_andnot_si256(opponent, ray);
            let reach = _mm256_and_si256(ray, _mm256_xor_si256(stops, _mm256_add_epi64(stops, ones)));
            let up = _mm256_maskz_and_epi64(_mm256_test_epi64_mask(reach, mover), reach, opponent);

            // Downwards, a count of leading zeros finds it. It is the mover's if the mover's
            // discs on the ray outweigh its empty squares as a number.
            let ray = cast(rays.down);
            let stops = _mm256_andnot_si256(opponent, ray);
            let own = _mm256_and_si256(mover, ray);
            let bracketed = _mm256_cmpgt_epu64_mask(own, _mm256_xor_si256(stops, own));
            let beyond = _mm256_srlv_epi64(ones, _mm256_lzcnt_epi64(stops));

            self.0.union(_mm256_mask_or_epi64(up, bracketed, up, _mm256_andnot_si256(beyond, ray)))
        }
    }

    #[inline(always)]
    fn last_flip_count(self, discs: u64, square: Square) -> i32 {
        // SAFETY: the token proves AVX-512.
        let held_ranks = unsafe { _mm256_test_epi8_mask(self.0.splat(discs), cast(LINES[square.index()].0)) };
        let [_, lines @ ..] = held_ranks.to_le_bytes();
        last_flips_by_rank(discs, square, lines)
    }

    #[inline(always)]
    fn stable(self, board: Board) -> u64 {
        self.0.stable(board)
    }
}
