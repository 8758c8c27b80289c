//! The hidden file that takes an output's place in one step.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use tempfile::NamedTempFile;

use super::{RETRY_INTERVAL, folder_of};

const PREFIX: &str = ".flank-draft-";
/// On Windows, a virus scanner or a reader can keep a file from being replaced for a moment.
const RENAME_ATTEMPTS: u32 = if cfg!(windows) { 50 } else { 1 };

/// Unlike a plain temporary file, a draft has the permissions and attributes of any new file.
pub(super) fn create_beside(file: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().prefix(PREFIX).make_in(folder_of(file), |path| File::create_new(path))
}

/// Replaces `file` with the rest of `content`.
pub(super) fn install(content: &mut File, file: &Path) -> io::Result<()> {
    let mut draft = create_beside(file)?;
    // The lock marks the draft as being in use. It is a shared one, which does not make `file` look
    // busy after the rename; but on Windows a shared lock would forbid our own writing.
    if cfg!(windows) { draft.as_file().lock() } else { draft.as_file().lock_shared() }.ok();
    if let Ok(old) = file.metadata() {
        draft.as_file().set_permissions(old.permissions())?;
    }
    io::copy(content, draft.as_file_mut())?;
    draft.as_file().sync_all()?;
    // On Windows `fs::rename` can replace a file that is open, which `NamedTempFile::persist` cannot.
    let mut attempts = 1;
    while let Err(error) = fs::rename(draft.path(), file) {
        if attempts == RENAME_ATTEMPTS {
            return Err(error);
        }
        attempts += 1;
        std::thread::sleep(RETRY_INTERVAL);
    }
    draft.disable_cleanup(true);
    Ok(())
}

/// Removes the drafts that killed runs left in `folder`. An empty draft may not be locked yet.
pub(super) fn remove_abandoned(folder: &Path) {
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        if entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes())
            && entry.metadata().is_ok_and(|found| found.is_file() && found.len() > 0)
            && File::options().write(true).open(entry.path()).is_ok_and(|draft| draft.try_lock().is_ok())
        {
            fs::remove_file(entry.path()).ok();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn a_draft_is_removed_once_its_writer_is_gone() {
        let folder = tempfile::tempdir().unwrap();
        let settings = folder.path().join(".flank-config");
        fs::write(&settings, "the user's own").unwrap();
        let (mut draft, path) = create_beside(&settings).unwrap().keep().unwrap();
        draft.write_all(b"half").unwrap();
        draft.lock_shared().unwrap();
        remove_abandoned(folder.path());
        assert!(path.exists());
        // Another test's child process may have inherited the file, and would keep the lock.
        #[cfg(unix)]
        draft.unlock().unwrap();
        drop(draft);
        remove_abandoned(folder.path());
        assert!(!path.exists() && settings.exists());
    }
}
