//! Locks between processes that write to one file.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::Cause;

/// The sole right to update a file. It ends when this is dropped, or with the process.
#[derive(Debug)]
#[must_use = "the lock ends when it is dropped"]
pub(crate) struct Lock(Option<(PathBuf, Handle)>);

impl Lock {
    /// For a stream, which nobody replaces.
    pub(super) const NONE: Self = Self(None);

    pub(super) fn take(path: &Path) -> Result<Self, Cause> {
        loop {
            let file = match File::options().read(true).write(true).create(true).truncate(false).open(path) {
                // Windows says this of a file that its last holder is still removing.
                Err(error) if cfg!(windows) && error.kind() == ErrorKind::PermissionDenied => {
                    return Err(Cause::Busy);
                }
                opened => opened?,
            };
            lock_exclusively(&file)?;
            let held = Handle::from_file(file)?;
            // The last holder may have removed the file between our opening and our locking it.
            if Handle::from_path(path).is_ok_and(|named| named == held) {
                return Ok(Self(Some((path.to_owned(), held))));
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // A file of that name with something in it is the user's own.
        if let Some((path, held)) = &self.0
            && held.as_file().metadata().is_ok_and(|found| found.len() == 0)
        {
            fs::remove_file(path).ok();
        }
    }
}

pub(in crate::sys) fn lock_exclusively(file: &File) -> Result<(), Cause> {
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(Cause::Busy),
        // Some network file systems have no locks, which is no reason to refuse them.
        Ok(()) | Err(TryLockError::Error(_)) => Ok(()),
    }
}
