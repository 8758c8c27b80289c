//! Kernels for AVX2: the four lines through a square in the four lanes of a vector.
//!
//! PEXT is left out, because AMD CPUs before Zen 3 run it in microcode.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::edges::stable_on_edges;
use super::tables::{BRACKETABLE, LINES, NEAR_END, RAYS, STEPS, last_flips_by_rank};
use super::{Bitboard, Cpu, HeldBoard, Kernels};
use crate::board::{Board, Square};

#[derive(Clone, Copy, Debug)]
pub struct Avx2(());

/// [`STEPS`] times 1, 2 and 4.
pub(super) const SHIFTS: [[u64; 4]; 3] = {
    let [a, b, c, d] = [STEPS[0] as u64, STEPS[1] as u64, STEPS[2] as u64, STEPS[3] as u64];
    [[a, b, c, d], [2 * a, 2 * b, 2 * c, 2 * d], [4 * a, 4 * b, 4 * c, 4 * d]]
};

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let found = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("fma")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        found.then_some(Self(()))
    }

    #[inline(always)]
    pub(super) fn splat(self, set: u64) -> __m256i {
        // SAFETY: the token proves AVX2.
        unsafe { _mm256_set1_epi64x(set as i64) }
    }

    /// The union of the four lanes.
    #[inline(always)]
    fn union(self, lanes: __m256i) -> u64 {
        // SAFETY: the token proves AVX2.
        unsafe {
            let half = _mm_or_si128(_mm256_castsi256_si128(lanes), _mm256_extracti128_si256::<1>(lanes));
            _mm_cvtsi128_si64(_mm_or_si128(half, _mm_unpackhi_epi64(half, half))) as u64
        }
    }

    /// The union of the four lanes, in each of them.
    #[inline(always)]
    pub(super) fn held_union(self, lanes: __m256i) -> __m256i {
        // SAFETY: the token proves AVX2.
        unsafe {
            let pairs = _mm256_or_si256(lanes, _mm256_shuffle_epi32::<0b01_00_11_10>(lanes));
            _mm256_or_si256(pairs, _mm256_permute2x128_si256::<1>(pairs, pairs))
        }
    }
}

impl Kernels for Avx2 {
    const CPU: Cpu = Cpu::Avx2;
    /// The set in each of the four lanes.
    type Held = __m256i;

    #[inline(always)]
    fn hold(self, set: Bitboard) -> __m256i {
        self.splat(set.0)
    }

    #[inline(always)]
    fn release(self, set: __m256i) -> Bitboard {
        Bitboard(cast::<_, [u64; 4]>(set)[0])
    }

    #[inline(always)]
    fn toggle(self, set: __m256i, by: __m256i) -> __m256i {
        // SAFETY: the token proves AVX2.
        unsafe { _mm256_xor_si256(set, by) }
    }

    #[inline(always)]
    fn beyond_runs(self, HeldBoard { mover, opponent }: HeldBoard<Self>) -> Bitboard {
        // SAFETY: the token proves AVX2.
        unsafe {
            let (step, double) = (cast(SHIFTS[0]), cast(SHIFTS[1]));
            let runs = _mm256_and_si256(opponent, cast(BRACKETABLE));
            let mut up = _mm256_and_si256(runs, _mm256_sllv_epi64(mover, step));
            let mut down = _mm256_and_si256(runs, _mm256_srlv_epi64(mover, step));
            up = _mm256_or_si256(up, _mm256_and_si256(runs, _mm256_sllv_epi64(up, step)));
            down = _mm256_or_si256(down, _mm256_and_si256(runs, _mm256_srlv_epi64(down, step)));
            let pairs_up = _mm256_and_si256(runs, _mm256_sllv_epi64(runs, step));
            let pairs_down = _mm256_srlv_epi64(pairs_up, step);
            for _ in 0..2 {
                up = _mm256_or_si256(up, _mm256_and_si256(pairs_up, _mm256_sllv_epi64(up, double)));
                down = _mm256_or_si256(down, _mm256_and_si256(pairs_down, _mm256_srlv_epi64(down, double)));
            }
            let beyond = _mm256_or_si256(_mm256_sllv_epi64(up, step), _mm256_srlv_epi64(down, step));
            Bitboard(self.union(beyond))
        }
    }

