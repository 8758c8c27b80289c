//! `flank split`, `flank solve --plan` and `flank merge`: one solve on many machines.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use encoding_rs_io::DecodeReaderBytes;
use serde::Serialize;

use super::console::Terminal;
use super::input::InputArgs;
use super::ticker::TickerArgs;
use crate::analysis::batch::Console;
use crate::analysis::subtrees::files::{MAX_PLIES, Plan, ProofFile, Proved};
use crate::analysis::subtrees::{self, Facts, Subtree};
use crate::analysis::{board_and_side, counted};
use crate::board::{Move, Position};
use crate::cli::options::EngineArgs;
use crate::cli::{BadUsage, Exit, Outcome, notice, progress};
use crate::formats::Source;
use crate::kinds;
use crate::sys::journal::Journal;
use crate::sys::output::{self, Output};
use crate::sys::shard::Shard;

/// With more, even the planning would take days.
const MAX_EMPTIES: u32 = 44;

const EXAMPLE: &str = "Example:
  flank split hard.obf --out plan.jsonl
  seq 8 | parallel flank solve --plan plan.jsonl --shard {}/8 --out shard-{}.jsonl
  flank merge plan.jsonl shard-*.jsonl

If merge ends with exit code 3, run the same shards and the merge again.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
#[command(mut_arg("shard", |shard| shard.hide(true)), mut_arg("more", |more| more.hide(true)))]
pub(in crate::cli) struct SplitArgs {
    #[command(flatten)]
    input: InputArgs,

    /// The plan to write
    #[arg(long, short, value_name = "FILE")]
    out: PathBuf,

    /// How far below the position the subtrees begin; each two plies make about ten times as many
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_PLIES)))]
    plies: u32,

    #[command(flatten)]
    engine: EngineArgs,
}

#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub(in crate::cli) struct MergeArgs {
    /// The file that `flank split` wrote; it gains subtrees if the proof needs more
    plan: PathBuf,

    /// The files that the shards wrote
    #[arg(value_name = "RESULTS")]
    results: Vec<PathBuf>,

    /// Write a JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    engine: EngineArgs,
}

fn read<T>(path: &Path, parse: impl FnOnce(File) -> anyhow::Result<T>) -> anyhow::Result<T> {
    File::open(path)
        .map_err(Into::into)
        .and_then(parse)
        .with_context(|| format!("cannot read {}", path.display()))
}

fn next_subtrees(facts: &Facts, engine: &EngineArgs) -> anyhow::Result<Vec<Subtree>> {
    let empties = facts.root.empties();
    if empties > MAX_EMPTIES {
        bail!("the position has {empties} empty squares, and a plan can have at most {MAX_EMPTIES}");
    }
    let (mut engine, bar) = (engine.engine()?, progress::bar(None).with_message("subtrees looked at"));
    bar.enable_steady_tick(std::time::Duration::from_millis(250));
    let subtrees = subtrees::plan(&mut engine, facts, &|| bar.inc(1));
    bar.finish_and_clear();
    Ok(subtrees)
}

pub(super) fn split(args: &SplitArgs) -> Outcome {
    let (selection, weights) = (args.input.selection(), args.engine.options().weights);
    if selection.shard.is_some() {
        bail!(BadUsage("--shard belongs to `flank solve --plan`".into()));
    }
    let inputs: Vec<_> =
        selection.sources.iter().filter_map(Source::path).chain(weights.as_deref()).collect();
    let out = Output::replacing(&args.out, kinds::PLAN, &inputs)?;
    let mut entries = selection.entries(None);
    let root = match (entries.next().transpose()?, entries.next().transpose()?) {
        (Some(entry), None) => entry.record.game.position(),
        (None, _) => bail!("the input has no position"),
        _ => bail!("the input has more than one position, and a plan is for one"),
    };
    let subtrees = next_subtrees(&Facts::new(root, args.plies), &args.engine)?;
    let plan = Plan { root, plies: args.plies, subtrees };
    out.write(plan.to_text().as_bytes())?;
    notice(format_args!("{}: {}", args.out.display(), counted(plan.subtrees.len(), "subtree")));
    Ok(Exit::Success)
}

pub(super) fn prove(
    plan_path: &Path,
    shard: Shard,
    out: &Path,
    ticker: &TickerArgs,
    engine: &EngineArgs,
) -> Outcome {
    let (plan, weights) = (read(plan_path, Plan::read)?, engine.options().weights);
    let inputs: Vec<_> = weights.as_deref().into_iter().chain([plan_path]).collect();
    let (mut proved, mut engine) = (plan.nothing_proved(), engine.engine()?);
    let mut file = ProofFile::resume(Journal::open_results(out, &inputs)?, &plan, &mut proved)
        .with_context(|| format!("cannot resume {}", out.display()))?;
    let is_to_do = |&(index, subtree): &(u64, Subtree)| shard.holds(index) && !proved.facts.settles(subtree);
    let to_do: Vec<_> = (0..).zip(plan.subtrees).filter(is_to_do).collect();
    let terminal = Terminal::with_total(to_do.len() as u64);
    // The table is kept from one to the next, since neighbouring subtrees share many positions.
    for &(index, subtree) in &to_do {
        let name = format!("subtree {}", index + 1);
        file.append(&ticker.watch(&terminal, &name, &mut engine, |engine| subtree.prove(engine)))?;
        terminal.advance(1);
    }
    terminal.clear();
    notice(format_args!("{}: proved {}", out.display(), counted(to_do.len(), "subtree")));
    Ok(Exit::Success)
}

#[derive(Serialize)]
struct Merged {
    #[serde(flatten, serialize_with = "board_and_side")]
    position: Position,
    empties: u32,
    #[serde(rename = "move")]
    best: Option<Move>,
    score: i32,
    nodes: u64,
    seconds: f64,
}

pub(super) fn merge(args: &MergeArgs) -> Outcome {
    let results: Vec<_> =
        args.results.iter().map(PathBuf::as_path).filter(|&path| path != args.plan).collect();
    output::check_stdout(&[&results[..], &[&args.plan]].concat())?;
    let mut plan = read(&args.plan, Plan::read)?;
    let mut proved = plan.nothing_proved();
    for path in &results {
        read(path, |file| plan.read_proofs(DecodeReaderBytes::new(file), &mut proved))?;
    }
    let Proved { facts, nodes, seconds, .. } = proved;

    if let Some((score, best)) = facts.solution() {
        let merged =
            Merged { position: plan.root, empties: plan.root.empties(), best, score, nodes, seconds };
        let line = if args.json {
            serde_json::to_string(&merged)?
        } else {
            let best = best.map_or("-".into(), |best| best.to_string());
            format!("{best} {score:+}; {nodes} nodes in {seconds:.3} s of the shards' time")
        };
        writeln!(io::stdout(), "{line}")?;
        return Ok(Exit::Success);
    }

    let [lower, upper] = facts.root_bounds();
    let missing = plan.subtrees.iter().filter(|&&subtree| !facts.settles(subtree)).count();
    let cause = if missing > 0 {
        format!("there is no result yet for {} of {}", missing, counted(plan.subtrees.len(), "subtree"))
    } else {
        let out = Output::update(&args.plan, &results)?;
        let more = next_subtrees(&facts, &args.engine)?;
        plan.subtrees.extend(&more);
        out.write(plan.to_text().as_bytes())?;
        format!(
            "a result was not the expected one, so the plan has gained {}",
            counted(more.len(), "subtree")
        )
    };
    notice(format_args!("the score is from {lower:+} to {upper:+}; {cause}. Run the shards again"));
    Ok(Exit::ShardsNeeded)
}
