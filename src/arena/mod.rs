//! Matches, tournaments and tuning runs, between engines that run as other processes.
//!
//! From the bottom up: a `process` exchanges lines by a deadline, a `driver` speaks GTP or NBoard over
//! it, and a `seat` keeps that engine running at one board. The `referee` plays one game between two
//! seats. An `event` plays a `schedule` of games and hands them to `stats`, and `tune` plays the games
//! that its optimiser asks for. Both take their boards from a `venue`, and resume from `json_lines`.

mod driver;
mod entrant;
mod event;
mod fault;
mod introduction;
mod json_lines;
mod limit;
mod merge;
mod naming;
mod process;
mod record;
mod referee;
mod rotation;
mod schedule;
mod seat;
mod setup;
mod small_file;
pub(crate) mod stats;
mod timekeeper;
pub(crate) mod tune;
mod venue;

pub(crate) use entrant::Entrant;
pub(crate) use event::Event;
pub(crate) use json_lines::Existing;
pub(crate) use limit::{Limit, seconds};
pub(crate) use merge::{Merger, MixedBuilds};
pub(crate) use record::MatchRecord;
pub(crate) use rotation::Rotation;
pub(crate) use schedule::Schedule;
pub(crate) use small_file::read_settings;
pub(crate) use venue::Venue;
