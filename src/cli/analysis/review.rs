//! `flank review`.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::Context;
use itertools::Itertools;

use super::batch::{BatchArgs, BookArgs, Run, exit_code, json_line};
use crate::analysis::batch::{Answer, Collector, Entry, Job, Workload};
use crate::analysis::options::{CHECK_EXTRA_DEPTH, MOST_CHECK_EMPTIES, REVIEW_DEPTH};
use crate::analysis::render::review::{circumstances, player};
use crate::analysis::review::totals::{Accumulator, Tally};
use crate::analysis::{StudyOptions, page};
use crate::board::Color;
use crate::cli::options::{EngineArgs, LimitArgs};
use crate::cli::study::FilterArgs;
use crate::cli::{BadUsage, Outcome, notice};
use crate::database::Filter;
use crate::engine::{Cancelled, Engine};
use crate::formats::{Format, GameRecord};
use crate::kinds;
use crate::search::Cancel;
use crate::sys::output::Output;
use crate::sys::threads::lock;

#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("layout").args(["json", "sgf", "ggf"]),
    after_help = format!(
        "The limits are for each position; with none it looks {REVIEW_DEPTH} moves ahead for the best move. \
        Before it blames a move it looks {CHECK_EXTRA_DEPTH} moves further, or solves from {MOST_CHECK_EMPTIES} empties.\n\n\
        Examples:\n  flank review examples/game.pgn --html review.html\n  flank review games.wtb --json --out reviews.jsonl"
    )
)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    batch: BatchArgs,

    /// Write one JSON object a game
    #[arg(long)]
    json: bool,

    /// Write the games as SGF, with scores, comments and the lines that explain each mistake
    #[arg(long)]
    sgf: bool,

    /// Write the games as GGF, with scores
    #[arg(long)]
    ggf: bool,

    /// End with each player's totals and the mistakes that recur, as the text of several games always does
    #[arg(long)]
    totals: bool,

    /// Also write a web page with a graph, a board and the mistakes
    #[arg(long, value_name = "FILE", conflicts_with = "out")]
    html: Option<PathBuf>,

    /// Blame no one for the first N moves [default: the record's imposed opening, 8 for XOT]
    #[arg(long, value_name = "N")]
    skip: Option<usize>,

    /// Solve positions with up to N empties [default: about 20, or less with a low limit]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(0..=64))]
    exact: Option<u32>,

    #[command(flatten)]
    book: BookArgs,

    #[command(flatten)]
    filter: FilterArgs,

    #[command(flatten)]
    limits: LimitArgs,

    #[command(flatten)]
    engine: EngineArgs,
}

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Text,
    Json,
    Sgf,
    Ggf,
}

impl Args {
    /// With its name. A flag decides, or else the name of the `--out` file.
    fn layout(&self) -> (Layout, &'static str) {
        let layouts = [
            (self.json, &["json", "jsonl"][..], (Layout::Json, "JSON")),
            (self.sgf, &["sgf"], (Layout::Sgf, "SGF")),
            (self.ggf, &["ggf"], (Layout::Ggf, "GGF")),
        ];
        let by_name = || layouts.iter().find(|(_, extensions, _)| self.batch.out_is(extensions));
        layouts
            .iter()
            .find(|(flag, ..)| *flag)
            .or_else(by_name)
            .map_or((Layout::Text, "text"), |found| found.2)
    }
}

pub(super) fn run(args: &Args) -> Outcome {
    let (layout, name) = args.layout();
    if args.totals && matches!(layout, Layout::Sgf | Layout::Ggf) {
        return Err(BadUsage(format!("{name} has no place for --totals: use text or --json")).into());
    }
    let mut run = Run::new("review", name, &args.batch, &args.engine)?;
    run.selection.filter = args.filter.filter();
    run.estimates_to(&args.limits)?;
    run.settings.set("--skip", args.skip).set("--exact", args.exact);
    let options = StudyOptions::default().book(args.book.open(&mut run)?);
    let options = options.limits(args.limits.limits()).exact(args.exact).skip(args.skip);
    let html = run.open(args.html.as_deref(), kinds::WEB_PAGE)?;

    let shows_totals = args.totals || layout == Layout::Text;
    let mut gathered = Gathered {
        sections: html.as_ref().map(Output::scratch_file).transpose()?,
        totals: shows_totals.then(Accumulator::default),
        fewest_games: if args.totals { 1 } else { 2 },
        json: layout == Layout::Json,
    };
    // A file gets the tallies in any case, so that a later run can add --totals.
    let tallies = shows_totals || (layout == Layout::Json && args.batch.out.is_some());
    let reviewer = Reviewer {
        options,
        filter: args.filter.filter(),
        layout,
        tallies,
        draws: html.is_some(),
        omitted: Mutex::default(),
    };
    let totals = run.answer(&reviewer, &mut gathered)?;
    let omitted = lock(&reviewer.omitted).iter().join(", ");
    if !omitted.is_empty() {
        notice(format_args!("left out, since GGF has no place for them: {omitted}"));
    }
    if let (Some(html), Some(sections)) = (html, gathered.sections) {
        let nothing = || format!("{} was not written: there is no game to show", html.path().display());
        write_page(&html, Some(sections).filter(|_| totals.answered > 0).with_context(nothing)?)?;
    }
    Ok(exit_code(&totals))
}

