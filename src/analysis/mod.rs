//! Searching many positions, and saying what the results mean.

pub(crate) mod batch;
pub(crate) mod check;
pub(crate) mod diagram;
mod discs;
pub(crate) mod effects;
pub(crate) mod facts;
pub(crate) mod page;
pub(crate) mod review;
mod strength;

pub(crate) use discs::Discs;
pub(crate) use strength::Strength;

/// `1 disc`, `2 discs`.
pub(crate) fn counted(count: impl std::fmt::Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}
