//! `flank match`.

use std::path::PathBuf;

use super::progress::Progress;
use super::settings::{Conditions, parse_engine, parse_games};
use super::{config, interrupt, report, table};
use crate::arena::stats::Sprt;
use crate::arena::{Entrant, Event, MatchRecord, Schedule};
use crate::cli::{BadUsage, Outcome, notice};
use crate::sys::shard::Shard;

const DEFAULT_GAMES: u64 = 100;

const EXAMPLES: &str = "Examples:
  flank match --engine 'flank --threads 1' --engine 'gtp-rhino -l 3' --tc 10+0.1 --games 100
  flank match --engine 'name=new ./new' --engine 'name=old nboard:./old' --depth 6 --sprt 0,10 --out games.jsonl";

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true, disable_help_subcommand = true, after_help = EXAMPLES)]
pub(in crate::cli) struct Args {
    #[command(subcommand)]
    command: Option<Command>,

    /// Read engines and settings from a TOML file; flags override it
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,

    /// An engine: '[KEY=VALUE]... [nboard:]PROGRAM [ARGUMENT]...'; give two or more
    ///
    /// The keys are name, dir (the working directory), init (a start-up command; may be repeated),
    /// one of tc, move-time, depth and nodes, margin, and passes (sent or implied).
    #[arg(long = "engine", value_name = "CMD", value_parser = parse_engine)]
    pub(super) engines: Vec<Entrant>,

    /// The first engine plays each of the others [default: all play all]
    #[arg(long)]
    pub(super) gauntlet: bool,

    /// Games between each two engines, rounded up to even [default: 100; with --sprt, two per opening]
    #[arg(long, value_name = "N", value_parser = parse_games)]
    pub(super) games: Option<u64>,

    /// Stop once the first engine is shown to be ELO1 rather than ELO0 ahead, or the reverse
    ///
    /// The bounds are logistic Elo, not the normalized Elo that fastchess uses by default.
    /// The error rates are 5 %; ELO0,ELO1,ALPHA,BETA sets others.
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    pub(super) sprt: Option<Sprt>,

    /// Play only share I of N, from 1; `flank match report` merges the shares
    #[arg(long, value_name = "I/N")]
    pub(super) shard: Option<Shard>,

    #[command(flatten)]
    pub(super) conditions: Conditions,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Merge files of recorded games into one result
    Report(report::Args),
}

pub(super) fn run(mut args: Args) -> Outcome {
    if let Some(Command::Report(args)) = &args.command {
        return report::run(args);
    }
    if let Some(path) = args.config.clone() {
        config::apply(&path, &mut args)?;
    }
    check_usage(&args)?;
    let (conditions, existing) = (&args.conditions, args.conditions.existing()?);
    let mut event = prepare(&args)?;
    let inputs: Vec<_> = args.config.iter().chain(&conditions.openings).map(PathBuf::as_path).collect();
    let mut results = match &conditions.out {
        Some(path) => event.recorded_results(path, &inputs, existing, args.sprt)?,
        None => event.fresh_results(args.sprt),
    };

    interrupt::catch()?;
    let progress = Progress::new(event.schedule.games(), results.tally.games());
    event.run(&mut results, |record, tally| {
        remarks(record).for_each(|remark| progress.remark(remark));
        progress.show(tally.games(), || table::running_score(tally));
    })?;
    drop(progress);

    table::print(&results.tally.summary(), conditions.json)?;
    Ok(interrupt::exit_code(conditions.out.is_some()))
}

fn check_usage(args: &Args) -> Result<(), BadUsage> {
    let mistake = if args.engines.len() < 2 {
        "a match needs two engines or more: give --engine CMD for each"
    } else if args.sprt.is_some() && args.engines.len() > 2 {
        "--sprt compares exactly two engines"
    } else if args.sprt.is_some() && args.shard.is_some_and(|shard| shard != Shard::WHOLE) {
        "a shard sees too few of the games for --sprt: give that to `flank match report` instead"
    } else {
        return Ok(());
    };
    Err(BadUsage(mistake.into()))
}

fn prepare(args: &Args) -> anyhow::Result<Event> {
    let openings = args.conditions.rotation()?;
    let rounds = match (args.games, args.sprt) {
        (None, Some(_)) => openings.count(),
        (games, _) => games.unwrap_or(DEFAULT_GAMES).div_ceil(2),
    };
    if rounds > openings.count() {
        notice(format_args!(
            "openings repeat after {} games a pairing; repeated games make the error bars too small",
            2 * openings.count()
        ));
    }
    let mut entrants = args.engines.clone();
    entrants.iter_mut().for_each(|entrant| entrant.limit = entrant.limit.or(args.conditions.limit()));
    let shard = args.shard.unwrap_or(Shard::WHOLE);
    let schedule = Schedule::new(entrants.len(), args.gauntlet, rounds, shard);
    Event::new(entrants, openings, schedule, args.conditions.venue(shard), notice)
}

fn remarks(record: &MatchRecord) -> impl Iterator<Item = String> {
    let game = record.game.unwrap_or_default();
    let replay = record
        .replays
        .map(|_| format!("game {game} was played again, as the runner had been suspended or starved"));
    let forfeit = record.forfeited_by().zip(record.detail.as_ref());
    replay.into_iter().chain(
        forfeit.map(|(loser, detail)| format!("{loser} loses game {game} ({}): {detail}", record.reason)),
    )
}
