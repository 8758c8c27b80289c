//! The searches of the npm package. They answer with the JSON that the commands of the same names print.

use std::num::NonZero;
use std::time::Duration;

use flank::{Analysis, Book, Engine, Level, Limits, Position, Report, Solution, StudyOptions};
use serde::Deserialize;
use serde_json::json;

use crate::rules::record;
use crate::{Answer, Refusal, host};

#[derive(Deserialize)]
pub struct Request<T> {
    text: String,
    options: T,
}

/// Declares options that begin with the three limits. serde's `flatten` would let misspelt names pass.
macro_rules! with_limits {
    ($name:ident { $($field:ident: $type:ty),* }) => {
        #[derive(Default, Deserialize)]
        #[serde(default, deny_unknown_fields, rename_all = "camelCase")]
        pub struct $name {
            depth: Option<NonZero<u32>>,
            nodes: Option<NonZero<u64>>,
            seconds: Option<f64>,
            $($field: $type),*
        }

        impl $name {
            fn limits(&self) -> Result<Option<Limits>, Refusal> {
                limits(self.depth, self.nodes, self.seconds)
            }
        }
    };
}

with_limits!(Analyze { all_moves: bool, pruned: bool, until_aborted: bool });
with_limits!(Choose { level: Option<u8>, seed: Option<u64> });
with_limits!(Review { exact: Option<u32>, skip: Option<usize> });

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Solve {
    all_moves: bool,
    outcome_only: bool,
}

/// `None` if no limit is given.
fn limits(
    depth: Option<NonZero<u32>>,
    nodes: Option<NonZero<u64>>,
    seconds: Option<f64>,
) -> Result<Option<Limits>, Refusal> {
    let mut limits = Limits::default();
    if let Some(depth) = depth {
        limits = limits.depth(depth.get());
    }
    if let Some(nodes) = nodes {
        limits = limits.nodes(nodes.get());
    }
    if let Some(seconds) = seconds {
        let time = Duration::try_from_secs_f64(seconds);
        limits = limits.time(time.map_err(|error| Refusal::new(format!("options.seconds: {error}")))?);
    }
    Ok((limits != Limits::default()).then_some(limits))
}

/// JavaScript drops the answer to a request that it has stopped, so a cut-off solve is never taken for a proof.
fn search(engine: &mut Engine, position: &Position, limits: Limits, all_moves: bool) -> Report {
    let limits = limits.lines(if all_moves { usize::MAX } else { 1 });
    let progress = |so_far: &Report| host::progress(&analysis(position, so_far, all_moves));
    engine.search_with(position, &limits, &host::cancel(), progress)
}

fn analysis(position: &Position, report: &Report, all_moves: bool) -> Analysis {
    if all_moves { Analysis::with_moves(position, report) } else { Analysis::new(position, report) }
}

pub fn analyze(engine: &mut Engine, Request { text, options }: &Request<Analyze>) -> Answer {
    let position = record(text)?.game.position();
    let limits = match options.limits()? {
        given if options.until_aborted => given.unwrap_or_default().open_ended(),
        given => given.unwrap_or_else(|| Analysis::default_limits(&position)),
    };
    let limits = if options.pruned { limits.pruned() } else { limits };
    Ok(json!(analysis(&position, &search(engine, &position, limits, options.all_moves), options.all_moves)))
}

pub fn solve(engine: &mut Engine, Request { text, options }: &Request<Solve>) -> Answer {
    let position = record(text)?.game.position();
    let limits = if options.outcome_only { Limits::default().outcome_only() } else { Limits::default() };
    let report = search(engine, &position, limits, options.all_moves);
    let describe = if options.all_moves { Solution::with_moves } else { Solution::new };
    let solution = describe(&position, &report);
    Ok(json!(if options.outcome_only { solution.outcomes_only() } else { solution }))
}

pub fn choose(engine: &mut Engine, book: &Book, Request { text, options }: &Request<Choose>) -> Answer {
    let position = record(text)?.game.position();
    if position.is_over() {
        return Err(Refusal::new("the game is over, so there is no move to choose"));
    }
    let level = options.level.map_or(Ok(Level::FULL), Level::new)?;
    let (limits, seed) = (options.limits()?.unwrap_or_default(), options.seed.unwrap_or(fastrand::u64(..)));
    Ok(json!(level.choose_with_book(engine, book, &position, &limits, seed, &host::cancel()).played))
}

pub fn review(engine: &mut Engine, book: &Book, Request { text, options }: &Request<Review>) -> Answer {
    let study = StudyOptions::default().book(Some(book.clone())).limits(options.limits()?);
    let study = study.exact(options.exact).skip(options.skip);
    let progress = |index, ply: &_| host::progress(&json!({"index": index, "ply": ply}));
    Ok(json!(engine.review_with(&record(text)?, &study, &host::cancel(), progress)?))
}
