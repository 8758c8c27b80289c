//! Writing a record, and what each format has no place for.

use std::path::Path;

use super::options::Format;
use super::record::{GameRecord, Note, Tag};
use super::result::{Ending, GameResult};
use super::{board, ggf, json, pgn, sgf};
use crate::board::{Move, Position};

impl Format {
    /// The format that a file's extension names. A `.txt` file is a transcript.
    pub fn for_path(path: impl AsRef<Path>) -> Option<Self> {
        match path.as_ref().extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "txt" => Some(Self::Transcript),
            "jsonl" => Some(Self::Json),
            extension => extension.parse().ok(),
        }
    }

    /// One game, ending in a line break. It takes one line, except in PGN, in othelloTk's SGF, and in
    /// SGF with a comment of several lines.
    pub fn write(self, record: &GameRecord) -> String {
        let game = &record.game;
        let text = match self {
            Self::Transcript if game.moves().is_empty() => game.start().to_string(),
            Self::Transcript if game.start() == Position::START => game.transcript(),
            Self::Transcript => format!("{} {}", game.start(), game.transcript()),
            Self::Obf => board::write_obf(record),
            Self::Ggf => ggf::write(record),
            Self::Sgf => sgf::write(record, ""),
            Self::Pgn => pgn::write(record),
            Self::Json => json::write(record),
            Self::OthelloTk => sgf::write_for_othellotk(record),
        };
        text + "\n"
    }

    /// The parts of `record` that [`write`](Self::write) leaves out, such as `variations`.
    pub fn omits(self, record: &GameRecord) -> Vec<&'static str> {
        let is_bare = matches!(self, Self::Transcript | Self::Obf);
        let (is_plain, is_ggf) = (is_bare || self == Self::OthelloTk, self == Self::Ggf);
        let GameRecord { black, white, event, site, date, notes, .. } = record;
        let any = |has: fn(&Note) -> bool| notes.iter().any(has);
        let passes = || notes.iter().zip(record.game.moves()).filter(|(_, played)| **played == Move::Pass);
        let has_result =
            record.ending.is_some() || (record.stated_result.is_some() && !record.game.position().is_over());
        let is_lost = |mark: &Tag| is_plain || is_ggf || (self == Self::Pgn && mark.name != "NAG");
        let drops_margin = match (self, record.result()) {
            (Self::Pgn, Some(GameResult::Margin(margin))) => {
                margin % 2.0 != 0.0 && !record.game.position().is_over()
            }
            (Self::Sgf | Self::OthelloTk, Some(GameResult::Margin(_))) => {
                record.ending.and_then(Ending::sgf_letter).is_some()
            }
            _ => false,
        };
        let parts = [
            ("names", is_bare && [black, white].iter().any(|name| !name.is_empty())),
            ("labels", is_bare && [event, site, date].iter().any(|text| !text.is_empty())),
            ("results", is_bare && has_result),
            ("margins", drops_margin),
            ("imposed openings", is_bare && record.opening > 0),
            ("clocks", is_bare && record.black_clock.or(record.white_clock).is_some()),
            ("komi", is_bare && record.komi.is_some()),
            ("tags", is_bare && !record.tags.is_empty()),
            ("ids", self != Self::Json && record.id.is_some()),
            ("theoretical scores", self != Self::Json && record.theoretical.is_some()),
            ("exact scores of moves", self != Self::Obf && !record.move_scores.is_empty()),
            ("variations", (is_plain || is_ggf) && !record.variations.is_empty()),
            ("comments", is_bare && !record.comment.is_empty()),
            ("comments on moves", (is_plain || is_ggf) && any(|note| !note.comment.is_empty())),
            ("scores", is_plain && any(|note| note.eval.is_some())),
            ("times", is_plain && any(|note| note.time.is_some())),
            ("marks on moves", notes.iter().flat_map(|note| &note.tags).any(is_lost)),
            ("notes on passes", self == Self::Sgf && passes().any(|(note, _)| *note != Note::default())),
        ];
        parts.into_iter().filter_map(|(name, is_omitted)| is_omitted.then_some(name)).collect()
    }
}
