//! The two models of weights format 1. They read eight shapes of discs, and have no vector kernels of their own.

mod network;
pub mod tables;

pub use network::Network;
pub use tables::Tables;

use super::EvalKernels;
use super::patterns::{CONTEXT_ROWS, context_of};
use super::shapes::{ByNibble, Shapes, TURNS, first_rows};
use crate::board::Board;
use crate::board::kernels::{Mobility, per_isa};

const SHAPES: Shapes = Shapes {
    radix: 3,
    squares: &[
        "a1 b1 c1 d1 e1 f1 g1 h1 g2",
        "a1 b1 c1 a2 b2 c2 a3 b3 c3",
        "c1 d1 e1 f1 c2 d2 e2 f2 d3",
        "b2 c2 d2 b3 c3 d3 b4 c4 d4",
        "a1 b2 c3 d4 e5 f6 g7 h8 b1",
        "a2 b2 c2 d2 e2 f2 g2 h2",
        "a3 b3 c3 d3 e3 f3 g3 h3",
        "a4 b4 c4 d4 e4 f4 g4 h4",
    ],
};
const PATTERNS: usize = SHAPES.len() * TURNS;
const FIRST_ROW: [usize; SHAPES.len() + 1] = first_rows(&[SHAPES]);
const FIRST_CONTEXT_ROW: usize = FIRST_ROW[SHAPES.len()];
/// The shapes' rows, then the context rows, then padding.
pub const ROWS: usize = (FIRST_CONTEXT_ROW + CONTEXT_ROWS).next_multiple_of(32);

static POWERS: ByNibble<{ SHAPES.groups() }> = ByNibble::new(SHAPES);

#[derive(Clone, Copy)]
pub enum Model<'a> {
    Tables(&'a Tables),
    Network(&'a Network),
}

/// The rows that a position picks.
pub struct Features {
    /// Those of the patterns, and then the two context rows.
    pub rows: [usize; PATTERNS + 2],
    pub empties: usize,
}

impl Features {
    #[inline(always)]
    pub fn new<K: EvalKernels>(k: K, board: Board, moves: Mobility) -> Self {
        let numbers = POWERS.of_sides(k, board.mover, board.opponent & !board.mover);
        let mut rows = [0; PATTERNS + 2];
        for (pattern, &number) in numbers.as_flattened().iter().enumerate() {
            rows[pattern] = FIRST_ROW[pattern / TURNS] + usize::from(number);
        }
        let [empties, mobility] = context_of(board, moves);
        [rows[PATTERNS], rows[PATTERNS + 1]] = [FIRST_CONTEXT_ROW + empties, FIRST_CONTEXT_ROW + mobility];
        Self { rows, empties }
    }
}

per_isa!(pub(super) fn evaluate<K: EvalKernels>(model: Model, board: Board, moves: Mobility) -> i32 = score);

#[inline(always)]
fn score<K: EvalKernels>(k: K, model: Model, board: Board, moves: Mobility) -> i32 {
    let features = Features::new(k, board, moves);
    match model {
        Model::Tables(tables) => tables.evaluate(&features),
        Model::Network(network) => network.evaluate(k, &features),
    }
}
