//! The one way to open a file for writing, so that no command destroys what a user has.
//!
//! The rule: an output replaces only a file of its own [`Kind`], and never an irreplaceable one. One
//! record does not replace a collection, and an empty output replaces nothing. `--overwrite` lifts this
//! rule. It does not lift the refusal of an input, a read-only file or a file that is being written.
//!
//! A command opens its outputs before it starts work, and opening changes nothing. A file is later
//! replaced in one step, so that a crash leaves the old one or the new one. A device, a pipe or a
//! stream that the shell opened, such as `/dev/stdout`, is written to as it stands.

mod draft;
mod kind;
mod lock;
mod target;

use std::ffi::OsString;
use std::fs::{File, TryLockError};
use std::io::{self, BufWriter, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use same_file::Handle;

pub(crate) use self::kind::{Content, Kind, Survey};
pub(crate) use self::lock::Lock;
#[cfg(not(windows))]
pub(super) use self::lock::lock_exclusively;
pub(super) use self::target::Target;
use self::target::is_input;
pub(crate) use self::target::is_one_of;

const RETRY_INTERVAL: Duration = Duration::from_millis(20);
/// Windows' error for a file that another process has opened and does not share.
const SHARING_VIOLATION: i32 = 32;

/// Whether the user gave `--overwrite`, which holds for every output of the process.
static OVERWRITES: AtomicBool = AtomicBool::new(false);

pub(crate) fn set_overwrite(is_given: bool) {
    OVERWRITES.store(is_given, Ordering::Relaxed);
}

pub(super) fn overwrites() -> bool {
    OVERWRITES.load(Ordering::Relaxed)
}

/// What writing an output would destroy.
#[derive(Debug, PartialEq, thiserror::Error)]
pub(super) enum Loss {
    #[error("it holds something other than {0}")]
    OtherKind(&'static str),
    #[error("it holds {0} that this command has not read")]
    Irreplaceable(&'static str),
    #[error("it holds several records, and there is only one to write")]
    Collection,
    #[error("there is nothing to write")]
    Everything,
}

/// The rule. `new` is `None` while the output is not yet made.
fn loss(kind: Kind, old: Content, new: Option<Content>) -> Option<Loss> {
    match (old, new) {
        (Content::Nothing, _) => None,
        (Content::Other, _) => Some(Loss::OtherKind(kind.name)),
        _ if kind.is_irreplaceable => Some(Loss::Irreplaceable(kind.name)),
        (_, Some(Content::Nothing)) => Some(Loss::Everything),
        (Content::Several, Some(Content::One)) => Some(Loss::Collection),
        _ => None,
    }
}

/// Applies the rule to `file`, which need not exist.
fn check_loss(file: &Path, kind: Kind, new: Option<&File>) -> Result<(), Cause> {
    if overwrites() || !file.exists() {
        return Ok(());
    }
    let (old, new) = (kind.survey(&File::open(file)?)?, new.map(|new| kind.survey(new)).transpose()?);
    loss(kind, old, new).map_or(Ok(()), |loss| Err(Cause::Loss(loss)))
}

/// Why an output cannot be written.
#[derive(Debug, thiserror::Error)]
#[error("cannot write to {}: {cause}", path.display())]
pub(crate) struct OutputError {
    path: PathBuf,
    cause: Cause,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Cause {
    #[error("it is both an input and the output")]
    IsInput,
    #[error("it is read-only")]
    ReadOnly,
    #[error("it is a folder")]
    Folder,
    #[error("another run is writing to it")]
    Busy,
    #[error("{0}, so it is left as it is. Name another file, or give flank --overwrite")]
    Loss(Loss),
    #[error(transparent)]
    Io(io::Error),
}

impl From<io::Error> for Cause {
    fn from(error: io::Error) -> Self {
        if cfg!(windows) && error.raw_os_error() == Some(SHARING_VIOLATION) {
            Self::Busy
        } else {
            Self::Io(error)
        }
    }
}

impl OutputError {
    pub(super) fn new(path: &Path, cause: impl Into<Cause>) -> Self {
        Self { path: path.to_owned(), cause: cause.into() }
    }

    /// Whether the user named one file as input and output, which is bad usage.
    pub fn is_input(&self) -> bool {
        matches!(self.cause, Cause::IsInput)
    }

    /// Whether another process holds the file's lock.
    pub fn is_busy(&self) -> bool {
        matches!(self.cause, Cause::Busy)
    }

    /// Whether the reader has gone, as after `| head`.
    pub fn is_closed_pipe(&self) -> bool {
        matches!(&self.cause, Cause::Io(error) if error.kind() == ErrorKind::BrokenPipe)
    }
}

impl From<OutputError> for io::Error {
    fn from(error: OutputError) -> Self {
        let kind = if let Cause::Io(cause) = &error.cause { cause.kind() } else { ErrorKind::Other };
        Self::new(kind, error)
    }
}

/// The folder that holds `file`, which is `.` for a bare name.
pub(crate) fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// `file` with `suffix` added to its name.
pub(crate) fn with_suffix(file: &Path, suffix: &str) -> PathBuf {
    let mut name = OsString::from(file);
    name.push(suffix);
    name.into()
}

/// A place that has been found fit to write to.
#[derive(Debug)]
pub(crate) struct Output {
    /// As the user gave it.
    path: PathBuf,
    target: Target,
    /// `None` for an [update](Self::update), which loses nothing.
    kind: Option<Kind>,
}

impl Output {
    /// For output of this `kind`. `inputs` are the files that the command reads, and standard input
    /// always counts as one.
    pub fn replacing(path: &Path, kind: Kind, inputs: &[&Path]) -> Result<Self, OutputError> {
        Self::new(path, Some(kind), inputs)
    }

    /// For a file that the caller reads first, and whose content it keeps in what it writes.
    pub fn update(path: &Path, inputs: &[&Path]) -> Result<Self, OutputError> {
        Self::new(path, None, inputs)
    }

    fn new(path: &Path, kind: Option<Kind>, inputs: &[&Path]) -> Result<Self, OutputError> {
        let find = || -> Result<Target, Cause> {
            let target = Target::find(path, inputs)?;
            if let Target::File(file) = &target {
                check_replaceable(file)?;
                kind.map_or(Ok(()), |kind| check_loss(file, kind, None))?;
            }
            Ok(target)
        };
        let target = find().map_err(|cause| OutputError::new(path, cause))?;
        Ok(Self { path: path.to_owned(), target, kind })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether writing would replace a file, and the user has not given `--overwrite`.
    pub fn is_guarded(&self) -> bool {
        !overwrites() && matches!(&self.target, Target::File(file) if file.exists())
    }

    /// Replaces the file with `bytes`.
    pub fn write(&self, bytes: &[u8]) -> Result<(), OutputError> {
        self.replace(|file| file.write_all(bytes))
    }

    /// Replaces the file with whatever `fill` writes, or leaves it alone if anything fails.
    pub fn replace(&self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), OutputError> {
        let written = match &self.target {
            Target::Stream(stream) => fill_buffered(stream, fill).map_err(Cause::from),
            Target::File(file) => self.replace_file(file, self.scratch_file()?, fill),
        };
        written.map_err(|cause| OutputError::new(&self.path, cause))
    }

    /// `fill` may take hours, so it writes to a nameless file, of which a kill leaves nothing behind.
    fn replace_file(
        &self,
        file: &Path,
        mut scratch: File,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Cause> {
        fill_buffered(&scratch, fill)?;
        self.kind.map_or(Ok(()), |kind| check_loss(file, kind, Some(&scratch)))?;
        scratch.rewind()?;
        Ok(draft::install(&mut scratch, file)?)
    }

    /// A nameless file to gather content in, on the disk that the content is bound for.
    pub fn scratch_file(&self) -> Result<File, OutputError> {
        let file = match &self.target {
            Target::File(file) => tempfile::tempfile_in(folder_of(file)),
            Target::Stream(_) => tempfile::tempfile(),
        };
        file.map_err(|error| OutputError::new(&self.path, error))
    }

    /// Keeps other processes from updating the file, waiting for them for at most `patience`.
    /// To lose nobody's work, read the file after this and write it before the lock is dropped.
    pub fn lock(&self, patience: Duration) -> Result<Lock, OutputError> {
        let Target::File(file) = &self.target else { return Ok(Lock::NONE) };
        // The file itself cannot carry the lock, as every write puts another file in its place.
        let (path, start) = (with_suffix(file, ".lock"), Instant::now());
        loop {
            match Lock::take(&path) {
                Err(Cause::Busy) if start.elapsed() < patience => std::thread::sleep(RETRY_INTERVAL),
                taken => return taken.map_err(|cause| OutputError::new(&self.path, cause)),
            }
        }
    }
}

/// Opens a log, to add to it. Text added to a file of another `kind` would spoil that file.
pub(crate) fn append(path: &Path, kind: Kind, inputs: &[&Path]) -> Result<File, OutputError> {
    let open = || -> Result<File, Cause> {
        match Target::find(path, inputs)? {
            Target::Stream(stream) => Ok(stream),
            Target::File(file) => {
                check_loss(&file, kind, None)?;
                Ok(File::options().append(true).create(true).open(file)?)
            }
        }
    };
    open().map_err(|cause| OutputError::new(path, cause))
}

/// Refuses `flank convert games >> games`, which would read its own results for ever.
pub(crate) fn check_stdout(inputs: &[&Path]) -> Result<(), OutputError> {
    let is_file = |stdout: &Handle| stdout.as_file().metadata().is_ok_and(|found| found.is_file());
    match Handle::stdout() {
        Ok(stdout) if is_file(&stdout) && is_input(&stdout, inputs) => {
            Err(OutputError::new(Path::new("standard output"), Cause::IsInput))
        }
        _ => Ok(()),
    }
}

/// Tries all that a replacement needs, short of making it.
fn check_replaceable(file: &Path) -> Result<(), Cause> {
    // NFS grants a shared lock only on a file that is open for reading.
    match File::options().read(true).write(true).open(file) {
        // A journal, such as the records of a running match, holds this lock.
        Ok(old) if matches!(old.try_lock_shared(), Err(TryLockError::WouldBlock)) => return Err(Cause::Busy),
        Err(error) if error.kind() != ErrorKind::NotFound => return Err(error.into()),
        _ => {}
    }
    let ends_in_separator = file.to_string_lossy().ends_with(std::path::is_separator);
    if file.file_name().is_none() || ends_in_separator {
        return Err(Cause::Folder);
    }
    draft::remove_abandoned(folder_of(file));
    Ok(draft::create_beside(file).map(drop)?)
}

fn fill_buffered(file: &File, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut writer = BufWriter::with_capacity(1 << 16, file);
    fill(&mut writer)?;
    writer.flush()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("kept");
        let output = Output::update(&path, &[]).unwrap();
        assert!(!path.exists());
        output.write(b"old").unwrap();
        let failed = output.replace(|file| {
            file.write_all(b"new")?;
            Err(io::Error::other("disk full"))
        });
        assert!(failed.is_err());
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }

    #[test]
    fn updates_under_the_lock_are_never_lost() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("count");
        let output = Output::update(&path, &[]).unwrap();
        let held = output.lock(Duration::ZERO).unwrap();
        assert!(output.lock(Duration::ZERO).unwrap_err().is_busy());
        drop(held);
        let add_marks = || {
            for _ in 0..5 {
                let _lock = output.lock(Duration::from_secs(600)).unwrap();
                output.write(&[fs::read(&path).unwrap_or_default(), vec![1]].concat()).unwrap();
            }
        };
        std::thread::scope(|scope| (0..3).for_each(|_| drop(scope.spawn(add_marks))));
        assert_eq!(fs::read(&path).unwrap().len(), 15);
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}
