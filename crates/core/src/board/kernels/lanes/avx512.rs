//! Lanes on AVX-512: one vector holds all eight.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{INNER_FILES, LaneKernels, NIBBLE_COUNTS, WIDTH, ray};
use crate::board::kernels::Avx512;

#[inline(always)]
fn all(value: u64) -> __m512i {
    cast([value; WIDTH])
}

impl LaneKernels for Avx512 {
    type Vector = __m512i;

    #[inline(always)]
    fn and(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: the token proves AVX-512.
        unsafe { _mm512_and_si512(a, b) }
    }

    #[inline(always)]
    fn or(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: the token proves AVX-512.
        unsafe { _mm512_or_si512(a, b) }
    }

    #[inline(always)]
    fn xor(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: the token proves AVX-512.
        unsafe { _mm512_xor_si512(a, b) }
    }

    #[inline(always)]
    fn sum(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: the token proves AVX-512.
        unsafe { _mm512_add_epi64(a, b) }
    }

    #[inline(always)]
    fn up(self, a: __m512i, bits: u32) -> __m512i {
        // SAFETY: the token proves AVX-512.
        unsafe { _mm512_sllv_epi64(a, all(bits.into())) }
    }

    #[inline(always)]
    fn down(self, a: __m512i, bits: u32) -> __m512i {
        // SAFETY: the token proves AVX-512.
        unsafe { _mm512_srlv_epi64(a, all(bits.into())) }
    }

    #[inline(always)]
    fn count(self, a: __m512i) -> __m512i {
        // SAFETY: the token proves AVX-512.
        unsafe {
            let (counts, nibble) = (cast([NIBBLE_COUNTS; 4]), _mm512_set1_epi8(0xf));
            let low = _mm512_shuffle_epi8(counts, self.and(a, nibble));
            let high = _mm512_shuffle_epi8(counts, self.and(self.down(a, 4), nibble));
            _mm512_sad_epu8(_mm512_add_epi8(low, high), all(0))
        }
    }

    #[inline(always)]
    fn is_empty(self, a: __m512i) -> __m512i {
        // SAFETY: the token proves AVX-512.
        unsafe { _mm512_movm_epi64(_mm512_testn_epi64_mask(a, a)) }
    }

    #[inline(always)]
    fn less(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: the token proves AVX-512.
        unsafe { _mm512_movm_epi64(_mm512_cmplt_epi64_mask(a, b)) }
    }

    #[inline(always)]
    fn choose(self, mask: __m512i, yes: __m512i, no: __m512i) -> __m512i {
        // SAFETY: the token proves AVX-512.
        unsafe { _mm512_mask_blend_epi64(self.bits(mask), no, yes) }
    }

    #[inline(always)]
    fn bits(self, mask: __m512i) -> u8 {
        // SAFETY: the token proves AVX-512.
        unsafe { _mm512_movepi64_mask(mask) }
    }

    #[inline(always)]
    fn pack(self, a: __m512i, bits: u8, into: &mut [u64; WIDTH]) {
        // SAFETY: the token proves AVX-512.
        *into = cast(unsafe { _mm512_mask_compress_epi64(a, bits, a) });
    }

    #[inline(always)]
    fn lane_flips(self, mover: __m512i, opponent: __m512i, square: __m512i) -> __m512i {
        // SAFETY: the token proves AVX-512.
        unsafe {
            // With no square both shifts are 64 or more, which leaves no ray.
            let from_top = _mm512_lzcnt_epi64(square);
            let (index, inner) = (self.xor(from_top, all(63)), self.and(opponent, all(INNER_FILES)));
            let (mut up, mut down) = (all(0), all(0));
            for (step, discs) in [(1, inner), (7, inner), (8, opponent), (9, inner)] {
                // Upwards, a borrow runs as far as the first square that is not the opponent's.
                let line = _mm512_sllv_epi64(all(ray(step)), index);
                let stops = _mm512_andnot_si512(discs, line);
                let reach = self.and(line, self.xor(stops, self.sum(stops, all(u64::MAX))));
                up = _mm512_mask_or_epi64(up, _mm512_test_epi64_mask(reach, mover), up, reach);

                // Downwards, a count of leading zeros finds it.
                let line = _mm512_srlv_epi64(all(ray(step).reverse_bits()), from_top);
                let stops = _mm512_andnot_si512(discs, line);
                let beyond = _mm512_srlv_epi64(all(u64::MAX >> 1), _mm512_lzcnt_epi64(stops));
                let reach = _mm512_andnot_si512(beyond, line);
                down = _mm512_mask_or_epi64(down, _mm512_test_epi64_mask(reach, mover), down, reach);
            }
            self.and(self.or(up, down), opponent)
        }
    }
}
