//! How hard the analysis commands look.

use crate::board::Position;
use crate::search::Limits;

const POSITION_DEPTH: u32 = 12;
/// A review scores every move of some sixty positions.
const REVIEW_DEPTH: u32 = 9;
const SOLVED_EMPTIES: u32 = 20;
/// A solve of this many more empties than the depth adds little to a review's time.
const EMPTIES_BEYOND_DEPTH: u32 = 12;

/// Limits for the middle of the game, and the point from which it is solved instead.
#[derive(Clone, Debug)]
pub(crate) struct Strength {
    pub middle: Limits,
    pub solved_empties: u32,
}

impl Strength {
    /// Limits that the user gives are obeyed to the letter.
    pub fn for_positions(given: Option<Limits>) -> Self {
        match given {
            Some(middle) => Self { middle, solved_empties: 0 },
            None => Self { middle: Limits::default().depth(POSITION_DEPTH), solved_empties: SOLVED_EMPTIES },
        }
    }

    /// A review always solves the ending, as the rest is built on it.
    pub fn for_review(given: Option<Limits>, solved_empties: Option<u32>) -> Self {
        let middle = given.unwrap_or(Limits::default().depth(REVIEW_DEPTH));
        let in_proportion =
            middle.depth.unwrap_or(4).saturating_add(EMPTIES_BEYOND_DEPTH).min(SOLVED_EMPTIES);
        Self { middle, solved_empties: solved_empties.unwrap_or(in_proportion) }
    }

    pub fn limits(&self, position: &Position) -> Limits {
        if position.empties() <= self.solved_empties { Limits::default() } else { self.middle.clone() }
    }
}
