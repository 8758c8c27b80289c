//! `flank openings`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, ensure};

use crate::cli::options::{EngineArgs, from_one_to};
use crate::cli::{Exit, Outcome, progress};
use crate::formats::Format;
use crate::kinds;
use crate::openings::Recipe;
use crate::search::Limits;
use crate::sys::output::Output;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  flank openings --count 5000 --plies 10 --threads 1 --out openings.txt")]
pub(in crate::cli) struct Args {
    /// How many openings to make; no two lead to the same position, even turned or mirrored
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = from_one_to(10_000_000))]
    count: usize,

    /// Moves in each
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u32).range(1..=58))]
    plies: u32,

    /// The largest lead that counts as balanced
    #[arg(long, value_name = "DISCS", default_value_t = 2.0, value_parser = parse_discs)]
    max_score: f64,

    /// Judge each by looking N moves ahead
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u32).range(1..=60))]
    depth: u32,

    /// With one thread, the same seed gives the same list
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,

    /// Write to FILE instead of standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    #[command(flatten)]
    engine: EngineArgs,
}

pub(super) fn run(args: &Args) -> Outcome {
    let weights = args.engine.options().weights;
    let out = args
        .out
        .as_deref()
        .map(|path| Output::replacing(path, kinds::games(Format::Transcript), weights.as_deref().as_slice()))
        .transpose()?;
    let mut engine = args.engine.engine()?;
    let recipe = Recipe { plies: args.plies, max_score: args.max_score, depth: args.depth, seed: args.seed };
    let games = recipe.generate(|position, depth| {
        engine.search(position, &Limits::default().depth(depth)).best().score.discs()
    });
    let bar = progress::bar(Some(args.count as u64));
    let lines: Vec<_> = bar.wrap_iter(games.take(args.count)).map(|game| game.transcript() + "\n").collect();
    bar.finish_and_clear();
    ensure!(
        lines.len() == args.count,
        "only {} such openings were found: lower --count, or raise --plies or --max-score",
        lines.len()
    );
    match out {
        Some(out) => out.write(lines.concat().as_bytes())?,
        None => std::io::stdout().write_all(lines.concat().as_bytes())?,
    }
    Ok(Exit::Success)
}

fn parse_discs(text: &str) -> anyhow::Result<f64> {
    text.parse().ok().filter(|discs| (0.0..=64.0).contains(discs)).context("expected discs, from 0 to 64")
}
