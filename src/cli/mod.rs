//! The command line: arguments, logging and exit codes.

mod analysis;
mod bench;
mod book;
mod frontends;
mod manual;
mod options;
mod perft;
mod progress;
mod study;
#[cfg(test)]
mod tests;
mod tournament;
mod train;

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::LazyLock;

use clap::{CommandFactory, FromArgMatches, Parser};

use crate::board::Cpu;
use crate::board::kernels::Isa;
use crate::kinds;
use crate::sys::output::{self, OutputError};

/// With the kernels that `--cpu auto` picks here.
static VERSION: LazyLock<String> = LazyLock::new(|| {
    let cpu = Isa::select(Cpu::Auto).map_or(Cpu::Portable, Isa::cpu);
    format!("{} ({cpu})", env!("CARGO_PKG_VERSION"))
});

/// A fast, strong Othello engine. With no command it speaks GTP on standard input and output.
#[derive(Parser)]
#[command(name = "flank", version = VERSION.as_str())]
#[command(after_help = "Example:\n  printf 'play black f5\\ngenmove white\\n' | flank --move-time 0.5")]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    default_command: frontends::DefaultArgs,

    /// Append the log to FILE instead of standard error; RUST_LOG sets the level
    #[arg(long, global = true, value_name = "FILE")]
    log_file: Option<PathBuf>,

    /// Write an output even if that destroys another kind of file, a collection or earlier results
    #[arg(long, global = true)]
    overwrite: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    #[command(flatten)]
    Frontend(frontends::Command),
    #[command(flatten)]
    Analysis(analysis::Command),
    #[command(flatten)]
    Study(study::Command),
    #[command(flatten)]
    Tournament(tournament::Command),
    #[command(flatten)]
    Book(book::Command),
    /// Count the lines of N plies from the start
    Perft(perft::Args),
    /// Time a fixed set of searches and solves
    Bench(bench::Args),
    /// Learn evaluation weights from self-play
    Train(train::Args),
    /// Print a script that completes commands and flags in a shell
    Completions(manual::CompletionsArgs),
    /// Print the man page, or write one for every command
    Man(manual::ManArgs),
}

/// What a command ends with: an error is printed and becomes exit code 1, or 2 for [`BadUsage`].
type Outcome = anyhow::Result<Exit>;

/// The exit codes that a command chooses. `docs/compatibility.md` lists all.
enum Exit {
    Success = 0,
    Failure = 1,
    /// A merge needs the shards to run again.
    ShardsNeeded = 3,
    /// As shells report a command that Ctrl-C ended.
    Interrupted = 130,
}

impl Exit {
    fn failing_if(has_failed: bool) -> Self {
        if has_failed { Self::Failure } else { Self::Success }
    }
}

/// Arguments that parse one by one but make no sense.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct BadUsage(String);

/// Runs the `flank` program on this process's arguments.
pub fn run_command_line() -> ExitCode {
    run_with_arguments(std::env::args_os().collect()).into()
}

/// Runs the `flank` program inside another, and returns its exit code. `arguments` begin with its name.
pub fn run_with_arguments(arguments: Vec<OsString>) -> u8 {
    exit_on_panic();
    let arguments = frontends::normalise_arguments(arguments);
    let matches = manual::with_groups(Cli::command()).get_matches_from(&arguments);
    match run(Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()), &arguments) {
        Ok(exit) => exit as u8,
        Err(error) if is_closed_pipe(&error) => 0,
        Err(error) => {
            notice(format_args!("{error:#}"));
            if is_bad_usage(&error) { 2 } else { 1 }
        }
    }
}

fn is_bad_usage(error: &anyhow::Error) -> bool {
    error.is::<BadUsage>()
        || error.chain().any(|cause| cause.downcast_ref().is_some_and(OutputError::is_input))
}

fn run(cli: Cli, arguments: &[OsString]) -> Outcome {
    output::set_overwrite(cli.overwrite);
    start_logging(cli.log_file, arguments)?;
    match cli.command {
        None => frontends::run_default(cli.default_command),
        Some(Command::Frontend(command)) => frontends::run(command),
        Some(Command::Analysis(command)) => analysis::run(command),
        Some(Command::Study(command)) => study::run(command),
        Some(Command::Tournament(command)) => tournament::run(command),
        Some(Command::Book(command)) => book::run(command),
        Some(Command::Perft(args)) => perft::run(&args),
        Some(Command::Bench(args)) => bench::run(&args),
        Some(Command::Train(args)) => train::run(args),
        Some(Command::Completions(args)) => manual::completions(&args),
        Some(Command::Man(args)) => manual::man(&args),
    }
}

/// Tells the user something that is not a result. Unlike `eprintln`, it survives a closed stream.
fn notice(text: impl std::fmt::Display) {
    let _ = io::Write::write_all(&mut io::stderr(), format!("flank: {text}\n").as_bytes());
}

/// A panic on any thread ends the program, so that no controller waits for a thread that has died.
fn exit_on_panic() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        report(panic);
        log::error!("{panic}");
        std::process::exit(101);
    }));
}

/// Whoever read our output has all they want, as with `| head`.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.chain().any(|cause| {
        cause.downcast_ref().is_some_and(OutputError::is_closed_pipe)
            || cause.downcast_ref().is_some_and(|cause: &io::Error| cause.kind() == io::ErrorKind::BrokenPipe)
    })
}

/// Silent unless asked: some GUIs read standard error as if it were protocol.
fn start_logging(file: Option<PathBuf>, arguments: &[OsString]) -> anyhow::Result<()> {
    let level = if file.is_some() { "debug" } else { "off" };
    let mut logger = env_logger::Builder::from_env(env_logger::Env::default().default_filter_or(level));
    if let Some(path) = file {
        let file = output::append(&path, kinds::LOG, &other_files(&path, arguments))?;
        logger.target(env_logger::Target::Pipe(Box::new(file)));
    }
    Ok(logger.format_timestamp_millis().try_init()?)
}

/// Every argument that may name a file, but for the one that names the `log`. The log opens before
/// the command knows its files, and must not be one of them.
fn other_files<'a>(log: &Path, arguments: &'a [OsString]) -> Vec<&'a Path> {
    let value = |word: &'a OsString| {
        let joined = word.to_str().and_then(|word| word.strip_prefix("--")?.split_once('='));
        joined.map_or(Path::new(word), |(_, value)| Path::new(value))
    };
    let mut files: Vec<_> = arguments.iter().skip(1).map(value).collect();
    if let Some(own) = files.iter().position(|&file| file == log) {
        files.remove(own);
    }
    files
}
