//! Solves that are too large for minimax: on many threads, with progress, and shared among processes.

mod common;

use std::path::Path;

use common::{Run, flank};

/// From flank's own games, with 18 to 22 empties. Edax 4.5.6 confirms each score and move.
const ENDGAMES: &str = include_str!("fixtures/endgames.obf");
/// The fourth of them, whose score is +2.
const PLAN: &str = include_str!("fixtures/plan-v1.jsonl");
const PROOFS: &str = include_str!("fixtures/subtrees-v1.jsonl");

fn endgame(index: usize) -> (&'static str, i64) {
    let line = ENDGAMES.lines().nth(index).unwrap();
    (&line[..66], line[71..].trim_end_matches(';').parse().unwrap())
}

/// Runs a command whose words hold no spaces, with `@` standing for `folder`.
fn run_in(folder: &Path, command: &str, input: &str) -> Run {
    let words: Vec<_> = command.split(' ').map(|word| word.replace('@', folder.to_str().unwrap())).collect();
    flank(&words.iter().map(String::as_str).collect::<Vec<_>>(), input)
}

fn folder_with(plan: &str, proofs: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("plan"), plan).unwrap();
    std::fs::write(folder.path().join("proofs"), proofs).unwrap();
    folder
}

fn merged_score(folder: &Path) -> serde_json::Value {
    let run = run_in(folder, "merge @/plan @/proofs --json", "");
    assert_eq!(run.code, Some(0), "{}", run.stderr);
    run.json_lines()[0]["score"].clone()
}

#[test]
fn larger_endgames_get_their_known_scores_on_one_thread_and_on_many() {
    for flags in [["--threads", "1", "--hash", "64"], ["--threads", "12", "--hash", "1"]] {
        let run = flank(&[&["solve", "--one-at-a-time"], &flags[..]].concat(), ENDGAMES);
        assert!(run.stdout.contains("10 solved, 10 checked, 0 wrong"), "{}{}", run.stdout, run.stderr);
    }
}

#[test]
fn a_long_solve_shows_its_pass_move_and_speed_on_standard_error() {
    let (position, score) = endgame(7);
    let run = flank(&["solve", "--json", "--threads", "1", "--progress", "0.001"], position);
    assert_eq!(run.json_lines()[0]["score"], score);
    let shows =
        |words: [&str; 3]| run.stderr.lines().any(|line| words.iter().all(|word| line.contains(word)));
    assert!(shows(["record 1: exact iteration", ", move ", "M nodes/s"]), "{}", run.stderr);
    assert_eq!(flank(&["solve", "--threads", "1", "--progress", "0"], position).stderr, "");
}

#[test]
fn virtual_time_repeats_exactly_and_accounts_for_every_thread() {
    let folder = folder_with(endgame(1).0, "");
    let bench = |threads| {
        run_in(folder.path(), &format!("bench @/plan --virtual-time --threads {threads}"), "").stdout
    };
    let number = |line: &str, before: &str| -> f64 {
        line.split(before).next().unwrap().split_whitespace().last().unwrap().parse().unwrap()
    };
    let (one, four) = (bench(1), bench(4));
    assert_eq!(four, bench(4));
    let speed_up = number(&one, " s\n") / number(&four, " s\n");
    assert!(speed_up > 1.5 && speed_up < 4.5, "{one}{four}");

    let threads: Vec<_> = four.lines().filter(|line| line.starts_with("thread ")).collect();
    assert!(
        threads.len() == 4 && threads.iter().all(|line| (30.0..=100.0).contains(&number(line, " % busy")))
    );
    let nodes: f64 = threads.iter().map(|line| number(line, " nodes")).sum();
    assert!(four.contains(&format!("\nnodes: {nodes}\n")), "{four}");
}

#[test]
fn shards_of_one_position_merge_into_its_exact_score() {
    for (index, plies) in [(0, 4), (2, 3), (5, 2)] {
        let (folder, (position, score)) = (tempfile::tempdir().unwrap(), endgame(index));
        let run = |command: &str, input| run_in(folder.path(), command, input);
        assert_eq!(run(&format!("split --plies {plies} --out @/plan"), position).code, Some(0));
        let round = |_| {
            for shard in 1..=3 {
                let solved = run(&format!("solve --plan @/plan --shard {shard}/3 --out @/{shard}"), "");
                assert_eq!((solved.code, solved.stdout.as_str()), (Some(0), ""), "{}", solved.stderr);
            }
            Some(run("merge @/plan @/1 @/2 @/3 --json", "")).filter(|merged| merged.code != Some(3))
        };
        let merged = (0..10).find_map(round).unwrap();
        assert_eq!(merged.json_lines()[0]["score"], score, "{}", merged.stderr);
    }
}

