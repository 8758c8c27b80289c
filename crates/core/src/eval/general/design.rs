//! The shapes and sizes of a model, and the rows that a position picks in it.

use arrayvec::ArrayVec;

use crate::board::kernels::Mobility;
use crate::board::{Board, Square};

/// Each shape is read in four quarter turns, which share its rows.
pub(super) const TURNS: usize = 4;
pub(super) const MAX_LANES: usize = 512;
const MAX_SHAPES: usize = 32;

/// Both models of weights format 1 have these dimensions, which their files do not state.
const FORMAT_1: &str = "lanes 32\npooled 32\nhidden 16\nheads 60\nmobilities 24\n\
    discs a1 b1 c1 d1 e1 f1 g1 h1 g2\ndiscs a1 b1 c1 a2 b2 c2 a3 b3 c3\ndiscs c1 d1 e1 f1 c2 d2 e2 f2 d3\n\
    discs b2 c2 d2 b3 c3 d3 b4 c4 d4\ndiscs a1 b2 c3 d4 e5 f6 g7 h8 b1\ndiscs a2 b2 c2 d2 e2 f2 g2 h2\n\
    discs a3 b3 c3 d3 e3 f3 g3 h3\ndiscs a4 b4 c4 d4 e4 f4 g4 h4\n";

#[derive(Clone)]
struct Shape {
    /// 3 for a shape that reads discs, and 4 for one that reads legal moves.
    radix: u32,
    /// For each turn, the indices of its squares, highest digit first.
    turns: [Vec<u8>; TURNS],
    first_row: u32,
}

#[derive(Clone)]
pub struct Design {
    pub(super) lanes: usize,
    pub(super) pooled: usize,
    pub(super) hidden: usize,
    pub(super) heads: usize,
    mobilities: usize,
    shapes: Vec<Shape>,
    /// The rows of the shapes. The context rows follow them.
    shape_rows: usize,
}

/// The rows that a position picks.
pub struct Features {
    /// By shape and turn, and then the two context rows.
    pub rows: ArrayVec<u32, { MAX_SHAPES * TURNS + 2 }>,
    /// Capped at the last head.
    pub empties: usize,
}

impl Design {
    pub fn format_1() -> Self {
        Self::parse(FORMAT_1).expect("a test reads both models of format 1")
    }

    /// Reads the `DIMS` section of a weights file, unless it is malformed or beyond all reason.
    pub fn parse(text: &str) -> Option<Self> {
        let mut lines = text.lines().map(|line| line.split_once(' '));
        let mut size = |name, most| {
            let (_, value) = lines.next()?.filter(|(found, _)| *found == name)?;
            value.parse().ok().filter(|size| (1..=most).contains(size))
        };
        let (lanes, pooled) = (size("lanes", MAX_LANES)?, size("pooled", MAX_LANES)?);
        let (hidden, heads, mobilities) = (size("hidden", 256)?, size("heads", 64)?, size("mobilities", 64)?);
        let (mut shapes, mut rows) = (Vec::new(), 0);
        for line in lines {
            let (kind, names) = line.filter(|_| shapes.len() < MAX_SHAPES)?;
            let radix: u32 = [("discs", 3), ("access", 4)].iter().find(|(name, _)| *name == kind)?.1;
            let index = |name: &str| Some(name.parse::<Square>().ok()?.index() as u8);
            let mut squares: Vec<u8> = names.rsplit(' ').map(index).collect::<Option<_>>()?;
            let numbers = u16::try_from(radix.checked_pow(squares.len() as u32)? - 1).ok()?;
            let turns = std::array::from_fn(|_| {
                let turned = squares.iter().map(|square| square % 8 * 8 + 7 - square / 8).collect();
                std::mem::replace(&mut squares, turned)
            });
            shapes.push(Shape { radix, turns, first_row: rows });
            rows += u32::from(numbers) + 1;
        }
        Some(Self { lanes, pooled, hidden, heads, mobilities, shapes, shape_rows: rows as usize })
    }

    /// The shapes' rows, one for each number of empties, and one for each pair of move counts.
    pub(super) fn rows(&self) -> usize {
        self.shape_rows + self.heads + self.mobilities * self.mobilities
    }

    pub fn features(&self, board: Board, moves: Mobility) -> Features {
        let digits = |ones: u64, twos: u64| -> [u8; 64] {
            std::array::from_fn(|square| (ones >> square & 1) as u8 + 2 * (twos >> square & 1) as u8)
        };
        let discs = digits(board.mover, board.opponent & !board.mover);
        let access = digits(moves.mover.0, moves.opponent.0);
        let mut rows = ArrayVec::new();
        for Shape { radix, turns, first_row } in &self.shapes {
            let digits = if *radix == 3 { &discs } else { &access };
            let append = |number, &square: &u8| number * radix + u32::from(digits[usize::from(square % 64)]);
            rows.extend(turns.iter().map(|squares| first_row + squares.iter().fold(0, append)));
        }
        let empties = (board.empties() as usize).min(self.heads - 1);
        let [own, other] =
            [moves.mover, moves.opponent].map(|set| (set.len() as usize).min(self.mobilities - 1));
        let context = [empties, self.heads + own * self.mobilities + other];
        rows.extend(context.map(|row| (self.shape_rows + row) as u32));
        Features { rows, empties }
    }
}
