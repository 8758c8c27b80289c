//! The network's rows with eight more bits than they are stored with.
//!
//! They are rounded before they are added, and their sums saturate just as the stored bytes do, so fitting sees what
//! the engine will compute. Floats would take twice the memory, and fetching rows is most of a fit's time.

use std::io;

use fastrand::Rng;
use rayon::prelude::*;

use super::Gradient;
use crate::board::kernels::{Portable, per_isa, prefetch};
use crate::eval::network::{LANES, ROW_ONE, Rows};
use crate::eval::patterns::{FIRST_ROW, Features, ROWS, SHAPES, for_each_shape};
use crate::eval::{EvalKernels, Fine, TURNS};
use crate::sys::memory::Pages;

pub(super) type FineRow = [Fine; 2];

pub(super) const FINE_ONE: f32 = 32768.0;
const STEPS_PER_BYTE_STEP: i16 = (FINE_ONE as i32 / ROW_ONE) as i16;
/// A float plus this has its nearest whole number in the low 16 bits. Unlike a cast, that works on a whole vector.
const ROUNDER: f32 = (3 << 22) as f32;
/// What each context row starts with, to lift every sum to where its square has a slope.
const FIRST_LIFT: f32 = 0.05;
/// The width of the noise that makes the lanes of a common row differ from the start.
const FIRST_NOISE: f32 = 0.04;
/// The root mean square of all rows, in steps of a byte, above which they decay. Much below it, rounding costs accuracy.
const ROOMY_SIZE: f32 = 7.0;
/// The rows of the position this much later are fetched while one is moved.
const FETCH_AHEAD: usize = 4;

pub(super) struct FineRows {
    memory: Pages,
    rates: Vec<f32>,
    /// Chooses which way the moves are rounded.
    rng: Rng,
}

/// The rows of one shape, or else the context rows.
struct Part<'a> {
    shape: usize,
    rows: &'a mut [FineRow],
    rates: &'a [f32],
    luck: u16,
}

impl FineRows {
    fn new(rates: Vec<f32>, mut weight: impl FnMut(usize, usize, f32) -> f32) -> io::Result<Self> {
        let mut memory = Pages::zeroed(ROWS * size_of::<FineRow>())?;
        for (index, steps) in bytemuck::cast_slice_mut(memory.bytes_mut()).iter_mut().enumerate() {
            *steps = (weight(index / LANES, index % LANES, rates[index / LANES]) * FINE_ONE) as i16;
        }
        Ok(Self { memory, rates, rng: Rng::with_seed(0) })
    }

    /// A rare row gets little noise, since it would keep most of it.
    pub fn random(rates: Vec<f32>, rng: &mut Rng) -> io::Result<Self> {
        Self::new(rates, |row, _, rate| {
            if row >= FIRST_ROW[SHAPES] {
                FIRST_LIFT
            } else {
                (rng.f32() - 0.5) * FIRST_NOISE * (1.0 - 4.0 * rate).max(0.1)
            }
        })
    }

    pub fn from_bytes(rows: &Rows, rates: Vec<f32>) -> io::Result<Self> {
        Self::new(rates, |row, lane, _| f32::from(rows[row].0[lane]) / ROW_ONE as f32)
    }

    pub fn round_into(&self, rows: &mut Rows) {
        for (row, &fine) in rows.iter_mut().zip(self.all()) {
            let fine: [i16; LANES] = bytemuck::cast(rounded(Portable, fine));
            row.0 = fine.map(|steps| (steps / STEPS_PER_BYTE_STEP) as i8);
        }
    }

    #[inline(always)]
    fn all(&self) -> &[FineRow; ROWS] {
        bytemuck::from_bytes(self.memory.bytes())
    }

    /// Each turn's sum of rows. It starts fetching the rows of `next`.
    #[inline(always)]
    pub fn sums<K: EvalKernels>(&self, k: K, features: &Features, next: &Features) -> [FineRow; TURNS] {
        let rows = self.all();
        let [empties, mobility] = features.context_rows();
        let mut sums = [add(k, rounded(k, rows[empties]), rounded(k, rows[mobility])); TURNS];
        for (turn, total) in sums.iter_mut().enumerate() {
            let mut sum = *total;
            for_each_shape!(shape => {
                fetch(rows, next.row(shape, turn));
                sum = add(k, sum, rounded(k, rows[features.row(shape, turn)]));
            });
            *total = sum;
        }
        sums
    }

