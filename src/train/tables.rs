//! Fitting the linear model.

use std::sync::LazyLock;

use fastrand::Rng;
use rayon::prelude::*;

use super::TrainError;
use super::fit::{Model, loss_slope};
use super::record::Sample;
use crate::board::kernels::{Kernels, Portable};
use crate::board::{Board, Score};
use crate::eval::general::{Design, EMPTIES_PER_PHASE, FORMAT_1_ROWS as ROWS, Features, Kind, PHASES};
use crate::eval::{EvalKernels, Evaluator, Weights};

const RATE: f32 = 0.02;
/// A phase also learns from this many empties on either side, which smooths the borders.
const OVERLAP: usize = 2;

fn features_of(board: Board) -> Features {
    static DESIGN: LazyLock<Design> = LazyLock::new(Design::format_1);
    DESIGN.features(board, Portable.mobility(board))
}

pub(crate) struct TablesFit {
    /// In discs, by phase and row.
    scores: Vec<f32>,
    row_rates: Vec<f32>,
}

impl Model for TablesFit {
    /// Phases share no weight, so each works out its own errors as it descends.
    type Gradient = Vec<(Features, f32)>;

    const ROWS: usize = ROWS;
    const RARE_ROW_VISITS: f32 = 200.0;

    fn rows_of(board: Board) -> Vec<usize> {
        features_of(board).rows.iter().map(|&row| row as usize).collect()
    }

    fn new(start: &Weights, row_rates: Vec<f32>, _: &mut Rng) -> Result<Self, TrainError> {
        let scores = match start.evaluator() {
            Evaluator::General(model) if model.kind() == Kind::Tables => {
                let scores: &[i16] = bytemuck::cast_slice(model.bytes());
                scores.iter().map(|&units| f32::from(units) / Score::DISC as f32).collect()
            }
            _ => vec![0.0; PHASES * ROWS],
        };
        Ok(Self { scores, row_rates })
    }

    fn round(&self, start: &Weights) -> Result<Weights, TrainError> {
        let units: Vec<_> =
            self.scores.iter().map(|discs| (discs * Score::DISC as f32).round() as i16).collect();
        Ok(Weights::of_tables(&units, start.probcut)?)
    }

    fn gradient<K: EvalKernels>(&self, _: K, batch: &[Sample], gradient: &mut Self::Gradient) {
        gradient.clear();
        gradient.extend(batch.iter().map(|sample| (features_of(sample.board), sample.label)));
    }

    fn descend<K: EvalKernels>(&mut self, _: K, gradients: &[Self::Gradient], rate: f32) {
        self.scores.par_chunks_mut(ROWS).enumerate().for_each(|(phase, scores)| {
            let first = phase * EMPTIES_PER_PHASE;
            let empties = first.saturating_sub(OVERLAP)..first + EMPTIES_PER_PHASE + OVERLAP;
            for (features, label) in
                gradients.iter().flatten().filter(|each| empties.contains(&each.0.empties))
            {
                let rows = || features.rows.iter().map(|&row| row as usize);
                let step = RATE * rate * loss_slope(rows().map(|row| scores[row]).sum::<f32>() - label);
                rows().for_each(|row| scores[row] -= step * self.row_rates[row]);
            }
        });
    }
}
