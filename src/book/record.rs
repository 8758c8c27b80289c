//! What a book holds for one position, and the rules that tie a position to its successors.

use bytemuck::{Pod, Zeroable};

use crate::board::{Bitboard, Board, Score, Square};

/// In place of a leaf's square: every move is in the book.
const NO_LEAF: u8 = 64;
/// In place of a leaf's square: the best move out of the book has yet to be found.
const WAITING: u8 = 65;
pub(super) const MAX_DEPTH: u8 = 64;

/// The best of a position's moves that lead out of the book.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Leaf {
    /// `None` while the position is *waiting* for a search, as after a merge or an import.
    pub square: Option<Square>,
    /// From the mover's view. A waiting leaf has the value that another program's book stated, or -64.
    pub score: Score,
    pub effort: Effort,
}

impl Leaf {
    pub fn waiting(estimate: Option<Score>, effort: Effort) -> Self {
        Self { square: None, score: estimate.unwrap_or(Score::from_discs(-64)), effort }
    }
}

/// The search that scored a leaf.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Effort {
    pub depth: u8,
    /// Tells one set of weights from another. It is 0 for another program's search.
    pub weights: u16,
}

/// How the book files a position.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Key {
    /// The game is over, with this result for the mover.
    Over(Score),
    /// Under this canonical board, which is the opponent's if the mover has to pass.
    Board { board: Board, passed: bool },
}

impl Key {
    pub fn of(board: Board) -> Self {
        if !board.legal_squares().is_empty() {
            Self::Board { board: board.canonical().0, passed: false }
        } else if !board.passed().legal_squares().is_empty() {
            Self::Board { board: board.passed().canonical().0, passed: true }
        } else {
            Self::Over(Score::from_discs(board.final_score()))
        }
    }

    pub fn board(self) -> Option<Board> {
        match self {
            Self::Over(_) => None,
            Self::Board { board, .. } => Some(board),
        }
    }
}

/// One position. It is packed so that a file's bytes can be used wherever they lie.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, packed)]
pub(super) struct Record {
    mover: u64,
    opponent: u64,
    pub value: i16,
    pub leaf_score: i16,
    pub leaf_square: u8,
    pub leaf_depth: u8,
    pub leaf_weights: u16,
}

impl Record {
    pub fn new(board: Board, value: Score, leaf: Option<Leaf>) -> Self {
        let square = |leaf: Leaf| leaf.square.map_or(WAITING, |square| square.index() as u8);
        Self {
            mover: board.mover,
            opponent: board.opponent,
            value: value.units() as i16,
            leaf_score: leaf.map_or(0, |leaf| leaf.score.units() as i16),
            leaf_square: leaf.map_or(NO_LEAF, square),
            leaf_depth: leaf.map_or(0, |leaf| leaf.effort.depth),
            leaf_weights: leaf.map_or(0, |leaf| leaf.effort.weights),
        }
    }

    /// It is canonical, and its mover has a square to play.
    pub fn board(&self) -> Board {
        Board { mover: self.mover, opponent: self.opponent }
    }

    /// The score of the mover's best move.
    pub fn value(&self) -> Score {
        Score::from_units(self.value.into())
    }

    /// `None` once every move is in the book.
    pub fn leaf(&self) -> Option<Leaf> {
        (self.leaf_square != NO_LEAF).then(|| Leaf {
            square: (self.leaf_square < NO_LEAF).then(|| Square::from_index(self.leaf_square.into())),
            score: Score::from_units(self.leaf_score.into()),
            effort: Effort { depth: self.leaf_depth, weights: self.leaf_weights },
        })
    }

    #[cfg(feature = "cli")]
    pub fn is_waiting(&self) -> bool {
        self.leaf_square > NO_LEAF
    }

    /// The position after the leaf's move.
    pub fn beyond_leaf(&self) -> Option<Key> {
        let square = self.leaf()?.square.filter(|&square| self.board().legal_squares().contains(square))?;
        Some(Key::of(self.board().play(square)))
    }

    pub fn is_sound(&self) -> bool {
        let (board, square) = (self.board(), self.leaf().and_then(|leaf| leaf.square));
        board.mover & board.opponent == 0
            && Key::of(board) == Key::Board { board, passed: false }
            && self.leaf_depth <= MAX_DEPTH
            && square.is_none_or(|square| board.legal_squares().contains(square))
    }
}

/// The counts that describe a book. A file holds them, so that nobody need go through it to count.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Census {
    pub positions: u32,
    pub waiting: u32,
    /// The leaves that are not waiting, by the depth of their search.
    pub leaves: [u32; MAX_DEPTH as usize + 1],
}

impl Default for Census {
    fn default() -> Self {
        Self::zeroed()
    }
}

impl Census {
    pub fn of(records: impl Iterator<Item = Record>) -> Self {
        let mut census = Self::default();
        records.for_each(|record| census.count(&record, 1));
        census
    }

    /// The depth that most leaves have, and among equals the least.
    #[cfg(feature = "cli")]
    pub fn usual_depth(&self) -> u8 {
        (0..self.leaves.len()).rev().max_by_key(|&depth| self.leaves[depth]).unwrap_or_default() as u8
    }

    /// `change` is 1 for a record that comes, and -1 for one that goes.
    pub fn count(&mut self, record: &Record, change: i32) {
        let add = |count: &mut u32| *count = count.saturating_add_signed(change);
        add(&mut self.positions);
        match record.leaf() {
            Some(Leaf { square: None, .. }) => add(&mut self.waiting),
            Some(leaf) => add(&mut self.leaves[usize::from(leaf.effort.depth.min(MAX_DEPTH))]),
            None => {}
        }
    }
}

/// Records that can be looked up: a book, or one in the making.
pub(super) trait Positions {
    fn find(&self, canonical: Board) -> Option<Record>;

    /// The mover's score, if the position is in the book or the game is over.
    fn value(&self, key: Key) -> Option<Score> {
        match key {
            Key::Over(result) => Some(result),
            Key::Board { board, passed } => {
                let value = self.find(board)?.value();
                Some(if passed { -value } else { value })
            }
        }
    }

    /// The best score among the moves that stay in the book or end the game, and all the other moves.
    fn survey(&self, board: Board) -> (Option<Score>, Bitboard) {
        let (mut best, mut outside) = (None, Bitboard::EMPTY);
        for square in board.legal_squares() {
            match self.value(Key::of(board.play(square))) {
                Some(value) => best = best.max(Some(-value)),
                None => outside = outside | square.into(),
            }
        }
        (best, outside)
    }
}
