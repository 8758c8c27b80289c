//! Going on from an `--out` file, and refusing one that the run cannot answer for.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::common::{Run, flank};
use crate::{WIPEOUT, lines, path_text, random_game, random_positions};

/// A results file in a folder of its own.
struct Results(TempDir);

impl Results {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self) -> PathBuf {
        self.0.path().join("results")
    }

    fn ledger(&self) -> PathBuf {
        self.0.path().join("results.resume")
    }

    fn text(&self) -> String {
        fs::read_to_string(self.path()).unwrap()
    }

    fn run(&self, command: &str, input: &str) -> Run {
        let words: Vec<_> = command.split(' ').collect();
        flank(&[&words[..], &["--threads", "1", "--out", path_text(&self.path())]].concat(), input)
    }

    #[track_caller]
    fn succeed(&self, command: &str, input: &str) -> Run {
        let run = self.run(command, input);
        assert_eq!(run.code, Some(0), "{command}: {}", run.stderr);
        run
    }

    #[track_caller]
    fn assert_refused(&self, command: &str, input: &str, cause: &str) {
        let before = self.text();
        let run = self.run(command, input);
        assert!(run.code == Some(1) && run.stderr.contains(cause), "{command}: {}", run.stderr);
        assert_eq!(self.text(), before, "{command}");
    }
}

#[test]
fn a_changed_record_is_refused_by_its_number() {
    let boards: Vec<_> = random_positions(4, 6).iter().map(ToString::to_string).collect();
    let corrected = boards[1].replacen('O', "X", 1);
    for command in ["solve --json", "solve", "analyze --csv", "explain"] {
        let results = Results::new();
        results.succeed(command, &lines(&boards[..3]));
        results.assert_refused(
            command,
            &lines([&boards[0], &corrected, &boards[2]]),
            "record 2 of the input has changed",
        );
        results.assert_refused(command, &lines(&boards[..2]), "record 3, which this input lacks");
        let before = results.text();
        assert!(results.succeed(command, &lines(&boards)).stderr.contains("results kept: 3"));
        assert!(results.text().len() > before.len() && results.text().starts_with(&before));
    }
}

