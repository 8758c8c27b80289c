//! `flank perft`.

use std::io::Write;

use super::options::supported_cpu;
use super::{Exit, Outcome};
use crate::board::kernels::Isa;
use crate::board::{Board, Cpu, perft};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  flank perft 9")]
pub(super) struct Args {
    /// Plies; a pass is one, and a finished game is one leaf
    #[arg(value_name = "N", value_parser = clap::value_parser!(u32).range(0..=20))]
    depth: u32,

    /// Instruction set; auto is the fastest that this CPU has
    #[arg(long, default_value_t, value_parser = supported_cpu())]
    cpu: Cpu,
}

pub(super) fn run(args: &Args) -> Outcome {
    let leaves = perft(Isa::select(args.cpu)?, Board::START, args.depth);
    writeln!(std::io::stdout(), "{leaves}")?;
    Ok(Exit::Success)
}
