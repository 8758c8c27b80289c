//! What the writers of other programs' formats share.

use std::collections::BTreeMap;

use super::Table;
use crate::board::{Board, Score};
use crate::book::{Census, Key, Positions};

/// Halves go away from zero, so that rounding agrees with negamax.
pub(super) fn whole_discs(score: Score) -> i8 {
    score.discs().round() as i8
}

/// The depth that most leaves have.
pub(super) fn usual_depth(table: &Table) -> u8 {
    Census::of(table.records.iter().copied()).usual_depth()
}

/// The canonical boards that book moves lead to and that flank does not store, because the mover must
/// pass or the game is over. Each has its mover's score.
pub(super) fn blocked_successors(table: &Table) -> BTreeMap<Board, Score> {
    let boards = table.records.iter().map(|record| record.board());
    boards
        .flat_map(|board| board.legal_squares().into_iter().map(move |square| board.play(square)))
        .filter(|child| child.legal_squares().is_empty())
        .filter_map(|child| Some((child.canonical().0, table.value(Key::of(child))?)))
        .collect()
}
