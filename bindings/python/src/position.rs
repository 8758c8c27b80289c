//! `flank.Position`, and how Python names moves, sides and symmetries.

use flank::{Color, Move, Square, Symmetry};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyString, PyType};

use crate::arrays::PASS;
use crate::reader::parse;
use crate::value_error;

/// The discs on the board and the side to move. A position is immutable, hashable and picklable.
///
/// `Position()` is the standard start, and `Position(text)` is `Position.parse(text)`.
#[pyclass(module = "flank", frozen, eq, hash)]
#[derive(PartialEq, Eq, Hash)]
pub struct Position(pub flank::Position);

#[pymethods]
impl Position {
    #[new]
    #[pyo3(signature = (text = None))]
    fn new(py: Python<'_>, text: Option<&str>) -> PyResult<Self> {
        text.map_or(Ok(Self(flank::Position::START)), |text| Self::parse(py, text))
    }

    /// Reads moves such as "f5d6", a board of 64 squares and the side to move, or a game in any
    /// format, of which it gives the last position. Bad text raises ValueError.
    #[staticmethod]
    fn parse(py: Python<'_>, text: &str) -> PyResult<Self> {
        text.parse().or_else(|_| parse(py, text).map(|record| record.game.position())).map(Self)
    }

    /// The position with these discs of the side to move and of its opponent, as in a row of boards.
    #[staticmethod]
    #[pyo3(signature = (mover, opponent, side = "black"))]
    fn from_bitboards(mover: &Bound<'_, PyAny>, opponent: &Bound<'_, PyAny>, side: &str) -> PyResult<Self> {
        let bitboard = |value| whole_number(value, "a bitboard, from 0 to 2**64 - 1", Some);
        let position =
            flank::Position::from_bitboards(bitboard(mover)?, bitboard(opponent)?, side_named(side)?);
        position.map(Self).map_err(value_error)
    }

    /// The discs of the side to move and of its opponent. Bit 0 is a1, bit 7 is h1 and bit 63 is h8.
    #[getter]
    fn bitboards(&self) -> (u64, u64) {
        self.0.bitboards()
    }

    /// Whose turn it is: "black" or "white".
    #[getter]
    fn side(&self) -> String {
        self.0.side_to_move().to_string()
    }

    /// How many squares are empty.
    #[getter]
    fn empties(&self) -> u32 {
        self.0.empties()
    }

    /// The moves from a1 upwards: ["pass"] if a pass is forced, and [] if the game is over.
    fn legal_moves(&self) -> Vec<String> {
        names(&self.0.legal_moves())
    }

    /// The position after a move: a name such as "c3" or "pass", an index from 0 to 63, or PASS.
    /// An illegal move raises ValueError.
    #[pyo3(signature = (r#move))]
    fn play(&self, r#move: &Bound<'_, PyAny>) -> PyResult<Self> {
        self.0.play(move_named(r#move)?).map(Self).map_err(value_error)
    }

    /// Whether the side to move has no square to play while the other side has.
    fn must_pass(&self) -> bool {
        self.0.must_pass()
    }

    /// Whether neither side can move.
    fn is_over(&self) -> bool {
        self.0.is_over()
    }

    /// How many discs "black" or "white" has.
    fn count(&self, side: &str) -> PyResult<u32> {
        Ok(self.0.count(side_named(side)?))
    }

    /// The lead of a side, by default the side to move, if the game ends here. The empty squares go
    /// to the winner.
    #[pyo3(signature = (side = None))]
    fn final_score(&self, side: Option<&str>) -> PyResult<i32> {
        Ok(self.0.final_score(side.map_or(Ok(self.0.side_to_move()), side_named)?))
    }

    /// The position under one of the eight symmetries, numbered as for `flank.transform`.
    fn transformed(&self, symmetry: &Bound<'_, PyAny>) -> PyResult<Self> {
        Ok(Self(self.0.transformed(symmetry_numbered(symmetry)?)))
    }

    /// The one position that stands for all eight images of this one.
    fn canonical(&self) -> Self {
        Self(self.0.canonical().0)
    }

    /// The board as lines of text, with X for Black, O for White and a dot for a legal move.
    pub fn diagram(&self) -> String {
        flank::diagram(&self.0)
    }

    fn _repr_svg_(&self) -> String {
        flank::picture(&self.0)
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("Position('{}')", self.0)
    }

    /// Users store pickles, so what this returns must stay readable.
    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String,)) {
        (py.get_type::<Self>(), (self.0.to_string(),))
    }
}

/// The positions after the built-in balanced openings.
#[pyfunction]
pub fn balanced_openings() -> Vec<Position> {
    flank::balanced_openings().into_iter().map(|game| Position(game.position())).collect()
}

/// A Position, or its text.
pub fn position_of(value: &Bound<'_, PyAny>) -> PyResult<flank::Position> {
    if let Ok(text) = value.cast::<PyString>() {
        return Position::parse(value.py(), text.to_str()?).map(|position| position.0);
    }
    let message = |kind| PyTypeError::new_err(format!("expected a Position or its text, not {kind}"));
    match value.cast::<Position>() {
        Ok(position) => Ok(position.get().0),
        Err(_) => Err(message(value.get_type().name()?)),
    }
}

pub fn names(moves: &[Move]) -> Vec<String> {
    moves.iter().map(Move::to_string).collect()
}

pub fn move_named(value: &Bound<'_, PyAny>) -> PyResult<Move> {
    if let Ok(name) = value.cast::<PyString>() {
        return name.to_str()?.trim().parse().map_err(value_error);
    }
    whole_number(value, "a move: a name such as 'f5', an index from 0 to 63, or PASS", |index| {
        move_numbered(index.try_into().ok()?)
    })
}

pub fn move_numbered(index: u8) -> Option<Move> {
    if index == PASS { Some(Move::Pass) } else { Square::try_from(usize::from(index)).ok().map(Move::Place) }
}

pub fn symmetry_numbered(value: &Bound<'_, PyAny>) -> PyResult<Symmetry> {
    whole_number(value, "a symmetry, from 0 to 7", |index| {
        (index < 8).then(|| Symmetry::from_index(index as u8))
    })
}

pub fn side_named(name: &str) -> PyResult<Color> {
    let mut sides = [Color::Black, Color::White].into_iter();
    let side = sides.find(|side| side.to_string().eq_ignore_ascii_case(name));
    side.ok_or_else(|| value_error(format!("{name:?} is not a side: expected 'black' or 'white'")))
}

/// Converts an integer of Python or numpy. Any that `convert` refuses is a ValueError, however large it is.
pub fn whole_number<T>(
    value: &Bound<'_, PyAny>,
    expected: &str,
    convert: impl FnOnce(u64) -> Option<T>,
) -> PyResult<T> {
    let message = || format!("{value:?} is not {expected}");
    match value.extract::<u64>() {
        Err(error) if error.is_instance_of::<PyTypeError>(value.py()) => Err(PyTypeError::new_err(message())),
        number => number.ok().and_then(convert).ok_or_else(|| value_error(message())),
    }
}
