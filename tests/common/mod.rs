//! Running the real binary through pipes.
#![allow(dead_code, reason = "each test program uses its own part of this")]

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use flank::Game;

pub const FLANK: &str = env!("CARGO_BIN_EXE_flank");
pub const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    /// Standard output as one JSON value a line.
    pub fn json_lines(&self) -> Vec<serde_json::Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).expect(line)).collect()
    }
}

/// A game of random moves, stopped at `empties` unless it ends sooner.
pub fn random_game(seed: u64, empties: u32) -> Game {
    let (mut rng, mut game) = (fastrand::Rng::with_seed(seed), Game::new());
    while game.position().empties() > empties
        && let Some(played) = rng.choice(game.position().legal_moves())
    {
        game.play(played).unwrap();
    }
    game
}

/// Runs `flank` to its end with `input` on standard input.
pub fn flank(arguments: &[&str], input: impl AsRef<[u8]>) -> Run {
    let mut child = Command::new(FLANK)
        .args(arguments)
        .env_remove("RUST_LOG")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
    let output = std::thread::scope(|scope| {
        // The program may end without reading it all.
        scope.spawn(move || stdin.write_all(input).ok());
        child.wait_with_output().unwrap()
    });
    Run {
        code: output.status.code(),
        stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
        stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
    }
}

/// A file of outside data, kept beside the checkout. Without it, says that the test is skipped.
pub fn shared(name: &str) -> Option<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(name);
    if !path.exists() {
        skip(&format!("../shared/{name} is absent"));
    }
    path.exists().then_some(path)
}

/// Says why a test cannot run here. With `FLANK_NO_SKIPS` set, as in `.ci/run`, the test fails instead.
pub fn skip(reason: &str) {
    assert!(std::env::var_os("FLANK_NO_SKIPS").is_none(), "FLANK_NO_SKIPS is set, but {reason}");
    // Written directly, because the test harness hides what eprintln prints.
    writeln!(std::io::stderr(), "skipped: {reason}").ok();
}
