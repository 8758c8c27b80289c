//! The commands that play: for a GUI, a match runner or a person.

mod console;
mod edax;
mod play;
mod player;

use std::ffi::OsString;

use clap::CommandFactory;
use player::PlayerArgs;
pub(super) use player::PlayerArgs as DefaultArgs;

use super::{Cli, Exit, Outcome};
use crate::player::Player;
use crate::protocol::{Connection, cassio, gtp, nboard, xboard};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Play a game in the terminal
    Play(play::Args),
    /// Speak GTP, for Quarry, GoGui and match runners
    #[command(
        after_help = "Example:\n  printf 'play black f5\\ngenmove white\\n' | flank gtp --move-time 0.5"
    )]
    Gtp(PlayerArgs),
    /// Speak the NBoard protocol
    #[command(
        after_help = "Example:\n  printf 'nboard 2\\nset depth 4\\nmove F5\\nhint 2\\n' | flank nboard"
    )]
    Nboard(PlayerArgs),
    /// Speak the XBoard dialect of othelloTk
    #[command(after_help = "Example:\n  printf 'protover 2\\nst 1\\nusermove f5\\ngo\\n' | flank xboard")]
    Xboard(PlayerArgs),
    /// Speak Cassio's engine protocol
    #[command(after_help = "Example:\n  echo 'ENGINE-PROTOCOL get-version' | flank cassio")]
    Cassio(PlayerArgs),
    /// Speak Edax's console, for scripts that were written for Edax
    Edax(console::Args),
}

pub(super) fn run(command: Command) -> Outcome {
    match command {
        Command::Play(args) => play::run(&args)?,
        Command::Gtp(args) => gtp::run(args.player()?, Connection::stdio()?)?,
        Command::Nboard(args) => nboard::run(args.player()?, Connection::stdio()?)?,
        Command::Xboard(args) => xboard::run(args.player()?, Connection::stdio()?)?,
        Command::Cassio(args) => cassio::run(args.player()?, Connection::stdio()?)?,
        Command::Edax(args) => return console::run(&args),
    }
    Ok(Exit::Success)
}

pub(super) fn run_default(args: PlayerArgs) -> Outcome {
    speak_gtp_or_nboard(args.player()?, Connection::stdio()?)?;
    Ok(Exit::Success)
}

/// GTP, unless the first line is NBoard's greeting.
fn speak_gtp_or_nboard(player: Player, connection: Connection) -> std::io::Result<()> {
    let speak = if nboard::is_greeted(&connection) { nboard::run } else { gtp::run };
    speak(player, connection)
}

/// The command line as clap should see it: with flank's flags for Edax's, and the command first.
pub(super) fn normalise_arguments(arguments: Vec<OsString>) -> Vec<OsString> {
    let mut cli = Cli::command();
    match edax::translate(arguments, |word| cli.find_subcommand(word).is_some()) {
        Ok(arguments) => command_first(&cli, arguments),
        Err(error) => cli.error(clap::error::ErrorKind::UnknownArgument, error).exit(),
    }
}

/// Flags before a command would otherwise go to the default command, and be lost without a word.
fn command_first(cli: &clap::Command, mut arguments: Vec<OsString>) -> Vec<OsString> {
    let mut index = 1;
    while let Some(flag) = arguments.get(index).and_then(|argument| argument.to_str()?.strip_prefix("--")) {
        let known = cli.get_arguments().find(|argument| argument.get_long() == Some(flag));
        index += 1 + usize::from(known.is_some_and(|argument| argument.get_action().takes_values()));
    }
    if arguments.get(index).is_some_and(|name| cli.find_subcommand(name).is_some()) {
        arguments[1..=index].rotate_right(1);
    }
    arguments
}
