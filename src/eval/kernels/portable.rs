//! The evaluation in plain loops over arrays.

use super::EvalKernels;
use crate::board::Board;
use crate::board::kernels::Portable;
use crate::eval::network::{CLIP, HIDDEN_SHIFT, Head, LANES, Rows, SQUARE_SHIFT};
use crate::eval::patterns::{Features, MAX_DIGITS, PATTERNS, SHAPES, TURNS, square_of};

#[repr(align(64))]
pub(super) struct Nibbles(pub [[[u16; PATTERNS]; 16]; 16]);

/// For each four squares and each way to fill them with the mover's discs: what the numbers gain.
pub(super) static NIBBLES: Nibbles = {
    let mut gains = [[[0; PATTERNS]; 16]; 16];
    let mut index = 0;
    while index < PATTERNS * MAX_DIGITS * 16 {
        let (pattern, digit, discs) =
            (index % PATTERNS, index / PATTERNS % MAX_DIGITS, index / PATTERNS / MAX_DIGITS);
        if let Some(square) = square_of(pattern, digit)
            && discs >> (square % 4) & 1 != 0
        {
            gains[square / 4][discs][pattern] += 3u16.pow(digit as u32);
        }
        index += 1;
    }
    Nibbles(gains)
};

impl EvalKernels for Portable {
    #[inline(always)]
    fn pattern_numbers(self, board: Board) -> [u16; PATTERNS] {
        let mut numbers = [0; PATTERNS];
        for (nibble, gains) in NIBBLES.0.iter().enumerate() {
            let own = &gains[(board.mover >> (4 * nibble)) as usize & 15];
            let other = &gains[(board.opponent >> (4 * nibble)) as usize & 15];
            for pattern in 0..PATTERNS {
                numbers[pattern] += own[pattern] + 2 * other[pattern];
            }
        }
        numbers
    }

    #[inline(always)]
    fn pool(self, rows: &Rows, features: &Features) -> [i16; LANES] {
        let add = |sum: &mut [i16; LANES], row: usize| {
            for (sum, &weight) in sum.iter_mut().zip(&rows[row].0) {
                *sum += i16::from(weight);
            }
        };
        let mut context = [0; LANES];
        for row in features.context_rows() {
            add(&mut context, row);
        }
        let mut pooled = [0; LANES];
        for turn in 0..TURNS {
            let mut sum = context;
            for shape in 0..SHAPES {
                add(&mut sum, features.pattern_row(turn * SHAPES + shape));
            }
            for lane in 0..LANES {
                let clipped = sum[lane].clamp(0, CLIP) as u16;
                pooled[lane] += ((clipped * clipped) >> SQUARE_SHIFT) as i16;
            }
        }
        pooled
    }

    #[inline(always)]
    fn head(self, head: &Head, pooled: &[i16; LANES]) -> i32 {
        let mut hidden = head.hidden_bias;
        let mut output = 0i32;
        for (lane, &value) in pooled.iter().enumerate() {
            let value = i32::from(value);
            for (unit, weights) in hidden.iter_mut().zip(&head.hidden[lane / 2]) {
                *unit = unit.wrapping_add(value * i32::from(weights[lane % 2]));
            }
            output = output.wrapping_add(value * i32::from(head.bypass[lane]));
        }
        for (unit, weight) in hidden.into_iter().zip(head.output) {
            output = output.wrapping_add((unit >> HIDDEN_SHIFT).max(0).wrapping_mul(weight));
        }
        output
    }
}
