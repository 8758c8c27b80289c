//! A node's moves as a priority queue, for a search that evaluates a move only when its turn comes.

use std::ops::{Index, IndexMut};

use arrayvec::ArrayVec;

use super::gains::LocalMove;
use crate::board::Square;
use crate::board::kernels::Bitboard;
use crate::search::units::{Units, Value};

/// The rank of a place that is not in the queue.
const ABSENT: i32 = i32::MIN;
/// Few positions have more moves, and this many ranks are compared in one or two vectors.
const USUAL_MOVES: usize = 16;

#[derive(Clone, Copy)]
pub(in crate::search) struct Candidate {
    pub square: Square,
    pub flips: Bitboard,
    pub local: LocalMove,
    /// Once the move is evaluated: its value for the side that plays it, and the replies to it.
    pub evaluated: Option<(Value, Bitboard)>,
}

pub(in crate::search) struct Candidates {
    moves: ArrayVec<Candidate, 64>,
    /// `rank = priority << 6 | place in moves`, so that one maximum finds both with no branch.
    ranks: [i32; 64],
    /// The highest rank. It is found a turn ahead, because a vector load waits long for a store to one of its lanes.
    top: i32,
}

impl Candidates {
    #[inline(always)]
    pub fn new() -> Self {
        Self { moves: ArrayVec::new(), ranks: [ABSENT; 64], top: ABSENT }
    }

    #[inline(always)]
    pub fn push(&mut self, candidate: Candidate, priority: Value) {
        self.queue(self.moves.len(), priority);
        self.moves.push(candidate);
    }

    /// Queues the move at `place` again, or raises its priority if it is still waiting.
    #[inline(always)]
    pub fn queue(&mut self, place: usize, priority: Value) {
        let rank = priority.0 << 6 | place as i32;
        (self.ranks[place % 64], self.top) = (rank, self.top.max(rank));
    }

    /// Takes out the move with the highest priority, and returns its place and that priority.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<(usize, Value)> {
        let top = self.top;
        if top == ABSENT {
            return None;
        }
        let place = top as usize % 64;
        self.ranks[place] = ABSENT;
        let (usual, rest) = self.ranks.split_at(USUAL_MOVES);
        self.top = usual.iter().fold(ABSENT, |top, &rank| top.max(rank));
        if self.moves.len() > USUAL_MOVES {
            self.top = rest.iter().fold(self.top, |top, &rank| top.max(rank));
        }
        Some((place, Units(top >> 6)))
    }
}

impl Index<usize> for Candidates {
    type Output = Candidate;

    #[inline(always)]
    fn index(&self, place: usize) -> &Candidate {
        &self.moves[place]
    }
}

impl IndexMut<usize> for Candidates {
    #[inline(always)]
    fn index_mut(&mut self, place: usize) -> &mut Candidate {
        &mut self.moves[place]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Board;

    #[test]
    fn moves_come_out_by_falling_priority_and_may_queue_again() {
        let mut rng = fastrand::Rng::with_seed(1);
        for count in [1, USUAL_MOVES, USUAL_MOVES + 1, 60] {
            let mut candidates = Candidates::new();
            let mut expected: Vec<_> = (0..count).map(|place| (Units(rng.i32(-9000..9000)), place)).collect();
            for &(priority, place) in &expected {
                let (square, flips) = (Square::from_index(place), Bitboard::EMPTY);
                let local = LocalMove::new(Board::START, square, flips);
                candidates.push(Candidate { square, flips, local, evaluated: None }, priority);
            }
            expected.sort();
            let (_, first) = expected.pop().unwrap();
            assert_eq!(candidates.pop().unwrap().0, first);
            candidates.queue(first, Units(-10_000));
            expected.insert(0, (Units(-10_000), first));
            while let Some((priority, place)) = expected.pop() {
                assert_eq!(candidates.pop(), Some((place, priority)));
                assert_eq!(candidates[place].square.index(), place);
            }
            assert_eq!(candidates.pop(), None);
        }
    }
}
