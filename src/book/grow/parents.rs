//! Taking a move back without knowing what it was. This finds the positions whose scores depend on a
//! changed one, so a book needs no index of links and a change costs the same in a book of any size.

use itertools::Itertools;

use crate::board::{Bitboard, Board, Square};

const DIRECTIONS: [(isize, isize); 8] =
    [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];

/// Calls `visit` with each canonical board that has a move to the position filed under `board`.
/// Some may come twice.
pub(in crate::book) fn for_each_parent(board: Board, mut visit: impl FnMut(Board)) {
    let before_pass = Some(board.passed()).filter(|blocked| blocked.legal_squares().is_empty());
    for child in [board].into_iter().chain(before_pass) {
        for square in child.opponent_discs() {
            for flips in possible_flips(child.opponent_discs(), square) {
                let parent =
                    Board { mover: child.opponent ^ flips ^ square.bit(), opponent: child.mover ^ flips };
                if flips != 0 && parent.flips(square).0 == flips {
                    visit(parent.canonical().0);
                }
            }
        }
    }
}

/// The sets of `discs` that a move on `square` could have turned: in each direction, any number of
/// them that has one more behind it.
fn possible_flips(discs: Bitboard, square: Square) -> Vec<u64> {
    let mut sets = vec![0];
    for (right, up) in DIRECTIONS {
        let next = |from: &Square| {
            Square::new(from.file().checked_add_signed(right)?, from.rank().checked_add_signed(up)?)
        };
        let line = std::iter::successors(next(&square), next).take_while(|&along| discs.contains(along));
        let (known, mut turned) = (sets.len(), 0);
        for (disc, _behind) in line.tuple_windows() {
            turned |= disc.bit();
            sets.extend_from_within(..known);
            sets.iter_mut().rev().take(known).for_each(|set| *set |= turned);
        }
    }
    sets
}
