//! `flank bench`.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use itertools::Itertools;

use super::options::EngineArgs;
use super::{Exit, Outcome};
use crate::board::Position;
use crate::engine::Engine;
use crate::formats::Reader;
use crate::search::{Limits, Tuning};

const MIDGAME_NODES: u64 = 1_500_000;
/// These and the endgames are from flank's own games.
const MIDGAMES: [&str; 6] = [
    "-----X-----OX-----XOOX----XOOO-----OOO----OOOO------------------ X",
    "--------------------X-----XXOO---OOOOO----OOXO----OO-X----O----- X",
    "XXXX-----XOX-OX--OOOOO--XXXXOO----XXOO-----X-------------------- X",
    "--O--O-----OO-----OXOO----XOXOXX-XXXXXO--OXXXX------------------ X",
    "OOOO--XX-OXOOXX--XXOXOO-OOOXOO----OOOOO----OOX------------------ X",
    "--X--X-----XX----XXOXX---OXOOXOO-OXXXOOO-XXXOO----XOO-----O----- X",
];
const ENDGAMES: [&str; 6] = [
    "-OOO-X-----OOX-OOOOOOOOOXXXOOXOO-XXXXXOOXXOXXOX---XOOO-X--OOO--- X",
    "--O-OX--X-XO-O--XXXXXXOX-OXOOOOOOOXOOOOOOOXXOOO-O-XXXO----X-OOO- X",
    "--X--O--O-OX-O--OOOOOOXO-XOXXXXXXXOXXXXXXXOOXXX-X-OOOX----O-XXX- X",
    "--OOOOO---OXOO--XXXXXOXXXXOXXXXXXXOOXOX-XXOXOXX---OOOO----O-O--- X",
    "--O-----X-XO-O--XXXXXXOX-OXOOOOOOOXOOOOOOOXXOOO-O-XXXO----X-OOO- X",
    "--OX------OOXX-X-OOXOOX--OXXXOOOOOOOXOOOOOXXOOOO--XXXO-O--X-XO-- X",
];

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  flank bench --threads 1\n  flank bench endgames.obf --threads 16 --virtual-time\n\n\
    With one thread the node count is the same on every CPU, so it changes only when the search or the weights do."
)]
pub(super) struct Args {
    /// Solve the positions in FILE instead of the built-in set
    file: Option<PathBuf>,

    /// Search those of FILE to this depth, with pruning, rather than solving them
    #[arg(long, value_name = "N", requires = "file", value_parser = clap::value_parser!(u32).range(1..))]
    depth: Option<u32>,

    /// Predict the times of a machine that has a core for every thread
    #[arg(long)]
    virtual_time: bool,

    /// Print the search's constants as parameters for `flank tune`, and search nothing
    #[arg(long, conflicts_with_all = ["file", "virtual_time"])]
    constants: bool,

    #[command(flatten)]
    engine: EngineArgs,
}

/// Positions that are searched to the same limits and timed together.
type Section = (&'static str, Vec<Position>, Limits);

fn sections(args: &Args) -> anyhow::Result<Vec<Section>> {
    let Some(file) = &args.file else {
        let parse = |boards: [&str; 6]| boards.into_iter().map(str::parse).collect::<Result<_, _>>();
        return Ok(vec![
            ("midgame", parse(MIDGAMES)?, Limits::default().nodes(MIDGAME_NODES)),
            ("endgame", parse(ENDGAMES)?, Limits::default()),
        ]);
    };
    let positions =
        Reader::open(file)?.map(|record| record.map(|record| record.game.position())).try_collect()?;
    Ok(vec![match args.depth {
        Some(depth) => ("midgame", positions, Limits::default().depth(depth).pruned()),
        None => ("endgame", positions, Limits::default()),
    }])
}

fn print_constants(tuning: &Tuning) -> Outcome {
    let mut out = std::io::stdout().lock();
    for (constant, value) in tuning.values() {
        writeln!(
            out,
            "{}, int, {value}, {}, {}",
            constant.name,
            constant.range.start(),
            constant.range.end()
        )?;
    }
    Ok(Exit::Success)
}

pub(super) fn run(args: &Args) -> Outcome {
    let mut engine = Engine::new(&args.engine.options_in(args.virtual_time))?;
    if args.constants {
        return print_constants(engine.tuning());
    }
    let (sections, threads) = (sections(args)?, engine.options().threads);
    let mut out = std::io::stdout().lock();
    writeln!(out, "kernel: {}\nthreads: {threads}", engine.cpu())?;
    if args.virtual_time {
        writeln!(out, "times: predicted, not measured")?;
    }
    let (mut all_nodes, mut all_time) = (0, Duration::ZERO);
    let (mut swept_nodes, mut fringe_nodes) = (0, 0);
    let mut loads = vec![Load::default(); threads];
    for (name, positions, limits) in sections {
        let (mut nodes, mut evaluations, mut time) = (0, 0, Duration::ZERO);
        for position in positions {
            engine.clear();
            let report = engine.search(&position, &limits);
            nodes += report.nodes;
            evaluations += report.evaluations;
            time += report.elapsed;
            for (load, effort) in loads.iter_mut().zip(&report.efforts) {
                swept_nodes += effort.swept_nodes;
                fringe_nodes += effort.fringe_nodes;
                load.nodes += effort.nodes;
                load.wasted_nodes += effort.wasted_nodes;
                load.busy += report.elapsed.saturating_sub(effort.idle);
            }
        }
        writeln!(out, "{name}: {nodes} nodes, {evaluations} evaluations, {:.3} s", time.as_secs_f64())?;
        all_nodes += nodes;
        all_time += time;
    }
    let seconds = all_time.as_secs_f64().max(1e-9);
    writeln!(out, "nodes: {all_nodes}\nnodes a second: {:.0}", all_nodes as f64 / seconds)?;
    writeln!(out, "in sweeps: {swept_nodes}\nin the fringe: {fringe_nodes}")?;
    for (number, Load { nodes, wasted_nodes, busy }) in (1..).zip(loads).filter(|_| threads > 1) {
        let busy = 100.0 * busy.as_secs_f64() / seconds;
        writeln!(out, "thread {number}: {busy:.1} % busy, {nodes} nodes, {wasted_nodes} wasted")?;
    }
    Ok(Exit::Success)
}

/// What one thread did in all the searches.
#[derive(Clone, Default)]
struct Load {
    nodes: u64,
    wasted_nodes: u64,
    busy: Duration,
}
