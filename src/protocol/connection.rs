//! The two directions of a conversation with a controller: a GUI, a match runner or a person.

use std::io::{self, Read, Write};

use super::inbox::Inbox;
use super::outbox::Outbox;

pub(crate) struct Connection {
    pub(super) inbox: Inbox,
    pub(super) outbox: Outbox,
}

impl Connection {
    /// Starts reading `input`. Once that has ended, `wait_until_unread` is called on the reading
    /// thread; if it returns true, the controller has left and every search stops.
    pub fn new(
        input: impl Read + Send + 'static,
        output: impl Write + Send + 'static,
        wait_until_unread: fn() -> bool,
    ) -> io::Result<Self> {
        Ok(Self { inbox: Inbox::start(input, wait_until_unread)?, outbox: Outbox::new(output) })
    }

    /// Standard input and output, for a program.
    pub fn stdio() -> io::Result<Self> {
        Self::new(io::stdin(), io::stdout(), wait_until_stdout_is_closed)
    }

    /// Standard input and output, for a person. Colours are switched on in a Windows console.
    pub fn console() -> io::Result<Self> {
        Self::new(io::stdin(), anstream::stdout(), wait_until_stdout_is_closed)
    }

    /// The lines of `input`, from a controller that has left: every search stops at once.
    #[cfg(feature = "fuzzing")]
    pub fn abandoned(input: &[u8]) -> Self {
        Self { inbox: Inbox::abandoned(input), outbox: Outbox::new(io::sink()) }
    }
}

/// Blocks until nobody reads standard output. Returns false where that cannot be known.
#[cfg(unix)]
fn wait_until_stdout_is_closed() -> bool {
    use std::os::fd::AsFd;
    use std::time::Duration;

    use nix::errno::Errno;
    use nix::poll::{PollFd, PollFlags, PollTimeout, poll};

    let stdout = io::stdout();
    loop {
        // macOS reports a closed pipe only to a poll that asks whether it can write. An open pipe
        // answers that at once, so the question has to be repeated rather than waited on.
        let mut watched = [PollFd::new(stdout.as_fd(), PollFlags::POLLOUT)];
        let outcome = poll(&mut watched, PollTimeout::ZERO);
        let events = watched[0].revents().unwrap_or(PollFlags::POLLNVAL);
        if events.intersects(PollFlags::POLLERR | PollFlags::POLLHUP) {
            return true;
        } else if events.contains(PollFlags::POLLNVAL) || outcome.is_err_and(|error| error != Errno::EINTR) {
            return false;
        }
        std::thread::sleep(Duration::from_millis(100));
    }
}

#[cfg(not(unix))]
fn wait_until_stdout_is_closed() -> bool {
    false
}
