//! The flags of every command that plays moves.

use std::time::Duration;

use crate::cli::options::{EngineArgs, LimitArgs, parse_seconds};
use crate::protocol::{Level, Player, Settings};

#[derive(clap::Args)]
pub(in crate::cli) struct PlayerArgs {
    /// Strength, from 1 (a beginner's opponent) to 20 (full)
    #[arg(long, value_name = "1..20", default_value_t = Level::FULL, help_heading = "Play")]
    level: Level,

    /// Make the same random choices as another run with this seed
    #[arg(long, value_name = "N", help_heading = "Play")]
    seed: Option<u64>,

    /// Think on the opponent's time
    #[arg(long, help_heading = "Play")]
    ponder: bool,

    /// Lag to allow for at each move under a clock [default: 0.002 to 0.05, by the clock]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, help_heading = "Play")]
    move_overhead: Option<Duration>,

    #[command(flatten)]
    limits: LimitArgs,

    #[command(flatten)]
    engine: EngineArgs,
}

impl PlayerArgs {
    pub(super) fn player(&self) -> anyhow::Result<Player> {
        Ok(Player::new(Settings {
            engine: self.engine.options(),
            limits: self.limits.limits().unwrap_or_default(),
            move_overhead: self.move_overhead,
            level: self.level,
            seed: self.seed.unwrap_or_else(|| fastrand::u32(..).into()),
            ponder: self.ponder,
        })?)
    }
}
