//! `flank.Note`.

use pyo3::prelude::*;

/// What a record says about one move. `Game.annotate` changes it.
#[pyclass(module = "flank", frozen, eq, get_all)]
#[derive(PartialEq)]
pub struct Note {
    /// The move's score in discs for its mover, or None.
    score: Option<f64>,
    /// The seconds that the move took, or None.
    time: Option<f64>,
    /// The comment on the move, or "".
    comment: String,
    /// The move's other properties, as pairs of a name and a value.
    tags: Vec<(String, String)>,
}

impl From<&flank::Note> for Note {
    fn from(note: &flank::Note) -> Self {
        let time = note.time.map(|time| time.as_secs_f64());
        Self { score: note.eval, time, comment: note.comment.clone(), tags: pairs(&note.tags) }
    }
}

#[pymethods]
impl Note {
    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let fields = (self.score, self.time, &self.comment, &self.tags);
        "Note(score={!r}, time={!r}, comment={!r}, tags={!r})"
            .into_pyobject(py)?
            .call_method1("format", fields)?
            .extract()
    }
}

pub fn pairs(tags: &[flank::Tag]) -> Vec<(String, String)> {
    tags.iter().map(|tag| (tag.name.clone(), tag.value.clone())).collect()
}
