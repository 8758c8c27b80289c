//! Principal variation search (PVS): a few nodes find a score, and all others only test a bound.

mod anchor;
mod fringe;
mod null_window;
mod probcut;
mod pv;
mod reductions;
mod shallow;

pub(super) use null_window::{NullWindow, scout_child};
pub(super) use probcut::Margins;
pub(super) use pv::{Variation, Window, best_child};
pub(super) use shallow::shallow_search;
