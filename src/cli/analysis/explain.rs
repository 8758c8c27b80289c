//! `flank explain`.

use std::io;
use std::path::PathBuf;

use anyhow::Context;

use super::batch::{BatchArgs, BookArgs, Run, exit_code, json_line};
use super::input::PositionArgs;
use crate::analysis::StudyOptions;
use crate::analysis::batch::{Answer, Collector, Entry, Job, Workload};
use crate::cli::options::{EngineArgs, LimitArgs};
use crate::cli::{Outcome, notice};
use crate::engine::{Cancelled, Engine};
use crate::formats::GameRecord;
use crate::kinds;
use crate::openings::opening_name;
use crate::search::Cancel;

#[derive(clap::Args)]
#[command(after_help = "With no limit it looks 12 moves ahead, and solves from 20 empties.\n\n\
    Examples:\n  flank explain f5d6c3d3c4 --svg board.svg\n  flank explain game.sgf --empties 16")]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    batch: BatchArgs,

    /// Write one JSON object a line
    #[arg(long)]
    json: bool,

    /// Also draw the position, or the first of them, with the moves' scores
    #[arg(long, value_name = "FILE", conflicts_with = "out")]
    svg: Option<PathBuf>,

    #[command(flatten)]
    position: PositionArgs,

    #[command(flatten)]
    book: BookArgs,

    #[command(flatten)]
    limits: LimitArgs,

    #[command(flatten)]
    engine: EngineArgs,
}

pub(super) fn run(args: &Args) -> Outcome {
    let json = args.json || args.batch.out_is(&["json", "jsonl"]);
    let mut run = Run::new("explain", if json { "JSON" } else { "text" }, &args.batch, &args.engine)?;
    run.selection.empties = args.position.empties();
    run.estimates_to(&args.limits)?;
    let options = StudyOptions::default().book(args.book.open(&mut run)?).limits(args.limits.limits());
    let svg = run.open(args.svg.as_deref(), kinds::PICTURE)?;

    let mut first = FirstPicture(None);
    let totals = run.answer(&Explain { options, json, draws: svg.is_some() }, &mut first)?;
    if let Some(svg) = svg {
        let path = svg.path().display();
        let picture =
            first.0.with_context(|| format!("{path} was not written: there is no position to draw"))?;
        svg.write(picture.as_bytes())?;
        if totals.answered > 1 {
            notice(format_args!("{path} shows the first of {} positions", totals.answered));
        }
    }
    Ok(exit_code(&totals))
}

struct Explain {
    options: StudyOptions,
    json: bool,
    draws: bool,
}

impl Job for Explain {
    fn workload(&self, record: &GameRecord) -> Workload {
        let position = record.game.position();
        Workload::of_search(&position, &self.options.explanation_limits(&position))
    }

    fn answer(&self, engine: &mut Engine, entry: &Entry, cancel: &Cancel) -> Result<Answer, Cancelled> {
        let position = entry.record.game.position();
        let mut explanation = engine.explain(&position, &self.options, cancel)?;
        explanation.opening = opening_name(&entry.record.game);
        let text = if self.json {
            json_line(entry.index, entry.record.id.as_ref(), &explanation)
        } else {
            format!("Position {}: {position}\n{explanation}\n", entry.index)
        };
        let attachment = self.draws.then(|| explanation.svg());
        Ok(Answer { text, attachment, nodes: explanation.nodes, ..Answer::default() })
    }
}

struct FirstPicture(Option<String>);

impl Collector for FirstPicture {
    fn attach(&mut self, picture: String) -> io::Result<()> {
        self.0.get_or_insert(picture);
        Ok(())
    }
}
