//! Results as people read them: sentences, tables and pictures.

mod columns;
pub(crate) mod diagram;
mod explanation;
#[cfg(feature = "cli")]
pub(crate) mod picture;
pub(crate) mod review;
#[cfg(feature = "cli")]
pub(crate) mod scores;
#[cfg(feature = "cli")]
mod totals;
