//! A board with colours and a side to move.

use std::fmt;
use std::str::FromStr;

use super::{Board, Move, Square, Symmetry};

/// A side. Black moves first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Color {
    /// `X` in a board string.
    Black,
    /// `O` in a board string.
    White,
}

impl Color {
    /// The other side.
    pub const fn other(self) -> Self {
        match self {
            Self::Black => Self::White,
            Self::White => Self::Black,
        }
    }

    /// As it is written in a sentence.
    #[doc(hidden)]
    pub const fn title(self) -> &'static str {
        match self {
            Self::Black => "Black",
            Self::White => "White",
        }
    }

    #[doc(hidden)]
    pub const fn letter(self) -> char {
        match self {
            Self::Black => 'X',
            Self::White => 'O',
        }
    }

    /// What a character of a board string stands for: a disc, or `Some(None)` for an empty square.
    #[doc(hidden)]
    pub const fn of_cell(cell: char) -> Option<Option<Self>> {
        match cell {
            'X' | 'x' | '*' | 'B' | 'b' => Some(Some(Self::Black)),
            'O' | 'o' | 'W' | 'w' => Some(Some(Self::White)),
            '-' | '.' | '_' => Some(None),
            _ => None,
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Black => "black",
            Self::White => "white",
        })
    }
}

/// The discs and the side to move. It is written as 64 squares from a1 to h8, then the side.
///
/// ```
/// # use flank_core as flank;
/// use flank::Position;
///
/// let position = Position::START.play("f5".parse()?)?;
/// assert_eq!(position.legal_moves().len(), 3);
/// assert_eq!(position.to_string().parse::<Position>()?, position);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position {
    board: Board,
    side: Color,
}

impl Position {
    /// White on d4 and e5, Black on d5 and e4, Black to move.
    pub const START: Self = Self { board: Board::START, side: Color::Black };

    #[doc(hidden)]
    pub const fn from_board(board: Board, side: Color) -> Self {
        Self { board, side }
    }

    /// A set-up position. A square in both sets is Black's.
    #[doc(hidden)]
    pub const fn from_discs(black: u64, white: u64, side: Color) -> Self {
        let board = Board { mover: black, opponent: white & !black };
        match side {
            Color::Black => Self { board, side },
            Color::White => Self { board: board.passed(), side },
        }
    }

    #[doc(hidden)]
    pub const fn board(&self) -> Board {
        self.board
    }

    /// A position from two bitboards: the discs of the side to move, and those of the other side.
    ///
    /// A bitboard is a set of squares with one bit for each: a1 is bit 0, h1 bit 7 and h8 bit 63.
    ///
    /// ```
    /// # use flank_core as flank;
    /// use flank::{Color, Position};
    ///
    /// let (mover, opponent) = Position::START.bitboards();
    /// assert_eq!(mover, 1 << 28 | 1 << 35);
    /// assert_eq!(Position::from_bitboards(mover, opponent, Color::Black)?, Position::START);
    /// assert_eq!(Position::START.legal_mask(), 1 << 19 | 1 << 26 | 1 << 37 | 1 << 44);
    /// # Ok::<(), flank::OverlappingDiscs>(())
    /// ```
    ///
    /// # Errors
    /// If a square is in both.
    #[inline]
    pub const fn from_bitboards(mover: u64, opponent: u64, side: Color) -> Result<Self, OverlappingDiscs> {
        match mover & opponent {
            0 => Ok(Self { board: Board { mover, opponent }, side }),
            both => Err(OverlappingDiscs(Square::first_of(both))),
        }
    }

    /// The bitboards of the side to move and of the other side.
    #[inline]
    pub const fn bitboards(&self) -> (u64, u64) {
        (self.board.mover, self.board.opponent)
    }

    /// The bitboard of the squares that the side to move can play. It is 0 if there is only a pass.
    #[inline]
    pub fn legal_mask(&self) -> u64 {
        self.board.legal_squares().0
    }

    /// The bitboard of the discs that a move on `square` would turn. It is 0 if the move is illegal.
    #[inline]
    pub fn flips(&self, square: Square) -> u64 {
        if self.board.empty_squares().contains(square) { self.board.flips(square).0 } else { 0 }
    }

    /// The position turned or mirrored.
    #[must_use]
    pub const fn transformed(&self, symmetry: Symmetry) -> Self {
        Self { board: symmetry.board(self.board), side: self.side }
    }

    /// The one position that stands for all eight images of this one, and the symmetry that gives it.
    pub fn canonical(&self) -> (Self, Symmetry) {
        let (board, symmetry) = self.board.canonical();
        (Self { board, side: self.side }, symmetry)
    }

