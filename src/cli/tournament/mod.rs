//! The tournament commands.

mod config;
mod interrupt;
mod openings;
mod play;
mod progress;
mod report;
mod settings;
mod table;
mod tune;

use super::Outcome;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Play GTP or NBoard engines against each other, and measure the difference
    Match(Box<play::Args>),
    /// Tune any engine's options by games against itself (SPSA)
    Tune(Box<tune::Args>),
    /// Make a list of balanced openings for matches
    Openings(openings::Args),
}

pub(super) fn run(command: Command) -> Outcome {
    match command {
        Command::Match(args) => play::run(*args),
        Command::Tune(args) => tune::run(&args),
        Command::Openings(args) => openings::run(&args),
    }
}
