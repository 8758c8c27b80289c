//! The analysis commands.

mod analyze;
mod convert;
mod input;
mod job;
mod resume;
mod row;
mod solve;

use super::Outcome;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Solve endgames exactly, and check any scores that they come with
    Solve(solve::Args),
    /// Find the best moves of positions, with scores and lines
    Analyze(analyze::Args),
    /// Write games or positions in another format
    Convert(convert::Args),
}

pub(super) fn run(command: Command) -> Outcome {
    match command {
        Command::Solve(args) => solve::run(&args),
        Command::Analyze(args) => analyze::run(&args),
        Command::Convert(args) => convert::run(&args),
    }
}
