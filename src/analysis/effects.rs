//! What a move changes on the board.

use itertools::Itertools;
use serde::Serialize;

use super::facts::{SideFacts, c_squares, region_of, x_squares};
use crate::board::{Bitboard, Move, Position, Square};

/// In a larger region it is too early to say who will play last.
pub(super) const LARGEST_PARITY_REGION: u32 = 8;

/// Something that a move does, in the terms that players learn. JSON spells it in snake case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Effect {
    /// Neither side can move afterwards.
    EndsGame,
    /// It is played on a corner.
    TakesCorner,
    /// The opponent can now take a corner that it could not take before.
    GivesUpCorner,
    /// The opponent could already take a corner, and still can.
    LeavesCorner,
    /// The opponent has to pass.
    ForcesPass,
    /// It fills a region.
    LastOfRegion,
    /// It is played in a small even region, and the opponent can answer there.
    OpensEvenRegion,
    /// It is played diagonally next to an empty corner.
    XSquare,
    /// It is played on an edge next to an empty corner.
    CSquare,
}

/// What one move does.
pub(super) struct Change {
    pub effects: Vec<Effect>,
    /// The corners that the opponent could take before the move, if it were its turn.
    pub threatened_corners: Bitboard,
    /// The corners that the opponent can take after the move.
    pub open_corners: Bitboard,
    pub flips: u32,
    /// The opponent's moves afterwards.
    pub replies: u32,
    /// The rise in the mover's frontier discs.
    pub frontier: i32,
    /// The rise in the mover's stable discs.
    pub stable: i32,
}

impl Change {
    /// `played` must be legal.
    pub fn of(position: &Position, played: Move) -> Self {
        let board = position.board();
        let after = played.square().map_or(board.passed(), |square| board.play(square));
        let (was, is) = (SideFacts::of_mover(board), SideFacts::of_mover(after.passed()));
        let mut change = Self {
            effects: Vec::new(),
            threatened_corners: board.passed().legal_squares() & Bitboard::CORNERS,
            open_corners: after.legal_squares() & Bitboard::CORNERS,
            flips: (is.discs - was.discs).saturating_sub(1),
            replies: after.legal_squares().len(),
            frontier: is.frontier as i32 - was.frontier as i32,
            stable: is.stable as i32 - was.stable as i32,
        };
        if let Some(square) = played.square() {
            change.effects = change.find_effects(position, square);
        }
        change
    }

    fn find_effects(&self, position: &Position, square: Square) -> Vec<Effect> {
        let board = position.board();
        let after = board.play(square);
        let region = region_of(square.into(), board.empty_squares());
        let is_small_and_even = region.len().is_multiple_of(2) && region.len() <= LARGEST_PARITY_REGION;
        [
            (after.is_over(), Effect::EndsGame),
            (Bitboard::CORNERS.contains(square), Effect::TakesCorner),
            (!(self.open_corners & !self.threatened_corners).is_empty(), Effect::GivesUpCorner),
            (!(self.open_corners & self.threatened_corners).is_empty(), Effect::LeavesCorner),
            (after.legal_squares().is_empty() && !after.is_over(), Effect::ForcesPass),
            (region.len() == 1, Effect::LastOfRegion),
            (is_small_and_even && !(after.legal_squares() & region).is_empty(), Effect::OpensEvenRegion),
            (x_squares(board).contains(square), Effect::XSquare),
            (c_squares(board).contains(square), Effect::CSquare),
        ]
        .into_iter()
        .filter_map(|(holds, effect)| holds.then_some(effect))
        .collect()
    }

    /// A phrase whose subject is the move. It leaves out the corners in `unmentioned`, and is `None`
    /// if it would speak of nothing else.
    pub fn phrase(&self, effect: Effect, unmentioned: Bitboard) -> Option<String> {
        let corners = |set: Bitboard| match set & self.open_corners & !unmentioned {
            Bitboard::EMPTY => None,
            set if set.len() == 1 => Some(format!("corner {}", set.first())),
            set => Some(format!("corners {}", set.into_iter().join(" and "))),
        };
        Some(match effect {
            Effect::EndsGame => "ends the game".into(),
            Effect::TakesCorner => "takes a corner".into(),
            Effect::GivesUpCorner => format!("gives up {}", corners(!self.threatened_corners)?),
            Effect::LeavesCorner => format!("leaves {} open", corners(self.threatened_corners)?),
            Effect::ForcesPass => "forces a pass".into(),
            Effect::LastOfRegion => "takes the last move of a region".into(),
            Effect::OpensEvenRegion => "plays first in an even region".into(),
            Effect::XSquare => "plays an X-square".into(),
            Effect::CSquare => "plays a C-square".into(),
        })
    }
}
