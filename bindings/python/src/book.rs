//! `flank.Book`.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::position::{names, position_of};
use crate::reader::unreadable;
use crate::value_error;

/// An opening book: scored moves for the positions that games begin with, in any orientation.
///
/// `Book()` is the built-in book, and `Book(path)` reads a file of flank, Edax or Egaroucid. A file
/// that cannot be read raises OSError, and a damaged one ValueError. `len` gives the number of
/// positions, and `position in book` says whether it has one. A pickle holds only the file's path.
#[pyclass(module = "flank", frozen)]
pub struct Book {
    pub book: flank::Book,
    path: Option<PathBuf>,
}

#[pymethods]
impl Book {
    #[new]
    #[pyo3(signature = (path = None))]
    fn new(py: Python<'_>, path: Option<PathBuf>) -> PyResult<Self> {
        let Some(path) = path else { return Ok(Self { book: flank::Book::built_in(), path: None }) };
        let book = py.detach(|| flank::Book::load(&path));
        let book = book.map_err(|error| unreadable(py, &path).unwrap_or_else(|| value_error(error)))?;
        Ok(Self { book, path: Some(std::path::absolute(path)?) })
    }

    /// The moves that the book has scored, as pairs of a move and its score for the side to move,
    /// best first. It is empty if the position is not in the book.
    fn moves(&self, position: &Bound<'_, PyAny>) -> PyResult<Vec<(String, f64)>> {
        let moves = self.book.moves(&position_of(position)?).into_iter();
        Ok(moves.map(|(played, score)| (played.to_string(), shown(score))).collect())
    }

    /// The position's score for the side to move, or None if it is not in the book.
    fn score(&self, position: &Bound<'_, PyAny>) -> PyResult<Option<f64>> {
        Ok(self.book.score(&position_of(position)?).map(shown))
    }

    /// The best moves from the position until they leave the book.
    fn best_line(&self, position: &Bound<'_, PyAny>) -> PyResult<Vec<String>> {
        Ok(names(self.book.best_line(&position_of(position)?).moves()))
    }

    /// The depth of the search at the end of the best line, or None if there is none.
    fn depth(&self, position: &Bound<'_, PyAny>) -> PyResult<Option<u32>> {
        Ok(self.book.depth(&position_of(position)?))
    }

    fn __len__(&self) -> usize {
        self.book.len()
    }

    fn __contains__(&self, position: &Bound<'_, PyAny>) -> PyResult<bool> {
        Ok(self.score(position)?.is_some())
    }

    fn __repr__(&self) -> String {
        format!("<Book of {} positions>", self.book.len())
    }

    /// Users store pickles, so what this returns must stay readable.
    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (Option<PathBuf>,)) {
        (py.get_type::<Self>(), (self.path.clone(),))
    }
}

/// To two decimals, as the commands print a score.
pub fn shown(score: flank::Score) -> f64 {
    flank::Discs::from(score).to_f64()
}
