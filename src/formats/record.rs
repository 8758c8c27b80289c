//! A game and what its file says about it.

use std::time::Duration;

use super::result::{Ending, GameResult};
use super::spelling::decimal;
use crate::board::{Color, Game, Move};
#[cfg(feature = "study")]
use crate::clock::SideClock;
use crate::clock::{TimeControl, parse_seconds};

/// The opening moves that an XOT game imposes.
pub(super) const XOT_MOVES: usize = 8;

/// A game and what its file says about it. A position is a game with no moves.
///
/// Text that the file lacks is empty. To make a record, start from a [`Game`]:
///
/// ```
/// let mut record = flank::GameRecord::from(flank::Game::new());
/// record.event = "Club night".into();
/// assert_eq!(record.result(), None);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct GameRecord {
    /// The start and the moves.
    pub game: Game,
    /// What is known about each move, by index into the game's moves. It may be shorter than they are.
    pub notes: Vec<Note>,
    /// The lines that leave the game. [`lines`](Self::lines) gives them as whole games.
    pub variations: Vec<Variation>,
    /// The `id` field or column of the input, which results pass through.
    pub id: Option<RecordId>,
    /// Black's name.
    pub black: String,
    /// White's name.
    pub white: String,
    /// The tournament or other event.
    pub event: String,
    /// The place or server.
    pub site: String,
    /// As `2021-03-11` if the file gives a plain date, and otherwise as the file has it.
    pub date: String,
    /// A comment on the game as a whole.
    pub comment: String,
    /// The file's label, which [`result`](Self::result) weighs against the board.
    pub stated_result: Option<GameResult>,
    /// How the game was decided, if not on the board.
    pub ending: Option<Ending>,
    /// How many of the first discs the players did not choose, such as the eight of an XOT opening.
    pub opening: usize,
    /// Black's time control.
    pub black_clock: Option<TimeControl>,
    /// White's time control.
    pub white_clock: Option<TimeControl>,
    /// Exact scores of moves in the last position, for its mover, as an OBF line lists them.
    pub move_scores: Vec<(Move, i32)>,
    /// The discs that are taken off Black's margin at the end.
    pub komi: Option<f64>,
    /// The labels that have no field here, such as `Round`.
    pub tags: Vec<Tag>,
    /// A number of empties, and Black's margin with perfect play from there.
    pub(crate) theoretical: Option<(u32, i32)>,
    /// A key such as `depth`, with which a JSON request tries to steer its search.
    pub(crate) search_key: Option<&'static str>,
    /// What the parser wants the user told. The reader takes these out.
    pub(crate) remarks: Vec<String>,
}

/// What an input calls one of its records. It is displayed and serialised as the bare value.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(untagged)]
pub enum RecordId {
    /// A whole number in JSON, of up to 64 bits with or without a sign.
    Number(i128),
    /// Any other value, and every cell of a table.
    Text(String),
}

impl std::fmt::Display for RecordId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

/// What is known about one move.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Note {
    /// Its score in discs, for the mover.
    pub eval: Option<f64>,
    /// The time that it took.
    pub time: Option<Duration>,
    /// A comment on it.
    pub comment: String,
    /// Its other properties, such as SGF's marks, and PGN's `$2` as `NAG`.
    pub tags: Vec<Tag>,
}

/// Other moves that could have been played.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Variation {
    /// The index, in the line that it leaves, of the move that it replaces.
    pub at: usize,
    /// Its moves, passes included.
    pub moves: Vec<Move>,
    /// What is known about each of them. It may be shorter than they are.
    pub notes: Vec<Note>,
    /// The lines that leave this one.
    pub variations: Vec<Variation>,
}

/// A label with a name. Those that several formats have go by PGN's names, such as `BlackElo`.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Tag {
    /// A tag's or a column's name, or a property's key.
    pub name: String,
    /// Its text.
    pub value: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) format: Option<Dialect>,
}

/// The format in which a tag's name is a key. GGF and SGF give the same keys different meanings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Dialect {
    Ggf,
    Sgf,
}

impl Tag {
    /// A tag that belongs to no one format.
    pub fn new(name: impl Into<String>, value: impl Into<String>) -> Self {
        Self { name: name.into(), value: value.into(), format: None }
    }
}

impl From<Game> for GameRecord {
    fn from(game: Game) -> Self {
        Self { game, ..Self::default() }
    }
}

impl GameRecord {
    /// The result on the board, less any komi, if the game was decided there, or else the file's.
    pub fn result(&self) -> Option<GameResult> {
        let last = self.game.position();
        let margin = || f64::from(last.final_score(Color::Black)) - self.komi.unwrap_or(0.0);
        let on_board = last.is_over().then(|| GameResult::Margin((margin() * 1e3).round() / 1e3));
        if self.ending.is_some() { self.stated_result.or(on_board) } else { on_board.or(self.stated_result) }
    }