    /// Rows grow as they are fitted, until their sums saturate so often that further fitting makes the network worse.
    pub fn decay(&mut self, share: f32) {
        let rows: &mut [[i16; LANES]] = bytemuck::cast_slice_mut(self.memory.bytes_mut());
        let squares: i64 = rows.as_flattened().iter().map(|&steps| i64::from(steps).pow(2)).sum();
        if (squares as f32 / (ROWS * LANES) as f32).sqrt() > ROOMY_SIZE * f32::from(STEPS_PER_BYTE_STEP) {
            for row in rows {
                let dither = self.rng.f32() - 0.5;
                *row = row.map(|steps| scaled(steps, 1.0 - share, dither));
            }
        }
    }

    /// Moves every row by its pulls. The shapes share no row, so each can have a thread.
    pub fn descend<K: EvalKernels>(&mut self, k: K, gradients: &[Gradient], rate: f32) {
        let mut rest: &mut [FineRow] = bytemuck::cast_slice_mut(self.memory.bytes_mut());
        let mut parts = Vec::with_capacity(SHAPES + 1);
        for (shape, first) in FIRST_ROW.into_iter().enumerate().rev() {
            let rows;
            (rest, rows) = rest.split_at_mut(first);
            parts.push(Part { shape, rows, rates: &self.rates[first..], luck: self.rng.u16(..) });
        }
        parts.par_iter_mut().for_each(|part| move_part(k, part, gradients, rate));
    }
}

per_isa!(fn move_part<K: EvalKernels>(part: &mut Part, gradients: &[Gradient], rate: f32) = move_rows);

#[inline(always)]
fn move_rows<K: EvalKernels>(k: K, part: &mut Part, gradients: &[Gradient], rate: f32) {
    let Part { shape, rates, mut luck, .. } = *part;
    let rows = &mut *part.rows;
    for Gradient { features, pulls, .. } in gradients {
        for (index, (position, pulls)) in features.iter().zip(pulls).enumerate() {
            // Steps of the golden ratio spread evenly.
            luck = luck.wrapping_add(40_503);
            let dither = f32::from(luck) / 65536.0 - 0.5;
            if shape < SHAPES {
                let later = features.get(index + FETCH_AHEAD).unwrap_or(position);
                for (turn, &pull) in pulls.iter().enumerate() {
                    fetch(rows, later.number(shape, turn));
                    prefetch(rates.as_ptr().wrapping_add(later.number(shape, turn)));
                    let row = position.number(shape, turn);
                    move_row(k, &mut rows[row], pull, rate * rates[row], dither);
                }
            } else {
                let total = add(k, add(k, pulls[0], pulls[1]), add(k, pulls[2], pulls[3]));
                for row in position.context_rows() {
                    let row = row - FIRST_ROW[SHAPES];
                    move_row(k, &mut rows[row], total, rate * rates[row] / TURNS as f32, dither);
                }
            }
        }
    }
}

#[inline(always)]
fn move_row<K: EvalKernels>(k: K, row: &mut FineRow, mut pull: FineRow, rate: f32, dither: f32) {
    for steps in pull.as_flattened_mut() {
        *steps = scaled(*steps, rate, dither);
    }
    *row = add(k, *row, pull);
}

/// Most moves are a fraction of a step, and rounding to the nearest would lose them. With `dither` drawn evenly from
/// -0.5 to 0.5, the product is right on average.
#[inline(always)]
fn scaled(steps: i16, factor: f32, dither: f32) -> i16 {
    (f32::from(steps) * factor + dither + ROUNDER).to_bits() as i16
}

#[inline(always)]
fn add<K: EvalKernels>(k: K, a: FineRow, b: FineRow) -> FineRow {
    [k.add_fine(a[0], b[0]), k.add_fine(a[1], b[1])]
}

/// The nearest row that bytes can store.
#[inline(always)]
fn rounded<K: EvalKernels>(k: K, row: FineRow) -> FineRow {
    let mut row = add(k, row, [[STEPS_PER_BYTE_STEP / 2; 32]; 2]);
    for steps in row.as_flattened_mut() {
        *steps &= -STEPS_PER_BYTE_STEP;
    }
    row
}

#[inline(always)]
fn fetch(rows: &[FineRow], row: usize) {
    let halves = rows.as_ptr().wrapping_add(row).cast::<Fine>();
    prefetch(halves);
    prefetch(halves.wrapping_add(1));
}
