//! The shape of a review in JSON.

use serde::{Serialize, Serializer};

use super::{Ply, Review, Scored, SideSummary, Verdict};
use crate::analysis::{Discs, board_and_side};
use crate::board::{Color, Move, Position};
use crate::formats::RecordId;

#[derive(Serialize)]
struct GameJson<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a RecordId>,
    black: PlayerJson<'a>,
    white: PlayerJson<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    start: Option<Position>,
    transcript: String,
    opening: Option<&'static str>,
    finished: bool,
    /// Black's, in the last position.
    final_score: Discs,
    final_chances: f64,
    loser: Option<Color>,
    lost_at: Option<u32>,
    listed: Vec<u32>,
    left_book_at: Option<u32>,
    book_move: Option<Move>,
    moves: Vec<PlyJson<'a>>,
}

#[derive(Serialize)]
struct PlayerJson<'a> {
    name: Option<&'a str>,
    #[serde(flatten)]
    summary: SideSummary,
}

#[derive(Serialize)]
struct PlyJson<'a> {
    /// The game's, so that the moves of many games can go into one table.
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a RecordId>,
    number: Option<u32>,
    #[serde(flatten, serialize_with = "board_and_side")]
    position: Position,
    #[serde(rename = "move")]
    played: Move,
    score: Discs,
    best: Move,
    best_score: Discs,
    loss: Discs,
    chances: f64,
    best_chances: f64,
    changed_result: bool,
    exact: bool,
    book: bool,
    verdict: Verdict,
    reason: Option<&'a str>,
    punishment: &'a [Move],
    best_line: &'a [Move],
    choices: &'a [Scored],
}

impl<'a> PlyJson<'a> {
    fn new(ply: &'a Ply, id: Option<&'a RecordId>) -> Self {
        Self {
            id,
            number: ply.number,
            position: ply.position,
            played: ply.played.played,
            score: ply.played.score,
            best: ply.best().played,
            best_score: ply.best().score,
            loss: ply.loss(),
            chances: ply.chances(),
            best_chances: ply.best_chances(),
            changed_result: ply.changed_result(),
            exact: ply.is_exact(),
            book: ply.book,
            verdict: ply.verdict,
            reason: ply.reason.as_deref(),
            punishment: &ply.punishment,
            best_line: &ply.best_line,
            choices: &ply.choices,
        }
    }
}

impl Serialize for Ply {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        PlyJson::new(self, None).serialize(serializer)
    }
}

impl Serialize for Review {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (game, id) = (&self.record.game, self.record.id.as_ref());
        let player = |side| PlayerJson {
            name: Some(self.record.name(side)).filter(|name| !name.is_empty()),
            summary: self.summary(side),
        };
        let number = |index: usize| self.plies[index].number;
        let json = GameJson {
            id,
            black: player(Color::Black),
            white: player(Color::White),
            start: Some(game.start()).filter(|&start| start != Position::START),
            transcript: game.transcript(),
            opening: self.opening,
            finished: self.last.is_over(),
            final_score: self.final_score(),
            final_chances: self.final_chances(),
            loser: self.loser(),
            lost_at: self.losing_ply.and_then(number),
            listed: self.listed().into_iter().filter_map(number).collect(),
            left_book_at: self.left_book.and_then(number),
            book_move: self.book_move,
            moves: self.plies.iter().map(|ply| PlyJson::new(ply, id)).collect(),
        };
        json.serialize(serializer)
    }
}
