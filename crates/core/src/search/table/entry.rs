//! One position's entry in the table.

use bytemuck::{Pod, Zeroable};

use crate::board::Square;
use crate::board::kernels::Bitboard;
use crate::search::selectivity::Selectivity;
use crate::search::units::{Units, Value};

/// Bounds on a position's score, and its best move. All zeros is an unused entry.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(in crate::search) struct Entry {
    lower: i16,
    upper: i16,
    pub(super) depth: u8,
    /// The selectivity in the low three bits, and above them the entry's worth.
    selectivity_and_worth: u8,
    /// A square's index, or [`Self::NO_MOVE`].
    best: u8,
    /// Counts searches, so that the entries of earlier ones can be replaced first.
    pub(super) age: u8,
}

impl Entry {
    const NO_MOVE: u8 = 64;

    /// The result `score` of a search with the window `alpha..beta`.
    #[inline(always)]
    pub fn new(
        depth: u32,
        selectivity: Selectivity,
        [alpha, beta]: [Value; 2],
        score: Value,
        best: Square,
    ) -> Self {
        debug_assert!(alpha < beta && depth > 0);
        Self {
            lower: if score > alpha { score } else { -Value::WIPEOUT }.0 as i16,
            upper: if score < beta { score } else { Value::WIPEOUT }.0 as i16,
            depth: depth as u8,
            selectivity_and_worth: selectivity as u8 | (depth.min(31) as u8) << 3,
            best: if score > alpha { best.index() as u8 } else { Self::NO_MOVE },
            age: 0,
        }
    }

    /// In a solve, the depth says little about the work that an entry saves: proofs of one depth differ a
    /// thousandfold in size. So its worth is the logarithm of the `nodes` that it took.
    #[inline(always)]
    pub fn costing(self, nodes: u64) -> Self {
        self.with_worth((nodes | 1).ilog2().min(31) as u8)
    }

    #[inline(always)]
    fn with_worth(self, worth: u8) -> Self {
        Self { selectivity_and_worth: self.selectivity() | worth << 3, ..self }
    }

    /// Of two entries, the one that is worth less is replaced. The worth is the depth, or in a solve log2(nodes).
    #[inline(always)]
    pub(super) fn worth(self) -> u8 {
        self.selectivity_and_worth >> 3
    }

    #[inline(always)]
    fn selectivity(self) -> u8 {
        self.selectivity_and_worth & 7
    }

    /// The bound that settles whether the score exceeds `alpha`, if the search behind this entry
    /// was as deep and as careful as the one asking.
    #[inline(always)]
    pub fn cutoff(self, depth: u32, selectivity: Selectivity, alpha: Value) -> Option<Value> {
        let (lower, upper) = (Units(self.lower.into()), Units(self.upper.into()));
        if u32::from(self.depth) < depth || self.selectivity() < selectivity as u8 {
            None
        } else if lower > alpha {
            Some(lower)
        } else {
            (upper <= alpha).then_some(upper)
        }
    }

    /// The move that last raised the score, as a set of at most one square.
    #[inline(always)]
    pub fn best_move(self) -> Bitboard {
        Bitboard(1u64.unbounded_shl(self.best.into()))
    }

    /// The entry to keep when `self` is learned about a position that already has the entry `old`.
    #[inline(always)]
    pub(super) fn merged(mut self, old: Self) -> Self {
        let (quality, old_quality) = ((self.depth, self.selectivity()), (old.depth, old.selectivity()));
        if quality < old_quality {
            let best = if old.best == Self::NO_MOVE { self.best } else { old.best };
            return Self { age: self.age, best, ..old };
        }
        if quality == old_quality && old.lower <= self.upper && self.lower <= old.upper {
            if old.lower > self.lower {
                (self.lower, self.best) = (old.lower, old.best);
            }
            self.upper = self.upper.min(old.upper);
        }
        if self.best == Self::NO_MOVE {
            self.best = old.best;
        }
        self.with_worth(self.worth().max(old.worth()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const A1: Square = Square::from_index(0);

    fn bound(depth: u32, selectivity: Selectivity, alpha: i32, score: i32) -> Entry {
        Entry::new(depth, selectivity, [Units(alpha), Units(alpha + 1)], Units(score), A1)
    }

    #[test]
    fn a_bound_serves_only_searches_that_ask_no_more() {
        let entry = bound(10, Selectivity::Percent95, 0, 200);
        assert_eq!(entry.cutoff(10, Selectivity::Percent73, Units(100)), Some(Units(200)));
        assert_eq!(entry.cutoff(10, Selectivity::Percent95, Units(200)), None);
        assert_eq!(entry.cutoff(11, Selectivity::Percent95, Units(100)), None);
        assert_eq!(entry.cutoff(10, Selectivity::None, Units(100)), None);
    }

    #[test]
    fn a_guess_never_mixes_with_a_proof() {
        let (guess, proof) =
            (bound(20, Selectivity::Percent99, 0, 512), bound(20, Selectivity::None, 600, 512));
        for merged in [guess.merged(proof), proof.merged(guess)] {
            assert_eq!(merged.cutoff(20, Selectivity::None, Units(0)), None);
            assert_eq!(merged.cutoff(20, Selectivity::None, Units(512)), Some(Units(512)));
            assert_eq!(merged.best_move(), A1.into());
        }
    }
}
