//! The evaluation on WebAssembly's 128-bit vectors: a row is four vectors, and so are the pooled values.

use std::arch::wasm32::*;
use std::array::from_fn;

use bytemuck::cast;

use super::{EvalKernels, row_of};
use crate::board::kernels::Simd128;
use crate::eval::network::{HIDDEN_SHIFT, Head, POOLED, Pooled, Row, Rows, SQUARE_SHIFT};
use crate::eval::patterns::{Features, for_each_shape};
use crate::eval::shapes::{Group, TURNS};

type Quarters = [v128; 4];

#[inline(always)]
fn add_row(sum: Quarters, row: &Row) -> Quarters {
    let row: Quarters = cast(*row);
    from_fn(|quarter| i8x16_add_sat(sum[quarter], row[quarter]))
}

#[inline(always)]
fn by_halves(a: Group, b: Group, combine: impl Fn(v128, v128) -> v128) -> Group {
    let (a, b): ([v128; 2], [v128; 2]) = (cast(a), cast(b));
    cast([combine(a[0], b[0]), combine(a[1], b[1])])
}

impl EvalKernels for Simd128 {
    #[inline(always)]
    fn add_numbers(self, a: Group, b: Group) -> Group {
        by_halves(a, b, |a, b| u16x8_add(a, b))
    }

    #[inline(always)]
    fn subtract_numbers(self, a: Group, b: Group) -> Group {
        by_halves(a, b, |a, b| u16x8_sub(a, b))
    }

    #[inline(always)]
    fn least_numbers(self, a: Group, b: Group) -> Group {
        by_halves(a, b, |a, b| u16x8_min(a, b))
    }

    #[inline(always)]
    fn pool(self, rows: &Rows, features: &Features) -> Pooled {
        let [empties, mobility] = features.context_rows();
        let context = add_row(cast(rows[empties]), &rows[mobility]);
        let mut pooled = [i16x8_splat(0); 4];
        for turn in 0..TURNS {
            let mut sum = context;
            for_each_shape!(shape => {
                sum = add_row(sum, row_of(rows, features, shape, turn));
            });
            for (pooled, sum) in pooled.iter_mut().zip(sum) {
                let positive = i8x16_max(sum, i8x16_splat(0));
                let (even, odd) = (v128_and(positive, u16x8_splat(0xff)), u16x8_shr(positive, 8));
                let squares = i16x8_add(i16x8_mul(even, even), i16x8_mul(odd, odd));
                *pooled = i16x8_add(*pooled, u16x8_shr(squares, SQUARE_SHIFT as u32));
            }
        }
        cast(pooled)
    }

    #[inline(always)]
    fn head(self, head: &Head, pooled: &Pooled) -> i32 {
        let mut hidden: Quarters = cast(head.hidden_bias);
        for (&pair, weights) in cast::<_, [i32; POOLED / 2]>(*pooled).iter().zip(&head.hidden) {
            for (hidden, weights) in hidden.iter_mut().zip(cast::<_, Quarters>(*weights)) {
                *hidden = i32x4_add(*hidden, i32x4_dot_i16x8(i32x4_splat(pair), weights));
            }
        }
        let [pooled, bypass, weights]: [Quarters; 3] = [cast(*pooled), cast(head.bypass), cast(head.output)];
        let mut terms = i32x4_splat(0);
        for quarter in 0..4 {
            let active = i32x4_max(i32x4_shr(hidden[quarter], HIDDEN_SHIFT as u32), i32x4_splat(0));
            terms = i32x4_add(terms, i32x4_mul(active, weights[quarter]));
            terms = i32x4_add(terms, i32x4_dot_i16x8(pooled[quarter], bypass[quarter]));
        }
        cast::<_, [i32; 4]>(terms).into_iter().fold(0, i32::wrapping_add)
    }
}