    #[inline(always)]
    fn held_flips(self, HeldBoard { mover, opponent }: HeldBoard<Self>, square: Square) -> __m256i {
        let rays = &RAYS[square.index()];
        // SAFETY: the token proves AVX2.
        unsafe {
            // Upwards, a borrow runs as far as the first square that is not the opponent's.
            let ray = cast(rays.up);
            let stops = _mm256_andnot_si256(opponent, ray);
            let reach =
                _mm256_and_si256(ray, _mm256_xor_si256(stops, _mm256_add_epi64(stops, self.splat(!0))));
            let run = _mm256_andnot_si256(mover, reach);
            let up = _mm256_andnot_si256(_mm256_cmpeq_epi64(run, reach), run);

            // Downwards, everything from the nearest stop on is smeared away. That stop is the
            // mover's if the mover's discs on the ray outweigh its empty squares as a number.
            let ray = cast(rays.down);
            let stops = _mm256_andnot_si256(opponent, ray);
            let own = _mm256_and_si256(mover, ray);
            let mut beyond = stops;
            for shift in SHIFTS {
                beyond = _mm256_or_si256(beyond, _mm256_srlv_epi64(beyond, cast(shift)));
            }
            let bracketed = _mm256_cmpgt_epi64(own, _mm256_xor_si256(stops, own));
            let down = _mm256_and_si256(bracketed, _mm256_andnot_si256(beyond, ray));

            self.held_union(_mm256_or_si256(up, down))
        }
    }

    #[inline(always)]
    fn last_flip_count(self, discs: __m256i, square: Square) -> i32 {
        // SAFETY: the token proves AVX2.
        let vacant_ranks = unsafe {
            let on_lines = _mm256_and_si256(discs, cast(LINES[square.index()].0));
            _mm256_movemask_epi8(_mm256_cmpeq_epi8(on_lines, _mm256_setzero_si256()))
        };
        let [_, lines @ ..] = (!vacant_ranks).to_le_bytes();
        last_flips_by_rank(self.release(discs).0, square, lines)
    }

    #[inline(always)]
    fn stable(self, board: Board) -> Bitboard {
        // SAFETY: the token proves AVX2.
        unsafe {
            let mut up = self.splat(!board.empty_squares().0);
            let mut down = up;
            for (level, shift) in SHIFTS.into_iter().enumerate() {
                let (top, bottom) = (cast(NEAR_END[0][level]), cast(NEAR_END[1][level]));
                up = _mm256_and_si256(up, _mm256_or_si256(top, _mm256_srlv_epi64(up, cast(shift))));
                down = _mm256_and_si256(down, _mm256_or_si256(bottom, _mm256_sllv_epi64(down, cast(shift))));
            }
            let (full, step) = (_mm256_and_si256(up, down), cast(SHIFTS[0]));
            // The top bit of each byte, after a shift that puts file a or h there.
            let sides =
                _mm256_blend_epi32::<0b1100_1100>(self.splat(board.opponent), self.splat(board.mover));
            let files = _mm256_movemask_epi8(_mm256_sllv_epi64(sides, cast([7u64, 7, 0, 0])));
            let mut stable = stable_on_edges(board, cast(files));
            loop {
                let known = self.splat(stable);
                let beside = _mm256_or_si256(_mm256_sllv_epi64(known, step), _mm256_srlv_epi64(known, step));
                let loose = self.union(_mm256_andnot_si256(_mm256_or_si256(full, beside), self.splat(!0)));
                let gained = board.mover & BRACKETABLE[2] & !loose & !stable;
                if gained == 0 {
                    return Bitboard(stable);
                }
                stable |= gained;
            }
        }
    }
}
