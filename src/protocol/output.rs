//! The controller's end of standard output.

use std::fmt::Display;
use std::io::{self, Write};

use crate::search::Cancel;

/// Writes `text` and a line feed in one piece, at once, from any thread.
pub(super) fn send(text: impl Display) -> io::Result<()> {
    let line = format!("{text}\n");
    log::debug!("< {}", line.trim_end());
    let mut stdout = io::stdout().lock();
    stdout.write_all(line.as_bytes())?;
    stdout.flush()
}

/// Sends from inside a search, and stops the search if nobody is reading. The caller meets the same
/// error when it sends its answer.
pub(super) fn stream(text: impl Display, cancel: &Cancel) {
    if send(text).is_err() {
        cancel.cancel();
    }
}

/// Blocks until nobody reads standard output. Returns `false` where that cannot be known.
pub(super) fn wait_until_closed() -> bool {
    #[cfg(unix)]
    {
        use std::os::fd::AsFd;

        use nix::poll::{PollFd, PollFlags, PollTimeout, poll};

        let stdout = io::stdout();
        let mut watched = [PollFd::new(stdout.as_fd(), PollFlags::empty())];
        while poll(&mut watched, PollTimeout::NONE) == Err(nix::errno::Errno::EINTR) {}
        watched[0].revents().is_some_and(|events| events.intersects(PollFlags::POLLERR | PollFlags::POLLHUP))
    }
    #[cfg(not(unix))]
    false
}
