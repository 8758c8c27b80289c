//! `scores`: every legal move's score, deepening live.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Error, Study};
use crate::analysis::Discs;
use crate::analysis::candidates::{Candidate, adopt_book};
use crate::analysis::page::view::Step;
use crate::board::{Move, Position};
use crate::book::Book;
use crate::engine::Engine;
use crate::formats::parse_game;
use crate::search::{Cancel, Certainty, Limits, Report};

const MOST_SECONDS: u64 = 600;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Request {
    position: String,
    seconds: u64,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Scores {
    /// Best first.
    moves: Vec<ScoredMove>,
    standing: String,
    certainty: String,
    /// Whether no more time could change them.
    settled: bool,
    /// How far the search has looked.
    depth: u32,
    nodes: u64,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct ScoredMove {
    #[cfg_attr(test, ts(type = "string"))]
    #[serde(rename = "move")]
    played: Move,
    score: Discs,
    /// The score, short enough for a square.
    label: String,
    best: bool,
    #[cfg_attr(test, ts(type = "string[]"))]
    pv: Vec<Move>,
    depth: u32,
    exact: bool,
    book: bool,
}

impl ScoredMove {
    /// The moves of a search of `position`, best first, with the book's scores where it has them.
    pub fn all(position: &Position, report: &Report, book: &Book) -> Vec<Self> {
        let mut candidates: Vec<_> = report.lines.iter().map(Candidate::from).collect();
        adopt_book(&mut candidates, position, book);
        let top = candidates.first().map(|best| (best.score, best.from_book));
        let scored = |candidate: Candidate| {
            Some(Self {
                played: candidate.played()?,
                score: candidate.score,
                label: if candidate.exact {
                    candidate.score.short()
                } else {
                    format!("{:+.1}", candidate.score.to_f64())
                },
                best: Some((candidate.score, candidate.from_book)) == top,
                depth: candidate.depth,
                exact: candidate.exact,
                book: candidate.from_book,
                pv: candidate.line,
            })
        };
        candidates.into_iter().filter_map(scored).collect()
    }
}

pub(super) fn scores(
    study: &Study,
    request: Request,
    engine: &mut Engine,
    cancel: &Cancel,
    progress: &dyn Fn(&Scores),
) -> Result<Scores, Error> {
    let position = parse_game(&request.position)?.game.position().after_forced_pass();
    if request.seconds > MOST_SECONDS {
        return Err(Error::bad_request(format!("seconds must be at most {MOST_SECONDS}")));
    }
    let limits = Limits::default().lines(usize::MAX).open_ended().time(Duration::from_secs(request.seconds));
    let view = |report: &Report| view(&position, report, &study.book);
    Ok(view(&engine.search_with(&position, &limits, cancel, |report| progress(&view(report)))))
}

fn view(position: &Position, report: &Report, book: &Book) -> Scores {
    let moves = ScoredMove::all(position, report, book);
    let (best, mover) = (report.best(), position.side_to_move());
    let settled = report.lines.iter().all(|line| line.certainty == Certainty::Exact);
    let score = moves.first().map_or(0.0, |best| best.score.to_f64());
    let leader = if score > 0.0 { mover } else { mover.other() }.title();
    let standing = match score.abs() {
        _ if position.is_over() => Step::new(*position, None, None).status,
        0.0 if settled => "A draw".into(),
        lead if settled => format!("{leader} wins by {lead}"),
        ..0.5 => "About even".into(),
        lead => format!("{leader} leads by {lead:.1}"),
    };
    let certainty = match best.certainty {
        _ if position.is_over() => "The game is over".into(),
        _ if settled => "Exact: solved to the end".into(),
        _ if moves.first().is_some_and(|best| best.book) => {
            format!("From the book, at depth {}; the search is at {}", moves[0].depth, best.depth)
        }
        Certainty::Selective(percent) => format!("To the end, at {percent}% confidence"),
        _ => format!("Depth {}", best.depth),
    };
    Scores { moves, standing, certainty, settled, depth: best.depth, nodes: report.nodes }
}
