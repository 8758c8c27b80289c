//! `flank book build`.

use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::searchers::Searchers;
use super::{opening, save, summary};
use crate::book::{Book, Growth};
use crate::cli::options::{EngineArgs, from_one_to, parse_seconds};
use crate::cli::progress;

/// Quick rounds are saved together, to spare the disk.
const SAVE_INTERVAL: Duration = Duration::from_secs(1);
const MAX_POSITIONS: usize = 100_000_000;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  flank book build mine.book --positions 200 --depth 6")]
#[command(group = clap::ArgGroup::new("goal").required(true).multiple(true))]
pub(in crate::cli) struct Args {
    /// The book, which is started if it does not exist
    #[arg(value_name = "FILE")]
    book: PathBuf,

    /// Stop when the book has N positions
    #[arg(long, value_name = "N", group = "goal", value_parser = from_one_to(MAX_POSITIONS))]
    positions: Option<usize>,

    /// Stop after this long
    #[arg(long, value_name = "SECONDS", group = "goal", value_parser = parse_seconds)]
    time: Option<Duration>,

    /// First search again what was searched less deeply or with other weights; with neither
    /// --positions nor --time, add nothing
    #[arg(long, group = "goal")]
    refresh: bool,

    /// Look N moves ahead in each search
    #[arg(long, value_name = "N", default_value_t = 16, value_parser = clap::value_parser!(u8).range(1..=60))]
    depth: u8,

    /// Add no position that is more than N moves into the game
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = clap::value_parser!(u32).range(0..=60))]
    plies: u32,

    /// Add this opening, or board, and grow only what follows it
    #[arg(long, value_name = "MOVES", allow_hyphen_values = true)]
    from: Option<String>,

    #[command(flatten)]
    engine: EngineArgs,
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let opening = opening(args.from.as_deref())?;
    let mut book = match args.book.try_exists() {
        Ok(false) => Book::default(),
        _ => Book::load(&args.book)?,
    };
    let deadline = args.time.map(|time| Instant::now() + time);
    let mut searchers = Searchers::new(&args.engine.options(), args.depth, deadline)?;
    let growth = Growth {
        opening,
        positions: args.positions.unwrap_or(if deadline.is_some() { MAX_POSITIONS } else { 0 }),
        plies: args.plies,
        effort: searchers.effort(),
        refresh: args.refresh,
    };
    // A file that cannot be written is better found out before the work than after it.
    save(&book, &args.book)?;
    let mut saved = Instant::now();
    let bar = progress::bar(args.positions.map(|positions| positions as u64));
    bar.set_position(book.len() as u64);
    bar.reset_eta();
    while let Some(grown) = growth.round(&book, |questions| searchers.answer(questions)) {
        book = grown;
        bar.set_position(book.len() as u64);
        bar.set_message(format!("{} searches", searchers.searches()));
        if saved.elapsed() >= SAVE_INTERVAL {
            save(&book, &args.book)?;
            saved = Instant::now();
            log::info!("saved {} positions after {} searches", book.len(), searchers.searches());
        }
    }
    bar.finish_and_clear();
    save(&book, &args.book)?;
    Ok(writeln!(std::io::stdout(), "{}; searches made: {}", summary(&book), searchers.searches())?)
}
