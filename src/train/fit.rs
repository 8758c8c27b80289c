//! Stochastic gradient descent over games that are streamed from disk.
//!
//! Each step has two halves. First the threads work out gradients for a few batches, only reading the
//! model. Then they apply them, each thread to weights of its own. So nothing is locked, and the
//! result does not depend on the CPU or, up to [`MIN_BATCHES`] of them, on the number of threads.

use fastrand::Rng;
use rayon::prelude::*;

use super::TrainError;
use super::games::{Block, Games};
use super::record::{Sample, Step, samples};
use crate::board::kernels::{Isa, per_isa, with_kernels};
use crate::board::{Board, Symmetry};
use crate::eval::patterns::MAX_EMPTIES;
use crate::eval::{EvalKernels, Weights};

/// The blocks of games whose positions are shuffled together.
const BLOCKS_PER_CHUNK: usize = 64;
/// Positions with one number of empties.
const BATCH: usize = 64;
/// In a step.
const MIN_BATCHES: usize = 8;
/// The most that a row's rates may add up to in one step. All its visits there pull from the same
/// place, so with more it would overshoot.
const MAX_RATE_PER_STEP: f32 = 0.25;
/// Errors beyond this many discs pull no harder: the Huber loss.
const HUBER_DISCS: f32 = 4.0;

/// A model with finer weights than it is stored with, while it is fitted.
pub(crate) trait Model: Sized + Sync {
    /// What one batch asks of the weights.
    type Gradient: Default + Send + Sync;

    /// How many rows there are.
    const ROWS: usize;
    /// A row that is seen less often than this in a whole fit learns at about the full rate.
    const RARE_ROW_VISITS: f32;

    /// The rows that `board` picks.
    fn rows_of(board: Board) -> Vec<usize>;

    /// Goes on from `start` if it has a model of this kind. A row will move at its share, in `row_rates`, of each
    /// step's rate.
    fn new(start: &Weights, row_rates: Vec<f32>, rng: &mut Rng) -> Result<Self, TrainError>;

    /// `start` with this model in it, rounded.
    fn round(&self, start: &Weights) -> Result<Weights, TrainError>;

    /// Replaces `gradient` with that of `batch`, whose positions have one number of empties.
    fn gradient<K: EvalKernels>(&self, k: K, batch: &[Sample], gradient: &mut Self::Gradient);

    /// Takes a step.
    fn descend<K: EvalKernels>(&mut self, k: K, gradients: &[Self::Gradient], rate: f32);

    /// The weight decay that is due for so many samples at this rate.
    fn decay(&mut self, _samples: usize, _rate: f32) {}
}

pub(crate) struct Schedule {
    pub epochs: u32,
    /// Scales the learning rates, which fall from there to zero.
    pub rate: f32,
    pub lambda: f32,
    pub seed: u64,
}

/// The slope of the loss at an error in discs.
#[inline(always)]
pub(super) fn loss_slope(error: f32) -> f32 {
    error.clamp(-HUBER_DISCS, HUBER_DISCS)
}

