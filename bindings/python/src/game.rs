//! `flank.Game`.

use flank::{Format, GameRecord, GameResult, Move, RecordId, Tag};
use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::{PyTuple, PyType};

use crate::arrays::move_index;
use crate::limits::duration;
use crate::note::{Note, pairs};
use crate::position::{Position, move_named, names};
use crate::reader::parse;
use crate::value_error;

/// A start, the legal moves played from it, and what a file says about the game.
///
/// `Game()` stands at the standard start, and `Game(position)` at a set-up position. Two games are
/// equal if their starts and moves are.
#[pyclass(module = "flank")]
pub struct Game(pub GameRecord);

/// What is pickled: the game in flank's JSON, and whether it ends in a pass, which JSON leaves out.
type State = (String, bool);

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (start = None))]
    fn new(start: Option<&Position>) -> Self {
        Self(start.map_or_else(flank::Game::new, |start| flank::Game::from_position(start.0)).into())
    }

    /// Reads one game, such as "f5d6c3", from text in any format. Bad text raises ValueError.
    #[staticmethod]
    fn parse(py: Python<'_>, text: &str) -> PyResult<Self> {
        parse(py, text).map(Self)
    }

    /// Plays a move, given as for `Position.play`. A forced pass before it may be left out. An
    /// illegal move raises ValueError and changes nothing.
    #[pyo3(signature = (r#move))]
    fn play(&mut self, r#move: &Bound<'_, PyAny>) -> PyResult<()> {
        self.0.game.play(move_named(r#move)?).map_err(value_error)?;
        self.forget_outcome();
        Ok(())
    }

    /// Takes back the last move, which may be a pass, and returns it. Its note goes with it, and so
    /// do the variations that follow it. With no move it raises ValueError.
    fn undo(&mut self) -> PyResult<String> {
        let undone = self.0.game.undo().ok_or_else(|| value_error("there is no move to take back"))?;
        self.forget_outcome();
        Ok(undone.to_string())
    }

    /// Where the game began.
    #[getter]
    fn start(&self) -> Position {
        Position(self.0.game.start())
    }

    /// Where the game stands.
    #[getter]
    fn position(&self) -> Position {
        Position(self.0.game.position())
    }

    /// The position before each move, and then the current one.
    #[getter]
    fn positions(&self) -> Vec<Position> {
        self.0.game.positions().iter().copied().map(Position).collect()
    }

    /// The moves so far, passes included.
    #[getter]
    fn moves(&self) -> Vec<String> {
        names(self.0.game.moves())
    }

    /// The squares played, run together without passes: "f5d6c3".
    #[getter]
    fn transcript(&self) -> String {
        self.0.game.transcript()
    }

    /// Black's final lead in discs: on the board if the game was played out, and otherwise as the
    /// file states it. None if it is not known.
    #[getter]
    fn score(&self) -> Option<f64> {
        match self.0.result()? {
            GameResult::Margin(margin) => Some(margin),
            GameResult::Winner(_) => None,
        }
    }

    /// "black" or "white", or None for a draw or a game with no result.
    #[getter]
    fn winner(&self) -> Option<String> {
        Some(self.0.result()?.winner()?.to_string())
    }

    /// The `id` field or column of the file that the game came from, or None.
    #[getter]
    fn id<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let convert = |id: &RecordId| match id {
            RecordId::Number(number) => number.into_bound_py_any(py),
            RecordId::Text(text) => text.into_bound_py_any(py),
        };
        self.0.id.as_ref().map(convert).transpose()
    }

    /// Black's name, or "".
    #[getter]
    fn black(&self) -> &str {
        &self.0.black
    }

    #[setter]
    fn set_black(&mut self, name: String) {
        self.0.black = name;
    }

    /// White's name, or "".
    #[getter]
    fn white(&self) -> &str {
        &self.0.white
    }

    #[setter]
    fn set_white(&mut self, name: String) {
        self.0.white = name;
    }

    /// The tournament or other event, or "".
    #[getter]
    fn event(&self) -> &str {
        &self.0.event
    }

    #[setter]
    fn set_event(&mut self, event: String) {
        self.0.event = event;
    }

    /// The place or server, or "".
    #[getter]
    fn site(&self) -> &str {
        &self.0.site
    }

    #[setter]
    fn set_site(&mut self, site: String) {
        self.0.site = site;
    }

    /// The date, such as "2021-03-11", or "".
    #[getter]
    fn date(&self) -> &str {
        &self.0.date
    }

    #[setter]
    fn set_date(&mut self, date: String) {
        self.0.date = date;
    }

    /// The comment on the game as a whole, or "".
    #[getter]
    fn comment(&self) -> &str {
        &self.0.comment
    }

    #[setter]
    fn set_comment(&mut self, comment: String) {
        self.0.comment = comment;
    }

    /// The discs that are taken off Black's lead at the end, or None.
    #[getter]
    fn komi(&self) -> Option<f64> {
        self.0.komi
    }

    /// The labels that have no attribute of their own, such as "Round", as pairs of a name and a value.
    #[getter]
    fn tags(&self) -> Vec<(String, String)> {
        pairs(&self.0.tags)
    }

    /// Gives the game a tag in place of any of that name. A value of None only removes them.
    fn set_tag(&mut self, name: &str, value: Option<&str>) {
        self.0.tags.retain(|tag| tag.name != name);
        self.0.tags.extend(value.map(|value| Tag::new(name, value)));
    }

    /// A Note for each of `moves`, with its score, time, comment and tags.
    #[getter]
    fn notes(&self) -> Vec<Note> {
        let blank = flank::Note::default();
        self.0
            .notes
            .iter()
            .chain(std::iter::repeat(&blank))
            .take(self.0.game.moves().len())
            .map(Note::from)
            .collect()
    }

    /// Sets those parts of the note on `moves[index]` that are given.
    #[pyo3(signature = (index, *, score = None, time = None, comment = None))]
    fn annotate(
        &mut self,
        index: isize,
        score: Option<f64>,
        time: Option<f64>,
        comment: Option<String>,
    ) -> PyResult<()> {
        let length = self.0.game.moves().len();
        let found = if index < 0 { length.checked_add_signed(index) } else { Some(index.unsigned_abs()) };
        let no_move =
            || PyIndexError::new_err(format!("the game has {length} moves, so none has index {index}"));
        let index = found.filter(|&found| found < length).ok_or_else(no_move)?;
        if let Some(score) = score.filter(|score| !score.is_finite()) {
            return Err(value_error(format!("{score} is not a score")));
        }
        let time = time.map(duration).transpose()?;
        let note = self.0.note_mut(index);
        (note.eval, note.time) = (score.or(note.eval), time.or(note.time));
        note.comment = comment.unwrap_or(std::mem::take(&mut note.comment));
        Ok(())
    }

    /// Each variation as a whole Game from the start, depth first. Only its own moves have notes.
    /// They are copies, so changing one does not change this game.
    #[getter]
    fn variations(&self) -> Vec<Self> {
        self.0.lines().map(Self).collect()
    }

    /// Adds the moves and notes of another Game as a variation. A move that this game has keeps its
    /// own note. A game with another start raises ValueError.
    fn add_variation(this: &Bound<'_, Self>, line: &Bound<'_, Self>) -> PyResult<()> {
        let (line, record) = (line.try_borrow()?.0.clone(), &mut this.try_borrow_mut()?.0);
        let is_added = std::iter::once(line.clone())
            .chain(line.lines())
            .all(|one| record.add_line(&one.game, &one.notes));
        if is_added { Ok(()) } else { Err(value_error("a variation must have the same start as its game")) }
    }

    /// `positions` as boards: uint64[len(moves) + 1, 2].
    fn boards<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<u64>>> {
        let positions = self.0.game.positions();
        let discs = positions.iter().flat_map(|position| <[u64; 2]>::from(position.bitboards()));
        PyArray1::from_iter(py, discs).reshape([positions.len(), 2])
    }

    /// The move made from each row of `boards()`: uint8[len(moves) + 1]. The last is PASS.
    fn move_indices<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<u8>> {
        PyArray1::from_iter(py, self.0.game.moves().iter().copied().chain([Move::Pass]).map(move_index))
    }

    /// The game as "transcript", "obf", "ggf", "sgf", "pgn" or "json", ending in a line break.
    fn to_text(&self, format: &str) -> PyResult<String> {
        Ok(format.parse::<Format>().map_err(value_error)?.write(&self.0))
    }

    /// A game that can be changed without changing this one.
    fn copy(&self) -> Self {
        Self(self.0.clone())
    }

    fn __copy__(&self) -> Self {
        self.copy()
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> Self {
        self.copy()
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.0.game == other.0.game
    }

    fn __str__(&self) -> String {
        Format::Transcript.write(&self.0).trim_end().into()
    }

    fn __repr__(&self) -> String {
        format!("Game.parse('{}')", self.__str__())
    }

    fn _repr_svg_(&self) -> String {
        flank::picture(&self.0.game.position())
    }

    /// Users store pickles, so what this returns must stay readable.
    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, Bound<'py, PyTuple>, State) {
        let ends_in_pass = self.0.game.moves().last() == Some(&Move::Pass);
        (py.get_type::<Self>(), PyTuple::empty(py), (Format::Json.write(&self.0), ends_in_pass))
    }

    fn __setstate__(&mut self, py: Python<'_>, state: State) -> PyResult<()> {
        let (mut record, ends_in_pass) = (parse(py, &state.0)?, state.1);
        if ends_in_pass && record.game.position().must_pass() {
            record.game.play(Move::Pass).map_err(value_error)?;
        }
        self.0 = record;
        Ok(())
    }
}

impl Game {
    /// What the file said of the game's end does not hold once the moves have changed.
    fn forget_outcome(&mut self) {
        let (mut old, new) = (std::mem::take(&mut self.0), &mut self.0);
        let length = old.game.moves().len();
        old.notes.truncate(length);
        old.variations.retain(|variation| variation.at <= length);
        new.opening = old.opening.min((old.game.start().empties() - old.game.position().empties()) as usize);
        (new.game, new.notes, new.variations, new.id) = (old.game, old.notes, old.variations, old.id);
        (new.black, new.white, new.event, new.site, new.date) =
            (old.black, old.white, old.event, old.site, old.date);
        (new.comment, new.tags, new.komi) = (old.comment, old.tags, old.komi);
        (new.black_clock, new.white_clock) = (old.black_clock, old.white_clock);
    }
}
