//! Searching on several threads, by the young brothers wait concept (YBWC).
//!
//! Once the first move of a node has failed to cut, the others will probably all be needed. The node
//! then becomes a *split point*, from which idle threads may take moves. Start reading at `split.rs`.

mod lockstep;
mod offers;
mod roster;
mod split;
mod split_state;
mod team;

// `tests/interleavings.rs` compiles `split_state` against a model of these instead.
use std::sync::atomic;

pub(super) use split::{MIN_SPLIT_DEPTH, MIN_SPLIT_EMPTIES, SplitPoint, help, scout_children};
pub(super) use team::{Counts, Team};

use super::units;
