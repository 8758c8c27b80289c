//! The list of a node's moves, each with the position that it leads to.

use arrayvec::ArrayVec;

use crate::board::kernels::{Bitboard, Kernels};
use crate::board::{Board, Square};
use crate::search::units::{Units, Value};

#[derive(Clone, Copy)]
pub(in crate::search) struct Child {
    pub board: Board,
    /// The move that leads here.
    pub square: Square,
    evaluation: Option<i16>,
    /// Higher goes first.
    pub(super) priority: i32,
}

impl Child {
    #[inline(always)]
    pub fn new(board: Board, square: Square) -> Self {
        Self { board, square, evaluation: None, priority: 0 }
    }

    /// A node that no move leads to.
    #[inline(always)]
    pub fn evaluated(board: Board, evaluation: Value) -> Self {
        Self { evaluation: Some(evaluation.0 as i16), ..Self::new(board, Square::from_index(0)) }
    }

    /// The evaluation of `board`, for its own mover, if ordering has worked it out.
    #[inline(always)]
    pub fn evaluation(&self) -> Option<Value> {
        self.evaluation.map(|units| Units(units.into()))
    }

    #[inline(always)]
    pub(super) fn set_evaluation(&mut self, evaluation: Value) {
        self.evaluation = Some(evaluation.0 as i16);
    }
}

/// Room for the moves of any set-up position.
pub(in crate::search) type Children = ArrayVec<Child, 64>;

/// Appends the children for `moves`, starting with those in `first`.
#[inline(always)]
pub(in crate::search) fn expand<K: Kernels>(
    k: K,
    board: Board,
    moves: Bitboard,
    first: Bitboard,
    children: &mut Children,
) {
    for group in [moves & first, moves & !first] {
        for square in group {
            children.push(Child::new(k.play(board, square), square));
        }
    }
}

/// By falling priority. An insertion sort, because it inlines and the lists are short.
#[inline(always)]
pub(super) fn sort(children: &mut [Child]) {
    for sorted in 1..children.len() {
        let (child, mut place) = (children[sorted], sorted);
        while place > 0 && children[place - 1].priority < child.priority {
            children[place] = children[place - 1];
            place -= 1;
        }
        children[place] = child;
    }
}
