//! The commands for studying games.

mod board;
mod filter;
mod games;
mod input;
mod scores;

pub(super) use filter::{FilterArgs, parse_color};
pub(super) use input::ReadArgs;

use super::Outcome;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Study, review, play and drill in the browser
    Board(board::Args),
    /// Show the opening tree of files of games
    Games(games::Args),
}

pub(super) fn run(command: Command) -> Outcome {
    match command {
        Command::Board(args) => board::run(&args),
        Command::Games(args) => games::run(&args),
    }
}