#[test]
fn a_mended_record_a_new_id_and_a_new_name_are_noticed() {
    let results = Results::new();
    assert_eq!(results.run("analyze --depth 1", "f5\nf5a1\nc4\n").code, Some(1));
    let again = results.run("analyze --depth 1", "f5\nf5a1\nc4\n");
    assert!(
        again.code == Some(1) && again.stderr.contains("illegal move a1") && again.stderr.contains("kept: 2")
    );
    results.assert_refused("analyze --depth 1", "f5\nf5d6\nc4\n", "no result for record 2");

    for (command, key) in [("analyze --json --depth 1", "id"), ("review --depth 1", "black")] {
        let results = Results::new();
        results.succeed(command, &format!(r#"{{"{key}":"Ann","moves":"f5"}}"#));
        results.assert_refused(command, &format!(r#"{{"{key}":"Bob","moves":"f5"}}"#), "record 1");
    }
}

#[test]
fn a_changed_setting_is_refused_by_its_name() {
    let game = random_game(1, 6).transcript();
    for (first, second, name) in [
        (
            "review --json --depth 1 --exact 2",
            "review --json --depth 2 --exact 2",
            "--depth was 1 and is now 2",
        ),
        ("review --depth 1 --exact 2", "review --depth 1 --exact 3 --skip 2", "--skip"),
        ("review --depth 1 --exact 2", "review --depth 1 --exact 2 --no-book", "book"),
        ("analyze --nodes 50", "analyze --nodes 60", "--nodes"),
        ("analyze --level 1", "analyze --level 1 --seed 2", "--seed"),
        ("analyze --json", "analyze --csv", "the layout was JSON and is now CSV"),
        ("analyze --json", "solve --json", "the command"),
        ("solve --wld", "solve", "--wld"),
        ("solve --empties 7", "solve --empties 6-7", "--empties was 7 and is now 6-7"),
        ("solve", "solve --shard 1/2", "--shard"),
    ] {
        let results = Results::new();
        results.succeed(first, &game);
        results.assert_refused(second, &game, name);
        fs::remove_file(results.path()).unwrap();
        results.succeed(second, &game);
    }
}

#[test]
fn what_the_run_did_not_write_is_never_cut_off() {
    let (results, input) = (Results::new(), lines(random_positions(3, 5)));
    results.succeed("solve --json", &input);
    let whole = results.text();
    let first = whole.split_inclusive('\n').next().unwrap();
    for foreign in [
        whole.clone() + "a note",
        whole.replacen("\"empties\":5", "\"empties\":6", 1),
        format!("{first}{{\"index\":2,\"a\":1}}\n"),
    ] {
        fs::write(results.path(), foreign).unwrap();
        results.assert_refused("solve --json", &input, "did not write");
    }
    // As release 0.1.0 left it.
    fs::write(results.path(), &whole[..whole.len() - 9]).unwrap();
    fs::remove_file(results.ledger()).unwrap();
    results.assert_refused("solve --json", &input, "results.resume");
    assert!(!results.ledger().exists());

    fs::write(results.path(), "").unwrap();
    fs::write(results.ledger(), "my career").unwrap();
    results.assert_refused("solve --json", &input, "in the way");
    assert_eq!(fs::read_to_string(results.ledger()).unwrap(), "my career");
}

#[test]
fn a_kill_while_a_receipt_is_written_loses_nothing() {
    let (results, input) = (Results::new(), lines(random_positions(2, 5)));
    results.succeed("solve --json", &input);
    let (whole, ledger) = (results.text(), fs::read(results.ledger()).unwrap());
    fs::write(results.path(), whole.split_inclusive('\n').next().unwrap()).unwrap();
    fs::write(results.ledger(), &ledger[..ledger.len() - 9]).unwrap();
    assert!(results.succeed("solve --json", &input).stderr.contains("kept: 1"));
    assert!(results.succeed("solve --json", &input).stderr.contains("kept: 2"));
}

#[test]
fn results_cut_at_any_byte_or_ending_in_zeros_are_completed() {
    let (results, command, input) = (Results::new(), "analyze --csv --level 1 --seed 1 --hash 1", "f5\nc4\n");
    results.succeed(command, input);
    let (whole, ledger) = (results.text(), fs::read(results.ledger()).unwrap());
    let complete = |text: &[u8], ledger: &[u8], zeros: usize| {
        fs::write(results.path(), [text, &vec![0; zeros]].concat()).unwrap();
        fs::write(results.ledger(), [ledger, &vec![0; zeros]].concat()).unwrap();
        results.succeed(command, input);
        let now = results.text();
        assert!(now.lines().count() == 3 && !now.contains('\0') && now.starts_with(&whole[..20]), "{now:?}");
    };
    for length in 0..=whole.len() {
        complete(&whole.as_bytes()[..length], &ledger, length % 2 * 4096);
    }
    complete(whole.as_bytes(), &ledger, 4096);
    for length in [0, 5, 40] {
        complete(b"", &ledger[..length], 4096);
    }
}

#[test]
fn an_earlier_mismatch_still_fails_the_run() {
    let position = random_game(1, 5).position();
    let (results, input) = (Results::new(), format!("{position}; {}:+63;", position.legal_moves()[0]));
    for _ in 0..2 {
        let run = results.run("solve", &input);
        assert!(run.code == Some(1) && run.stderr.contains("mismatch"), "{}", run.stderr);
    }
}

#[test]
fn totals_cover_the_games_of_the_earlier_run() {
    let games = [WIPEOUT.into(), random_game(1, 50).transcript(), WIPEOUT.into()];
    for command in ["review --depth 1", "review --depth 1 --json --totals"] {
        let (in_steps, at_once) = (Results::new(), Results::new());
        in_steps.succeed(command, &lines(&games[..2]));
        in_steps.succeed(command, &lines(&games));
        at_once.succeed(command, &lines(&games));
        assert_eq!(in_steps.text(), at_once.text());
        fs::write(at_once.path(), at_once.text() + "a note").unwrap();
        at_once.assert_refused(command, &lines(&games), "did not write");
    }
}

#[test]
fn a_ledger_of_version_1_resumes() {
    let (results, stored) =
        (Results::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/resume-v1"));
    fs::copy(stored.join("results"), results.path()).unwrap();
    let ledger = fs::read_to_string(stored.join("results.resume")).unwrap();
    let input = fs::read_to_string(stored.join("input.obf")).unwrap();
    fs::write(results.ledger(), ledger.replace("flank-resume/1", "flank-resume/2")).unwrap();
    results.assert_refused("solve --json", &input, "flank-resume/2");
    fs::write(results.ledger(), ledger).unwrap();
    assert!(results.succeed("solve --json", &input).stderr.contains("results kept: 2"));
    assert_eq!(results.text().lines().count(), 3);
}