/// Fits a model on the current rayon pool. `progress` is given shares of the work that add up to 1.
pub(crate) fn fit<M: Model>(
    isa: Isa,
    start: &Weights,
    games: &Games,
    schedule: &Schedule,
    progress: impl Fn(f64),
) -> Result<Weights, TrainError> {
    let mut rng = Rng::with_seed(schedule.seed);
    let mut gradients: Vec<M::Gradient> = Vec::new();
    gradients.resize_with(MIN_BATCHES.max(rayon::current_num_threads()), Default::default);
    let mut blocks: Vec<_> = games.blocks().iter().collect();
    let chunks = schedule.epochs as usize * blocks.len().div_ceil(BLOCKS_PER_CHUNK);
    rng.shuffle(&mut blocks);
    let survey =
        read_chunk(isa, games, &blocks[..blocks.len().min(BLOCKS_PER_CHUNK)], schedule.lambda, &mut rng)?;
    let mut model = M::new(start, row_rates::<M>(&survey, chunks, gradients.len()), &mut rng)?;
    let mut done = 0;
    for _ in 0..schedule.epochs {
        rng.shuffle(&mut blocks);
        for chunk in blocks.chunks(BLOCKS_PER_CHUNK) {
            let by_empties = read_chunk(isa, games, chunk, schedule.lambda, &mut rng)?;
            let mut batches: Vec<_> = by_empties.iter().flat_map(|samples| samples.chunks(BATCH)).collect();
            rng.shuffle(&mut batches);
            let rate =
                |share_of_chunk: f32| schedule.rate * (1.0 - (done as f32 + share_of_chunk) / chunks as f32);
            model.decay(by_empties.iter().map(Vec::len).sum(), rate(0.0));
            let steps = batches.chunks(gradients.len());
            let step_count = steps.len();
            for (index, step) in steps.enumerate() {
                let gradients = &mut gradients[..step.len()];
                gradients.par_iter_mut().zip(step).for_each(|(gradient, batch)| {
                    with_kernels!(isa, k => model.gradient(k, batch, gradient));
                });
                with_kernels!(isa, k => model.descend(k, gradients, rate(index as f32 / step_count as f32)));
            }
            done += 1;
            progress(1.0 / chunks as f64);
        }
    }
    model.round(start)
}

/// The samples of some blocks by their number of empties, each under a random symmetry.
fn read_chunk(
    isa: Isa,
    games: &Games,
    blocks: &[&Block],
    lambda: f32,
    rng: &mut Rng,
) -> Result<Vec<Vec<Sample>>, TrainError> {
    let seeded: Vec<_> = blocks.iter().map(|block| (block, rng.fork())).collect();
    let read = seeded.into_par_iter().map(|(block, mut rng)| {
        let mut found = Vec::new();
        games.visit_training(
            block,
            |game| with_kernels!(isa, k => replay(k, game, lambda, &mut rng, &mut found)),
        )?;
        Ok(found)
    });
    let mut by_empties = vec![Vec::new(); MAX_EMPTIES + 1];
    for sample in read.collect::<Result<Vec<_>, TrainError>>()?.into_iter().flatten() {
        by_empties[(sample.board.empties() as usize).min(MAX_EMPTIES)].push(sample);
    }
    Ok(by_empties)
}

per_isa!(fn replay<K: EvalKernels>(game: &[Step], lambda: f32, rng: &mut Rng, found: &mut Vec<Sample>) = add_samples);

#[inline(always)]
fn add_samples<K: EvalKernels>(k: K, game: &[Step], lambda: f32, rng: &mut Rng, found: &mut Vec<Sample>) {
    for sample in &samples(k, game, lambda) {
        // The last few empties are solved rather than evaluated, so they need little practice.
        if sample.board.empties() >= 8 || rng.u8(..4) == 0 {
            found.push(Sample {
                board: Symmetry::from_index(rng.u8(..)).board(sample.board),
                best: None,
                ..*sample
            });
        }
    }
}

/// Slows each row by the root of how often it will be seen, going by one of `chunks`. Adagrad
/// ends up there too, but it starts with large steps that leave rare rows full of noise, and has
/// state that a restart loses.
fn row_rates<M: Model>(by_empties: &[Vec<Sample>], chunks: usize, batches: usize) -> Vec<f32> {
    let (mut visits, mut total) = (vec![0.5f32; M::ROWS], 0);
    for sample in by_empties.iter().flatten() {
        total += 1;
        M::rows_of(sample.board).into_iter().for_each(|row| visits[row] += 1.0);
    }
    let steps = (total as f32 / (batches * BATCH) as f32).max(1.0);
    let rate = |visits: f32| {
        (1.0 + visits * chunks as f32 / M::RARE_ROW_VISITS)
            .sqrt()
            .recip()
            .min(MAX_RATE_PER_STEP * steps / visits)
    };
    visits.into_iter().map(rate).collect()
}