    /// The name of the player of `color`.
    pub fn name(&self, color: Color) -> &str {
        match color {
            Color::Black => &self.black,
            Color::White => &self.white,
        }
    }

    /// Attaches `note` to the move at `index`.
    pub fn annotate(&mut self, index: usize, note: Note) {
        *self.note_mut(index) = note;
    }

    /// The note on the move at `index`, which is empty if the move had none.
    pub fn note_mut(&mut self, index: usize) -> &mut Note {
        self.notes.resize_with(self.notes.len().max(index + 1), Note::default);
        &mut self.notes[index]
    }

    /// Adds a line to the comment on the move at `index`, or on the game.
    pub(super) fn add_comment(&mut self, index: Option<usize>, text: &str) {
        if !text.is_empty() {
            let comment =
                if let Some(at) = index { &mut self.note_mut(at).comment } else { &mut self.comment };
            comment.extend([if comment.is_empty() { "" } else { "\n" }, text]);
        }
    }

    /// Adds a tag, unless it is one of those by which [`all_tags`](Self::all_tags) gives a field.
    pub(super) fn add_tag(&mut self, name: &str, value: &str) {
        let clocks = [("Black", &mut self.black_clock), ("White", &mut self.white_clock)];
        let mut is_field = false;
        for (side, clock) in clocks {
            let stated = match name.strip_prefix(side).unwrap_or(name) {
                "TimeControl" => value.parse().ok(),
                "Grace" => clock.zip(parse_seconds(value)).map(|(clock, grace)| clock.with_grace(grace)),
                _ => None,
            };
            (*clock, is_field) = (stated.or(*clock), is_field || stated.is_some());
        }
        let komi = || decimal(value).filter(|komi| komi.abs() <= 64.0);
        if name.eq_ignore_ascii_case("komi") && komi().is_some() {
            self.komi = komi();
        } else if !is_field && !value.is_empty() {
            self.tags.push(Tag::new(name, value));
        }
    }

    /// The tags, with the komi and perhaps the clocks as more of them.
    pub(super) fn all_tags(&self, with_clocks: bool) -> Vec<Tag> {
        let mut tags: Vec<_> = self.komi.iter().map(|komi| Tag::new("Komi", komi.to_string())).collect();
        let clocks = [("", self.black_clock), ("Black", self.black_clock), ("White", self.white_clock)];
        for (side, clock) in if self.black_clock == self.white_clock { &clocks[..1] } else { &clocks[1..] } {
            if let Some(clock) = clock.filter(|one| with_clocks && !(one.main + one.increment).is_zero()) {
                tags.push(Tag::new(format!("{side}TimeControl"), clock.to_string().trim_end_matches("+0")));
                let grace = clock.grace.filter(|grace| !grace.is_zero()).map(|grace| grace.as_secs_f64());
                tags.extend(grace.map(|grace| Tag::new(format!("{side}Grace"), grace.to_string())));
            }
        }
        [&tags[..], &self.tags].concat()
    }

    /// Cuts the game back to the position with `empties` empty squares, after any pass there.
    /// Returns false, and changes nothing, if there is none.
    pub fn rewind_to(&mut self, empties: u32) -> bool {
        let Some(index) = self.game.positions().iter().rposition(|p| p.empties() == empties) else {
            return false;
        };
        while self.game.moves().len() > index {
            self.game.undo();
            self.move_scores.clear();
        }
        self.notes.truncate(index);
        self.variations.retain(|variation| variation.at < index);
        true
    }

    /// The times of those of `side`'s moves that have one.
    #[cfg(feature = "study")]
    pub(crate) fn move_times(&self, side: Color) -> impl Iterator<Item = Duration> {
        let notes = self.game.positions().iter().zip(&self.notes);
        notes.filter(move |(position, _)| position.side_to_move() == side).filter_map(|(_, note)| note.time)
    }

    /// `side`'s clock, set up by `full`, after the moves so far. A stated time of zero means no clock.
    #[cfg(feature = "study")]
    pub(crate) fn clock(&self, side: Color, full: impl Fn(TimeControl) -> SideClock) -> Option<SideClock> {
        let stated = if side == Color::Black { self.black_clock } else { self.white_clock };
        let control = stated.filter(|control| !(control.main + control.increment).is_zero())?;
        Some(full(control).after(self.move_times(side)))
    }

    /// Black's margin with perfect play from the last position, if the file gives it.
    #[cfg(feature = "cli")]
    pub(crate) fn theoretical_now(&self) -> Option<i32> {
        let (empties, margin) = self.theoretical?;
        (empties == self.game.position().empties()).then_some(margin)
    }
}

/// The length of the imposed opening, if `label` holds the word XOT.
pub(super) fn xot_moves(label: &str) -> Option<usize> {
    let mut words = label.split(|c: char| !c.is_alphanumeric());
    words.any(|word| word.eq_ignore_ascii_case("xot")).then_some(XOT_MOVES)
}
