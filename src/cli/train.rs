//! `flank train`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Context;

use super::options::{EngineArgs, parse_seconds};
use super::{Exit, Outcome, notice, progress};
use crate::board::kernels::Isa;
use crate::board::{Color, Position};
use crate::engine::{Engine, EnginePool, Options};
use crate::eval::general::Kind;
use crate::eval::{Evaluator, Weights};
use crate::kinds;
use crate::sys::journal::Journal;
use crate::sys::output::{Output, OutputError};
use crate::sys::threads;
use crate::train::{self, GameWriter, Games, NetworkFit, Schedule, SelfPlay, TablesFit};

const EXAMPLE: &str = "Example:
  flank train play --games 100000 --out first.games
  flank train fit first.games --out new.weights
  flank train calibrate first.games --weights new.weights --out new.weights";

#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub(super) struct Args {
    #[command(subcommand)]
    step: Step,
}

#[derive(clap::Subcommand)]
enum Step {
    /// Play games against itself and store them with their scores
    #[command(after_help = EXAMPLE)]
    Play(PlayArgs),
    /// Fit weights to stored games
    #[command(after_help = EXAMPLE)]
    Fit(FitArgs),
    /// Measure the error that ProbCut prunes by, and store it with the weights
    #[command(after_help = EXAMPLE)]
    Calibrate(CalibrateArgs),
    /// Print the error of weights on the held-out games, by phase
    #[command(after_help = "Example:\n  flank train check first.games --weights new.weights")]
    Check(DataArgs),
    /// Print positions from the held-out games as OBF lines, to tune and test on
    #[command(after_help = "Example:\n  flank train positions first.games --empties 20 --count 100")]
    Positions(PositionsArgs),
    /// Store the search's constants, as changed by --set, with the weights
    #[command(
        after_help = "Example:\n  flank train store --weights new.weights --set aspiration=200 --out new.weights"
    )]
    Store(StoreArgs),
}

#[derive(clap::Args)]
struct StartArgs {
    /// Start from weights that know nothing
    #[arg(long, conflicts_with = "weights")]
    blank: bool,

    #[command(flatten)]
    engine: EngineArgs,
}

#[derive(clap::Args)]
struct DataArgs {
    /// Files written by `flank train play`
    #[arg(value_name = "GAMES", required = true)]
    files: Vec<PathBuf>,

    /// The share of a label that comes from the next position's label
    #[arg(long, default_value_t = 0.7, value_parser = parse_fraction)]
    lambda: f32,

    #[command(flatten)]
    start: StartArgs,
}

#[derive(clap::Args)]
struct PlayArgs {
    /// The games file to create
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    /// Stop after N games
    #[arg(long, value_name = "N", required_unless_present = "time")]
    games: Option<u64>,

    /// Stop after this long
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    time: Option<Duration>,

    /// Search N moves ahead
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u32).range(1..=20))]
    depth: u32,

    /// Solve positions with at most N empties
    #[arg(long, value_name = "N", default_value_t = 12, value_parser = clap::value_parser!(u32).range(1..=24))]
    exact: u32,

    /// Repeats a set of games [default: random]
    #[arg(long)]
    seed: Option<u64>,

    #[command(flatten)]
    start: StartArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Model {
    /// The pattern-fed network
    Network,
    /// One score for each pattern
    Tables,
}

#[derive(clap::Args)]
struct FitArgs {
    /// The weights file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    /// What to fit; it goes on from the starting weights if they are of this kind
    #[arg(long, value_enum, default_value = "network")]
    model: Model,

    /// Passes over the games
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=1000))]
    epochs: u32,

    /// The share of the full learning rate to start at
    #[arg(long, default_value_t = 1.0, value_parser = parse_fraction)]
    rate: f32,

    /// Chooses the order of the samples
    #[arg(long, default_value_t = 1)]
    seed: u64,

    #[command(flatten)]
    data: DataArgs,
}

#[derive(clap::Args)]
struct CalibrateArgs {
    /// The weights file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    /// Positions to search for each number of empties
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = clap::value_parser!(u16).range(1..))]
    positions: u16,

    #[command(flatten)]
    data: DataArgs,
}

#[derive(clap::Args)]
struct PositionsArgs {
    /// Files written by `flank train play`
    #[arg(value_name = "GAMES", required = true)]
    files: Vec<PathBuf>,

