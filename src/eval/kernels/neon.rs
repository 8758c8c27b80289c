//! The evaluation on NEON: each array of 32 values is four vectors.

use std::arch::aarch64::*;

use bytemuck::cast;

use super::EvalKernels;
use crate::board::Board;
use crate::board::kernels::Neon;
use crate::eval::network::{CLIP, HIDDEN_SHIFT, Head, LANES, Row, Rows, SQUARE_SHIFT};
use crate::eval::patterns::{Features, MAX_DIGITS, PATTERNS, SHAPES, TURNS, square_of};

/// By digit and pattern. A table look-up past the board gives 0, as a missing digit should.
static SQUARES: [[u8; PATTERNS]; MAX_DIGITS] = {
    let mut squares = [[u8::MAX; PATTERNS]; MAX_DIGITS];
    let mut index = 0;
    while index < PATTERNS * MAX_DIGITS {
        if let Some(square) = square_of(index % PATTERNS, index / PATTERNS) {
            squares[index / PATTERNS][index % PATTERNS] = square as u8;
        }
        index += 1;
    }
    squares
};

impl Neon {
    #[inline(always)]
    fn add_row(self, sum: [int16x8_t; 4], row: &Row) -> [int16x8_t; 4] {
        let [low, high]: [int8x16_t; 2] = cast(*row);
        // SAFETY: the token proves NEON.
        unsafe {
            [
                vaddw_s8(sum[0], vget_low_s8(low)),
                vaddw_high_s8(sum[1], low),
                vaddw_s8(sum[2], vget_low_s8(high)),
                vaddw_high_s8(sum[3], high),
            ]
        }
    }

    /// Sixteen squares of `set`, one a byte: all ones where it has them.
    #[inline(always)]
    fn expand(self, set: u64, quarter: usize) -> uint8x16_t {
        let ranks = set.to_le_bytes();
        // SAFETY: the token proves NEON.
        unsafe {
            let repeated = vcombine_u8(vdup_n_u8(ranks[2 * quarter]), vdup_n_u8(ranks[2 * quarter + 1]));
            vtstq_u8(repeated, cast([0x8040_2010_0804_0201_u64; 2]))
        }
    }
}

impl EvalKernels for Neon {
    #[inline(always)]
    fn pattern_numbers(self, board: Board) -> [u16; PATTERNS] {
        // SAFETY: the token proves NEON.
        unsafe {
            let [a, b, c, d] = std::array::from_fn(|quarter| {
                let own = vandq_u8(self.expand(board.mover, quarter), vdupq_n_u8(1));
                vbslq_u8(self.expand(board.opponent, quarter), vdupq_n_u8(2), own)
            });
            let mut numbers = [[vdupq_n_u16(0); 2]; 2];
            for squares in SQUARES.iter().rev() {
                let squares: [uint8x16_t; 2] = cast(*squares);
                for ([low, high], squares) in numbers.iter_mut().zip(squares) {
                    let digits = vqtbl4q_u8(uint8x16x4_t(a, b, c, d), squares);
                    *low = vaddw_u8(vmulq_n_u16(*low, 3), vget_low_u8(digits));
                    *high = vaddw_high_u8(vmulq_n_u16(*high, 3), digits);
                }
            }
            cast(numbers)
        }
    }

    #[inline(always)]
    fn pool(self, rows: &Rows, features: &Features) -> [i16; LANES] {
        // SAFETY: the token proves NEON, and a pattern's row is always within `Rows`.
        unsafe {
            let (zero, clip) = (vdupq_n_s16(0), vdupq_n_s16(CLIP));
            let [empties, mobility] = features.context_rows();
            let context = self.add_row(self.add_row([zero; 4], &rows[empties]), &rows[mobility]);
            let mut pooled = [vdupq_n_u16(0); 4];
            for turn in 0..TURNS {
                let mut sum = context;
                for shape in 0..SHAPES {
                    sum = self.add_row(sum, rows.get_unchecked(features.pattern_row(turn * SHAPES + shape)));
                }
                for (pooled, sum) in pooled.iter_mut().zip(sum) {
                    let clipped = vreinterpretq_u16_s16(vminq_s16(vmaxq_s16(sum, zero), clip));
                    *pooled = vsraq_n_u16::<SQUARE_SHIFT>(*pooled, vmulq_u16(clipped, clipped));
                }
            }
            cast(pooled)
        }
    }

    #[inline(always)]
    fn head(self, head: &Head, pooled: &[i16; LANES]) -> i32 {
        let pairs: [i32; LANES / 2] = cast(*pooled);
        // SAFETY: the token proves NEON.
        unsafe {
            // The two lanes of a pair are summed apart, and joined at the end.
            let mut products = [[vdupq_n_s32(0); 2]; 4];
            for (pair, weights) in pairs.into_iter().zip(&head.hidden) {
                let pair = vreinterpretq_s16_s32(vdupq_n_s32(pair));
                for ([low, high], weights) in products.iter_mut().zip(cast::<_, [int16x8_t; 4]>(*weights)) {
                    *low = vmlal_s16(*low, vget_low_s16(pair), vget_low_s16(weights));
                    *high = vmlal_high_s16(*high, pair, weights);
                }
            }
            let (bias, weights): ([int32x4_t; 4], [int32x4_t; 4]) =
                (cast(head.hidden_bias), cast(head.output));
            let (pooled, bypass): ([int16x8_t; 4], [int16x8_t; 4]) = (cast(*pooled), cast(head.bypass));
            let mut terms = vdupq_n_s32(0);
            for (quarter, [low, high]) in products.into_iter().enumerate() {
                let hidden = vshrq_n_s32::<HIDDEN_SHIFT>(vaddq_s32(bias[quarter], vpaddq_s32(low, high)));
                terms = vmlaq_s32(terms, vmaxq_s32(hidden, vdupq_n_s32(0)), weights[quarter]);
                terms = vmlal_s16(terms, vget_low_s16(pooled[quarter]), vget_low_s16(bypass[quarter]));
                terms = vmlal_high_s16(terms, pooled[quarter], bypass[quarter]);
            }
            vaddvq_s32(terms)
        }
    }
}
