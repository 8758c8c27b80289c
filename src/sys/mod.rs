//! What flank asks of the operating system, with nothing of Othello in it.

#[cfg(feature = "cli")]
pub(crate) mod journal;
pub(crate) mod lines;
#[cfg(feature = "cli")]
pub(crate) mod output;
#[cfg(feature = "cli")]
pub(crate) mod shard;
#[cfg(feature = "cli")]
pub(crate) mod streams;
pub(crate) mod text;

#[cfg(feature = "cli")]
pub(crate) use flank_core::sys::memory;
pub(crate) use flank_core::sys::{clock, framing, threads};