#[test]
fn a_killed_shard_loses_only_the_subtree_in_hand() {
    let kept = PROOFS.lines().take(4).map(|line| format!("{line}\n")).collect::<String>();
    let folder = folder_with(PLAN, &PROOFS[..kept.len() + 30]);
    let unfinished = run_in(folder.path(), "merge @/plan @/proofs", "");
    assert_eq!((unfinished.code, unfinished.stdout.as_str()), (Some(3), ""));
    let left = PLAN.lines().count() - 4;
    assert!(unfinished.stderr.contains(&format!("no result yet for {left} of")), "{}", unfinished.stderr);

    let resumed = run_in(folder.path(), "solve --plan @/plan --out @/proofs", "");
    assert!(resumed.stderr.contains(&format!("proved {left} subtrees")), "{}", resumed.stderr);
    assert!(std::fs::read_to_string(folder.path().join("proofs")).unwrap().starts_with(&kept));
    assert_eq!(merged_score(folder.path()), 2);
}

#[test]
fn a_plan_that_falls_short_gains_the_subtrees_that_it_needs() {
    let header = PLAN.lines().next().unwrap();
    let folder = folder_with(header, "");
    let short = run_in(folder.path(), "merge @/plan @/proofs", "");
    assert!(short.code == Some(3) && short.stderr.contains("has gained"), "{}", short.stderr);
    assert_eq!(run_in(folder.path(), "solve --plan @/plan --out @/proofs", "").code, Some(0));
    assert_eq!(merged_score(folder.path()), 2);
}

#[test]
fn version_1_files_merge_also_as_windows_saves_them() {
    assert_eq!(merged_score(folder_with(PLAN, PROOFS).path()), 2);
    let saved = |text: &str| format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n"));
    assert_eq!(merged_score(folder_with(&saved(PLAN), &saved(PROOFS)).path()), 2);
}

#[test]
fn foreign_or_damaged_results_are_named_and_left_whole() {
    let last = PROOFS.lines().last().unwrap();
    let claim = |lower, upper| {
        let position = &last[..last.find("\"lower\"").unwrap()];
        format!("{position}\"lower\":{lower},\"upper\":{upper},\"nodes\":1,\"seconds\":0}}\n")
    };
    for (proofs, cause) in [
        (PROOFS.replace("subtrees/1", "subtrees/2"), "line 1: its format is \"flank-subtrees/2\""),
        (PROOFS.replace("\"plies\":2", "\"plies\":4"), "line 1: it is for another position"),
        ("my notes".into(), "line 1: expected the header"),
        (PROOFS.replacen("\"lower\"", "\"low\"", 1), "line 2: missing field `lower`"),
        (PROOFS.to_owned() + &claim(3, 64), "no game ends with a score of 3"),
        (PROOFS.to_owned() + &claim(64, 64) + &claim(-64, -64), "contradicts"),
    ] {
        let folder = folder_with(PLAN, &proofs);
        for command in ["merge @/plan @/proofs", "solve --plan @/plan --out @/proofs"] {
            let run = run_in(folder.path(), command, "");
            assert!(run.code == Some(1) && run.stderr.contains(cause), "{command}: {}", run.stderr);
        }
        assert_eq!(std::fs::read_to_string(folder.path().join("proofs")).unwrap(), proofs);
    }
}

#[test]
fn a_plan_is_for_one_position_and_is_never_its_own_result() {
    let folder = folder_with(PLAN, "");
    for (command, input, code, cause) in [
        ("split --out @/new", ENDGAMES, 1, "more than one position"),
        ("split f5 --out @/new", "", 1, "at most 44"),
        ("solve --plan @/plan --out @/plan", "", 2, "input"),
        ("solve --plan @/plan", "", 2, "--out"),
    ] {
        let run = run_in(folder.path(), command, input);
        assert!(run.code == Some(code) && run.stderr.contains(cause), "{command}: {}", run.stderr);
    }
    assert!(!folder.path().join("new").exists());
}
