//! Order, shards, resuming and pipes.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::Value;

use crate::common::{FLANK, PYTHON, Run, flank};
use crate::{WIPEOUT, attempt, lines, path_text, random_game, random_positions, succeed};

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(120);

fn start(arguments: &[&str]) -> Child {
    let mut command = Command::new(FLANK);
    command
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

fn replies(child: &mut Child) -> Receiver<String> {
    let (stdout, (sender, receiver)) = (child.stdout.take().unwrap(), channel());
    std::thread::spawn(move || {
        BufReader::new(stdout).lines().try_for_each(|line| sender.send(line.unwrap()))
    });
    receiver
}

fn timeless(run: &Run) -> Vec<Value> {
    let mut rows = run.json_lines();
    rows.iter_mut().for_each(|row| row["seconds"] = Value::Null);
    rows
}

#[test]
fn results_keep_their_order_and_shards_share_them_out() {
    let input = lines((0..3000).map(|seed| random_game(seed, 20 + seed as u32 % 30).transcript()));
    let all = timeless(&succeed("analyze --json --depth 1 --threads 1", &input));
    assert!(all.iter().map(|row| row["index"].as_u64().unwrap()).eq(1..=3000));
    let moves = |rows: &[Value]| {
        rows.iter()
            .map(|row| [&row["index"], &row["move"], &row["score"]].map(Value::clone))
            .collect::<Vec<_>>()
    };
    assert_eq!(moves(&succeed("analyze --json --depth 1 --threads 3", &input).json_lines()), moves(&all));
    let shard = |number| {
        timeless(&succeed(&format!("analyze --json --depth 1 --threads 1 --shard {number}/3"), &input))
    };
    let mut joined: Vec<_> = (1..=3).flat_map(shard).collect();
    joined.sort_by_key(|row| row["index"].as_u64());
    assert_eq!(joined, all);
}

#[test]
fn a_bad_record_keeps_its_number_and_the_rest_run() {
    let run = attempt("analyze --json --depth 1 --threads 2", "f5\nf5a1\nc4\n");
    assert_eq!(run.code, Some(1));
    assert_eq!(run.json_lines().iter().map(|row| row["index"].clone()).collect::<Vec<_>>(), [1, 2, 3]);
    assert!(run.json_lines()[1]["error"].is_string());
}

#[test]
fn each_line_is_answered_before_the_next_is_sent() {
    let mut child = start(&["analyze", "--json", "--depth", "2", "--threads", "2"]);
    let (mut stdin, replies) = (child.stdin.take().unwrap(), replies(&mut child));
    let board = random_game(1, 30).position();
    let questions = [
        "f5".into(),
        board.to_string(),
        format!("{board};\r"),
        "(;GM[2];B[f5])".into(),
        r#"{"moves":"f5"}"#.into(),
        "[Black \"a\"]\n1. f5 *".into(),
        "[Black \"a\"]\n1. f5\n".into(),
        "f5d6".to_string(),
    ];
    for (index, question) in (1..).zip(questions) {
        stdin.write_all(format!("{question}\n").as_bytes()).unwrap();
        let reply = replies.recv_timeout(PATIENCE).expect(&question);
        assert!(reply.starts_with(&format!("{{\"index\":{index},")), "{reply}");
    }
    drop(stdin);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    for command in [
        "analyze --depth 1 --threads 2",
        "solve --threads 1",
        "review --depth 1 --threads 1",
        "convert --to sgf",
    ] {
        let mut child = start(&command.split(' ').collect::<Vec<_>>());
        drop(child.stdout.take());
        let mut stdin = child.stdin.take().unwrap();
        while writeln!(stdin, "{WIPEOUT}").is_ok() {}
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr.as_slice()), (Some(0), &[][..]), "{command}");
    }
}

#[test]
fn a_killed_run_goes_on_from_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scores.jsonl");
    let arguments = ["solve", "--threads", "1", "--out", path_text(&path)];
    let positions = random_positions(10, 8);
    let mut child = start(&arguments);
    child.stdin.as_mut().unwrap().write_all(lines(&positions[..4]).as_bytes()).unwrap();
    let written = || fs::read_to_string(&path).unwrap_or_default();
    let is_ready = |_| {
        std::thread::sleep(PATIENCE / 10_000);
        written().matches('\n').count() == 4
    };
    assert!((0..10_000).any(is_ready));
    let before = written();
    assert!(flank(&arguments, "").stderr.contains("another run"));
    child.kill().unwrap();
    child.wait().unwrap();

    let run = flank(&arguments, lines(&positions));
    assert!(run.code == Some(0) && run.stderr.contains("results kept: 4"), "{}", run.stderr);
    assert!(written().starts_with(&before));
    let resumed = Run { stdout: written(), ..run };
    assert_eq!(timeless(&resumed), timeless(&succeed("solve --json --threads 1", lines(&positions))));
}

#[test]
fn every_layout_resumes_from_any_cut_and_spares_other_files() {
    let ending = |seed| {
        let game = random_game(seed, 5);
        format!("{} {}", game.positions()[game.moves().len() - 2], game.moves()[game.moves().len() - 2])
    };
    let (input, other) = (lines((0..3).map(ending).chain([WIPEOUT.into()])), lines((5..9).map(ending)));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("results");
    for command in [
        "solve --all-moves",
        "solve --wld",
        "analyze --depth 2 --moves 2",
        "analyze --csv --all-moves",
        "analyze --json",
        "review",
        "review --json",
        "review --sgf",
        "review --ggf",
        "explain",
        "explain --json",
    ] {
        let limit: &[&str] = if command.starts_with("review") { &["--depth", "1"] } else { &[] };
        let arguments =
            [&command.split(' ').collect::<Vec<_>>(), limit, &["--threads", "1", "--out", path_text(&path)]]
                .concat();
        let run_from = |old: &str, input: &str| {
            fs::write(&path, old).unwrap();
            (flank(&arguments, input).code, fs::read_to_string(&path).unwrap())
        };
        let (_, whole) = run_from("", &input);
        // Times are what differs.
        let outline = |text: &str| text.replace(|c: char| c.is_ascii_digit() || ".e-".contains(c), "");
        for cut in [3, whole.len() / 3, whole.len() / 2, whole.len() - 1, whole.len()] {
            let (code, resumed) = run_from(&whole[..cut], &input);
            assert_eq!((code, outline(&resumed)), (Some(0), outline(&whole)), "{command} cut at {cut}");
        }
        for (old, input) in [(whole.as_str(), &other), ("my notes", &input), ("my notes\n", &input)] {
            assert_eq!(run_from(old, input), (Some(1), old.to_owned()), "{command}");
        }
    }
}

#[test]
fn the_python_example_outlives_a_bad_question() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/ask_flank.py");
    let Ok(output) = Command::new(PYTHON).args([script, "f5a1", WIPEOUT]).env("FLANK", FLANK).output() else {
        return crate::common::skip("python3 is absent");
    };
    assert_eq!(String::from_utf8_lossy(&output.stdout).trim_end(), format!("{WIPEOUT}: None -64"));
    assert!(String::from_utf8_lossy(&output.stderr).contains("illegal move a1"));
}
