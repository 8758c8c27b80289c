//! The front ends: each turns lines of text into calls on one [`Player`], and back.

mod clock;
pub(crate) mod gtp;
mod inbox;
mod output;
mod player;

pub(crate) use inbox::Inbox;
pub(crate) use player::{Level, Player, Settings};
