//! Too little memory, too many threads, signals, closed pipes, full disks and absurd clocks.
#![cfg(target_os = "linux")]

mod common;

use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};

use common::{FLANK, flank};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

/// The exit code and all the output of a shell script, in which `$0` is flank.
fn shell(script: &str) -> (Option<i32>, String) {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new("sh");
    let output = command.args(["-c", script, FLANK]).current_dir(&folder).output().unwrap();
    (output.status.code(), String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned())
}

#[test]
fn a_table_larger_than_memory_is_refused_and_the_old_one_kept() {
    let (code, text) = shell(r#"ulimit -v 1000000; "$0" --threads 1 --hash 4000"#);
    assert!(code == Some(1) && text.contains("cannot reserve 4000 MB"), "{text}");
    let (code, text) = shell(
        r#"ulimit -v 1000000; printf 'set_option hash 4000\nget_option hash\ngenmove b\n' | "$0" --threads 1"#,
    );
    assert!(
        code == Some(0) && text.starts_with("? cannot set hash") && text.contains("= 256\n\n= "),
        "{text}"
    );
}

#[test]
fn a_thousand_threads_solve_right() {
    let ending = "OOOOOX--XXXO-O--XXXXXXOX-OXOOOOOOOXOOOOOOOXXOOO-O-XXXO----X-OOO- X";
    let score = |threads| {
        let run = flank(&["solve", "-", "--json", "--one-at-a-time", "--threads", threads], ending);
        run.json_lines()[0]["score"].as_i64().unwrap()
    };
    assert_eq!(score("1000"), score("1"));
}

/// An engine in the middle of an analysis that would never end, and its output.
fn analysing() -> (Child, impl BufRead) {
    let mut command = Command::new(FLANK);
    command.args(["--threads", "2"]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.as_ref().unwrap().write_all(b"analyze 1\n").unwrap();
    let mut output = BufReader::new(child.stdout.take().unwrap());
    output.read_line(&mut String::new()).unwrap();
    (child, output)
}

#[test]
fn signals_end_a_search() {
    for signal in [Signal::SIGTERM, Signal::SIGINT] {
        // A shell starts its background jobs with SIGINT ignored, and children inherit that.
        if signal == Signal::SIGINT && shell("kill -INT $$").0.is_some() {
            common::skip("the tests were started with SIGINT ignored");
            continue;
        }
        let (mut child, _output) = analysing();
        let _input = child.stdin.take();
        kill(Pid::from_raw(child.id() as i32), signal).unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(signal as i32));
    }
}

#[test]
fn closing_either_pipe_ends_a_search_quietly() {
    for close_output in [false, true] {
        let (mut child, output) = analysing();
        let _input = close_output.then(|| child.stdin.take());
        let _output = (!close_output).then_some(output);
        let ended = child.wait_with_output().unwrap();
        assert!(ended.status.success() && ended.stderr.is_empty(), "{ended:?}");
    }
}

#[test]
fn a_full_disk_or_a_read_only_target_is_an_error_that_names_the_file() {
    for target in ["/dev/full", "/proc/version", "/proc/new"] {
        for command in [
            "convert f5 --to sgf --out",
            "analyze f5 --depth 1 --out",
            "review f5d6 --depth 1 --html",
            "explain f5 --depth 1 --svg",
            "openings --count 2 --plies 4 --depth 1 --out",
            "book export --out",
            "train play --games 1 --out",
            "man --out",
        ] {
            let (code, text) = shell(&format!(r#""$0" {command} {target}"#));
            assert!(code == Some(1) && text.contains(target), "{command} {target}: {code:?} {text}");
        }
    }
    for command in
        ["perft 1", "convert f5 --to sgf", "analyze f5 --depth 1", "book export", "completions zsh", ""]
    {
        let (code, text) = shell(&format!(r#"echo name | "$0" {command} > /dev/full"#));
        assert!(code == Some(1) && text.contains("No space left"), "{command}: {code:?} {text}");
    }
}

#[test]
fn absurd_clocks_are_refused_or_survived() {
    for time in ["0", "-1", "NaN", "inf", "1e300", "1e-300", "2147483647"] {
        for command in [
            format!("time_settings {time} {time} 1"),
            format!("time_left black {time} 0"),
            format!("kgs-time_settings fischer {time} {time}"),
            format!("kgs-time_settings byoyomi {time} {time} 1"),
            format!("set_option move-time {time}"),
            format!("set_option move-overhead {time}"),
        ] {
            let run = flank(&["--no-book", "--depth", "3"], format!("{command}\ngenmove black\n"));
            let answer = run.stdout.lines().nth(2).unwrap_or_default();
            assert!(["= d3", "= c4", "= f5", "= e6"].contains(&answer), "{command}: {}", run.stdout);
        }
        let code = flank(&["analyze", "f5", "--depth", "2", &format!("--move-time={time}")], "").code;
        assert_eq!(code, Some(if ["-1", "NaN", "inf", "1e300"].contains(&time) { 2 } else { 0 }), "{time}");
    }
}

#[test]
fn damaged_self_play_games_are_refused_or_the_loss_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games");
    let check = |bytes: &[u8]| {
        std::fs::write(&path, bytes).unwrap();
        flank(&["train", "check", path.to_str().unwrap()], "")
    };
    let whole = include_bytes!("fixtures/selfplay-v1.games");
    let torn = check(&[whole, &whole[12..40]].concat());
    assert!(torn.code == Some(0) && torn.stderr.contains("the last 28 bytes"), "{}", torn.stderr);
    assert_eq!(torn.stdout, check(whole).stdout);
    for place in [0, 8, 12, 15, 16, 20, whole.len() - 1] {
        let mut flipped = whole.to_vec();
        flipped[place] ^= 4;
        let run = check(&flipped);
        assert!(
            run.code == Some(1) && run.stderr.contains(path.to_str().unwrap()),
            "{place}: {}",
            run.stderr
        );
    }
}

#[test]
fn no_output_replaces_or_extends_an_input() {
    let games = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/selfplay-v1.games");
    for command in ["train fit a --out a", "train calibrate a --out ./a", "train check a --log-file=a"] {
        let (_, text) = shell(&format!(
            r#"cp '{games}' a; "$0" {command}; echo "code $?"; cmp a '{games}' && echo whole"#
        ));
        assert!(text.starts_with("code 2\nwhole\n"), "{command}: {text}");
    }
}

#[test]
fn self_play_keeps_its_time_limit_at_any_depth() {
    let (code, text) = shell(r#""$0" train play --time 0.1 --depth 20 --exact 24 --out a"#);
    assert_eq!((code, text.as_str()), (Some(0), "0 games\n"));
}
