//! Flags that several commands share.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};

use super::BadUsage;
use crate::board::Cpu;
use crate::board::kernels::Isa;
use crate::clock;
use crate::engine::{Engine, Options};
use crate::search::{Limits, TimeSource, Tuning, TuningError};

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Engine")]
pub(super) struct EngineArgs {
    /// Threads to search on [default: all cores]
    #[arg(long, value_name = "N", value_parser = from_one_to(Options::MAX_THREADS))]
    threads: Option<usize>,

    /// Most memory for the transposition table, in megabytes
    #[arg(long, value_name = "MB", default_value_t = Options::DEFAULT_HASH_MB, value_parser = from_one_to(Options::MAX_HASH_MB))]
    hash: usize,

    /// Instruction set; auto is the fastest that this CPU has
    #[arg(long, default_value_t, value_parser = supported_cpu())]
    cpu: Cpu,

    /// Evaluate with FILE, written by `flank train`, instead of the built-in weights
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,

    /// Change one of the search's constants, which `flank bench --constants` lists
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_constant)]
    set: Vec<(String, String)>,
}

impl EngineArgs {
    pub fn options(&self) -> Options {
        let default = Options::default();
        Options {
            threads: self.threads.unwrap_or(default.threads),
            hash_mb: self.hash,
            cpu: self.cpu,
            weights: self.weights.clone(),
            tuned: self.set.clone(),
            ..default
        }
    }

    pub fn options_in(&self, virtual_time: bool) -> Options {
        let time_source = if virtual_time { TimeSource::Virtual } else { TimeSource::System };
        Options { time_source, ..self.options() }
    }

    pub fn engine(&self) -> anyhow::Result<Engine> {
        Ok(Engine::new(&self.options())?)
    }
}

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Limits")]
pub(super) struct LimitArgs {
    /// Look N moves ahead
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub depth: Option<u32>,

    /// Leave out unlikely lines even at a depth of 10 or less, as deeper searches always do
    #[arg(long, requires = "depth")]
    pub pruned: bool,

    /// Stop after about N nodes
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub nodes: Option<u64>,

    /// Stop after this long
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    pub move_time: Option<Duration>,
}

impl LimitArgs {
    /// The limits given, if any was.
    pub fn limits(&self) -> Option<Limits> {
        let Self { depth, pruned, nodes, move_time: time } = *self;
        let limits = Limits { depth, pruned, nodes, time, ..Limits::default() };
        (limits != Limits::default()).then_some(limits)
    }
}

fn parse_constant(text: &str) -> Result<(String, String), TuningError> {
    let (name, value) = text.split_once('=').unwrap_or((text, ""));
    Tuning::default().set(name, value)?;
    Ok((name.into(), value.into()))
}

pub(super) fn from_one_to(most: usize) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=most as u64)
}

pub(super) fn supported_cpu() -> impl TypedValueParser<Value = Cpu> {
    let named = PossibleValuesParser::new(Cpu::ALL.map(Cpu::name)).try_map(|name| Cpu::from_name(&name));
    named.try_map(|cpu| Isa::select(cpu).map(|_| cpu))
}

pub(super) fn parse_seconds(text: &str) -> Result<Duration, BadUsage> {
    clock::parse_seconds(text).ok_or_else(|| BadUsage("expected seconds, from 0 to 2147483647".into()))
}
