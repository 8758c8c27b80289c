//! The tournament commands.

mod config;
mod interrupt;
mod openings;
mod play;
mod report;
mod settings;
mod table;

use std::io::Write;

use super::Outcome;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Play GTP or NBoard engines against each other, and measure the difference
    Match(Box<play::Args>),
    /// Make a list of balanced openings for matches
    Openings(openings::Args),
}

pub(super) fn run(command: Command) -> Outcome {
    match command {
        Command::Match(args) => play::run(*args),
        Command::Openings(args) => openings::run(&args),
    }
}

/// Tells the user something that is not a result. An event goes on even if nobody is listening.
fn notice(text: &str) {
    let _ = std::io::stderr().write_all(format!("flank: {text}\n").as_bytes());
}
