//! An event described in TOML. Its keys are the flags of `flank match`, and its values are read like theirs.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use itertools::Itertools;
use serde::Deserialize;

use super::play::Args;
use super::settings::{parse_concurrency, parse_games, parse_hang_limit};
use crate::arena::{Entrant, Limit, read_settings, seconds};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct EventFile {
    engine: Vec<BTreeMap<String, Value>>,
    gauntlet: bool,
    games: Option<Value>,
    sprt: Option<Value>,
    shard: Option<Value>,
    openings: Option<Value>,
    from: Option<Value>,
    encoding: Option<Value>,
    seed: Option<Value>,
    concurrency: Option<Value>,
    tc: Option<Value>,
    move_time: Option<Value>,
    depth: Option<Value>,
    nodes: Option<Value>,
    margin: Option<Value>,
    hang_limit: Option<Value>,
    out: Option<Value>,
    log_dir: Option<Value>,
}

/// `tc = 60` and `tc = "60"` mean the same, and so do `sprt = [0, 10]` and `sprt = "0,10"`.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected text, a number or a list of them")]
enum Value {
    Text(String),
    Integer(i64),
    Float(f64),
    List(Vec<Value>),
}

impl Value {
    /// The value, or each item of a list, as it would be typed.
    fn texts(&self) -> Vec<String> {
        match self {
            Self::Text(text) => vec![text.clone()],
            Self::Integer(number) => vec![number.to_string()],
            Self::Float(number) => vec![number.to_string()],
            Self::List(items) => items.iter().flat_map(Self::texts).collect(),
        }
    }
}

/// Fills the gaps in `args` from the file, and lists the file's engines after theirs.
pub(super) fn apply(path: &Path, args: &mut Args) -> anyhow::Result<()> {
    let mut apply = || toml::from_str::<EventFile>(&read_settings(File::open(path)?)?)?.apply(args);
    apply().with_context(|| format!("cannot use {}", path.display()))
}

impl EventFile {
    fn apply(self, args: &mut Args) -> anyhow::Result<()> {
        for (index, engine) in self.engine.iter().enumerate() {
            args.engines.push(parse_engine(engine).with_context(|| format!("engine {}", index + 1))?);
        }
        args.gauntlet |= self.gauntlet;
        fill(&mut args.games, "games", self.games, parse_games)?;
        fill(&mut args.sprt, "sprt", self.sprt, str::parse)?;
        fill(&mut args.shard, "shard", self.shard, str::parse)?;

        let conditions = &mut args.conditions;
        fill(&mut conditions.openings, "openings", self.openings, str::parse::<PathBuf>)?;
        fill(&mut conditions.from, "from", self.from, str::parse)?;
        fill(&mut conditions.encoding, "encoding", self.encoding, str::parse)?;
        fill(&mut conditions.seed, "seed", self.seed, str::parse)?;
        fill(&mut conditions.concurrency, "concurrency", self.concurrency, parse_concurrency)?;
        fill(&mut conditions.margin, "margin", self.margin, seconds)?;
        fill(&mut conditions.hang_limit, "hang-limit", self.hang_limit, parse_hang_limit)?;
        fill(&mut conditions.out, "out", self.out, str::parse::<PathBuf>)?;
        fill(&mut conditions.log_dir, "log-dir", self.log_dir, str::parse::<PathBuf>)?;

        let limits = [&self.tc, &self.move_time, &self.depth, &self.nodes];
        ensure!(limits.into_iter().flatten().count() <= 1, "give only one of tc, move-time, depth and nodes");
        if conditions.limit().is_none() {
            fill(&mut conditions.tc, "tc", self.tc, Limit::parse_clock)?;
            fill(&mut conditions.move_time, "move-time", self.move_time, Limit::parse_move_time)?;
            fill(&mut conditions.depth, "depth", self.depth, Limit::parse_depth)?;
            fill(&mut conditions.nodes, "nodes", self.nodes, Limit::parse_nodes)?;
        }
        Ok(())
    }
}

fn fill<T, E: Display>(
    setting: &mut Option<T>,
    key: &str,
    value: Option<Value>,
    parse: impl Fn(&str) -> Result<T, E>,
) -> anyhow::Result<()> {
    if let Some(text) = value.map(|value| value.texts().iter().join(",")) {
        setting.get_or_insert(parse(&text).map_err(|error| anyhow!("{key} = {text:?}: {error}"))?);
    }
    Ok(())
}

fn parse_engine(table: &BTreeMap<String, Value>) -> anyhow::Result<Entrant> {
    let Some(Value::Text(command)) = table.get("command") else {
        anyhow::bail!("it needs command = \"...\"")
    };
    let mut entrant: Entrant = command.parse()?;
    for (key, value) in table.iter().filter(|(key, _)| *key != "command") {
        value.texts().iter().try_for_each(|text| entrant.set(key, text))?;
    }
    Ok(entrant)
}
