//! `flank match report`.

use std::collections::HashMap;
use std::fs::File;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, ensure};

use super::table;
use crate::arena::stats::{Sprt, Tally};
use crate::arena::{GameSet, read_records};
use crate::cli::{Outcome, notice};

/// The cross table grows with the square of this.
const MOST_ENGINES: usize = 1000;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  flank match report shard-*.jsonl --sprt 0,10")]
pub(super) struct Args {
    /// Files written by `flank match --out`; engines with the same name count as one
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Test whether the first engine is ELO1 rather than ELO0 ahead
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<Sprt>,

    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &Args) -> Outcome {
    let mut tally = Tally::new([], args.sprt);
    let mut seen: HashMap<String, GameSet> = HashMap::new();
    let mut repeats = 0_u64;
    for path in &args.files {
        let mut lines = 0..;
        let ending = File::open(path).map_err(Into::into).and_then(|file| {
            read_records(file, |mut record| {
                // Records from another tool are paired in the order in which they come.
                let game = record.game.or(lines.next()).unwrap_or_default();
                record.game = Some(game);
                if record.event.is_empty() {
                    record.event = path.display().to_string();
                }
                if seen.entry(record.event.clone()).or_default().insert(game) {
                    tally.add(&record);
                } else {
                    repeats += 1;
                }
                ensure!(tally.engines() <= MOST_ENGINES, "the records name over {MOST_ENGINES} engines");
                Ok(())
            })
        });
        if ending.with_context(|| format!("cannot read {}", path.display()))?.is_torn {
            notice(format_args!("the last line of {} is incomplete and is left out", path.display()));
        }
    }
    if repeats > 0 {
        notice(format_args!("{repeats} records repeat a game of the same event and are left out"));
    }
    let summary = tally.summary();
    ensure!(summary.games > 0, "there is no game in these files");
    let engines = summary.engines.len();
    ensure!(
        args.sprt.is_none() || engines == 2,
        "--sprt compares two engines, but the records have {engines}"
    );
    table::print(&summary, args.json)?;
    Ok(ExitCode::SUCCESS)
}
