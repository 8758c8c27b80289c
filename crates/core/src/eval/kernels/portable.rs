//! The evaluation in plain loops over arrays.

use super::{EvalKernels, row_of};
use crate::board::kernels::Portable;
use crate::eval::network::{HIDDEN_SHIFT, Head, LANES, POOLED, Pooled, Row, Rows, SQUARE_SHIFT};
use crate::eval::patterns::{Features, SHAPES};
use crate::eval::shapes::TURNS;

impl EvalKernels for Portable {
    #[inline(always)]
    fn pool(self, rows: &Rows, features: &Features) -> Pooled {
        let add = |sum: &mut [i8; LANES], row: &Row| {
            for (sum, &weight) in sum.iter_mut().zip(&row.0) {
                *sum = sum.saturating_add(weight);
            }
        };
        let mut context = [0; LANES];
        for row in features.context_rows() {
            add(&mut context, &rows[row]);
        }
        let mut pooled = [0; POOLED];
        for turn in 0..TURNS {
            let mut sum = context;
            for shape in 0..SHAPES {
                add(&mut sum, row_of(rows, features, shape, turn));
            }
            for (pooled, pair) in pooled.iter_mut().zip(sum.as_chunks::<2>().0) {
                let [a, b] = pair.map(|lane| i16::from(lane.max(0)));
                *pooled += (a * a + b * b) >> SQUARE_SHIFT;
            }
        }
        pooled
    }

    #[inline(always)]
    fn head(self, head: &Head, pooled: &Pooled) -> i32 {
        let mut hidden = head.hidden_bias;
        let mut output = 0i32;
        for (index, &value) in pooled.iter().enumerate() {
            let value = i32::from(value);
            for (unit, weights) in hidden.iter_mut().zip(&head.hidden[index / 2]) {
                *unit = unit.wrapping_add(value * i32::from(weights[index % 2]));
            }
            output = output.wrapping_add(value * i32::from(head.bypass[index]));
        }
        for (unit, weight) in hidden.into_iter().zip(head.output) {
            output = output.wrapping_add((unit >> HIDDEN_SHIFT).max(0).wrapping_mul(weight));
        }
        output
    }
}
