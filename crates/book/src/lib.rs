//! The opening book that the Othello engine flank has built in, grown by its own search.
#![no_std]

/// A book file.
pub static FILE: &[u8] = include_bytes!("../book.bin");
