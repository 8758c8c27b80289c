//! `flank edax`, which is also what Edax's flags lead to when they name no protocol.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

use super::player::PlayerArgs;
use crate::cli::{BadUsage, Exit, Outcome, notice};
use crate::formats::{ReadOptions, Source};
use crate::protocol::Connection;
use crate::protocol::edax::{self, Client, Settings};
use crate::sys::text::printable;

/// A GTP client speaks as soon as it has started its engine. Edax takes about as long to start.
const PATIENCE: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
#[command(after_help = "It takes Edax's flags too, and --depth is Edax's level.\n\n\
    Example:\n  printf 'f5\\ngo\\nhint 2\\n' | flank edax -q -l 6")]
pub(in crate::cli) struct Args {
    /// Leave out the board and the headings of tables
    #[arg(long)]
    quiet: bool,

    /// The sides that flank plays unasked: 0 White, 1 Black, 2 both, 3 neither
    #[arg(long, value_name = "N", default_value_t = edax::MANUAL_MODE, value_parser = clap::value_parser!(u8).range(0..=3))]
    mode: u8,

    /// Search each position in FILE and print Edax's table; `flank solve` can do more
    #[arg(long, value_name = "FILE")]
    solve: Option<PathBuf>,

    /// `--level` among Edax's flags, which is Edax's level in the console and flank's under GTP
    #[arg(long, hide = true, value_name = "N", value_parser = clap::value_parser!(u32).range(0..=60))]
    either_level: Option<u32>,

    #[command(flatten)]
    player: PlayerArgs,
}

pub(super) fn run(args: &Args) -> Outcome {
    let mut player = args.player.player()?;
    let limits = &args.player.limits;
    let has_other_limit = limits.move_time.is_some() || limits.nodes.is_some();
    let level = limits.depth.or(args.either_level).or((!has_other_limit).then_some(edax::DEFAULT_LEVEL));
    let level = level.map(|level| level.clamp(1, 60));
    let settings =
        Settings { level, mode: args.mode, is_quiet: args.quiet, warn: |text| notice(printable(text)) };

    let connection = args.solve.is_none().then(Connection::stdio).transpose()?;
    if let Some(connection) = connection {
        let patience = if io::stdin().is_terminal() { Duration::ZERO } else { PATIENCE };
        match edax::greet(&connection, &settings, patience)? {
            Client::Console => {
                player.set_option("depth", "none")?;
                edax::run(player, connection, settings)?;
            }
            Client::Other => {
                if let Some(level) = args.either_level {
                    let refused = |error| BadUsage(format!("--level {level}: {error}"));
                    player.set_option("level", &level.to_string()).map_err(refused)?;
                }
                super::speak_gtp_or_nboard(player, connection)?;
            }
        }
    } else if let Some(path) = &args.solve {
        player.set_option("depth", "none")?;
        let problems = Source::from_argument(path).open(&ReadOptions::default())?;
        let is_sound =
            edax::solve_problems(player, &settings, (&path.to_string_lossy(), problems), &mut io::stdout())?;
        return Ok(Exit::failing_if(!is_sound));
    }
    Ok(Exit::Success)
}
