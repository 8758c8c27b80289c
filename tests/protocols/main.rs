//! The front ends, driven through pipes.

#[path = "../common/mod.rs"]
mod common;

mod book;
mod cassio;
mod edax;
mod gtp;
mod gtp_extensions;
mod interruptions;
mod levels;
mod model;
mod naive;
mod nboard;
mod play;
mod talk;
mod transcripts;
mod xboard;