    /// Empty squares in each position
    #[arg(long, value_name = "N")]
    empties: u32,

    /// The most positions to print
    #[arg(long, value_name = "N", default_value_t = 100)]
    count: usize,

    /// Leave out positions that the search gave either side by more than this
    #[arg(long, value_name = "DISCS", default_value_t = 64)]
    max_lead: u8,
}

#[derive(clap::Args)]
struct StoreArgs {
    /// The weights file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    #[command(flatten)]
    engine: EngineArgs,
}

fn parse_fraction(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("expected a number from 0 to 1")
}

impl StartArgs {
    /// The engine's options, with the starting weights loaded.
    fn options(&self) -> anyhow::Result<Options> {
        let options = self.engine.options();
        Ok(if self.blank { options.with_weights(Weights::blank()?) } else { options.preloaded()? })
    }
}

impl DataArgs {
    /// The starting weights may be replaced by better ones, but never the games.
    fn open_output(&self, path: &Path) -> Result<Output, OutputError> {
        Output::replacing(path, kinds::WEIGHTS, &self.files.iter().map(PathBuf::as_path).collect::<Vec<_>>())
    }
}

pub(super) fn run(args: Args) -> Outcome {
    match args.step {
        Step::Play(args) => play(&args)?,
        Step::Fit(args) => fit(&args)?,
        Step::Calibrate(args) => calibrate(&args)?,
        Step::Check(args) => print_errors(
            &*args.start.options()?.load_weights()?,
            &Games::load(&args.files, notice)?,
            args.lambda,
        )?,
        Step::Positions(args) => print_positions(&args)?,
        Step::Store(args) => store(&args)?,
    }
    Ok(Exit::Success)
}

fn play(args: &PlayArgs) -> anyhow::Result<()> {
    let options = args.start.options()?;
    // The searches are small, and a small table stays in the cache.
    let mut pool = EnginePool::new(&options.clone().hash_mb(options.threads))?;
    let plan = SelfPlay {
        depth: args.depth,
        exact_empties: args.exact,
        games: args.games.unwrap_or(u64::MAX),
        time: args.time.unwrap_or(Duration::MAX),
        seed: args.seed.unwrap_or_else(|| fastrand::u64(..)),
    };
    let journal = Journal::open_results(&args.out, options.weights.as_deref().as_slice())?;
    let path = args.out.display();
    anyhow::ensure!(
        journal.is_empty(),
        "cannot write the games file {path}: it exists. Name another file, or add --overwrite"
    );
    let out = GameWriter::begin(journal)?;
    let bar = progress::bar(args.games);
    plan.run(&mut pool, out, |games| bar.inc(games))?;
    // Finishing moves the bar to its end, which the time limit may have cut short.
    let played = bar.position();
    bar.finish_and_clear();
    Ok(writeln!(std::io::stdout(), "{played} games")?)
}

/// Runs `work` under a bar, handing it a function that takes the shares of the work as they end.
fn with_progress<T>(work: impl FnOnce(&(dyn Fn(f64) + Sync)) -> T) -> T {
    const STEPS: u64 = 1_000_000;
    let bar = progress::bar(Some(STEPS));
    let result = work(&|share| bar.inc((share * STEPS as f64) as u64));
    bar.finish_and_clear();
    result
}

fn fit(args: &FitArgs) -> anyhow::Result<()> {
    let out = args.data.open_output(&args.out)?;
    let options = args.data.start.options()?;
    let (isa, start) = (Isa::select(options.cpu)?, options.load_weights()?);
    let games = Games::load(&args.data.files, notice)?;
    let goes_on = match (args.model, start.evaluator()) {
        (Model::Network, Evaluator::Network(_)) => true,
        (Model::Tables, Evaluator::General(model)) => model.kind() == Kind::Tables,
        _ => false,
    };
    if !goes_on && options.weights.is_some() {
        notice("the starting weights are of another model, format or size, so a new model is fitted");
    }
    let schedule =
        Schedule { epochs: args.epochs, rate: args.rate, lambda: args.data.lambda, seed: args.seed };
    let pool = threads::pool(options.threads, "fit")
        .with_context(|| format!("cannot start {} threads", options.threads))?;
    let weights = pool.install(|| {
        with_progress(|progress| match args.model {
            Model::Network => train::fit::<NetworkFit>(isa, &start, &games, &schedule, progress),
            Model::Tables => train::fit::<TablesFit>(isa, &start, &games, &schedule, progress),
        })
    })?;
    out.write(&weights.to_bytes())?;
    print_errors(&weights, &games, args.data.lambda)
}

