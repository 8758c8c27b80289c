//! The network that the Othello engine flank has built in, learned from its own play.
#![no_std]

/// A weights file.
#[cfg(not(feature = "left-out"))]
pub static FILE: &[u8] = include_bytes!("../weights.bin");

/// No weights: every engine must be given its own.
#[cfg(feature = "left-out")]
pub static FILE: &[u8] = &[];
