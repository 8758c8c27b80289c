//! The columns of `flank.read_self_play`.

use std::path::PathBuf;

use numpy::PyArray1;
use pyo3::prelude::*;

use crate::arrays::PASS;
use crate::reader::{unreadable, warn};
use crate::value_error;

type Column<'py, T> = Bound<'py, PyArray1<T>>;
/// The bitboards in pairs, the labels, the best moves, the games' numbers and whether they are held out.
type Columns<'py> =
    (Column<'py, u64>, Column<'py, f32>, Column<'py, u8>, Column<'py, u32>, Column<'py, bool>);

#[pyfunction]
pub fn self_play_columns(py: Python<'_>, path: PathBuf, td_lambda: f32) -> PyResult<Columns<'_>> {
    let (mut discs, mut labels, mut moves, mut games, mut held_out) =
        (vec![], vec![], vec![], vec![], vec![]);
    let remarks = py.detach(|| {
        flank::read_self_play(&path, td_lambda, |position| {
            discs.extend(<[u64; 2]>::from(position.bitboards));
            labels.push(position.label);
            moves.push(position.best.map_or(PASS, |square| square.index() as u8));
            games.push(position.game);
            held_out.push(position.is_held_out);
        })
    });
    for remark in remarks.map_err(|error| unreadable(py, &path).unwrap_or_else(|| value_error(error)))? {
        warn(py, remark)?;
    }
    Ok((
        PyArray1::from_vec(py, discs),
        PyArray1::from_vec(py, labels),
        PyArray1::from_vec(py, moves),
        PyArray1::from_vec(py, games),
        PyArray1::from_vec(py, held_out),
    ))
}
