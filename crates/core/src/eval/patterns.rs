//! The network's input: the rows that a position's patterns pick.

use super::EvalKernels;
use super::network::Row;
use super::shapes::{ByNibble, ByRank, Group, Shapes, TURNS, first_rows};
use crate::board::Board;
use crate::board::kernels::Mobility;

/// The shapes that read discs, at the top edge and the a1 corner. A digit is 0 for an empty square, 1 for the
/// mover's disc and 2 for the opponent's.
pub(super) const DISCS: Shapes = Shapes {
    radix: 3,
    squares: &[
        "a1 b1 c1 d1 e1 f1 g1 h1 g2",
        "a1 b1 c1 a2 b2 c2 a3 b3 c3",
        "c1 d1 e1 f1 c2 d2 e2 f2 d3",
        "b2 c2 d2 b3 c3 d3 b4 c4 d4",
        "a1 b2 c3 d4 e5 f6 g7 h8 b1",
        "a2 b2 c2 d2 e2 f2 g2 h2",
        "a3 b3 c3 d3 e3 f3 g3 h3",
        "b1 c2 d3 e4 f5 g6 h7 a1 h8",
        "c1 d2 e3 f4 g5 h6 b1 h7",
        "d1 e2 f3 g4 h5 e1 f2 g3 h4",
        "a4 b4 c4 d4 e4 f4 g4 h4",
        "a1 b1 c1 d1 a2 b2 c2 d2 e1",
    ],
};

/// The shapes that read legal moves. A digit has 1 if the mover can play there, plus 2 if the opponent can.
pub(super) const ACCESS: Shapes = Shapes { radix: 4, squares: &["a1 b1 c1 a2 b2 c2", "d1 e1 d2 e2 c3 d3"] };

/// The disc shapes come first.
pub const SHAPES: usize = DISCS.len() + ACCESS.len();
pub(super) const DISC_GROUPS: usize = DISCS.groups();
pub type DiscNumbers = [Group; DISC_GROUPS];
pub type AccessNumbers = [u32; ACCESS.len() * TURNS];
pub(super) const ROW_BYTES: u32 = size_of::<Row>() as u32;

pub(super) static DISC_POWERS: ByNibble<DISC_GROUPS> = ByNibble::new(DISCS);
pub(super) static ACCESS_POWERS: ByRank<1> = ByRank::new(ACCESS);

pub const FIRST_ROW: [usize; SHAPES + 1] = first_rows(&[DISCS, ACCESS]);

/// The number of each disc pattern when the opponent has all its squares.
const GREATEST_NUMBERS: DiscNumbers = {
    let mut greatest = [[0; 16]; DISC_GROUPS];
    let mut pattern = 0;
    while pattern < DISCS.len() * TURNS {
        greatest[pattern / 16][pattern % 16] = (DISCS.numbers(pattern / TURNS) - 1) as u16;
        pattern += 1;
    }
    greatest
};

/// Positions with more empties than this are judged as if they had this many.
pub const MAX_EMPTIES: usize = 59;
/// A side's number of moves is capped at `MOBILITIES - 1`.
pub(super) const MOBILITIES: usize = 24;
/// One for each number of empties, and one for each pair of move counts.
const CONTEXT_ROWS: usize = MAX_EMPTIES + 1 + MOBILITIES * MOBILITIES;
/// The patterns' rows, and then the context rows.
pub const ROWS: usize = FIRST_ROW[SHAPES] + CONTEXT_ROWS;

/// Which of the context rows a position picks. The first is its number of empties.
#[inline(always)]
fn context_of(board: Board, moves: Mobility) -> [usize; 2] {
    let own = (moves.mover.len() as usize).min(MOBILITIES - 1);
    let other = (moves.opponent.len() as usize).min(MOBILITIES - 1);
    [(board.empties() as usize).min(MAX_EMPTIES), MAX_EMPTIES + 1 + own * MOBILITIES + other]
}

/// Repeats `$body` with `$shape` as each shape's index. In a loop, which is too long for the compiler to unroll,
/// each row would cost a look-up of where its shape begins.
#[macro_export]
macro_rules! for_each_shape {
    ($shape:ident => $body:block) => {
        const _: () = assert!($crate::eval::patterns::SHAPES == 14);
        for_each_shape!($shape in 0 1 2 3 4 5 6 7 8 9 10 11 12 13 => $body)
    };
    ($shape:ident in $($index:literal)* => $body:block) => {
        $({
            let $shape: usize = $index;
            $body
        })*
    };
}
pub use for_each_shape;

/// The rows that a position picks.
#[repr(C, align(64))]
pub struct Features {
    /// `number * ROW_BYTES` by pattern. Multiplying all at once saves an instruction at each use of a row.
    offsets: [u32; SHAPES * TURNS],
    context: [usize; 2],
}

impl Features {
    #[inline(always)]
    pub fn new<K: EvalKernels>(k: K, board: Board, moves: Mobility) -> Self {
        Self::with(
            k,
            k.disc_numbers(Board { opponent: board.opponent & !board.mover, ..board }),
            board,
            moves,
        )
    }

    /// From disc numbers that were updated move by move. They are capped, so that no mistake in an update
    /// can make a kernel read outside the rows.
    #[inline(always)]
    pub(super) fn from_numbers<K: EvalKernels>(
        k: K,
        mut discs: DiscNumbers,
        board: Board,
        moves: Mobility,
    ) -> Self {
        for group in 0..DISC_GROUPS {
            discs[group] = k.least_numbers(discs[group], GREATEST_NUMBERS[group]);
        }
        Self::with(k, discs, board, moves)
    }

    #[inline(always)]
    fn with<K: EvalKernels>(k: K, discs: DiscNumbers, board: Board, moves: Mobility) -> Self {
        let mut offsets = [0; SHAPES * TURNS];
        let (of_discs, of_access) = offsets.split_at_mut(DISCS.len() * TURNS);
        for (offset, &number) in of_discs.iter_mut().zip(discs.as_flattened()) {
            *offset = u32::from(number) * ROW_BYTES;
        }
        for (offset, number) in of_access.iter_mut().zip(k.access_numbers(moves)) {
            *offset = number * ROW_BYTES;
        }
        Self { offsets, context: context_of(board, moves) }
    }

    /// At most [`MAX_EMPTIES`].
    #[inline(always)]
    pub fn empties(&self) -> usize {
        self.context[0]
    }

    /// Always below the shape's count of rows, since no digit can reach the radix: the kernels rely on it.
    #[inline(always)]
    pub fn number(&self, shape: usize, turn: usize) -> usize {
        (self.offsets[shape * TURNS + turn] / ROW_BYTES) as usize
    }

    /// Where the row begins among all rows, in bytes.
    #[inline(always)]
    pub(super) fn offset(&self, shape: usize, turn: usize) -> usize {
        FIRST_ROW[shape] * ROW_BYTES as usize + self.offsets[shape * TURNS + turn] as usize
    }

    #[inline(always)]
    pub fn row(&self, shape: usize, turn: usize) -> usize {
        FIRST_ROW[shape] + self.number(shape, turn)
    }

    /// The rows for the number of empties and for the two move counts.
    #[inline(always)]
    pub fn context_rows(&self) -> [usize; 2] {
        [FIRST_ROW[SHAPES] + self.context[0], FIRST_ROW[SHAPES] + self.context[1]]
    }

    /// The pattern rows and the context rows.
    pub fn rows(&self) -> impl Iterator<Item = usize> {
        (0..SHAPES * TURNS)
            .map(|pattern| self.row(pattern / TURNS, pattern % TURNS))
            .chain(self.context_rows())
    }
}
