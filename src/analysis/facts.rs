//! A position in the terms that players learn. Nothing here searches or judges.

use serde::{Serialize, Serializer};

use crate::board::{Board, CORNERS, Color, Move, Position, neighbours, squares};
use crate::formats::joined;

const EDGES: u64 = 0xff81_8181_8181_81ff;

/// A set of squares, written as their names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SquareSet(pub u64);

impl SquareSet {
    pub fn count(self) -> u32 {
        self.0.count_ones()
    }
}

impl std::fmt::Display for SquareSet {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(&joined(squares(self.0), " "))
    }
}

impl Serialize for SquareSet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(squares(self.0).map(Move::Place))
    }
}

#[derive(Debug, Serialize)]
pub(crate) struct SideFacts {
    pub discs: u32,
    /// The moves that the side would have on its turn.
    pub mobility: u32,
    /// Its discs that touch an empty square.
    pub frontier: u32,
    /// Its discs that can be shown never to flip.
    pub stable: u32,
    pub corners: SquareSet,
    /// Its discs diagonally next to an empty corner.
    pub x_squares: SquareSet,
    /// Its discs on an edge next to an empty corner.
    pub c_squares: SquareSet,
}

impl SideFacts {
    pub fn of(position: &Position, color: Color) -> Self {
        Self::of_mover(seen_by(position, color))
    }

    pub fn of_mover(board: Board) -> Self {
        let own = board.mover;
        Self {
            discs: own.count_ones(),
            mobility: board.moves().count_ones(),
            frontier: (own & neighbours(board.empty())).count_ones(),
            stable: board.stable().count_ones(),
            corners: SquareSet(own & CORNERS),
            x_squares: SquareSet(own & x_squares(board)),
            c_squares: SquareSet(own & c_squares(board)),
        }
    }
}

fn seen_by(position: &Position, color: Color) -> Board {
    if color == position.side_to_move() { position.board() } else { position.board().passed() }
}

/// The X-squares of the empty corners: once its corner is taken, a square is no danger.
pub(super) fn x_squares(board: Board) -> u64 {
    neighbours(board.empty() & CORNERS) & !EDGES
}

/// The C-squares of the empty corners.
pub(super) fn c_squares(board: Board) -> u64 {
    neighbours(board.empty() & CORNERS) & EDGES & !CORNERS
}

/// Empty squares that touch, at a side or a corner.
#[derive(Debug, Serialize)]
pub(crate) struct Region {
    pub squares: SquareSet,
    pub size: u32,
    pub parity: &'static str,
    pub black_can_play: bool,
    pub white_can_play: bool,
}

pub(crate) fn regions(position: &Position) -> Vec<Region> {
    let [black, white] = [Color::Black, Color::White].map(|color| seen_by(position, color).moves());
    let mut left = position.board().empty();
    let next = || {
        let set = region_of(squares(left).next()?.bit(), left);
        left &= !set;
        let size = set.count_ones();
        Some(Region {
            squares: SquareSet(set),
            size,
            parity: if size % 2 == 1 { "odd" } else { "even" },
            black_can_play: black & set != 0,
            white_can_play: white & set != 0,
        })
    };
    std::iter::from_fn(next).collect()
}

/// The squares of `empty` that `seed` is joined to.
pub(super) fn region_of(mut seed: u64, empty: u64) -> u64 {
    loop {
        let grown = neighbours(seed) & empty;
        if grown == seed {
            return seed;
        }
        seed = grown;
    }
}
