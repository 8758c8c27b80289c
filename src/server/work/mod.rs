//! The SQLite file that keeps the user's work and the files of games that were added in the page.
//!
//! The work is a table of named items, whose text only the page understands. Each item carries the
//! revision of the write that last changed it. The page merges changes (`web/app/work/`), and this
//! store only refuses a write that rests on an old revision.
//!
//! The browser's own storage would not do: it belongs to one port, and the port may change.

mod json;
mod open;

use std::collections::BTreeMap;
use std::sync::Mutex;

use anyhow::Context;
use rusqlite::{Connection, TransactionBehavior};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::sys::threads::lock;

/// Each item's text by its name, or `None` for an item that is deleted.
type Items = BTreeMap<String, Option<String>>;

pub(crate) struct WorkFile {
    /// Tells this file from every other, so that a change which waited in the browser finds its own.
    id: String,
    /// `None` if there is nowhere to keep the work.
    connection: Option<Mutex<Connection>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SyncRequest {
    /// The `id` of the file that the items are meant for.
    store: Option<String>,
    /// The latest revision that the client has seen.
    since: i64,
    items: Items,
}

#[derive(Serialize)]
pub(super) struct SyncAnswer {
    store: String,
    revision: i64,
    accepted: bool,
    /// What others have changed since the client's revision.
    items: Items,
}

impl WorkFile {
    pub fn nowhere() -> Self {
        Self { id: "nowhere".into(), connection: None }
    }

    /// Writes all of the request's items, or none if the client has missed a change to one of them.
    pub(super) fn sync(&self, request: &SyncRequest) -> anyhow::Result<SyncAnswer> {
        let is_ours = request.store.as_ref() == Some(&self.id);
        let exchange = |connection: &Connection| {
            let (revision, items) = (latest_revision(connection)?, changed_since(connection, request.since)?);
            let accepted = is_ours
                && request.since <= revision
                && !request.items.keys().any(|name| items.contains_key(name));
            if accepted {
                put(connection, &request.items)?;
            }
            Ok((latest_revision(connection)?, accepted, items))
        };
        let (revision, accepted, items) =
            if is_ours && !request.items.is_empty() { self.write(exchange)? } else { self.read(exchange)? };
        Ok(SyncAnswer { store: self.id.clone(), revision, accepted, items })
    }

    pub(super) fn items(&self) -> anyhow::Result<Map<String, Value>> {
        let items = self.read(|connection| changed_since(connection, 0))?;
        let parsed = |text: String| serde_json::from_str(&text).unwrap_or(Value::String(text));
        Ok(items.into_iter().filter_map(|(name, text)| Some((name, parsed(text?)))).collect())
    }

    /// Sets these items and deletes those that are null, whatever their revisions.
    pub(super) fn save(&self, items: Map<String, Value>) -> anyhow::Result<()> {
        let items = items.into_iter().map(|(name, item)| (name, (!item.is_null()).then(|| item.to_string())));
        self.write(|connection| put(connection, &items.collect()))
    }

    /// The id, name and bytes of each file of games, in the order in which they were added.
    pub(super) fn files(&self) -> anyhow::Result<Vec<(String, String, Vec<u8>)>> {
        self.read(|connection| {
            let mut select = connection.prepare("SELECT id, name, bytes FROM files ORDER BY rowid")?;
            select.query_map([], |row| row.try_into())?.collect()
        })
    }

    pub(super) fn put_file(&self, id: &str, name: &str, bytes: &[u8]) -> anyhow::Result<()> {
        let insert = "INSERT OR REPLACE INTO files (id, name, bytes) VALUES (?, ?, ?)";
        self.write(|connection| connection.execute(insert, (id, name, bytes)).map(drop))
    }

    pub(super) fn remove_file(&self, id: &str) -> anyhow::Result<()> {
        self.write(|connection| connection.execute("DELETE FROM files WHERE id = ?", [id]).map(drop))
    }

    fn read<T: Default>(&self, query: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> anyhow::Result<T> {
        let Some(connection) = &self.connection else { return Ok(T::default()) };
        transact(&mut lock(connection), TransactionBehavior::Deferred, query)
            .context("cannot read the work file")
    }

    fn write<T>(&self, change: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> anyhow::Result<T> {
        let connection = self.connection.as_ref().context("flank has no work file; see --work")?;
        transact(&mut lock(connection), TransactionBehavior::Immediate, change)
            .context("cannot write to the work file")
    }
}

fn transact<T>(
    connection: &mut Connection,
    behavior: TransactionBehavior,
    run: impl FnOnce(&Connection) -> rusqlite::Result<T>,
) -> rusqlite::Result<T> {
    let transaction = connection.transaction_with_behavior(behavior)?;
    let result = run(&transaction)?;
    transaction.commit().map(|()| result)
}

fn latest_revision(connection: &Connection) -> rusqlite::Result<i64> {
    connection.query_row("SELECT coalesce(max(revision), 0) FROM items", [], |row| row.get(0))
}

fn changed_since(connection: &Connection, revision: i64) -> rusqlite::Result<Items> {
    let mut select = connection.prepare("SELECT name, text FROM items WHERE revision > ?")?;
    select.query_map([revision], |row| row.try_into())?.collect()
}

/// A deleted item keeps its row, without a text, so that other tabs learn of the deletion.
fn put(connection: &Connection, items: &Items) -> rusqlite::Result<()> {
    let revision = latest_revision(connection)? + 1;
    let mut insert = connection.prepare("REPLACE INTO items (name, revision, text) VALUES (?, ?, ?)")?;
    items.iter().try_for_each(|(name, text)| insert.execute((name, revision, text)).map(drop))
}
