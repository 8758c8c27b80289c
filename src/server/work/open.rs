//! Finding, checking and creating the work file.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context, ensure};
use rusqlite::{Connection, TransactionBehavior};

use super::{WorkFile, json};
use crate::sys::output::{Output, folder_of, with_suffix};

/// The magic in SQLite's `application_id`, and the version in its `user_version`. Version 1 was JSON.
const MAGIC: i32 = i32::from_be_bytes(*b"FLKB");
const VERSION: i32 = 2;
const SQLITE_HEADER: &[u8] = b"SQLite format 3\0";
/// How long a write waits for another `flank board` to finish its own.
const PATIENCE: Duration = Duration::from_secs(30);

const SCHEMA: &str = "
    CREATE TABLE identity (id TEXT NOT NULL);
    INSERT INTO identity VALUES (lower(hex(randomblob(16))));
    CREATE TABLE items (name TEXT PRIMARY KEY, revision INTEGER NOT NULL, text TEXT);
    CREATE INDEX items_by_revision ON items (revision);
    CREATE TABLE files (id TEXT PRIMARY KEY, name TEXT NOT NULL, bytes BLOB NOT NULL);
    CREATE TABLE imported (name TEXT, checksum INTEGER, PRIMARY KEY (name, checksum));
";

impl WorkFile {
    /// Opens the file in the user's data folder, with the work of the JSON file there.
    pub fn usual(inputs: &[&Path]) -> anyhow::Result<Self> {
        let folder = dirs::data_local_dir().context("there is no home folder")?.join("flank");
        let json = folder.join("board.json");
        if json.exists() { Self::open(&json, inputs) } else { Self::open(&successor(&json), inputs) }
    }

    /// Opens or creates the file at `path`. A `flank-board/1` file is only read, and its work goes on
    /// in its successor. A file that holds anything else is refused.
    pub fn open(path: &Path, inputs: &[&Path]) -> anyhow::Result<Self> {
        let cannot_use = |path: &Path| format!("cannot use {} for the board's work", path.display());
        let earlier = if is_other_than_sqlite(path).with_context(|| cannot_use(path))? {
            Some(json::read(path).with_context(|| cannot_use(path))?)
        } else {
            None
        };
        let has_moved = earlier.is_some() || (!path.exists() && successor(path).exists());
        let store = if has_moved { successor(path) } else { path.to_owned() };
        let folder = folder_of(&store);
        fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
        Output::update(&store, inputs)?;
        let work = connect(&store).with_context(|| cannot_use(&store))?;
        if let Some(items) = earlier {
            work.write(|connection| json::import(connection, items))?;
        }
        Ok(work)
    }
}

/// `work.sqlite` for `work.json`.
fn successor(path: &Path) -> PathBuf {
    let is_json = path.extension().is_some_and(|extension| extension == "json");
    if is_json { path.with_extension("sqlite") } else { with_suffix(path, ".sqlite") }
}

fn is_other_than_sqlite(path: &Path) -> anyhow::Result<bool> {
    let mut header = Vec::new();
    if path.exists() {
        ensure!(path.is_file(), "it is not an ordinary file");
        File::open(path)?.take(SQLITE_HEADER.len() as u64).read_to_end(&mut header)?;
    }
    Ok(!header.is_empty() && header != SQLITE_HEADER)
}

fn connect(path: &Path) -> anyhow::Result<WorkFile> {
    make_private_if_new(path)?;
    let path = path.canonicalize()?;
    let mut connection = Connection::open(&path)?;
    connection.busy_timeout(PATIENCE)?;
    // Deleted notes do not linger in the file's free pages.
    connection.pragma_update(None, "secure_delete", true)?;

    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let number = |query: &str| transaction.query_row(query, [], |row| row.get::<_, i32>(0));
    if number("PRAGMA application_id")? == 0 && number("SELECT count(*) FROM sqlite_schema")? == 0 {
        transaction.pragma_update(None, "application_id", MAGIC)?;
        transaction.pragma_update(None, "user_version", VERSION)?;
        transaction.execute_batch(SCHEMA)?;
    }
    ensure!(number("PRAGMA application_id")? == MAGIC, "it is not a file of flank's board");
    let version = number("PRAGMA user_version")?;
    ensure!(version == VERSION, "its version is {version}, and this flank reads versions up to {VERSION}");
    let id: String = transaction.query_row("SELECT id FROM identity", [], |row| row.get(0))?;
    transaction.commit()?;

    // A copy of the file is another file, so the place is part of the identity.
    let place = crc32fast::hash(path.as_os_str().as_encoded_bytes());
    Ok(WorkFile { id: format!("{id}-{place:08x}"), connection: Some(Mutex::new(connection)) })
}

/// SQLite gives its journal the permissions of the file. On Windows, a file has those of its folder.
fn make_private_if_new(path: &Path) -> std::io::Result<()> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let file = options.append(true).create(true).open(path)?;
    if file.metadata()?.len() == 0 {
        #[cfg(unix)]
        file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
    }
    Ok(())
}
