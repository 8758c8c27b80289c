//! One slow evaluator for every model but the one that the kernels are compiled for.
//!
//! Its shapes and sizes are data, and it shares no code or constant with the live network. So when that
//! network changes its dimensions, the files of the old one come here and keep their scores.

mod design;

use std::io;

use bytemuck::cast_slice;
pub use design::{Design, Features};
use design::{MAX_LANES, TURNS};

use crate::board::Board;
use crate::board::kernels::Mobility;
use crate::sys::memory::Pages;

/// The rows of one phase or stage in format 1, with their padding.
pub const FORMAT_1_ROWS: usize = 118_752;
pub const EMPTIES_PER_PHASE: usize = 4;
pub const PHASES: usize = 15;
/// A staged network has other rows for fewer empties than this.
const STAGE_BORDER: usize = 26;
const CACHE_LINE: usize = 64;

/// How a model's rows become a score.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Format 1: a row is a 16-bit score, the scores are added, and each phase has its own rows.
    Tables,
    /// Format 1: rows of bytes are added in 16 bits and clipped at 255, and each lane is squared.
    Staged,
    /// Format 2: rows of bytes are added with saturation, and the squares of two lanes are added.
    Paired,
}

impl Kind {
    /// The size of a model, if `design` suits this kind.
    pub fn bytes(self, design: &Design) -> Option<usize> {
        let biases = (design.heads * size_of::<i32>()).next_multiple_of(CACHE_LINE);
        let heads = design.heads * head_bytes(design) + biases;
        match self {
            Self::Tables => Some(self.row_bytes(design)),
            Self::Staged => Some(self.row_bytes(design) + heads),
            Self::Paired => (design.lanes == 2 * design.pooled && design.pooled.is_multiple_of(2))
                .then(|| self.row_bytes(design) + heads),
        }
    }

    fn row_bytes(self, design: &Design) -> usize {
        match self {
            Self::Tables => PHASES * FORMAT_1_ROWS * size_of::<i16>(),
            Self::Staged => 2 * FORMAT_1_ROWS * design.lanes,
            Self::Paired => (design.rows() * design.lanes).next_multiple_of(CACHE_LINE),
        }
    }
}

/// A head holds `hidden` weights of 16 bits for each pooled value, a bias and an output weight of 32 bits
/// for each hidden unit, and a direct weight of 16 bits for each pooled value.
fn head_bytes(Design { pooled, hidden, .. }: &Design) -> usize {
    (2 * pooled * hidden + 8 * hidden + 2 * pooled).next_multiple_of(CACHE_LINE)
}

pub struct Model {
    kind: Kind,
    design: Design,
    memory: Pages,
}

impl Model {
    /// `bytes` must be as many as [`Kind::bytes`] says.
    pub(super) fn new(kind: Kind, design: Design, bytes: &[u8]) -> io::Result<Self> {
        Ok(Self { kind, design, memory: Pages::copy_of(bytes)? })
    }

    pub fn kind(&self) -> Kind {
        self.kind
    }

    pub fn bytes(&self) -> &[u8] {
        self.memory.bytes()
    }

    #[inline(never)]
    pub(super) fn evaluate(&self, board: Board, moves: Mobility) -> i32 {
        let features = self.design.features(board, moves);
        if self.kind == Kind::Tables {
            let phase = features.empties / EMPTIES_PER_PHASE;
            let scores = &cast_slice::<u8, i16>(self.bytes())[phase * FORMAT_1_ROWS..];
            return features.rows.iter().map(|&row| i32::from(scores[row as usize])).sum();
        }
        let pooled = &mut [0; MAX_LANES][..self.design.pooled];
        for turn in 0..TURNS {
            self.add_turn(&features, turn, pooled);
        }
        self.head(features.empties, pooled)
    }

    fn add_turn(&self, features: &Features, turn: usize, pooled: &mut [i32]) {
        let (lanes, is_staged) = (self.design.lanes, self.kind == Kind::Staged);
        let first_row = if is_staged && features.empties >= STAGE_BORDER { FORMAT_1_ROWS } else { 0 };
        let [least, most] = if is_staged { [i16::MIN, i16::MAX] } else { [-128, 127] };
        let (patterns, context) = features.rows.split_at(features.rows.len() - 2);
        let sums = &mut [0i16; MAX_LANES][..lanes];
        // The order matters, since each addition saturates.
        for &row in context.iter().chain(patterns.iter().skip(turn).step_by(TURNS)) {
            let row: &[i8] = cast_slice(&self.bytes()[(first_row + row as usize) * lanes..][..lanes]);
            for (sum, &weight) in sums.iter_mut().zip(row) {
                *sum = (*sum + i16::from(weight)).max(least).min(most);
            }
        }
        let square = |sum: &i16| i32::from(*sum).clamp(0, 255).pow(2);
        for (pooled, sums) in pooled.iter_mut().zip(sums.chunks(lanes / self.design.pooled)) {
            *pooled += sums.iter().map(square).sum::<i32>() >> if is_staged { 4 } else { 2 };
        }
    }

    /// All sums wrap, so that any file has a score.
    fn head(&self, empties: usize, pooled: &[i32]) -> i32 {
        let (hidden, size) = (self.design.hidden, head_bytes(&self.design));
        let heads = &self.bytes()[self.kind.row_bytes(&self.design)..];
        let (weights, rest) = heads[empties * size..].split_at(2 * pooled.len() * hidden);
        let (weights, direct): (&[i16], &[i16]) = (cast_slice(weights), cast_slice(&rest[8 * hidden..]));
        let (biases, outputs) = cast_slice::<u8, i32>(&rest[..8 * hidden]).split_at(hidden);
        let mut output = 0i32;
        for unit in 0..hidden {
            // The weights are stored by pair of pooled values, then by unit, then by value of the pair.
            let weight = |index: usize| i32::from(weights[(index / 2 * hidden + unit) * 2 + index % 2]);
            let terms = pooled.iter().enumerate().map(|(index, value)| value * weight(index));
            let active = (terms.fold(biases[unit], i32::wrapping_add) >> 9).max(0);
            output = output.wrapping_add(active.wrapping_mul(outputs[unit]));
        }
        let terms = pooled.iter().zip(direct).map(|(value, &weight)| value * i32::from(weight));
        let bias = cast_slice::<u8, i32>(&heads[self.design.heads * size..])[empties];
        (terms.fold(output, i32::wrapping_add) >> 10).wrapping_add(bias)
    }
}
