//! The commands that play: for a GUI, a match runner or a person.

mod player;

use std::process::ExitCode;

pub(super) use player::PlayerArgs as DefaultArgs;
use player::PlayerArgs;

use super::Outcome;
use crate::protocol::{Inbox, gtp};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Speak GTP, for Quarry, GoGui and match runners
    #[command(
        after_help = "Example:\n  printf 'play black f5\\ngenmove white\\n' | flank gtp --move-time 0.5"
    )]
    Gtp(PlayerArgs),
}

pub(super) fn run(command: Command) -> Outcome {
    match command {
        Command::Gtp(args) => gtp::run(args.player()?, Inbox::from_stdin()?)?,
    }
    Ok(ExitCode::SUCCESS)
}

pub(super) fn run_default(args: PlayerArgs) -> Outcome {
    run(Command::Gtp(args))
}

pub(super) fn translate_edax_flags(arguments: Vec<std::ffi::OsString>) -> Vec<std::ffi::OsString> {
    arguments
}
