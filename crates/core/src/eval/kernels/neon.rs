//! The evaluation on NEON: a row is four vectors, and so are the pooled values.

use std::arch::aarch64::*;

use bytemuck::cast;

use super::{EvalKernels, row_of};
use crate::board::Board;
use crate::board::kernels::Neon;
use crate::eval::network::{HIDDEN_SHIFT, Head, POOLED, Pooled, Row, Rows, SQUARE_SHIFT};
use crate::eval::patterns::{DISC_GROUPS, DISCS, DiscNumbers, Features, SHAPES};
use crate::eval::shapes::TURNS;

const MAX_DIGITS: usize = 9;

/// By digit, group and pattern. A table look-up past the board gives 0, as a missing digit should.
static SQUARES: [[[u8; 16]; DISC_GROUPS]; MAX_DIGITS] = {
    let mut squares = [[[u8::MAX; 16]; DISC_GROUPS]; MAX_DIGITS];
    let mut pattern = 0;
    while pattern < 16 * DISC_GROUPS {
        let mut digit = 0;
        while let Some(square) = DISCS.square_of(pattern, digit) {
            squares[digit][pattern / 16][pattern % 16] = square as u8;
            digit += 1;
        }
        pattern += 1;
    }
    squares
};

impl Neon {
    #[inline(always)]
    fn add_row(self, mut sum: [int8x16_t; 4], row: &Row) -> [int8x16_t; 4] {
        for (sum, weights) in sum.iter_mut().zip(cast::<_, [int8x16_t; 4]>(*row)) {
            // SAFETY: the token proves NEON.
            *sum = unsafe { vqaddq_s8(*sum, weights) };
        }
        sum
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
    fn disc_numbers(self, board: Board) -> DiscNumbers {
        // SAFETY: the token proves NEON.
        unsafe {
            let [a, b, c, d] = std::array::from_fn(|quarter| {
                let own = vandq_u8(self.expand(board.mover, quarter), vdupq_n_u8(1));
                vbslq_u8(self.expand(board.opponent, quarter), vdupq_n_u8(2), own)
            });
            let mut numbers = [[vdupq_n_u16(0); 2]; DISC_GROUPS];
            for squares in SQUARES.iter().rev() {
                let squares: [uint8x16_t; DISC_GROUPS] = cast(*squares);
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
    fn pool(self, rows: &Rows, features: &Features) -> Pooled {
        let [empties, mobility] = features.context_rows();
        let context = self.add_row(cast(rows[empties]), &rows[mobility]);
        // SAFETY: the token proves NEON.
        unsafe {
            let mut pooled = [vdupq_n_s16(0); 4];
            for turn in 0..TURNS {
                let mut sum = context;
                for shape in 0..SHAPES {
                    sum = self.add_row(sum, row_of(rows, features, shape, turn));
                }
                for (pooled, sum) in pooled.iter_mut().zip(sum) {
                    let positive = vmaxq_s8(sum, vdupq_n_s8(0));
                    let low = vmull_s8(vget_low_s8(positive), vget_low_s8(positive));
                    let squares = vpaddq_s16(low, vmull_high_s8(positive, positive));
                    *pooled = vsraq_n_s16::<SQUARE_SHIFT>(*pooled, squares);
                }
            }
            cast(pooled)
        }
    }

    #[inline(always)]
    fn head(self, head: &Head, pooled: &Pooled) -> i32 {
        let pairs: [i32; POOLED / 2] = cast(*pooled);
        // SAFETY: the token proves NEON.
        unsafe {
            // The two values of a pair are summed apart, and joined at the end.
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
