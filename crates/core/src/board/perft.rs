//! Counting the leaves of the game tree, to check and time move generation.

use super::Board;
use super::kernels::{Isa, Kernels, per_isa, with_kernels};

/// The lines of `depth` plies from `board`. A pass is a ply, and a finished game is one leaf.
pub fn perft(isa: Isa, board: Board, depth: u32) -> u64 {
    if depth == 0 { 1 } else { with_kernels!(isa, k => leaves(k, board, depth)) }
}

per_isa!(fn leaves<K: Kernels>(board: Board, depth: u32) -> u64 = count_leaves);

#[inline(always)]
fn count_leaves<K: Kernels>(k: K, board: Board, depth: u32) -> u64 {
    let moves = k.moves(board);
    if depth == 1 {
        return moves.len().max(1).into();
    }
    if moves.is_empty() {
        return if k.moves(board.passed()).is_empty() { 1 } else { leaves(k, board.passed(), depth - 1) };
    }
    let mut total = 0;
    for square in moves {
        total += leaves(k, k.play(board, square), depth - 1);
    }
    total
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_isa_gives_the_published_counts() {
        for isa in Isa::available() {
            let counts: Vec<_> = (0..=10).map(|depth| perft(isa, Board::START, depth)).collect();
            assert_eq!(counts, [1, 4, 12, 56, 244, 1396, 8200, 55092, 390216, 3005288, 24571284]);
        }
    }
}
