//! An event described in TOML. Its keys are the command line's flags, read by the same parser.

use std::path::Path;

use anyhow::{Context, anyhow, bail};
use clap::Parser;
use toml::{Table, Value};

use super::settings::Settings;
use crate::arena::Entrant;

#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
struct Flags {
    #[command(flatten)]
    settings: Settings,
}

pub(super) fn read(path: &Path) -> anyhow::Result<Settings> {
    let settings = std::fs::read_to_string(path).map_err(Into::into).and_then(|text| parse(&text));
    settings.with_context(|| format!("cannot use {}", path.display()))
}

fn parse(text: &str) -> anyhow::Result<Settings> {
    let mut table: Table = text.parse()?;
    let engines = match table.remove("engine") {
        None => Vec::new(),
        Some(Value::Array(engines)) => engines,
        Some(_) => bail!("write each engine as an [[engine]] table"),
    };
    let mut flags = Vec::new();
    for (key, value) in table {
        let flag = format!("--{}", key.replace('_', "-"));
        match value {
            Value::Boolean(is_on) if key == "gauntlet" => flags.extend(is_on.then_some(flag)),
            value => flags.push(format!("{flag}={}", texts(&key, &value)?.join(","))),
        }
    }
    let mut settings = Flags::try_parse_from(flags).map_err(|error| first_line(&error))?.settings;
    for (index, engine) in engines.iter().enumerate() {
        settings.engines.push(parse_engine(engine).with_context(|| format!("engine {}", index + 1))?);
    }
    Ok(settings)
}

fn parse_engine(engine: &Value) -> anyhow::Result<Entrant> {
    let table = engine.as_table().context("write it as an [[engine]] table")?;
    let command = table.get("command").and_then(Value::as_str).context("it needs command = \"...\"")?;
    let mut entrant: Entrant = command.parse()?;
    for (key, value) in table.iter().filter(|(key, _)| *key != "command") {
        texts(key, value)?.iter().try_for_each(|text| entrant.set(&key.replace('_', "-"), text))?;
    }
    Ok(entrant)
}

/// A value, or each value of an array, as it would be typed.
fn texts(key: &str, value: &Value) -> anyhow::Result<Vec<String>> {
    let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let text = |value: &Value| match value {
        Value::String(text) => Ok(text.clone()),
        Value::Integer(number) => Ok(number.to_string()),
        Value::Float(number) => Ok(number.to_string()),
        other => bail!("{key} cannot be a {}", other.type_str()),
    };
    values.iter().map(text).collect()
}

/// The complaint without the advice on usage, which is about a command line.
fn first_line(error: &clap::Error) -> anyhow::Error {
    anyhow!("{}", error.to_string().lines().next().unwrap_or_default().trim_start_matches("error: "))
}
