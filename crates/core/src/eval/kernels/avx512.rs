//! The evaluation on AVX-512: a row is one vector, and so are the pooled values.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{EvalKernels, row_of};
use crate::board::Board;
use crate::board::kernels::{Avx512, Mobility};
use crate::eval::network::{HIDDEN_SHIFT, Head, POOLED, Pooled, Rows, SQUARE_SHIFT};
use crate::eval::patterns::{AccessNumbers, DISC_GROUPS, DISCS, DiscNumbers, Features, for_each_shape};
use crate::eval::shapes::{Group, TURNS};

const MAX_DIGITS: usize = 9;
/// Powers of 3 for this many digits fit a signed byte; the higher digits are summed apart.
const LOW_DIGITS: usize = 5;
const VECTORS: usize = DISC_GROUPS.div_ceil(2);

/// How to add one digit to 32 patterns. Permuting single bytes would need VBMI, so a pair of
/// squares is fetched and the unwanted one is multiplied by zero.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Digit {
    pairs: [u16; 32],
    powers: [[i8; 2]; 32],
}

static DIGITS: [[Digit; MAX_DIGITS]; VECTORS] = {
    let mut digits = [[Digit { pairs: [0; 32], powers: [[0; 2]; 32] }; MAX_DIGITS]; VECTORS];
    let mut pattern = 0;
    while pattern < 32 * VECTORS {
        let mut place = 0;
        while let Some(square) = DISCS.square_of(pattern, place) {
            let digit = &mut digits[pattern / 32][place];
            digit.pairs[pattern % 32] = (square / 2) as u16;
            digit.powers[pattern % 32][square % 2] = 3i8.pow((place % LOW_DIGITS) as u32);
            place += 1;
        }
        pattern += 1;
    }
    digits
};

impl EvalKernels for Avx512 {
    #[inline(always)]
    fn disc_numbers(self, board: Board) -> DiscNumbers {
        let mut numbers = [[[0; 16]; 2]; VECTORS];
        // SAFETY: the token proves AVX-512.
        unsafe {
            let cells = _mm512_mask_set1_epi8(_mm512_maskz_set1_epi8(board.mover, 1), board.opponent, 2);
            for (numbers, digits) in numbers.iter_mut().zip(&DIGITS) {
                let mut sums = [_mm512_setzero_si512(); 2];
                for (place, digit) in digits.iter().enumerate() {
                    let value = _mm512_maddubs_epi16(
                        _mm512_permutexvar_epi16(cast(digit.pairs), cells),
                        cast(digit.powers),
                    );
                    sums[place / LOW_DIGITS] = _mm512_add_epi16(sums[place / LOW_DIGITS], value);
                }
                let high = _mm512_mullo_epi16(sums[1], _mm512_set1_epi16(3i16.pow(LOW_DIGITS as u32)));
                *numbers = cast(_mm512_add_epi16(sums[0], high));
            }
        }
        std::array::from_fn(|group| numbers[group / 2][group % 2])
    }

    #[inline(always)]
    fn access_numbers(self, moves: Mobility) -> AccessNumbers {
        self.avx2().access_numbers(moves)
    }

    #[inline(always)]
    fn add_numbers(self, a: Group, b: Group) -> Group {
        self.avx2().add_numbers(a, b)
    }

    #[inline(always)]
    fn subtract_numbers(self, a: Group, b: Group) -> Group {
        self.avx2().subtract_numbers(a, b)
    }

    #[inline(always)]
    fn least_numbers(self, a: Group, b: Group) -> Group {
        self.avx2().least_numbers(a, b)
    }

    #[inline(always)]
    fn pool(self, rows: &Rows, features: &Features) -> Pooled {
        // Hidden from the optimiser, which would otherwise extract each number from its vector
        // with two shuffles where one load does.
        let features = std::hint::black_box(features);
        let [empties, mobility] = features.context_rows();
        // SAFETY: the token proves AVX-512.
        unsafe {
            let mut sums = [_mm512_adds_epi8(cast(rows[empties]), cast(rows[mobility])); TURNS];
            for_each_shape!(shape => {
                for (turn, sum) in sums.iter_mut().enumerate() {
                    *sum = _mm512_adds_epi8(*sum, cast(*row_of(rows, features, shape, turn)));
                }
            });
            let zero = _mm512_setzero_si512();
            let mut pooled = zero;
            for sum in sums {
                let positive = _mm512_max_epi8(sum, zero);
                let squares = _mm512_maddubs_epi16(positive, positive);
                pooled = _mm512_add_epi16(pooled, _mm512_srli_epi16::<{ SQUARE_SHIFT as u32 }>(squares));
            }
            cast(pooled)
        }
    }

    #[inline(always)]
    fn head(self, head: &Head, pooled: &Pooled) -> i32 {
        // Read through memory, since a broadcast from memory needs no shuffle.
        let pairs: [i32; POOLED / 2] = cast(*pooled);
        let pairs = std::hint::black_box(&pairs);
        // SAFETY: the token proves AVX-512.
        unsafe {
            let mut hidden = cast(head.hidden_bias);
            for (&pair, weights) in pairs.iter().zip(&head.hidden) {
                hidden = _mm512_add_epi32(hidden, _mm512_madd_epi16(_mm512_set1_epi32(pair), cast(*weights)));
            }
            let active = _mm512_max_epi32(
                _mm512_srai_epi32::<{ HIDDEN_SHIFT as u32 }>(hidden),
                _mm512_setzero_si512(),
            );
            let direct = _mm512_madd_epi16(cast(*pooled), cast(head.bypass));
            _mm512_reduce_add_epi32(_mm512_add_epi32(direct, _mm512_mullo_epi32(active, cast(head.output))))
        }
    }
}
