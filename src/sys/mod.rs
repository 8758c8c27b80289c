//! What flank asks of the operating system, with nothing of Othello in it.

pub(crate) mod journal;
pub(crate) mod lines;
pub(crate) mod output;
pub(crate) mod shard;
pub(crate) mod text;

pub(crate) use flank_core::sys::{clock, framing, memory, threads};