/// `calibrate` and `store` amend the starting weights. If `--weights` is forgotten, those are the built-in ones.
fn check_amends(out: &Output, options: &Options) -> anyhow::Result<()> {
    if options.weights.is_none()
        && out.is_guarded()
        && let Ok(mut old) = Weights::load(out.path())
    {
        let start = options.load_weights()?;
        (old.probcut, old.constants) = (start.probcut, start.constants.clone());
        let path = out.path().display();
        anyhow::ensure!(
            old.to_bytes() == start.to_bytes(),
            "{path} holds another network: add --weights {path} to amend it, or --overwrite to lose it"
        );
    }
    Ok(())
}

fn calibrate(args: &CalibrateArgs) -> anyhow::Result<()> {
    let out = args.data.open_output(&args.out)?;
    let options = args.data.start.options()?;
    check_amends(&out, &options)?;
    let (start, mut pool) = (options.load_weights()?, EnginePool::new(&options)?);
    let games = Games::load(&args.data.files, notice)?;
    let probcut =
        with_progress(|progress| train::calibrate(&mut pool, &games, args.positions.into(), progress))?;
    let mut weights = start.duplicate()?;
    weights.probcut = probcut;
    out.write(&weights.to_bytes())?;
    let mut out = std::io::stdout().lock();
    writeln!(out, "empties  shallow  deep  spread")?;
    for (empties, shallow, deep) in
        [(14, 0, 14), (20, 0, 20), (20, 2, 20), (30, 0, 8), (30, 3, 8), (44, 3, 8)]
    {
        writeln!(out, "{empties:7}  {shallow:7}  {deep:4}  {:6.2}", probcut.sigma(empties, shallow, deep))?;
    }
    Ok(())
}

fn store(args: &StoreArgs) -> anyhow::Result<()> {
    let (out, options) =
        (Output::replacing(&args.out, kinds::WEIGHTS, &[])?, args.engine.options().preloaded()?);
    check_amends(&out, &options)?;
    let start = options.load_weights()?;
    anyhow::ensure!(
        !matches!(start.evaluator(), Evaluator::General(model) if model.kind() != Kind::Paired),
        "tables and other weights of format 1 hold no constants"
    );
    let mut weights = start.duplicate()?;
    weights.constants = Engine::new(&options)?.tuning().changes();
    Ok(out.write(&weights.to_bytes())?)
}

fn print_errors(weights: &Weights, games: &Games, lambda: f32) -> anyhow::Result<()> {
    let mut out = std::io::stdout().lock();
    let (count, positions) = games.training_size();
    writeln!(out, "{count} training games, {positions} positions\nempties  held out  error")?;
    let bands = train::held_out_error(weights, games, lambda);
    for band in &bands {
        let error = if band.positions == 0 { "-".into() } else { format!("{:.3}", band.error) };
        writeln!(
            out,
            "{:>4}-{:<2}  {:8}  {error:>5}",
            band.empties.start(),
            band.empties.end(),
            band.positions
        )?;
    }
    let known: u32 = bands.iter().map(|band| band.with_best).sum();
    if known > 0 {
        let share =
            100.0 * bands.iter().map(|band| f64::from(band.best_first)).sum::<f64>() / f64::from(known);
        notice(format!("the search's move has the best evaluation in {share:.1} % of {known} positions"));
    }
    Ok(())
}

fn print_positions(args: &PositionsArgs) -> anyhow::Result<()> {
    let games = Games::load(&args.files, notice)?;
    let mut out = std::io::stdout().lock();
    let wanted = train::held_out_positions(&games, 0.0).filter(|sample| {
        sample.board.empties() == args.empties && sample.label.abs() <= f32::from(args.max_lead)
    });
    let wanted: Vec<_> = wanted.take(args.count).collect();
    for sample in &wanted {
        writeln!(out, "{};", Position::from_board(sample.board, Color::Black))?;
    }
    if wanted.len() < args.count {
        notice(format!("the held-out games have only {} such positions: play more games", wanted.len()));
    }
    Ok(())
}
