//! Searching many positions, and saying what the results mean.

pub(crate) mod batch;
pub(crate) mod check;
mod discs;
mod strength;

pub(crate) use discs::Discs;
pub(crate) use strength::Strength;
