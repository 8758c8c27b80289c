//! From a position to the final score that its mover can expect.

pub mod general;
mod kernels;
pub mod network;
mod numbers;
pub mod patterns;
mod probcut_model;
mod shapes;
mod weights;

pub use kernels::{EvalKernels, Fine, Floats};
pub use numbers::{Numbers, Siblings};
pub use probcut_model::ProbCutModel;
pub use shapes::TURNS;
pub use weights::Weights;

use crate::board::kernels::{Bitboard, Mobility, per_isa};
use crate::board::{Board, Score, Square};
use network::Network;
use patterns::Features;

/// A model, borrowed from its [`Weights`].
#[derive(Clone, Copy)]
pub enum Evaluator<'a> {
    Network(&'a Network),
    General(&'a general::Model),
}

per_isa! {
    /// The mover's score in [`Score`] units. Only a finished game reaches ±64 discs.
    pub fn evaluate<K: EvalKernels>(evaluator: Evaluator, board: Board) -> i32 = score
}

/// An evaluation whose rows are known. Waiting for rows is half of an evaluation's time, so whoever has
/// several boards begins them all, and has their rows fetched, before finishing any.
pub struct Pending {
    pub board: Board,
    pub mobility: Mobility,
    features: Features,
}

impl Pending {
    /// For `board`, the one of `siblings` that follows a move on `square`, or else a pass.
    #[inline(always)]
    pub fn begin<K: EvalKernels>(k: K, siblings: &Siblings, board: Board, square: Option<Square>) -> Self {
        let mobility = k.mobility(board);
        let features = Features::from_numbers(k, siblings.numbers_of(k, board, square), board, mobility);
        Self { board, mobility, features }
    }

    /// Starts loading the rows into the cache.
    #[inline(always)]
    pub fn prefetch(&self, evaluator: Evaluator) {
        if let Evaluator::Network(network) = evaluator {
            network.prefetch(&self.features);
        }
    }

    /// The score that [`evaluate`] would give.
    #[inline(always)]
    pub fn finish<K: EvalKernels>(&self, k: K, evaluator: Evaluator) -> i32 {
        if self.mobility.mover.is_empty() {
            evaluate(k, evaluator, self.board)
        } else {
            judge(k, evaluator, self.board, self.mobility, &self.features)
        }
    }
}

#[inline(always)]
fn score<K: EvalKernels>(k: K, evaluator: Evaluator, board: Board) -> i32 {
    // The models know only positions in which the mover has a move.
    match k.mobility(board) {
        Mobility { mover: Bitboard::EMPTY, opponent: Bitboard::EMPTY } => board.final_score() * Score::DISC,
        Mobility { mover: Bitboard::EMPTY, .. } => -evaluate(k, evaluator, board.passed()),
        mobility => judge(k, evaluator, board, mobility, &Features::new(k, board, mobility)),
    }
}

#[inline(always)]
fn judge<K: EvalKernels>(
    k: K,
    evaluator: Evaluator,
    board: Board,
    mobility: Mobility,
    features: &Features,
) -> i32 {
    let score = match evaluator {
        Evaluator::Network(network) => network.evaluate(k, features),
        Evaluator::General(model) => model.evaluate(board, mobility),
    };
    score.clamp(1 - Score::MAX, Score::MAX - 1)
}
