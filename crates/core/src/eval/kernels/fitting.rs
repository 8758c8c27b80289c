//! The trainer's arithmetic, 512 bits at a time. Left to itself, the compiler vectorises the loops
//! around these instead, with gathers. Nothing is fused, so every CPU fits the same weights.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;
use std::array::from_fn;

#[cfg(target_arch = "x86_64")]
use bytemuck::cast;

use crate::board::kernels::{self, Kernels};

pub type Floats = [f32; 16];
/// Fractions from -1 to 1, in steps of 2^-15. Each pair of them goes with one of a [`Floats`].
pub type Fine = [i16; 32];

pub trait FittingKernels: Kernels {
    /// `a * b + c` in each lane.
    #[inline(always)]
    fn mul_add(self, a: Floats, b: Floats, c: Floats) -> Floats {
        from_fn(|lane| a[lane] * b[lane] + c[lane])
    }

    #[inline(always)]
    fn clamp(self, values: Floats, low: f32, high: f32) -> Floats {
        values.map(|value| value.clamp(low, high))
    }

    #[inline(always)]
    fn mul(self, a: Floats, b: Floats) -> Floats {
        // Adding this zero changes no number, so the compiler drops the addition.
        self.mul_add(a, b, [-0.0; 16])
    }

    #[inline(always)]
    fn add_scaled(self, sum: &mut Floats, values: Floats, scale: f32) {
        *sum = self.mul_add(values, [scale; 16], *sum);
    }

    /// 1 where a value is above zero, and 0 elsewhere.
    #[inline(always)]
    fn positive(self, values: Floats) -> Floats {
        self.clamp(self.mul(values, [1e30; 16]), 0.0, 1.0)
    }

    #[inline(always)]
    fn add_fine(self, a: Fine, b: Fine) -> Fine {
        from_fn(|lane| a[lane].saturating_add(b[lane]))
    }

    /// Rounded to the nearest. Only -1 times -1 overflows.
    #[inline(always)]
    fn mul_fine(self, a: Fine, b: Fine) -> Fine {
        from_fn(|lane| ((i32::from(a[lane]) * i32::from(b[lane]) + (1 << 14)) >> 15) as i16)
    }

    /// The values that are above zero and have not saturated, and 0 for the others.
    #[inline(always)]
    fn unclipped(self, values: Fine) -> Fine {
        values.map(|value| if value == i16::MAX { 0 } else { value.max(0) })
    }

    /// For each pair, the sum of the squares of its positive values, in steps of 2^-30.
    #[inline(always)]
    fn pair_squares(self, values: Fine) -> Floats {
        let square = |lane: usize| i32::from(values[lane].max(0)).pow(2);
        from_fn(|pair| (square(2 * pair) + square(2 * pair + 1)) as f32)
    }

    /// Each value twice, cut to a whole number of steps. The values must be within the range of 16 bits.
    #[inline(always)]
    fn to_pairs(self, steps: Floats) -> Fine {
        from_fn(|lane| steps[lane / 2] as i16)
    }
}

impl FittingKernels for kernels::Portable {}

#[cfg(target_arch = "aarch64")]
impl FittingKernels for kernels::Neon {}

#[cfg(target_feature = "simd128")]
impl FittingKernels for kernels::Simd128 {}

#[cfg(target_arch = "x86_64")]
impl FittingKernels for kernels::Avx2 {
    #[inline(always)]
    fn mul_add(self, a: Floats, b: Floats, c: Floats) -> Floats {
        let [a, b, c]: [[__m256; 2]; 3] = cast([a, b, c]);
        // SAFETY: the token proves AVX2.
        unsafe {
            cast([
                _mm256_add_ps(_mm256_mul_ps(a[0], b[0]), c[0]),
                _mm256_add_ps(_mm256_mul_ps(a[1], b[1]), c[1]),
            ])
        }
    }

