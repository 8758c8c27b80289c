//! Scores in fractions of a disc.

use std::fmt;
use std::ops::Neg;

/// The final disc difference that the side to move can expect, from -64 to +64.
///
/// It prints with a sign and two decimals unless a precision is given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Score(i16);

impl Score {
    /// Units in a disc.
    #[doc(hidden)]
    pub const DISC: i32 = 128;
    /// A wipeout, in units.
    #[doc(hidden)]
    pub const MAX: i32 = 64 * Self::DISC;

    #[doc(hidden)]
    pub fn from_units(units: i32) -> Self {
        Self(units.clamp(-Self::MAX, Self::MAX) as i16)
    }

    #[doc(hidden)]
    pub fn from_discs(discs: i32) -> Self {
        Self::from_units(discs.saturating_mul(Self::DISC))
    }

    #[doc(hidden)]
    pub fn units(self) -> i32 {
        self.0.into()
    }

    /// The score in discs. An exact score is a whole, even number.
    pub fn discs(self) -> f64 {
        f64::from(self.0) / f64::from(Self::DISC)
    }
}

impl Neg for Score {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (width, precision) = (f.width().unwrap_or(0), f.precision().unwrap_or(2));
        write!(f, "{:+width$.precision$}", self.discs())
    }
}
