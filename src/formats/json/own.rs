//! flank's own JSON for a game.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::board::{Color, Position};
use crate::clock::parse_seconds;
use crate::formats::error::Parsed;
use crate::formats::moves::scan_field;
use crate::formats::pgn;
use crate::formats::record::{GameRecord, Note, RecordId, Tag};
use crate::formats::result::{Ending, GameResult};

pub(super) const FORMAT: &str = "flank-game/1";

#[derive(Serialize)]
struct Written<'a> {
    format: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a RecordId>,
    black: Option<&'a str>,
    white: Option<&'a str>,
    event: Option<&'a str>,
    site: Option<&'a str>,
    date: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    start: Option<String>,
    moves: String,
    opening_length: usize,
    finished: bool,
    result: Option<String>,
    score: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    theoretical: Option<Theoretical>,
    board: String,
    side: Color,
    #[serde(flatten)]
    annotations: Annotations,
}

/// What a game, a variation or one move has beside its squares. `ply` counts passes too, from 0.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Annotations {
    #[serde(skip_serializing_if = "Option::is_none")]
    ply: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    eval: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seconds: Option<f64>,
    #[serde(skip_serializing_if = "String::is_empty")]
    comment: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tags: Vec<Tag>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<Self>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    variations: Vec<Self>,
}

impl Annotations {
    fn of(record: &GameRecord) -> Self {
        let noted = record.notes.iter().enumerate().filter(|(_, note)| **note != Note::default());
        let notes = noted.map(|(ply, note)| {
            let Note { eval, time, comment, tags } = note.clone();
            let seconds = time.map(|time| time.as_secs_f64());
            Self { ply: Some(ply), eval, seconds, comment, tags, ..Self::default() }
        });
        let variation = |ply, branch: GameRecord| {
            let line = branch.game.moves().iter().skip(ply).filter_map(|played| played.square()).join("");
            Self { ply: Some(ply), line: Some(line), ..Self::of(&branch) }
        };
        let plies = record.variations.iter().map(|variation| variation.at).sorted().dedup();
        let variations = plies.flat_map(|ply| record.branches(ply).map(move |one| variation(ply, one)));
        let (comment, tags) = (record.comment.clone(), record.all_tags(true));
        Self { comment, tags, notes: notes.collect(), variations: variations.collect(), ..Self::default() }
    }

    fn add_to(self, record: &mut GameRecord, from: usize) -> Parsed<()> {
        let length = record.game.moves().len();
        record.comment = self.comment;
        for tag in self.tags {
            if tag.format.is_some() { record.tags.push(tag) } else { record.add_tag(&tag.name, &tag.value) }
        }
        for Self { ply, eval, seconds, comment, tags, .. } in self.notes {
            let time = seconds.and_then(|seconds| parse_seconds(&seconds.to_string()));
            if let Some(ply) = ply.filter(|&ply| ply < length) {
                record.annotate(ply, Note { eval, time, comment, tags });
            }
        }
        for variation in self.variations {
            let at = variation.ply.unwrap_or(0).clamp(from, length);
            let mut branch = record.branch(at);
            scan_field(variation.line.as_deref().unwrap_or_default())?.play_on(&mut branch.game)?;
            variation.add_to(&mut branch, at)?;
            record.attach(at, branch);
        }
        Ok(())
    }
}

/// Takes from one of flank's games what no other program's have.
pub(super) fn read(record: &mut GameRecord, object: &Value) -> Parsed<()> {
    let known = object.get("theoretical").and_then(|known| Theoretical::deserialize(known).ok());
    record.theoretical = known.map(|known| (known.empties, known.score.into()));
    Annotations::deserialize(object).map_err(|error| format!("bad JSON: {error}"))?.add_to(record, 0)
}

#[derive(Serialize, Deserialize)]
struct Theoretical {
    empties: u32,
    score: i8,
}

pub(in crate::formats) fn write(record: &GameRecord) -> String {
    fn known(text: &str) -> Option<&str> {
        (!text.is_empty()).then_some(text)
    }
    let (game, result) = (&record.game, record.result());
    let written = Written {
        format: FORMAT,
        id: record.id.as_ref(),
        black: known(record.name(Color::Black)),
        white: known(record.name(Color::White)),
        event: known(&record.event),
        site: known(&record.site),
        date: known(&record.date),
        start: (game.start() != Position::START).then(|| game.start().to_string()),
        moves: game.transcript(),
        opening_length: record.opening,
        finished: game.position().is_over(),
        result: result.map(pgn::write_result),
        score: match result {
            Some(GameResult::Margin(margin)) if margin.fract() == 0.0 => Some((margin as i64).into()),
            Some(GameResult::Margin(margin)) => Some(margin.into()),
            _ => None,
        },
        reason: record.ending.map(Ending::name),
        theoretical: record.theoretical.map(|(empties, score)| Theoretical { empties, score: score as i8 }),
        board: game.position().to_string()[..64].to_owned(),
        side: game.position().side_to_move(),
        annotations: Annotations::of(record),
    };
    serde_json::to_string(&written).expect("text and numbers always serialise")
}
