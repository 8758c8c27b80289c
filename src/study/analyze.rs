//! `analyze`: one search, answered with the fields of `flank analyze --json`.

use std::num::NonZero;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Error, Study};
use crate::analysis::candidates::{Candidate, adopt_book};
use crate::analysis::{Analysis, ScoredLine};
use crate::board::Position;
use crate::book::Book;
use crate::engine::Engine;
use crate::formats::parse_game;
use crate::player::Level;
use crate::search::{Cancel, Limits, Line, Report};
use crate::sys::clock::Instant;

pub(super) const LONGEST_SEARCH: Duration = Duration::from_secs(30);

/// The fields are named after the command's flags.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Request {
    position: String,
    depth: Option<NonZero<u32>>,
    nodes: Option<NonZero<u64>>,
    move_time: Option<f64>,
    moves: Option<NonZero<usize>>,
    #[serde(default)]
    all_moves: bool,
    level: Option<u8>,
    #[serde(default)]
    seed: u64,
    /// Whether to take the book's moves and scores where it has them.
    #[serde(default)]
    book: bool,
    /// Handed back as it is.
    id: Option<Value>,
}

#[derive(Serialize)]
pub(super) struct Answer {
    index: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<Value>,
    #[serde(flatten)]
    analysis: Analysis,
    /// Whether the move is the book's, if the book was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    book: Option<bool>,
}

pub(super) fn analyze(
    study: &Study,
    request: Request,
    engine: &mut Engine,
    cancel: &Cancel,
) -> Result<Answer, Error> {
    let position = parse_game(&request.position)?.game.position();
    let (given, level) = (request.limits()?, request.level.map(Level::new).transpose()?);
    let listed = if request.all_moves { Some(usize::MAX) } else { request.moves.map(NonZero::get) };
    if level.is_some() && listed.is_some() {
        return Err(Error::bad_request("a level gives one move, so it cannot go with moves or all_moves"));
    }
    // The command draws like this for the first of its records.
    let seed = fastrand::Rng::with_seed(request.seed).u64(..) ^ (1 << 8 | u64::from(position.empties()));
    let book = Some(&study.book).filter(|book| request.book && !book.moves(&position).is_empty());
    let answer = |analysis, is_from_book| Answer {
        index: 1,
        id: request.id.clone(),
        analysis,
        book: request.book.then_some(is_from_book),
    };

    let start = Instant::now();
    if let Some(line) = book.filter(|_| listed.is_none()).and_then(|book| book_line(book, &position, seed)) {
        return Ok(answer(Analysis::of_line(&position, &line, 0, start.elapsed()), true));
    }
    engine.clear();
    // A level does not search a forced move, so it has no score for one.
    if let Some(decision) = level.map(|level| level.choose(engine, &position, &given, seed, cancel))
        && let Some(line) = &decision.line
    {
        return Ok(answer(Analysis::of_line(&position, line, decision.nodes, start.elapsed()), false));
    }
    let limits = if given == Limits::default() { Analysis::default_limits(&position) } else { given };
    let report = engine.search_with(&position, &limits.lines(listed.unwrap_or(1)), cancel, |_| {});
    Ok(match (listed, book) {
        (Some(most), Some(book)) => {
            let (analysis, is_from_book) = with_book(book, &position, &report, most);
            answer(analysis, is_from_book)
        }
        (Some(_), None) => answer(Analysis::with_moves(&position, &report), false),
        (None, _) => answer(Analysis::new(&position, &report), false),
    })
}

impl Request {
    fn limits(&self) -> Result<Limits, Error> {
        let time = self.move_time.map(|seconds| {
            let time = Duration::try_from_secs_f64(seconds).ok().filter(|&time| time <= LONGEST_SEARCH);
            time.ok_or_else(|| {
                Error::bad_request(format!("move_time must be from 0 to {}", LONGEST_SEARCH.as_secs()))
            })
        });
        Ok(Limits {
            depth: self.depth.map(NonZero::get),
            nodes: self.nodes.map(NonZero::get),
            time: time.transpose()?,
            ..Limits::default()
        })
    }
}

/// One of the book's best moves, and the book's play after it.
fn book_line(book: &Book, position: &Position, seed: u64) -> Option<Line> {
    let (played, score) = book.best_move(position, seed)?;
    let moves = [&[played], book.best_line(&position.play(played).ok()?).moves()].concat();
    Some(Line::estimate(moves, score, book.move_depth(position, played)?))
}

/// The `most` best moves, with the book's scores in place of the search's, and whether the best is the book's.
fn with_book(book: &Book, position: &Position, report: &Report, most: usize) -> (Analysis, bool) {
    let mut candidates: Vec<_> = report.lines.iter().map(Candidate::from).collect();
    adopt_book(&mut candidates, position, book);
    let scored = |candidate: &Candidate| ScoredLine {
        played: candidate.played(),
        score: candidate.score,
        pv: candidate.line.clone(),
        depth: candidate.depth,
        exact: candidate.exact,
    };
    let moves = candidates.iter().take(most).map(scored).collect();
    let analysis =
        Analysis { best: scored(&candidates[0]), moves: Some(moves), ..Analysis::new(position, report) };
    (analysis, candidates[0].from_book)
}
