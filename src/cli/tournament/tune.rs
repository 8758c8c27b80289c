//! `flank tune`.

use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Context;
use itertools::Itertools;

use super::progress::Progress;
use super::settings::{Conditions, parse_engine, parse_games};
use super::{interrupt, table};
use crate::arena::Entrant;
use crate::arena::tune::{Estimate, Parameter, Plan, Tuner, add_placeholders};
use crate::cli::{BadUsage, Outcome, notice};
use crate::sys::shard::Shard;

const EXAMPLES: &str = "Examples:
  flank tune --engine './engine --margin {margin}' --param margin,int,100,0,400 --tc 1+0.01 --out tune.jsonl
  flank tune --engine './engine' --each-init 'set_option {name} {value}' --params list.csv --tc 1+0.01";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(in crate::cli) struct Args {
    /// The engine, as for `flank match`; {NAME} in its command or an init stands for a parameter's value
    #[arg(long, value_name = "CMD", value_parser = parse_engine)]
    engine: Entrant,

    /// A parameter: NAME,TYPE,START,MIN,MAX[,STEP[,RATE]], where TYPE is int or float; may be repeated
    #[arg(long, value_name = "ROW", required_unless_present = "params")]
    param: Vec<Parameter>,

    /// A CSV file with such a row for each parameter
    #[arg(long, value_name = "FILE")]
    params: Option<PathBuf>,

    /// Arguments to add for each parameter that has no {NAME}, such as '--set {name}={value}'
    #[arg(long, value_name = "TEMPLATE", allow_hyphen_values = true)]
    each_flag: Option<String>,

    /// A start-up command for each parameter that has no {NAME}, such as 'set_option {name} {value}'
    #[arg(long, value_name = "TEMPLATE")]
    each_init: Option<String>,

    /// Games in all, rounded up to whole trials
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = parse_games)]
    games: u64,

    /// Pairs of games in each trial; raise it for an engine that is slow to start
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..=1000))]
    pairs: u64,

    /// Count each game by its margin in discs, not only as a win, a draw or a loss
    #[arg(long)]
    by_discs: bool,

    #[command(flatten)]
    conditions: Conditions,
}

pub(super) fn run(args: &Args) -> Outcome {
    let (conditions, existing) = (&args.conditions, args.conditions.existing()?);
    let plan = Plan {
        trials: args.games.div_ceil(2 * args.pairs),
        pairs_per_trial: args.pairs,
        by_discs: args.by_discs,
    };
    let mut tuner = prepare(args, plan)?;
    if let Some(path) = &conditions.out {
        let inputs = args.params.iter().chain(&conditions.openings).map(PathBuf::as_path).collect_vec();
        tuner.keep_journal(path, &inputs, existing)?;
    }

    interrupt::catch()?;
    let progress = Progress::new(2 * plan.trials * plan.pairs_per_trial, tuner.estimate().games);
    tuner.run(|estimate, faults| {
        faults.iter().for_each(|fault| progress.remark(fault));
        let values =
            || estimate.parameters.iter().map(|tuned| format!("{}={}", tuned.name, tuned.value)).join(" ");
        progress.show(estimate.games, values);
    })?;
    drop(progress);

    print(&tuner.estimate(), conditions.json)?;
    Ok(interrupt::exit_code(conditions.out.is_some()))
}

fn prepare(args: &Args, plan: Plan) -> anyhow::Result<Tuner> {
    let mut parameters = args.param.clone();
    if let Some(path) = &args.params {
        let listed = File::open(path).map_err(Into::into).and_then(Parameter::read_list);
        parameters
            .extend(listed.with_context(|| format!("cannot use the parameters in {}", path.display()))?);
    }
    let mut engine = args.engine.clone();
    engine.limit = engine.limit.or(args.conditions.limit());
    add_placeholders(&mut engine, &parameters, args.each_flag.as_deref(), args.each_init.as_deref())
        .map_err(|error| BadUsage(format!("{error:#}")))?;
    Tuner::new(
        engine,
        parameters,
        plan,
        args.conditions.rotation()?,
        args.conditions.venue(Shard::WHOLE),
        notice,
    )
}

fn print(estimate: &Estimate, as_json: bool) -> anyhow::Result<()> {
    if as_json {
        return Ok(writeln!(io::stdout(), "{}", serde_json::to_string(estimate)?)?);
    }
    let rows = estimate.parameters.iter().map(|tuned| {
        format!("{}\t{}\t{}\t{} to {}", tuned.name, tuned.start, tuned.value, tuned.min, tuned.max)
    });
    let table = table::aligned(["Parameter\tStart\tTuned\tRange".to_owned()].into_iter().chain(rows))?;
    let Estimate { games, forfeits, engine, .. } = estimate;
    Ok(writeln!(io::stdout(), "{table}\n\nGames     {games}\nForfeits  {forfeits}\nEngine    {engine}")?)
}
