//! A conversation with a running `flank`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use crate::common::{FLANK, flank};

/// Long enough for any loaded machine: it turns a hang into a failure, and measures nothing.
const PATIENCE: Duration = Duration::from_secs(60);

fn arguments(flags: &str) -> Vec<&str> {
    flags.split_whitespace().chain(["--hash", "4"]).chain(threads(flags)).collect()
}

fn threads(flags: &str) -> Vec<&'static str> {
    if flags.contains("--threads") || flags.contains("-n ") { vec![] } else { vec!["--threads", "1"] }
}

/// All that a clean run writes in answer to `input`.
pub fn script(flags: &str, input: impl AsRef<[u8]>) -> String {
    let run = flank(&arguments(flags), input);
    assert_eq!((run.code, run.stderr.as_str()), (Some(0), ""), "{}", run.stdout);
    run.stdout
}

/// The answers to a GTP script.
pub fn gtp_script(flags: &str, input: impl AsRef<[u8]>) -> Vec<String> {
    script(flags, input).split_terminator("\n\n").map(String::from).collect()
}

pub struct Talk {
    child: Child,
    lines: Receiver<String>,
}

impl Talk {
    pub fn start(flags: &str) -> Self {
        let mut command = Command::new(FLANK);
        command.args(arguments(flags)).env_remove("RUST_LOG").stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let (sender, lines) = channel();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        std::thread::spawn(move || stdout.lines().try_for_each(|line| sender.send(line.unwrap())));
        Self { child, lines }
    }

    pub fn send(&mut self, text: impl AsRef<[u8]>) {
        self.child.stdin.as_mut().unwrap().write_all(&[text.as_ref(), b"\n"].concat()).unwrap();
    }

    pub fn line(&mut self) -> String {
        self.lines.recv_timeout(PATIENCE).expect("a line")
    }

    /// The lines before `last`, which is read too.
    pub fn until(&mut self, last: &str) -> Vec<String> {
        std::iter::repeat_with(|| self.line()).take_while(|line| line != last).collect()
    }

    /// The rest of the first line that starts with `prefix`.
    pub fn after(&mut self, prefix: &str) -> String {
        std::iter::repeat_with(|| self.line())
            .find_map(|line| Some(line.strip_prefix(prefix)?.into()))
            .unwrap()
    }

    /// Sends a GTP command and reads its answer.
    pub fn ask(&mut self, command: impl AsRef<[u8]>) -> String {
        self.send(command);
        self.until("").join("\n")
    }

    /// The text of an answer that must be a success.
    #[track_caller]
    pub fn ok(&mut self, command: &str) -> String {
        let answer = self.ask(command);
        answer.strip_prefix('=').unwrap_or_else(|| panic!("{command}: {answer}")).trim().into()
    }

    /// Ends the input, and returns what is written before a clean exit.
    pub fn finish(mut self) -> Vec<String> {
        drop(self.child.stdin.take());
        let mut rest = Vec::new();
        loop {
            match self.lines.recv_timeout(PATIENCE) {
                Ok(line) => rest.push(line),
                Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) => panic!("still running after the end of input"),
            }
        }
        assert!(self.child.wait().unwrap().success());
        rest
    }
}

impl Drop for Talk {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}
