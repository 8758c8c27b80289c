//! The two units that the search counts scores in, as types that cannot be mixed up.

use std::ops::{Add, Div, Mul, Neg, Sub};

use crate::board::{Board, Score};

/// A score, a bound or a difference of them, in steps of which `PER_DISC` make a disc.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Units<const PER_DISC: i32>(pub i32);

/// In the fine steps of the evaluation. Unlike a [`Score`], it may lie beyond ±64 discs.
pub type Value = Units<{ Score::DISC }>;
/// In whole discs, as the endgame solver counts.
pub type WholeDiscs = Units<1>;

impl<const PER_DISC: i32> Units<PER_DISC> {
    /// The smallest difference, and so the width of a null window.
    pub const STEP: Self = Self(1);
    pub const DISC: Self = Self::discs(1);
    pub const WIPEOUT: Self = Self::discs(64);
    /// Beyond any score.
    pub const INFINITY: Self = Self::discs(65);

    #[inline(always)]
    pub const fn discs(discs: i32) -> Self {
        Self(discs * PER_DISC)
    }

    /// The result of a finished game.
    #[inline(always)]
    pub const fn final_score(board: Board) -> Self {
        Self::discs(board.final_score())
    }

    /// The opponent's alpha for the null window whose alpha is `self`.
    #[inline(always)]
    pub const fn opposite_alpha(self) -> Self {
        Self(-self.0 - 1)
    }

    #[inline(always)]
    pub const fn abs(self) -> Self {
        Self(self.0.abs())
    }
}

/// A share is counted in this many parts, so that taking one is a multiplication and a shift.
pub const WHOLE: i32 = 256;

impl Value {
    /// This many `parts` of [`WHOLE`], rounded down.
    #[inline(always)]
    pub const fn share(self, parts: i32) -> Self {
        Self((self.0 * parts) >> WHOLE.ilog2())
    }

    /// `self + (other - self) * parts / WHOLE`.
    #[inline(always)]
    pub fn towards(self, other: Self, parts: i32) -> Self {
        self + (other - self).share(parts)
    }

    /// Rounds down, so that a whole score exceeds the result exactly if it exceeds `self`.
    #[inline(always)]
    pub const fn floor(self) -> WholeDiscs {
        Units(self.0.div_euclid(Score::DISC))
    }
}

impl From<WholeDiscs> for Value {
    #[inline(always)]
    fn from(discs: WholeDiscs) -> Self {
        Self::discs(discs.0)
    }
}

impl From<Score> for Value {
    fn from(score: Score) -> Self {
        Self(score.units())
    }
}

impl From<Value> for Score {
    fn from(value: Value) -> Self {
        Self::from_units(value.0)
    }
}

impl<const PER_DISC: i32> Neg for Units<PER_DISC> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl<const PER_DISC: i32> Add for Units<PER_DISC> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl<const PER_DISC: i32> Sub for Units<PER_DISC> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl<const PER_DISC: i32> Mul<i32> for Units<PER_DISC> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: i32) -> Self {
        Self(self.0 * factor)
    }
}

impl<const PER_DISC: i32> Div<i32> for Units<PER_DISC> {
    type Output = Self;

    #[inline(always)]
    fn div(self, divisor: i32) -> Self {
        Self(self.0 / divisor)
    }
}
