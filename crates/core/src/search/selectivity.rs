//! How much a search may prune.

use super::Tuning;

/// How sure a shallow search must be to stand in for a deep one. Later variants are more careful.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Selectivity {
    Percent73,
    Percent87,
    Percent95,
    Percent99,
    /// Nothing is pruned or reduced.
    None,
}

impl Selectivity {
    /// How sure each single cut is.
    pub fn cut_percent(self) -> u8 {
        [73, 87, 95, 99, 100][self as usize]
    }

    /// The measured share, in per cent, of such solves whose score is exact. A solve rests on many cuts, and on
    /// more with every empty, so the odds fall with a power of the empties.
    pub fn confidence(self, empties: u32, tuning: &Tuning) -> u8 {
        let gains =
            [tuning.log_odds_exact, tuning.log_odds_of_87, tuning.log_odds_of_95, tuning.log_odds_of_99];
        let at_20: i32 = gains.iter().take(self as usize + 1).sum();
        let log_odds =
            f64::from(at_20) - f64::from(tuning.log_odds_decay) * libm::log(f64::from(empties) / 20.0);
        (100.0 / (1.0 + libm::exp(-log_odds / 1000.0))).round().clamp(1.0, 99.0) as u8
    }

    /// A pruned solve is about as large as an exact one with this many fewer empties.
    #[inline(always)]
    pub fn empties_saved(self) -> u32 {
        [6, 3, 1, 0, 0][self as usize]
    }

    /// The half-width of that share of a normal distribution, in tenths of a standard deviation.
    #[inline(always)]
    pub fn half_width(self) -> i32 {
        [11, 15, 20, 26, 0][self as usize]
    }
}
