//! Lanes on AVX2: two vectors of four.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{INNER_FILES, LaneKernels, Lanes, NIBBLE_COUNTS, WIDTH, ray};
use crate::board::kernels::Avx2;

type Halves = [__m256i; 2];

/// For each set of four lanes, the order of 32-bit words that brings them to the front.
static PACKINGS: [[u32; 8]; 16] = {
    let mut packings = [[0; 8]; 16];
    let mut set = 0;
    while set < 16 {
        let (mut rest, mut place) = (set as u32, 0);
        while rest != 0 {
            packings[set][place] = 2 * rest.trailing_zeros();
            packings[set][place + 1] = 2 * rest.trailing_zeros() + 1;
            (rest, place) = (rest & (rest - 1), place + 2);
        }
        set += 1;
    }
    packings
};

impl Avx2 {
    #[inline(always)]
    fn count_half(self, a: __m256i) -> __m256i {
        // SAFETY: the token proves AVX2.
        unsafe {
            let (counts, nibble) = (cast([NIBBLE_COUNTS; 2]), _mm256_set1_epi8(0xf));
            let low = _mm256_shuffle_epi8(counts, _mm256_and_si256(a, nibble));
            let high = _mm256_shuffle_epi8(counts, _mm256_and_si256(_mm256_srli_epi64::<4>(a), nibble));
            _mm256_sad_epu8(_mm256_add_epi8(low, high), self.splat(0))
        }
    }

    /// With the ranks in the opposite order.
    #[inline(always)]
    fn mirrored(self, a: __m256i) -> __m256i {
        // SAFETY: the token proves AVX2.
        unsafe { _mm256_shuffle_epi8(a, cast([[7u8, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8]; 2])) }
    }

    /// The flips of a move on square number `index` in the directions that lead upwards by `steps`.
    #[inline(always)]
    fn flips_upwards(self, mover: __m256i, opponent: __m256i, index: __m256i, steps: &[u32]) -> __m256i {
        // SAFETY: the token proves AVX2.
        unsafe {
            let (inner, mut flips) = (_mm256_and_si256(opponent, self.splat(INNER_FILES)), self.splat(0));
            for &step in steps {
                let line = _mm256_sllv_epi64(self.splat(ray(step)), index);
                let stops = _mm256_andnot_si256(if step == 8 { opponent } else { inner }, line);
                let nearest = _mm256_andnot_si256(_mm256_add_epi64(stops, self.splat(u64::MAX)), stops);
                // All bits, and so the sign too, if the nearest stop is not the mover's.
                let before = _mm256_add_epi64(_mm256_and_si256(nearest, mover), self.splat(u64::MAX));
                let more = _mm256_or_si256(flips, _mm256_and_si256(before, line));
                flips = cast(_mm256_blendv_pd(cast(more), cast(flips), cast(before)));
            }
            flips
        }
    }
}

impl LaneKernels for Avx2 {
    type Vector = Halves;

    #[inline(always)]
    fn and(self, a: Halves, b: Halves) -> Halves {
        // SAFETY: the token proves AVX2.
        unsafe { [_mm256_and_si256(a[0], b[0]), _mm256_and_si256(a[1], b[1])] }
    }

    #[inline(always)]
    fn or(self, a: Halves, b: Halves) -> Halves {
        // SAFETY: the token proves AVX2.
        unsafe { [_mm256_or_si256(a[0], b[0]), _mm256_or_si256(a[1], b[1])] }
    }

    #[inline(always)]
    fn xor(self, a: Halves, b: Halves) -> Halves {
        // SAFETY: the token proves AVX2.
        unsafe { [_mm256_xor_si256(a[0], b[0]), _mm256_xor_si256(a[1], b[1])] }
    }

    #[inline(always)]
    fn sum(self, a: Halves, b: Halves) -> Halves {
        // SAFETY: the token proves AVX2.
        unsafe { [_mm256_add_epi64(a[0], b[0]), _mm256_add_epi64(a[1], b[1])] }
    }

