//! Scores as they are shown.

use std::fmt;
use std::ops::{Add, Neg, Sub};

use crate::board::Score;

/// Discs to the nearest hundredth, so that printed scores and their differences agree exactly.
/// A whole number is written without decimals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Discs(i32);

impl Discs {
    /// A draw, or no loss.
    pub const ZERO: Self = Self(0);

    pub(crate) const fn whole(discs: i32) -> Self {
        Self(100 * discs)
    }

    pub(crate) const fn from_hundredths(hundredths: i32) -> Self {
        Self(hundredths)
    }

    pub(crate) const fn hundredths(self) -> i32 {
        self.0
    }

    /// The number of discs.
    pub fn to_f64(self) -> f64 {
        f64::from(self.0) / 100.0
    }

    /// With a sign and at most one decimal, to fit on a square.
    #[cfg(feature = "study")]
    pub(crate) fn short(self) -> String {
        if self.0 % 100 == 0 { format!("{self:+}") } else { format!("{:+.1}", self.to_f64()) }
    }

    pub(crate) fn signum(self) -> Self {
        Self::whole(self.0.signum())
    }
}

impl From<Score> for Discs {
    fn from(score: Score) -> Self {
        Self((score.discs() * 100.0).round() as i32)
    }
}

impl Neg for Discs {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Add for Discs {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Discs {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl fmt::Display for Discs {
    /// Takes a width and the `+` flag, as an integer does.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (whole, hundredths) = (self.0.abs() / 100, self.0.abs() % 100);
        let digits = if hundredths == 0 { whole.to_string() } else { format!("{whole}.{hundredths:02}") };
        f.pad_integral(self.0 >= 0, "", &digits)
    }
}

impl serde::Serialize for Discs {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0 % 100 == 0 {
            serializer.serialize_i32(self.0 / 100)
        } else {
            serializer.serialize_f64(self.to_f64())
        }
    }
}
