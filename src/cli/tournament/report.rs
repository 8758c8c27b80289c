//! `flank match report`.

use std::fs::File;
use std::path::PathBuf;

use anyhow::{Context, ensure};

use super::table;
use crate::arena::stats::Sprt;
use crate::arena::{Merger, MixedBuilds};
use crate::cli::{Exit, Outcome, notice};
use crate::sys::output::check_stdout;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  flank match report shard-*.jsonl --sprt 0,10")]
pub(super) struct Args {
    /// Files written by `flank match --out`; engines with the same name count as one
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Test whether the first engine is ELO1 rather than ELO0 ahead, in logistic Elo
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<Sprt>,

    /// Count an engine as one even if its program, or a file that its command names, differs between the files
    #[arg(long)]
    allow_changed_files: bool,

    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &Args) -> Outcome {
    check_stdout(&args.files.iter().map(PathBuf::as_path).collect::<Vec<_>>())?;
    let mut merger = Merger::new(args.sprt);
    for path in &args.files {
        let is_torn = File::open(path).map_err(Into::into).and_then(|file| merger.add_file(path, file));
        if is_torn.with_context(|| format!("cannot read {}", path.display()))? {
            notice(format_args!("the last line of {} is incomplete and is left out", path.display()));
        }
    }
    for MixedBuilds { engine, files: [first, second] } in &merger.mixed_builds {
        ensure!(
            first == second || args.allow_changed_files,
            "{engine} is not the same build in {} and in {}: its program, or a file that it was given, differs. \
             Report on them apart, or add --allow-changed-files if both builds play alike",
            first.display(),
            second.display()
        );
        notice(format_args!("different builds of {engine} count as one engine; see {}", second.display()));
    }
    if merger.repeats > 0 {
        notice(format_args!("{} records repeat a game of the same event and are left out", merger.repeats));
    }
    let summary = merger.tally.summary();
    ensure!(summary.games > 0, "there is no game in these files");
    let engines = summary.engines.len();
    ensure!(
        args.sprt.is_none() || engines == 2,
        "--sprt compares two engines, but the records have {engines}"
    );
    table::print(&summary, args.json)?;
    Ok(Exit::Success)
}