fn write_page(html: &Output, mut sections: File) -> anyhow::Result<()> {
    Ok(html.replace(|file| {
        sections.rewind()?;
        file.write_all(page::head().as_bytes())?;
        io::copy(&mut sections, file)?;
        file.write_all(page::tail().as_bytes())
    })?)
}

struct Reviewer {
    options: StudyOptions,
    filter: Filter,
    layout: Layout,
    tallies: bool,
    /// Whether each game needs its section of the web page.
    draws: bool,
    /// The parts of the input's records that GGF could not hold.
    omitted: Mutex<BTreeSet<&'static str>>,
}

impl Reviewer {
    /// With `--player`, the mistakes of that player's opponents are of no interest.
    fn is_studied(&self, record: &GameRecord, side: Color) -> bool {
        self.filter.color.is_none_or(|color| color == side)
            && self.filter.player.as_ref().is_none_or(|player| player.are_in(record.name(side)))
    }
}

impl Job for Reviewer {
    fn workload(&self, _: &GameRecord) -> Workload {
        Workload::Small
    }

    fn answer(&self, engine: &mut Engine, entry: &Entry, cancel: &Cancel) -> Result<Answer, Cancelled> {
        let review = engine.review(&entry.record, &self.options, cancel)?;
        let text = match self.layout {
            Layout::Text => format!("Game {}: {review}\n", entry.index),
            // A review gives its record's id itself.
            Layout::Json => json_line(entry.index, None, &review),
            Layout::Sgf => review.sgf(),
            Layout::Ggf => {
                lock(&self.omitted).extend(Format::Ggf.omits(&entry.record));
                Format::Ggf.write(&review.annotated())
            }
        };
        let attachment = self.draws.then(|| page::section(entry.index, &review));
        let mut answer = Answer { text, attachment, nodes: review.nodes, ..Answer::default() };
        let tally = || Tally::new(entry.index, &review, |side| self.is_studied(&entry.record, side));
        answer.outcome.tally = self.tallies.then(|| serde_json::json!(tally()));
        Ok(answer)
    }

    fn other_facts(&self, record: &GameRecord) -> String {
        let mut facts = circumstances(record);
        facts.extend([
            player(record, Color::Black),
            player(record, Color::White),
            record.opening.to_string(),
        ]);
        if matches!(self.layout, Layout::Sgf | Layout::Ggf) {
            // The annotated game also repeats the clocks and the times of the moves.
            facts.push(Format::Ggf.write(record));
        }
        if self.layout == Layout::Sgf && !Format::Ggf.omits(record).is_empty() {
            facts.push(Format::Sgf.write(record));
        }
        facts.join("\n")
    }
}

/// What is made of all the games together.
struct Gathered {
    /// The games of the web page so far.
    sections: Option<File>,
    totals: Option<Accumulator>,
    /// With fewer games, the totals are not shown.
    fewest_games: u64,
    json: bool,
}

impl Collector for Gathered {
    fn attach(&mut self, section: String) -> io::Result<()> {
        self.sections.iter_mut().try_for_each(|file| file.write_all(section.as_bytes()))
    }

    fn count(&mut self, tally: serde_json::Value) -> io::Result<()> {
        if let Some(totals) = &mut self.totals {
            totals.add(serde_json::from_value(tally)?);
        }
        Ok(())
    }

    fn footer(&self) -> String {
        match self.totals.as_ref().map(Accumulator::totals).filter(|totals| totals.games >= self.fewest_games)
        {
            Some(totals) if self.json => format!("{}\n", serde_json::json!({ "totals": totals })),
            Some(totals) => totals.to_string(),
            None => String::new(),
        }
    }
}