    #[inline(always)]
    fn clamp(self, values: Floats, low: f32, high: f32) -> Floats {
        let ([a, b], low, high): ([__m256; 2], _, _) = (cast(values), cast([low; 8]), cast([high; 8]));
        // SAFETY: the token proves AVX2.
        unsafe {
            cast([_mm256_min_ps(_mm256_max_ps(a, low), high), _mm256_min_ps(_mm256_max_ps(b, low), high)])
        }
    }

    #[inline(always)]
    fn add_fine(self, a: Fine, b: Fine) -> Fine {
        let [a, b]: [[__m256i; 2]; 2] = cast([a, b]);
        // SAFETY: the token proves AVX2.
        unsafe { cast([_mm256_adds_epi16(a[0], b[0]), _mm256_adds_epi16(a[1], b[1])]) }
    }

    #[inline(always)]
    fn mul_fine(self, a: Fine, b: Fine) -> Fine {
        let [a, b]: [[__m256i; 2]; 2] = cast([a, b]);
        // SAFETY: the token proves AVX2.
        unsafe { cast([_mm256_mulhrs_epi16(a[0], b[0]), _mm256_mulhrs_epi16(a[1], b[1])]) }
    }

    #[inline(always)]
    fn unclipped(self, values: Fine) -> Fine {
        let mut halves: [__m256i; 2] = cast(values);
        for half in &mut halves {
            // SAFETY: the token proves AVX2.
            unsafe {
                let saturated = _mm256_cmpeq_epi16(*half, _mm256_set1_epi16(i16::MAX));
                *half = _mm256_max_epi16(_mm256_or_si256(*half, saturated), _mm256_setzero_si256());
            }
        }
        cast(halves)
    }

    #[inline(always)]
    fn pair_squares(self, values: Fine) -> Floats {
        let mut halves: [__m256i; 2] = cast(values);
        for half in &mut halves {
            // SAFETY: the token proves AVX2.
            unsafe {
                let positive = _mm256_max_epi16(*half, _mm256_setzero_si256());
                *half = cast(_mm256_cvtepi32_ps(_mm256_madd_epi16(positive, positive)));
            }
        }
        cast(halves)
    }

    #[inline(always)]
    fn to_pairs(self, steps: Floats) -> Fine {
        let mut halves: [__m256; 2] = cast(steps);
        for half in &mut halves {
            // SAFETY: the token proves AVX2.
            unsafe {
                let whole = _mm256_cvttps_epi32(*half);
                *half = cast(_mm256_blend_epi16::<0xaa>(whole, _mm256_slli_epi32::<16>(whole)));
            }
        }
        cast(halves)
    }
}

#[cfg(target_arch = "x86_64")]
impl FittingKernels for kernels::Avx512 {
    #[inline(always)]
    fn mul_add(self, a: Floats, b: Floats, c: Floats) -> Floats {
        // SAFETY: the token proves AVX-512.
        unsafe { cast(_mm512_add_ps(_mm512_mul_ps(cast(a), cast(b)), cast(c))) }
    }

    #[inline(always)]
    fn clamp(self, values: Floats, low: f32, high: f32) -> Floats {
        // SAFETY: the token proves AVX-512.
        unsafe { cast(_mm512_min_ps(_mm512_max_ps(cast(values), _mm512_set1_ps(low)), _mm512_set1_ps(high))) }
    }

    #[inline(always)]
    fn add_fine(self, a: Fine, b: Fine) -> Fine {
        // SAFETY: the token proves AVX-512.
        unsafe { cast(_mm512_adds_epi16(cast(a), cast(b))) }
    }

    #[inline(always)]
    fn mul_fine(self, a: Fine, b: Fine) -> Fine {
        // SAFETY: the token proves AVX-512.
        unsafe { cast(_mm512_mulhrs_epi16(cast(a), cast(b))) }
    }

    #[inline(always)]
    fn unclipped(self, values: Fine) -> Fine {
        self.avx2().unclipped(values)
    }

    #[inline(always)]
    fn pair_squares(self, values: Fine) -> Floats {
        self.avx2().pair_squares(values)
    }

    #[inline(always)]
    fn to_pairs(self, steps: Floats) -> Fine {
        self.avx2().to_pairs(steps)
    }
}
