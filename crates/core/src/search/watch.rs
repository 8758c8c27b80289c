//! The progress of a solve, for another thread to show.

use std::sync::{Arc, Mutex};

use super::Certainty;
use crate::board::kernels::Bitboard;
use crate::board::{Score, Square};
use crate::sys::threads::lock;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stage {
    /// The depth and kind of the iteration in hand.
    pub iteration: Option<(u32, Certainty)>,
    /// The result of the iteration before.
    pub guess: Option<Score>,
    /// The bounds on the score that this iteration has shown.
    pub at_least: Option<Score>,
    pub at_most: Option<Score>,
    /// The root's move that was begun last, and all that were begun with the present window.
    pub in_hand: Option<Square>,
    pub begun: Bitboard,
    pub moves: usize,
    pub nodes: u64,
}

impl Stage {
    pub(super) fn begin(&mut self, square: Square) {
        (self.in_hand, self.begun) = (Some(square), self.begun | square.into());
    }
}

/// Clones share one stage.
#[derive(Clone, Default)]
pub struct Watch(Arc<Mutex<Stage>>);

impl Watch {
    pub fn stage(&self) -> Stage {
        lock(&self.0).clone()
    }

    #[cold]
    pub(super) fn update(&self, change: impl FnOnce(&mut Stage)) {
        change(&mut lock(&self.0));
    }
}
