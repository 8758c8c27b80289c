//! Searching on several threads.
//!
//! A solve follows the young brothers wait concept (YBWC). Once the first move of a node has failed to cut, the others
//! will probably all be needed. The node then becomes a *split point*, from which idle threads may take moves. Start
//! reading at `split.rs`. A pruned midgame search is shared in another way, which `crowds.rs` explains.

mod crowds;
#[cfg_attr(not(feature = "virtual-time"), allow(dead_code, reason = "only that feature runs a lockstep"))]
mod lockstep;
mod offers;
mod roster;
mod split;
mod split_state;
mod team;

// `tests/interleavings.rs` compiles `split_state` against a model of these instead.
use std::sync::atomic;

pub(super) use crowds::{Seat, is_crowded, join, scout_ahead, unless_answered};
pub(super) use lockstep::{Lockstep, Pace};
pub(super) use split::{MIN_SPLIT_DEPTH, MIN_SPLIT_EMPTIES, SplitPoint, help_until, scout_children};
pub(super) use team::{Counts, Team};

use super::units;