    #[inline(always)]
    fn up(self, a: Halves, bits: u32) -> Halves {
        // SAFETY: the token proves AVX2.
        unsafe {
            [
                _mm256_sllv_epi64(a[0], self.splat(bits.into())),
                _mm256_sllv_epi64(a[1], self.splat(bits.into())),
            ]
        }
    }

    #[inline(always)]
    fn down(self, a: Halves, bits: u32) -> Halves {
        // SAFETY: the token proves AVX2.
        unsafe {
            [
                _mm256_srlv_epi64(a[0], self.splat(bits.into())),
                _mm256_srlv_epi64(a[1], self.splat(bits.into())),
            ]
        }
    }

    #[inline(always)]
    fn count(self, a: Halves) -> Halves {
        [self.count_half(a[0]), self.count_half(a[1])]
    }

    #[inline(always)]
    fn is_empty(self, a: Halves) -> Halves {
        // SAFETY: the token proves AVX2.
        unsafe { [_mm256_cmpeq_epi64(a[0], self.splat(0)), _mm256_cmpeq_epi64(a[1], self.splat(0))] }
    }

    #[inline(always)]
    fn less(self, a: Halves, b: Halves) -> Halves {
        // SAFETY: the token proves AVX2.
        unsafe { [_mm256_cmpgt_epi64(b[0], a[0]), _mm256_cmpgt_epi64(b[1], a[1])] }
    }

    #[inline(always)]
    fn choose(self, mask: Halves, yes: Halves, no: Halves) -> Halves {
        // SAFETY: the token proves AVX2.
        unsafe { [_mm256_blendv_epi8(no[0], yes[0], mask[0]), _mm256_blendv_epi8(no[1], yes[1], mask[1])] }
    }

    #[inline(always)]
    fn bits(self, mask: Halves) -> u8 {
        // SAFETY: the token proves AVX2.
        unsafe { (_mm256_movemask_pd(cast(mask[0])) | _mm256_movemask_pd(cast(mask[1])) << 4) as u8 }
    }

    #[inline(always)]
    fn pack(self, a: Halves, bits: u8, into: &mut [u64; WIDTH]) {
        let mut place = 0;
        for (half, set) in a.into_iter().zip([bits & 0xf, bits >> 4]) {
            // SAFETY: the token proves AVX2.
            let half: [u64; 4] =
                unsafe { cast(_mm256_permutevar8x32_epi32(half, cast(PACKINGS[usize::from(set)]))) };
            into[place..place + 4].copy_from_slice(&half);
            place = set.count_ones() as usize;
        }
    }

    /// A borrow runs only upwards, so three directions are turned round by mirroring the board.
    #[inline(always)]
    fn lane_flips(self, mover: Halves, opponent: Halves, square: Halves) -> Halves {
        let (discs, played) = (Lanes(self, mover), Lanes(self, square));
        let [_, leftwards] = played.runs(Lanes(self, opponent) & INNER_FILES, 1);
        let mut flips = (leftwards & !(leftwards >> 1 & discs).is_empty()).1;
        // With no square the index is 64, which leaves no ray.
        let index = (played + u64::MAX).count();
        let (index, mirrored_index) = (index.1, (index ^ 56).1);
        for half in 0..2 {
            let (mover, opponent) = (mover[half], opponent[half]);
            let up = self.flips_upwards(mover, opponent, index[half], &[1, 7, 8, 9]);
            let down = self.flips_upwards(
                self.mirrored(mover),
                self.mirrored(opponent),
                mirrored_index[half],
                &[7, 8, 9],
            );
            // SAFETY: the token proves AVX2.
            flips[half] = unsafe { _mm256_or_si256(flips[half], _mm256_or_si256(up, self.mirrored(down))) };
        }
        flips
    }
}
