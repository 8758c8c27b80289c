//! The migration from `flank-board/1`, which kept all items in one JSON file.
//!
//! Items have the same shapes in both formats. The JSON file is read at every start, since an older
//! flank may still be writing to it, and each version of an item is imported once.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use anyhow::{Context, ensure};
use rusqlite::Connection;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Items, put};

const FORMAT: &str = "flank-board/1";

#[derive(Deserialize)]
struct Stored {
    format: String,
    #[serde(default)]
    items: Map<String, Value>,
}

pub(super) fn read(path: &Path) -> anyhow::Result<Map<String, Value>> {
    let stored: Stored = serde_json::from_reader(BufReader::new(File::open(path)?))
        .context("it is not a file of flank's board")?;
    ensure!(stored.format == FORMAT, "its format is {:?}, and this flank reads {FORMAT}", stored.format);
    Ok(stored.items)
}

/// Never replaces an item. A study that has changed since it was imported arrives as a second study.
pub(super) fn import(connection: &Connection, items: Map<String, Value>) -> rusqlite::Result<()> {
    let mut mark = connection.prepare("INSERT OR IGNORE INTO imported (name, checksum) VALUES (?, ?)")?;
    let mut find = connection.prepare("SELECT 1 FROM items WHERE name = ?")?;
    let mut imported = Items::new();
    for (name, mut item) in items {
        // Only a study's tree counts, as its other fields changed whenever it was looked at.
        let tree = item.get("root").filter(|_| name.starts_with("study/"));
        let checksum = crc32fast::hash(tree.map(Value::to_string).unwrap_or_default().as_bytes());
        if mark.execute((&name, checksum))? == 0 {
            continue;
        }
        if !find.exists([&name])? {
            imported.insert(name, Some(item.to_string()));
        } else if let Some(id) = name.strip_prefix("study/").filter(|_| tree.is_some()) {
            item["id"] = format!("{id}-{checksum:08x}").into();
            imported.insert(format!("{name}-{checksum:08x}"), Some(item.to_string()));
        }
    }
    put(connection, &imported)
}
