//! Fitting the network: its rows in fine fixed point, and its heads in floating point.

mod head;
mod rows;
#[cfg(test)]
mod tests;

use bytemuck::Zeroable;
use fastrand::Rng;

use super::TrainError;
use super::fit::{Model, loss_slope};
use super::record::Sample;
use crate::board::Board;
use crate::board::kernels::{Kernels, Portable, per_isa};
use crate::eval::network::Network;
use crate::eval::patterns::{Features, MAX_EMPTIES, ROWS};
use crate::eval::{EvalKernels, Evaluator, Floats, TURNS, Weights};
use crate::sys::memory::Pages;
use head::{Adam, FloatHead};
use rows::{FINE_ONE, FineRow, FineRows};

/// The pooled values, or something that there is one of for each.
type FloatPooled = [Floats; 2];

/// What an output of 1.0 is worth.
const OUTPUT_DISCS: f32 = 16.0;
const ROW_RATE: f32 = 0.1;
const HEAD_RATE: f32 = 0.004;
/// The share by which rows that are too large shrink for each sample, at the full rate. The heads have to keep up with it.
const DECAY: f32 = 3e-8;
/// Close positions decide games, so one that is evaluated at this lead in discs counts half. Going by the label
/// instead would favour the labels that err towards zero.
const HALF_WEIGHT_LEAD: f32 = 12.0;

pub(crate) struct NetworkFit {
    rows: FineRows,
    /// By empties.
    heads: Vec<(FloatHead, Adam)>,
}

/// What a batch asks of the weights.
pub(crate) struct Gradient {
    features: Vec<Features>,
    /// For each position and turn: how its rows would move at the full rate.
    pulls: Vec<[FineRow; TURNS]>,
    head: FloatHead,
}

impl Default for Gradient {
    fn default() -> Self {
        Self { features: Vec::new(), pulls: Vec::new(), head: FloatHead::zeroed() }
    }
}

impl Model for NetworkFit {
    type Gradient = Gradient;

    const ROWS: usize = ROWS;
    const RARE_ROW_VISITS: f32 = 8000.0;

    fn rows_of(board: Board) -> Vec<usize> {
        Features::new(Portable, board, Portable.mobility(board)).rows().collect()
    }

    fn new(start: &Weights, row_rates: Vec<f32>, rng: &mut Rng) -> Result<Self, TrainError> {
        let (rows, heads) = if let Evaluator::Network(Network { rows, heads }) = start.evaluator() {
            let heads = heads.by_empties.iter().zip(heads.output_bias);
            let heads = heads.map(|(head, bias)| FloatHead::from_integers(head, bias));
            (FineRows::from_bytes(rows, row_rates)?, heads.collect())
        } else {
            (FineRows::random(row_rates, rng)?, vec![FloatHead::random(rng); MAX_EMPTIES + 1])
        };
        Ok(Self { rows, heads: heads.into_iter().map(|head| (head, Adam::zeroed())).collect() })
    }

    fn round(&self, start: &Weights) -> Result<Weights, TrainError> {
        let mut memory = Pages::zeroed(size_of::<Network>())?;
        let network: &mut Network = bytemuck::from_bytes_mut(memory.bytes_mut());
        self.rows.round_into(&mut network.rows);
        for (empties, (head, _)) in self.heads.iter().enumerate() {
            (network.heads.by_empties[empties], network.heads.output_bias[empties]) = head.to_integers();
        }
        Ok(start.with_network(network)?)
    }

    fn gradient<K: EvalKernels>(&self, k: K, batch: &[Sample], gradient: &mut Gradient) {
        gradient_of(k, self, batch, gradient);
    }

    fn descend<K: EvalKernels>(&mut self, k: K, gradients: &[Gradient], rate: f32) {
        rayon::join(
            || self.rows.descend(k, gradients, rate),
            || move_heads(k, &mut self.heads, gradients, rate * HEAD_RATE),
        );
    }

    fn decay(&mut self, samples: usize, rate: f32) {
        self.rows.decay(samples as f32 * rate * DECAY);
    }
}

per_isa!(fn gradient_of<K: EvalKernels>(model: &NetworkFit, batch: &[Sample], gradient: &mut Gradient) = backpropagate);

#[inline(always)]
fn backpropagate<K: EvalKernels>(k: K, model: &NetworkFit, batch: &[Sample], gradient: &mut Gradient) {
    gradient.features.clear();
    gradient.pulls.clear();
    gradient.head = FloatHead::zeroed();
    for sample in batch {
        gradient.features.push(Features::new(k, sample.board, k.mobility(sample.board)));
    }
    let head = &model.heads[gradient.features[0].empties()].0;
    let by_unit = head.by_unit();
    for (index, sample) in batch.iter().enumerate() {
        let next = &gradient.features[(index + 1) % batch.len()];
        let sums = model.rows.sums(k, &gradient.features[index], next);
        let pooled = pool(k, &sums);
        let (output, hidden) = head.forward(k, &pooled);
        let discs = output * OUTPUT_DISCS;
        let weight = (1.0 + (discs / HALF_WEIGHT_LEAD).powi(2)).recip();
        let slope = weight * loss_slope(discs - sample.label) / OUTPUT_DISCS;
        let pooled_slopes = head.backward(k, &by_unit, (&pooled, hidden), slope, &mut gradient.head);
        gradient.pulls.push(pulls(k, sums, &pooled_slopes));
    }
}

#[inline(always)]
fn pool<K: EvalKernels>(k: K, sums: &[FineRow; TURNS]) -> FloatPooled {
    let mut pooled = FloatPooled::zeroed();
    for sum in sums {
        for half in 0..2 {
            k.add_scaled(&mut pooled[half], k.pair_squares(sum[half]), (FINE_ONE * FINE_ONE).recip());
        }
    }
    pooled
}

/// Against the slope of the loss at each turn's sum, which is twice the sum times the slope at its square.
#[inline(always)]
fn pulls<K: EvalKernels>(k: K, mut sums: [FineRow; TURNS], pooled_slopes: &FloatPooled) -> [FineRow; TURNS] {
    for half in 0..2 {
        let steps = k.mul(pooled_slopes[half], [-2.0 * ROW_RATE * FINE_ONE; 16]);
        let factors = k.to_pairs(k.clamp(steps, 1.0 - FINE_ONE, FINE_ONE - 1.0));
        for sum in &mut sums {
            sum[half] = k.mul_fine(k.unclipped(sum[half]), factors);
        }
    }
    sums
}

per_isa!(fn move_heads<K: EvalKernels>(heads: &mut [(FloatHead, Adam)], gradients: &[Gradient], rate: f32) = step_each);

#[inline(always)]
fn step_each<K: EvalKernels>(_: K, heads: &mut [(FloatHead, Adam)], gradients: &[Gradient], rate: f32) {
    for gradient in gradients {
        let (head, adam) = &mut heads[gradient.features[0].empties()];
        adam.step(head, &gradient.head, rate);
    }
}
