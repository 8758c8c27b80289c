//! Game clocks: their rules, the way they are written, and the time that a player has left.

mod control;
#[cfg(feature = "study")]
mod running;

pub(crate) use control::parse_seconds;
pub use control::{ParseTimeError, TimeControl};
#[cfg(feature = "cli")]
pub(crate) use running::Reading;
#[cfg(feature = "study")]
pub(crate) use running::SideClock;
