//! The network that the Othello engine flank has built in, learned from its own play.
#![no_std]

/// A weights file.
pub static FILE: &[u8] = include_bytes!("../weights.bin");
