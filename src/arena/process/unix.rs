//! A child process on Unix: pipes that are polled, and a guard that survives `kill -9` of the runner.

use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use nix::fcntl::{FcntlArg, OFlag, fcntl};
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;

use super::Received;

/// Waits for its input to close, which it does however the runner ends, then kills the engine, any
/// group that the engine has made for itself, and its own group.
const GUARD_SCRIPT: &str = r#"trap '' HUP INT TERM; read -r pid; read -r _
[ -z "$pid" ] || kill -s KILL -- "-$pid" "$pid"; kill -s KILL 0"#;

/// The leader of the engine's process group. A group of its own also keeps Ctrl-C from the engine.
struct Guard(Child);

impl Guard {
    fn spawn() -> io::Result<Self> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", GUARD_SCRIPT]).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let guard = shell.process_group(0).spawn();
        guard.map(Self).map_err(|error| io::Error::other(format!("cannot run /bin/sh to watch it: {error}")))
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        kill_with_group(&mut self.0);
    }
}

pub(super) struct Running {
    pub child: Child,
    guard: Guard,
}

impl Running {
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        let guard = Guard::spawn()?;
        let child = command.process_group(guard.0.id().cast_signed()).spawn()?;
        let mut running = Self { child, guard };
        if let (Some(to_guard), Some(to_engine)) = (&mut running.guard.0.stdin, &running.child.stdin) {
            to_guard.write_all(format!("{}\n", running.child.id()).as_bytes())?;
            fcntl(to_engine, FcntlArg::F_SETFL(OFlag::O_NONBLOCK))?;
        }
        Ok(running)
    }

    /// Fails with `WouldBlock` if the engine has left a pipe's worth of input unread.
    pub fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.child.stdin.as_mut().ok_or(io::ErrorKind::NotConnected)?.write_all(bytes)
    }

    pub fn close_input(&mut self) {
        self.child.stdin = None;
    }

    pub fn receive(&mut self, output: &mut Vec<u8>, wait: Duration) -> Received {
        let Some(stdout) = &mut self.child.stdout else { return Received::Closed };
        let timeout = PollTimeout::try_from(wait.as_micros().div_ceil(1000)).unwrap_or(PollTimeout::MAX);
        if poll(&mut [PollFd::new(stdout.as_fd(), PollFlags::POLLIN)], timeout) != Ok(1) {
            return Received::Nothing;
        }
        let mut chunk = [0; 4096];
        match stdout.read(&mut chunk) {
            Ok(length @ 1..) => {
                output.extend_from_slice(&chunk[..length]);
                Received::Bytes
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => Received::Nothing,
            _ => Received::Closed,
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        kill_with_group(&mut self.child);
    }
}

/// Failures mean that there was no such group, or that the process had already gone.
fn kill_with_group(child: &mut Child) {
    let _ = killpg(Pid::from_raw(child.id().cast_signed()), Signal::SIGKILL);
    let _ = child.kill();
    let _ = child.wait();
}
