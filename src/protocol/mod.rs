//! The front ends: each turns lines of text into calls on one [`Player`], and back.

pub(crate) mod cassio;
mod clock;
pub(crate) mod gtp;
mod inbox;
pub(crate) mod nboard;
mod output;
mod player;
pub(crate) mod terminal;
pub(crate) mod xboard;

pub(crate) use clock::parse_seconds;
pub(crate) use inbox::Inbox;
pub(crate) use player::{BookSource, Level, Player, Settings, parse_margin};
