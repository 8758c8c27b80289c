//! The front ends: each turns lines of text into calls on one [`Player`](crate::player::Player), and back.
//!
//! They speak over a [`Connection`], which may be any reader and writer.

pub(crate) mod cassio;
mod connection;
pub(crate) mod edax;
pub(crate) mod gtp;
mod inbox;
pub(crate) mod nboard;
mod outbox;
pub(crate) mod terminal;
#[cfg(test)]
mod tests;
pub(crate) mod xboard;

pub(crate) use connection::Connection;
