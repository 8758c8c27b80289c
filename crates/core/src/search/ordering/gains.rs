//! The policy of the last plies: each move's expected change of the evaluation, its *gain*, learned during the search itself.
//!
//! A move's effect on the evaluation depends mostly on the squares that it changes and on its neighbours,
//! and one such *local move* recurs in thousands of nearby positions. So the average of its last few
//! gains predicts the next gain, for far less than an evaluation costs.

use std::hint::select_unpredictable;

use bytemuck::Zeroable;

use crate::board::kernels::Bitboard;
use crate::board::{Board, Square};
use crate::search::Tuning;
use crate::search::units::{Units, Value};

/// 16 KB, which fits the L1 cache. A larger table predicted no better.
const INDEX_BITS: u32 = 12;
/// One freak result must not keep a move from being tried again.
const LEAST_GAIN: Value = Value::discs(-16);
const MOST_GAIN: Value = Value::discs(8);

static NEIGHBOURS: [u64; 64] = {
    let mut neighbours = [0; 64];
    let mut index = 0;
    while index < 64 {
        neighbours[index] = Bitboard(1 << index).adjacent().0;
        index += 1;
    }
    neighbours
};

/// A move as the policy knows it: a hash of the side, the square, the flips and the neighbouring discs.
#[derive(Clone, Copy)]
pub(in crate::search) struct LocalMove {
    hash: u32,
    /// The square, plus 64 with an odd number of empties, which stands for the side.
    place: u8,
}

impl LocalMove {
    #[inline(always)]
    pub fn new(board: Board, square: Square, flips: Bitboard) -> Self {
        let place = square.index() as u64 + 64 * u64::from(board.empties() % 2);
        let beside = NEIGHBOURS[square.index()];
        let around = (board.mover & beside).rotate_left(21) ^ (board.opponent & beside).rotate_left(43);
        let mixed = (flips.0 ^ around).wrapping_add(place * 0x0001_2345_6789_abcd);
        let hash = (mixed ^ mixed >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        Self { hash: hash as u32, place: place as u8 }
    }

    #[inline(always)]
    fn index(self) -> usize {
        (self.hash >> (32 - INDEX_BITS)) as usize
    }

    #[inline(always)]
    fn tag(self) -> u16 {
        self.hash as u16
    }
}

/// Running averages of gains, by local move and, for one not yet seen, by square.
#[derive(Zeroable)]
pub(in crate::search) struct Gains {
    by_move: [(u16, i16); 1 << INDEX_BITS],
    by_square: [i16; 128],
}

impl Gains {
    pub fn clear(&mut self) {
        bytemuck::write_zeroes(self);
    }

    #[inline(always)]
    pub fn expected(&self, local: LocalMove, tuning: &Tuning) -> Value {
        let (tag, average) = self.by_move[local.index()];
        let general = Units(self.by_square[usize::from(local.place) % 128].into());
        let known = general.towards(Units(average.into()), tuning.gain_trust);
        let unknown = Units(tuning.unknown_gain) + general.share(tuning.square_gain_trust);
        select_unpredictable(tag == local.tag(), known, unknown)
    }

    #[inline(always)]
    pub fn learn(&mut self, local: LocalMove, gain: Value, tuning: &Tuning) {
        let gain = gain.clamp(LEAST_GAIN, MOST_GAIN);
        let moved = |average: i16, rate| Units(average.into()).towards(gain, rate).0 as i16;
        let (tag, average) = self.by_move[local.index()];
        let average =
            select_unpredictable(tag == local.tag(), moved(average, tuning.gain_rate), gain.0 as i16);
        self.by_move[local.index()] = (local.tag(), average);
        let general = &mut self.by_square[usize::from(local.place) % 128];
        *general = moved(*general, tuning.square_gain_rate);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gain_carries_over_to_boards_that_differ_only_far_from_the_move() {
        let (tuning, square) = (Tuning::default(), "f5".parse::<Square>().unwrap());
        let with_disc_on = |name: &str| {
            let opponent = Board::START.opponent | name.parse::<Square>().unwrap().bit();
            let board = Board { opponent, ..Board::START };
            LocalMove::new(board, square, board.flips(square))
        };
        let mut gains = Gains::zeroed();
        gains.learn(with_disc_on("a1"), Value::discs(-8), &tuning);
        let [same, far, beside] = ["a1", "b7", "g6"].map(|name| gains.expected(with_disc_on(name), &tuning));
        assert!(same < Value::discs(-5), "{same:?}");
        assert_eq!(far, same);
        assert!(beside > Value::discs(-1), "{beside:?}");
    }
}
