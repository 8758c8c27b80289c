//! A thread's recent evaluations. Iterations, probes and re-searches meet the same positions again.

use bytemuck::{Pod, Zeroable};

use super::units::{Units, Value};
use crate::board::Board;

/// 64 KB, which leaves room in the L2 cache for the weights.
const INDEX_BITS: u32 = 13;
const VALUE_BITS: u32 = 16;

/// A slot is `key << 16 | value`, and its index is the top of the key, so 61 of the key's bits are
/// compared. A false hit could only mislead an estimate, never a proof.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct EvaluationCache([u64; 1 << INDEX_BITS]);

#[inline(always)]
fn locate(board: Board) -> (usize, u64) {
    let key = board.key();
    ((key >> (64 - INDEX_BITS)) as usize, key << VALUE_BITS)
}

impl EvaluationCache {
    #[inline(always)]
    pub fn get(&self, board: Board) -> Option<Value> {
        let (index, tag) = locate(board);
        let stored = self.0[index];
        if (stored ^ tag) >> VALUE_BITS == 0 { Some(Units((stored as i16).into())) } else { None }
    }

    #[inline(always)]
    pub fn set(&mut self, board: Board, value: Value) {
        let (index, tag) = locate(board);
        self.0[index] = tag | u64::from(value.0 as u16);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::naive::random_board;

    #[test]
    fn a_board_gets_its_own_evaluation_or_none() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut cache: Box<EvaluationCache> = bytemuck::zeroed_box();
        let entries: Vec<_> =
            (0..20_000).map(|_| (random_board(&mut rng, 30), Units(rng.i32(-8192..=8192)))).collect();
        for &(board, value) in &entries {
            assert_eq!(cache.get(board), None);
            cache.set(board, value);
            assert_eq!(cache.get(board), Some(value));
        }
        assert!(entries.iter().all(|&(board, value)| cache.get(board).is_none_or(|found| found == value)));
    }
}
