//! The analysis commands.

use super::Outcome;

#[derive(clap::Subcommand)]
pub(super) enum Command {}

pub(super) fn run(command: Command) -> Outcome {
    match command {}
}
