//! The frontends commands.

use super::Outcome;

#[derive(clap::Subcommand)]
pub(super) enum Command {}

pub(super) fn run(command: Command) -> Outcome {
    match command {}
}

#[derive(clap::Args)]
pub(super) struct DefaultArgs {}

pub(super) fn run_default(_: DefaultArgs) -> Outcome {
    anyhow::bail!("name a command")
}

pub(super) fn translate_edax_flags(arguments: Vec<std::ffi::OsString>) -> Vec<std::ffi::OsString> {
    arguments
}
