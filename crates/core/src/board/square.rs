//! Squares and moves, and their names.

use std::fmt;
use std::str::FromStr;

use super::Symmetry;

/// A square, from a1 (0, top left) to h8 (63).
///
/// ```
/// # use flank_core as flank;
/// let square: flank::Square = "F5".parse()?;
/// assert_eq!((square.index(), square.to_string()), (37, "f5".into()));
/// # Ok::<(), flank::ParseMoveError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u8);

impl Square {
    /// The square in column `file` (0 is a) and row `rank` (0 is 1), if that is on the board.
    pub const fn new(file: usize, rank: usize) -> Option<Self> {
        if file < 8 && rank < 8 { Some(Self::from_index(rank * 8 + file)) } else { None }
    }

    /// All 64 squares: a1, b1 … h8.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..64).map(Self)
    }

    /// `8 * rank + file`.
    #[inline(always)]
    pub const fn index(self) -> usize {
        // Masked, so that table look-ups need no bounds check.
        (self.0 & 63) as usize
    }

    /// The column, 0 for a.
    #[inline(always)]
    pub const fn file(self) -> usize {
        self.index() % 8
    }

    /// The row, 0 for 1.
    #[inline(always)]
    pub const fn rank(self) -> usize {
        self.index() / 8
    }

    /// The two letters, in ASCII.
    #[doc(hidden)]
    pub const fn name(self) -> [u8; 2] {
        [b'a' + self.file() as u8, b'1' + self.rank() as u8]
    }

    /// The square numbered `index` modulo 64.
    #[inline(always)]
    #[doc(hidden)]
    pub const fn from_index(index: usize) -> Self {
        Self((index & 63) as u8)
    }

    /// The lowest square of a set that is not empty.
    #[inline(always)]
    #[doc(hidden)]
    pub const fn first_of(set: u64) -> Self {
        Self(set.trailing_zeros() as u8)
    }

    /// The bitboard of this square alone.
    #[inline(always)]
    pub const fn bit(self) -> u64 {
        1 << self.index()
    }
}

impl TryFrom<usize> for Square {
    type Error = ParseMoveError;

    /// The square with this [`index`](Self::index), if it is below 64.
    #[inline]
    fn try_from(index: usize) -> Result<Self, Self::Error> {
        if index < 64 { Ok(Self::from_index(index)) } else { Err(ParseMoveError(index.to_string())) }
    }
}

impl serde::Serialize for Square {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(str::from_utf8(&self.name()).map_err(|_| fmt::Error)?)
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Text that names no square or move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a square: expected a1 to h8")]
pub struct ParseMoveError(String);

impl FromStr for Square {
    type Err = ParseMoveError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let square = match *text.as_bytes() {
            [file, rank] => {
                Self::new(file.to_ascii_lowercase().wrapping_sub(b'a').into(), rank.wrapping_sub(b'1').into())
            }
            _ => None,
        };
        square.ok_or_else(|| ParseMoveError(text.chars().take(20).collect()))
    }
}

/// One turn. It is written `f5` or `pass`, and read in either letter case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Move {
    /// A disc put on a square.
    Place(Square),
    /// The turn given up, which is legal only with no square to play.
    Pass,
}

impl Move {
    /// The square played, unless this is a pass.
    pub const fn square(self) -> Option<Square> {
        match self {
            Self::Place(square) => Some(square),
            Self::Pass => None,
        }
    }

    /// The same move on a board that is turned or mirrored.
    #[must_use]
    pub const fn transformed(self, symmetry: Symmetry) -> Self {
        match self {
            Self::Place(square) => Self::Place(symmetry.square(square)),
            Self::Pass => Self::Pass,
        }
    }
}

impl From<Square> for Move {
    fn from(square: Square) -> Self {
        Self::Place(square)
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Place(square) => fmt::Display::fmt(square, f),
            Self::Pass => f.pad("pass"),
        }
    }
}

impl FromStr for Move {
    type Err = ParseMoveError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text.eq_ignore_ascii_case("pass") { Ok(Self::Pass) } else { text.parse().map(Self::Place) }
    }
}

impl serde::Serialize for Move {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
