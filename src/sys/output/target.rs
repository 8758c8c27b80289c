//! What a path given as an output stands for.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::{Cause, folder_of};

/// As many symbolic links in a row as Linux follows.
const MOST_LINKS: usize = 40;

/// What the path of an output turned out to name.
#[derive(Debug)]
pub(in crate::sys) enum Target {
    /// An ordinary file, which need not exist yet, with any links to it followed.
    File(PathBuf),
    /// Something to write to and never to replace.
    Stream(File),
}

impl Target {
    /// Refuses a folder, a read-only file, and a file that is one of `inputs` or standard input.
    pub fn find(path: &Path, inputs: &[&Path]) -> Result<Self, Cause> {
        let found = path.metadata().ok();
        if found.as_ref().is_some_and(fs::Metadata::is_dir) {
            return Err(Cause::Folder);
        }
        if let Some(handle) = ordinary_file(path) {
            if is_input(&handle, inputs) {
                return Err(Cause::IsInput);
            }
            // A second opening would have an offset of its own, and overwrite what the first wrote.
            let streams = [Handle::stdout(), Handle::stderr()];
            if let Some(stream) = streams.into_iter().flatten().find(|stream| *stream == handle) {
                return Ok(Self::Stream(stream.as_file().try_clone()?));
            }
        }
        let file = follow_links(path);
        if found.as_ref().is_some_and(|found| !found.is_file()) || is_system_name(&file) {
            return Ok(Self::Stream(File::options().append(true).open(path)?));
        }
        // The system would let the superuser write it, and anyone rename another file over it.
        if found.is_some_and(|found| found.permissions().readonly()) {
            return Err(Cause::ReadOnly);
        }
        Ok(Self::File(file))
    }
}

/// Opening anything else, such as a named pipe, could block or take a reader's data.
fn ordinary_file(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok()).flatten()
}

/// Whether `path` is one of `files`, under any name.
pub(crate) fn is_one_of(path: &Path, files: &[&Path]) -> bool {
    ordinary_file(path)
        .is_some_and(|named| files.iter().filter_map(|file| ordinary_file(file)).any(|file| file == named))
}

pub(super) fn is_input(output: &Handle, inputs: &[&Path]) -> bool {
    let mut files = inputs.iter().filter_map(|input| ordinary_file(input)).chain(Handle::stdin());
    files.any(|input| input == *output)
}

/// The name at the end of a chain of links. Unlike `canonicalize`, it need not exist.
fn follow_links(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        match fs::read_link(&path) {
            Ok(target) if !is_system_name(&path) => path = folder_of(&path).join(target),
            _ => break,
        }
    }
    path
}

/// Whether `path` names an open descriptor, as `/dev/fd/3` does, or a Windows device, as `NUL` does.
fn is_system_name(path: &Path) -> bool {
    if cfg!(windows) {
        return std::path::absolute(path).is_ok_and(|path| path.to_string_lossy().starts_with(r"\\.\"));
    }
    let folder = folder_of(path).canonicalize().unwrap_or_default();
    folder == Path::new("/dev/fd") || (folder.starts_with("/proc") && folder.ends_with("fd"))
}
