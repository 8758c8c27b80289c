//! `flank.read`, and reading from text.

use std::ffi::CString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError, TryLockError};

use flank::{Encoding, GameRecord, InputFormat, ReadError, ReadErrorKind, ReadOptions};
use pyo3::exceptions::{PyRuntimeError, PyUserWarning};
use pyo3::prelude::*;

use crate::game::Game;
use crate::position::side_named;
use crate::value_error;

/// The games of a file, one at a time. `read` makes it.
#[pyclass(module = "flank._native", frozen)]
pub struct Reader {
    records: Mutex<flank::Reader>,
    skip_bad: bool,
    /// The process that opened the file.
    process: u32,
}

/// Iterates over the games or positions in a file of any format, in constant memory. A position
/// comes as a Game with no moves.
///
/// The format is found from the content, unless it is named. Text is UTF-8, unless the file declares
/// another encoding or `encoding` names one. `side` is "black" or "white", for boards that do not say
/// who is to move. A file that cannot be read raises OSError.
/// A bad record raises ValueError with its line, or with `skip_bad` gives a
/// warning and is left out.
#[pyfunction]
#[pyo3(signature = (path, *, format = None, encoding = None, skip_bad = false, side = None))]
pub fn read(
    py: Python<'_>,
    path: PathBuf,
    format: Option<&str>,
    encoding: Option<&str>,
    skip_bad: bool,
    side: Option<&str>,
) -> PyResult<Reader> {
    let options = ReadOptions::default()
        .side(side.map(side_named).transpose()?)
        .format(format.map(str::parse::<InputFormat>).transpose().map_err(value_error)?)
        .encoding(encoding.map(str::parse::<Encoding>).transpose().map_err(value_error)?);
    if let Some(error) = path.is_dir().then(|| unreadable(py, &path)).flatten() {
        return Err(error);
    }
    let records = py.detach(|| flank::Reader::open(&path));
    let records = records.map_err(|error| unreadable(py, &path).unwrap_or_else(|| read_error(error)))?;
    Ok(Reader { records: Mutex::new(records.with_options(&options)), skip_bad, process: std::process::id() })
}

#[pymethods]
impl Reader {
    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__(&self, py: Python<'_>) -> PyResult<Option<Game>> {
        if self.process != std::process::id()
            && matches!(self.records.try_lock(), Err(TryLockError::WouldBlock))
        {
            return Err(PyRuntimeError::new_err(
                "another thread was reading this file at the fork: read it anew",
            ));
        }
        loop {
            // `list(read(path))` runs no Python code, which is where Ctrl-C is otherwise noticed.
            py.check_signals()?;
            let (record, remarks) = py.detach(|| {
                let mut records = self.records.lock().unwrap_or_else(PoisonError::into_inner);
                (records.next(), records.take_remarks())
            });
            remarks.into_iter().try_for_each(|remark| warn(py, remark))?;
            match record.transpose() {
                Err(error) if self.skip_bad && !error.is_about_source() => warn(py, error.to_string())?,
                other => return Ok(other.map_err(read_error)?.map(Game)),
            }
        }
    }
}

/// The one game in `text`. No text is the game with no moves, as its transcript is.
pub fn parse(py: Python<'_>, text: &str) -> PyResult<GameRecord> {
    if text.is_empty() {
        return Ok(GameRecord::default());
    }
    py.detach(|| flank::parse_game(text)).map_err(read_error)
}

/// The exception that Python's own `open` raises for `path`, with its `errno` and `filename`.
pub fn unreadable(py: Python<'_>, path: &Path) -> Option<PyErr> {
    // To open a pipe again could wait for ever.
    if path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir()) {
        return None;
    }
    py.import("io")
        .and_then(|io| io.call_method1("open", (path.as_os_str(), "rb"))?.call_method0("close"))
        .err()
}

fn read_error(error: ReadError) -> PyErr {
    match error.kind() {
        ReadErrorKind::Io(kind) => io::Error::new(kind, error.to_string()).into(),
        _ => value_error(error),
    }
}

pub fn warn(py: Python<'_>, message: String) -> PyResult<()> {
    PyErr::warn(py, &py.get_type::<PyUserWarning>(), &CString::new(message)?, 1)
}