    /// The bitboard of the discs of `color`.
    #[inline]
    pub fn discs(&self, color: Color) -> u64 {
        if color == self.side { self.board.mover } else { self.board.opponent }
    }

    /// Whose turn it is, even if all they can do is pass.
    pub const fn side_to_move(&self) -> Color {
        self.side
    }

    /// The disc on `square`.
    pub fn disc(&self, square: Square) -> Option<Color> {
        [Color::Black, Color::White].into_iter().find(|&color| self.discs(color) & square.bit() != 0)
    }

    /// How many discs `color` has.
    pub fn count(&self, color: Color) -> u32 {
        self.discs(color).count_ones()
    }

    /// How many squares are empty.
    pub const fn empties(&self) -> u32 {
        self.board.empties()
    }

    /// The moves from a1 upwards: only a pass if it is forced, and none if the game is over.
    pub fn legal_moves(&self) -> Vec<Move> {
        if self.must_pass() {
            vec![Move::Pass]
        } else {
            self.board.legal_squares().into_iter().map(Move::Place).collect()
        }
    }

    /// Whether the side to move has no square to play while the other side has.
    pub fn must_pass(&self) -> bool {
        self.board.legal_squares().is_empty() && !self.board.passed().legal_squares().is_empty()
    }

    /// The position with the other side to move if this one must pass, and otherwise the same.
    #[doc(hidden)]
    pub fn after_forced_pass(self) -> Self {
        self.play(Move::Pass).unwrap_or(self)
    }

    /// Whether neither side can move.
    pub fn is_over(&self) -> bool {
        self.board.is_over()
    }

    /// The lead of `color` if the game ends here, with the empty squares given to the winner.
    pub fn final_score(&self, color: Color) -> i32 {
        if color == self.side { self.board.final_score() } else { -self.board.final_score() }
    }

    /// The position after `played`.
    ///
    /// # Errors
    /// If it is not one of [`legal_moves`](Self::legal_moves).
    #[inline]
    pub fn play(&self, played: Move) -> Result<Self, IllegalMove> {
        let board = match played {
            Move::Pass => self.must_pass().then(|| self.board.passed()),
            Move::Place(square) => {
                let flips = self.flips(square);
                (flips != 0).then(|| self.board.after(square, super::Bitboard(flips)))
            }
        };
        let board = board.ok_or(IllegalMove { position: *self, played })?;
        Ok(Self { board, side: self.side.other() })
    }
}

impl Default for Position {
    fn default() -> Self {
        Self::START
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (black, white) = (self.discs(Color::Black), self.discs(Color::White));
        let cell = |index: usize| b"-XO"[(black >> index & 1) as usize + 2 * (white >> index & 1) as usize];
        let cells: [u8; 64] = std::array::from_fn(cell);
        write!(f, "{} {}", str::from_utf8(&cells).map_err(|_| fmt::Error)?, self.side.letter())
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl serde::Serialize for Position {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Two bitboards that share a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("both sides have a disc on {0}")]
pub struct OverlappingDiscs(Square);

/// Text that is not 64 squares and a side to move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("not a position: {0}")]
pub struct ParsePositionError(String);

impl FromStr for Position {
    type Err = ParsePositionError;

    /// Black is `X`, `*` or `B`, White `O` or `W`, in either case; empty is `-`, `.` or `_`.
    /// White space is ignored.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (mut black, mut white, mut side, mut count) = (0, 0, None, 0);
        for cell in text.chars().filter(|cell| !cell.is_whitespace()) {
            let disc = Color::of_cell(cell).ok_or_else(|| {
                ParsePositionError(format!("character {} is {cell:?}, expected X, O or -", count + 1))
            })?;
            match (count, disc) {
                (64.., _) => side = disc,
                (_, Some(Color::Black)) => black |= 1 << count,
                (_, Some(Color::White)) => white |= 1 << count,
                (_, None) => {}
            }
            count += 1;
        }
        match (count, side) {
            (65, Some(side)) => Ok(Self::from_discs(black, white, side)),
            (65, None) => Err(ParsePositionError("the side to move must be X or O".into())),
            _ => Err(ParsePositionError(format!(
                "found {count} characters, expected 64 squares and the side to move"
            ))),
        }
    }
}

/// A move that the rules forbid. Its message lists the legal ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IllegalMove {
    position: Position,
    played: Move,
}

impl fmt::Display for IllegalMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "illegal move {} for {}: ", self.played, self.position.side)?;
        let legal: Vec<_> = self.position.legal_moves().iter().map(Move::to_string).collect();
        if legal.is_empty() {
            write!(f, "the game is over")
        } else {
            write!(f, "legal moves are {}", legal.join(" "))
        }
    }
}

impl std::error::Error for IllegalMove {}
