//! A node's moves, for a search that evaluates a move only when its turn comes.
//!
//! A move has a *guess* from the start, and a *value* once it is evaluated. Moves are evaluated by falling guess,
//! and searched by falling value.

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
    /// Known once the move is evaluated.
    pub replies: Bitboard,
}

/// A priority queue of places in the list of moves.
#[repr(align(64))]
struct Ranks {
    /// By place: `priority << 6 | place`, so that one maximum finds both with no branch.
    ranks: [i32; 64],
    /// The highest rank in the queue. Any that is higher has left it.
    top: i32,
}

impl Ranks {
    const EMPTY: Self = Self { ranks: [ABSENT; 64], top: ABSENT };

    #[inline(always)]
    fn push(&mut self, place: usize, priority: Value) {
        let rank = priority.0 << 6 | place as i32;
        (self.ranks[place % 64], self.top) = (rank, self.top.max(rank));
    }

    #[inline(always)]
    fn highest(&self) -> Option<Value> {
        (self.top != ABSENT).then_some(Units(self.top >> 6))
    }

    /// Takes out the ranks from `floor` up, among the first `len` places, and returns a bit for each.
    #[inline(always)]
    fn take_from(&mut self, floor: i32, len: usize) -> u64 {
        let (usual, rest) = self.ranks.split_at(USUAL_MOVES);
        let (mut taken, mut top) = (places_within(usual, floor, self.top), highest_below(usual, floor));
        if len > USUAL_MOVES {
            taken |= places_within(rest, floor, self.top) << USUAL_MOVES;
            top = top.max(highest_below(rest, floor));
        }
        self.top = top;
        taken
    }
}

// Both subtract so that unwanted ranks wrap round to large numbers. Then the loops compile to a few vector instructions.

#[inline(always)]
fn places_within(ranks: &[i32], least: i32, most: i32) -> u64 {
    let mut places = 0;
    for (first, group) in (0..).step_by(USUAL_MOVES).zip(ranks.as_chunks::<USUAL_MOVES>().0) {
        let mut bits = 0u32;
        for (place, rank) in group.iter().enumerate() {
            bits |= if rank.wrapping_sub(least) as u32 <= (most - least) as u32 { 1 << place } else { 0 };
        }
        places |= u64::from(bits) << first;
    }
    places
}

#[inline(always)]
fn highest_below(ranks: &[i32], bound: i32) -> i32 {
    let shortfall = |rank: i32| (bound - 1).wrapping_sub(rank) as u32;
    let mut least = shortfall(ABSENT);
    for &rank in ranks {
        least = least.min(shortfall(rank));
    }
    (bound - 1).wrapping_sub(least as i32)
}

pub(in crate::search) struct Candidates {
    moves: ArrayVec<Candidate, 64>,
    guessed: Ranks,
    evaluated: Ranks,
}

impl Candidates {
    #[inline(always)]
    pub fn new() -> Self {
        Self { moves: ArrayVec::new(), guessed: Ranks::EMPTY, evaluated: Ranks::EMPTY }
    }

    #[inline(always)]
    pub fn push(&mut self, candidate: Candidate, guess: Value) {
        self.guessed.push(self.moves.len(), guess);
        self.moves.push(candidate);
    }

    /// The highest guess among the moves that are not evaluated.
    #[inline(always)]
    pub fn best_guess(&self) -> Option<Value> {
        self.guessed.highest()
    }

    /// Takes the move with the best guess for evaluation, and any others with a guess of at least `floor`.
    /// Returns a bit for the place of each.
    #[inline(always)]
    pub fn take_guessed(&mut self, floor: Value) -> u64 {
        self.guessed.take_from((floor.0 << 6).min(self.guessed.top), self.moves.len())
    }

    /// Gives up the moves that are not evaluated.
    #[inline(always)]
    pub fn drop_guessed(&mut self) {
        self.guessed.top = ABSENT;
    }

    #[inline(always)]
    pub fn set_value(&mut self, place: usize, value: Value) {
        self.evaluated.push(place, value);
    }

    /// The highest value among the moves that are not searched.
    #[inline(always)]
    pub fn best_value(&self) -> Option<Value> {
        self.evaluated.highest()
    }

    /// The move with that value.
    #[inline(always)]
    pub fn best_evaluated(&self) -> Candidate {
        self.moves[self.evaluated.top as usize % 64]
    }

    #[inline(always)]
    pub fn drop_best_evaluated(&mut self) {
        let top = self.evaluated.top;
        self.evaluated.take_from(top, self.moves.len());
        // A later value may be higher, which would bring this one back.
        self.evaluated.ranks[top as usize % 64] = ABSENT;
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
    fn each_move_is_evaluated_once_by_falling_guess_and_searched_once_by_falling_value() {
        let mut rng = fastrand::Rng::with_seed(1);
        for count in [1, USUAL_MOVES, USUAL_MOVES + 1, 60] {
            let mut candidates = Candidates::new();
            let mut guessed: Vec<_> = (0..count).map(|place| (Units(rng.i32(-90..90)), place)).collect();
            for &(guess, place) in &guessed {
                let (square, flips) = (Square::from_index(place), Bitboard::EMPTY);
                let local = LocalMove::new(Board::START, square, flips);
                candidates.push(Candidate { square, flips, local, replies: flips }, guess);
            }
            guessed.sort();
            let mut evaluated = Vec::new();
            while !(guessed.is_empty() && evaluated.is_empty()) {
                assert_eq!(candidates.best_guess(), guessed.last().map(|&(guess, _)| guess));
                if let Some(best) = candidates.best_guess() {
                    let floor = best + Units(rng.i32(-30..10));
                    let kept = guessed.partition_point(|&(guess, _)| guess < floor).min(guessed.len() - 1);
                    let places: Vec<_> = guessed.drain(kept..).map(|(_, place)| place).collect();
                    assert_eq!(candidates.take_guessed(floor), places.iter().map(|place| 1 << place).sum());
                    for place in places {
                        evaluated.push((Units(rng.i32(-9000..9000)), place));
                        candidates.set_value(place, evaluated[evaluated.len() - 1].0);
                    }
                }
                evaluated.sort();
                let (value, place) = evaluated.pop().unwrap();
                assert_eq!(
                    (candidates.best_value(), candidates.best_evaluated().square.index()),
                    (Some(value), place)
                );
                candidates.drop_best_evaluated();
            }
            assert_eq!((candidates.best_guess(), candidates.best_value()), (None, None));
        }
    }
}
