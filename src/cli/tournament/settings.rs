//! The flags that `flank match` and `flank tune` share.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, anyhow};
use itertools::Itertools;

use super::interrupt::INTERRUPTED;
use crate::arena::{Entrant, Existing, Limit, Rotation, Venue, seconds};
use crate::cli::BadUsage;
use crate::formats::{Encoding, InputFormat, Place, ReadOptions, Source};
use crate::openings::Openings;
use crate::sys::shard::Shard;

const DEFAULT_SEED: u64 = 1;
const DEFAULT_MARGIN: Duration = Duration::from_millis(100);
const DEFAULT_HANG_LIMIT: Duration = Duration::from_secs(60);
const MOST_GAMES: u64 = 1_000_000_000;
const MOST_BOARDS: usize = 1024;

// No default is left to clap, so that what the command line does not give can be taken from a file.
#[derive(Debug, clap::Args)]
pub(super) struct Conditions {
    /// Games or positions to start from, in any format, or `start` [default: the built-in list]
    #[arg(long, value_name = "FILE")]
    pub openings: Option<PathBuf>,

    /// The format of the openings, if it is not to be guessed
    #[arg(long, value_name = "FORMAT")]
    pub from: Option<InputFormat>,

    /// The text encoding of the openings, if it is not UTF-8
    #[arg(long, value_name = "LABEL")]
    pub encoding: Option<Encoding>,

    /// Decides the order of the openings [default: 1]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,

    /// Games at a time [default: 1]
    #[arg(long, value_name = "N", value_parser = parse_concurrency)]
    pub concurrency: Option<usize>,

    /// A clock for each side, in seconds, with an increment for each move: 10+0.1
    #[arg(long, value_name = "MAIN+INC", value_parser = Limit::parse_clock, group = "limit", help_heading = "Limits")]
    pub tc: Option<Limit>,

    /// A fixed time for each move
    #[arg(long, value_name = "SECONDS", value_parser = Limit::parse_move_time, group = "limit", help_heading = "Limits")]
    pub move_time: Option<Limit>,

    /// A fixed depth; GTP engines other than flank and Edax need {depth} in their command
    #[arg(long, value_name = "N", value_parser = Limit::parse_depth, group = "limit", help_heading = "Limits")]
    pub depth: Option<Limit>,

    /// A fixed number of nodes for each move; engines other than flank need {nodes} in their command
    #[arg(long, value_name = "N", value_parser = Limit::parse_nodes, group = "limit", help_heading = "Limits")]
    pub nodes: Option<Limit>,

    /// How far a clock may run below zero before the game is lost [default: 0.1]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, help_heading = "Limits")]
    pub margin: Option<Duration>,

    /// How long to wait for an answer that no clock covers [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = parse_hang_limit, help_heading = "Limits")]
    pub hang_limit: Option<Duration>,

    /// Append each result to FILE as a line of JSON
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub out: Option<PathBuf>,

    /// Go on from the results in the --out file
    #[arg(long, help_heading = "Output")]
    resume: bool,

    /// Resume even if an engine's program, or a file that its command names, has changed
    #[arg(long, requires = "resume", help_heading = "Output")]
    allow_changed_files: bool,

    /// Discard what is in the --out file
    #[arg(long, conflicts_with = "resume", help_heading = "Output")]
    overwrite: bool,

    /// Keep each engine's conversation in DIR
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    pub log_dir: Option<PathBuf>,

    /// Print the summary as JSON
    #[arg(long, help_heading = "Output")]
    pub json: bool,
}

impl Conditions {
    pub fn limit(&self) -> Option<Limit> {
        self.tc.or(self.move_time).or(self.depth).or(self.nodes)
    }

    pub fn existing(&self) -> Result<Existing, BadUsage> {
        match (self.resume, self.overwrite) {
            (false, false) => Ok(Existing::Refuse),
            _ if self.out.is_none() => Err(BadUsage("--resume and --overwrite need --out FILE".into())),
            (true, _) => Ok(Existing::Resume { allow_changed_files: self.allow_changed_files }),
            (false, true) => Ok(Existing::Refuse),
        }
    }

    pub fn venue(&self, shard: Shard) -> Venue {
        Venue {
            boards: self.concurrency.unwrap_or(1),
            margin: self.margin.unwrap_or(DEFAULT_MARGIN),
            hang_limit: self.hang_limit.unwrap_or(DEFAULT_HANG_LIMIT),
            log_dir: self.log_dir.clone(),
            shard,
            interrupted: &INTERRUPTED,
        }
    }

    pub fn rotation(&self) -> anyhow::Result<Rotation> {
        let openings = match &self.openings {
            None => Openings::balanced(),
            Some(path) => self
                .read_openings(path)
                .with_context(|| format!("cannot use the openings in {}", path.display()))?,
        };
        Ok(Rotation::new(openings, self.seed.unwrap_or(DEFAULT_SEED)))
    }

    fn read_openings(&self, argument: &Path) -> anyhow::Result<Openings> {
        let options = ReadOptions::default().format(self.from).encoding(self.encoding);
        // The caller names the source.
        let fault = |place: &Place, reason: &str| match (place.line(), place.record()) {
            (Some(line), _) => anyhow!("line {line}: {reason}"),
            (_, Some(game)) => anyhow!("game {game}: {reason}"),
            _ => anyhow!("{reason}"),
        };
        let mut reader = Source::from_argument(argument).open(&options)?;
        let games = std::iter::from_fn(|| match reader.next()? {
            Ok(record) if !record.game.position().is_over() => Some(Ok(record.game)),
            Ok(_) => Some(Err(fault(reader.place(), "the game is over, so there is nothing to play"))),
            Err(error) => Some(Err(fault(error.place(), error.reason()))),
        });
        games.process_results(|games| Openings::new(games))?.context("there is no opening in it")
    }
}

/// clap would show only the outermost message of the error.
pub(super) fn parse_engine(text: &str) -> Result<Entrant, String> {
    text.parse().map_err(|error| format!("{error:#}"))
}

pub(super) fn parse_games(text: &str) -> anyhow::Result<u64> {
    let games = text.parse().ok().filter(|games| (1..=MOST_GAMES).contains(games));
    games.with_context(|| format!("expected a number from 1 to {MOST_GAMES}"))
}

pub(super) fn parse_concurrency(text: &str) -> anyhow::Result<usize> {
    let boards = text.parse().ok().filter(|boards| (1..=MOST_BOARDS).contains(boards));
    boards.with_context(|| format!("expected a number from 1 to {MOST_BOARDS}"))
}

pub(super) fn parse_hang_limit(text: &str) -> anyhow::Result<Duration> {
    let limit = seconds(text)?;
    anyhow::ensure!(!limit.is_zero(), "the limit must be above zero");
    Ok(limit)
}
