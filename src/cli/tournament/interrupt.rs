//! Ending a run in good order on Ctrl-C, a termination request or a closed terminal.

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Context;

use crate::cli::Exit;
use crate::cli::notice;

pub(super) static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// From now on those signals only set [`INTERRUPTED`].
pub(super) fn catch() -> anyhow::Result<()> {
    // `ctrlc` takes over the hang-up signal as well, which would undo `nohup`.
    let is_under_nohup = ignore_hang_ups();
    ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::Relaxed)).context("cannot catch Ctrl-C")?;
    if is_under_nohup {
        ignore_hang_ups();
    }
    Ok(())
}

/// The exit code of a run that has printed its result, with a word on how to go on if it was cut short.
pub(super) fn exit_code(is_resumable: bool) -> Exit {
    if !INTERRUPTED.load(Ordering::Relaxed) {
        return Exit::Success;
    }
    notice(if is_resumable { "interrupted: add --resume to go on" } else { "interrupted" });
    Exit::Interrupted
}

/// Says whether they were ignored before.
#[cfg(unix)]
#[allow(unsafe_code, reason = "no crate has a safe way to read or ignore a signal")]
fn ignore_hang_ups() -> bool {
    use nix::sys::signal::{SigHandler, Signal, signal};
    // SAFETY: no handler function is installed, and the previous one is never called.
    matches!(unsafe { signal(Signal::SIGHUP, SigHandler::SigIgn) }, Ok(SigHandler::SigIgn))
}

#[cfg(not(unix))]
fn ignore_hang_ups() -> bool {
    false
}
