//! Sixteen floats at a time, for the trainer. Left to itself, the compiler vectorises the loops
//! around these instead, with gathers. Nothing is fused, so every CPU fits the same weights.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;
use std::array::from_fn;

#[cfg(target_arch = "x86_64")]
use bytemuck::cast;

use crate::board::kernels::{self, Kernels};

pub(crate) type Floats = [f32; 16];

pub(crate) trait FloatKernels: Kernels {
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
}

impl FloatKernels for kernels::Portable {}

#[cfg(target_arch = "aarch64")]
impl FloatKernels for kernels::Neon {}

#[cfg(target_arch = "x86_64")]
impl FloatKernels for kernels::Avx2 {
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
}

#[cfg(target_arch = "x86_64")]
impl FloatKernels for kernels::Avx512 {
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
}
