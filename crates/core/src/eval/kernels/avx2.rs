//! The evaluation on AVX2: a row is two vectors, and so are the pooled values.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{EvalKernels, row_of};
use crate::board::kernels::{Avx2, Mobility};
use crate::eval::network::{HIDDEN_SHIFT, Head, POOLED, Pooled, Row, Rows, SQUARE_SHIFT};
use crate::eval::patterns::{ACCESS, AccessNumbers, Features, for_each_shape};
use crate::eval::shapes::{Group, TURNS};

type Halves = [__m256i; 2];

/// Where to find four bits of every access number in the two sides' sets of moves: which byte, and which bit in it.
struct Nibble {
    bytes: [u8; 32],
    bits: [u8; 32],
}

/// Lowest first. Six digits in base 4 have three nibbles.
const NIBBLES: [Nibble; 3] = {
    let mut nibbles = [const { Nibble { bytes: [0; 32], bits: [0; 32] } }; 3];
    let mut pattern = 0;
    while pattern < ACCESS.len() * TURNS {
        let mut bit = 0;
        while let Some(square) = ACCESS.square_of(pattern, bit / 2) {
            nibbles[bit / 4].bytes[4 * pattern + bit % 4] = (8 * (bit % 2) + square / 8) as u8;
            nibbles[bit / 4].bits[4 * pattern + bit % 4] = 1 << (square % 8);
            bit += 1;
        }
        pattern += 1;
    }
    nibbles
};

impl Avx2 {
    #[inline(always)]
    fn add_row(self, sum: Halves, row: &Row) -> Halves {
        let row: Halves = cast(*row);
        // SAFETY: the token proves AVX2.
        unsafe { [_mm256_adds_epi8(sum[0], row[0]), _mm256_adds_epi8(sum[1], row[1])] }
    }
}

impl EvalKernels for Avx2 {
    #[inline(always)]
    fn access_numbers(self, moves: Mobility) -> AccessNumbers {
        let sets = cast([[moves.mover.0, moves.opponent.0]; 2]);
        // SAFETY: the token proves AVX2.
        unsafe {
            let mut numbers = _mm256_setzero_si256();
            for (place, Nibble { bytes, bits }) in NIBBLES.into_iter().enumerate() {
                let found = _mm256_and_si256(_mm256_shuffle_epi8(sets, cast(bytes)), cast(bits));
                let ones = _mm256_min_epu8(found, _mm256_set1_epi8(1));
                let pairs = _mm256_maddubs_epi16(ones, cast([[1u8, 2, 4, 8]; 8]));
                let nibbles = _mm256_madd_epi16(pairs, _mm256_set1_epi16(1 << (4 * place)));
                numbers = _mm256_add_epi32(numbers, nibbles);
            }
            cast(numbers)
        }
    }

    #[inline(always)]
    fn add_numbers(self, a: Group, b: Group) -> Group {
        // SAFETY: the token proves AVX2.
        unsafe { cast(_mm256_add_epi16(cast(a), cast(b))) }
    }

    #[inline(always)]
    fn subtract_numbers(self, a: Group, b: Group) -> Group {
        // SAFETY: the token proves AVX2.
        unsafe { cast(_mm256_sub_epi16(cast(a), cast(b))) }
    }

    #[inline(always)]
    fn least_numbers(self, a: Group, b: Group) -> Group {
        // SAFETY: the token proves AVX2.
        unsafe { cast(_mm256_min_epu16(cast(a), cast(b))) }
    }

    #[inline(always)]
    fn pool(self, rows: &Rows, features: &Features) -> Pooled {
        // Hidden from the optimiser, which would extract each number from a vector rather than load it.
        let features = std::hint::black_box(features);
        let [empties, mobility] = features.context_rows();
        let mut sums = [self.add_row(cast(rows[empties]), &rows[mobility]); TURNS];
        // SAFETY: the token proves AVX2.
        unsafe {
            for_each_shape!(shape => {
                for (turn, sum) in sums.iter_mut().enumerate() {
                    *sum = self.add_row(*sum, row_of(rows, features, shape, turn));
                }
            });
            let zero = _mm256_setzero_si256();
            let mut pooled = [zero; 2];
            for sum in sums {
                for half in 0..2 {
                    let positive = _mm256_max_epi8(sum[half], zero);
                    let squares = _mm256_srli_epi16::<SQUARE_SHIFT>(_mm256_maddubs_epi16(positive, positive));
                    pooled[half] = _mm256_add_epi16(pooled[half], squares);
                }
            }
            cast(pooled)
        }
    }

    #[inline(always)]
    fn head(self, head: &Head, pooled: &Pooled) -> i32 {
        // Read through memory, since a broadcast from memory needs no shuffle.
        let pairs: [i32; POOLED / 2] = cast(*pooled);
        let pairs = std::hint::black_box(&pairs);
        let (pooled, bypass, weights): (Halves, Halves, Halves) =
            (cast(*pooled), cast(head.bypass), cast(head.output));
        // SAFETY: the token proves AVX2.
        unsafe {
            let mut hidden: Halves = cast(head.hidden_bias);
            for (&pair, weights) in pairs.iter().zip(&head.hidden) {
                let (pair, weights): (_, Halves) = (_mm256_set1_epi32(pair), cast(*weights));
                for half in 0..2 {
                    hidden[half] = _mm256_add_epi32(hidden[half], _mm256_madd_epi16(pair, weights[half]));
                }
            }
            let mut terms = _mm256_setzero_si256();
            for half in 0..2 {
                let active =
                    _mm256_max_epi32(_mm256_srai_epi32::<HIDDEN_SHIFT>(hidden[half]), _mm256_setzero_si256());
                terms = _mm256_add_epi32(terms, _mm256_madd_epi16(pooled[half], bypass[half]));
                terms = _mm256_add_epi32(terms, _mm256_mullo_epi32(active, weights[half]));
            }
            let four = _mm_add_epi32(_mm256_castsi256_si128(terms), _mm256_extracti128_si256::<1>(terms));
            let two = _mm_add_epi32(four, _mm_unpackhi_epi64(four, four));
            _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_shuffle_epi32::<1>(two)))
        }
    }
}
