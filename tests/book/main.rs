//! `flank book`, through the real binary.

#[path = "../common/mod.rs"]
mod common;
mod foreign;
mod lines;

use std::collections::HashSet;
use std::process::{Command, Stdio};
use std::time::Duration;

use common::{FLANK, Run, flank, random_game};
use flank::{Book, Cancel, Engine, Game, Limits, Options, Position};
use serde_json::Value;

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/book-v1.bin");
/// After these moves Black has to pass.
const TO_A_PASS: &str = "d3c3b3b2f5a3a1c1";

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn file(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().to_owned()
    }
}

fn book(arguments: &[&str]) -> Run {
    flank(&[&["book"], arguments].concat(), "")
}

fn succeed(arguments: &[&str]) -> Run {
    let run = book(arguments);
    assert_eq!((run.code, run.stderr.as_str()), (Some(0), ""), "{arguments:?}");
    run
}

fn build_arguments<'a>(file: &'a str, flags: &'a str) -> Vec<&'a str> {
    let threads = if flags.contains("--threads") { "" } else { "--threads 1" };
    ["build", file].into_iter().chain(flags.split_whitespace()).chain(threads.split_whitespace()).collect()
}

fn build(file: &str, flags: &str) -> String {
    succeed(&build_arguments(file, flags)).stdout
}

fn export(file: &str) -> Vec<Value> {
    succeed(&["export", "--book", file]).json_lines()
}

fn bytes(file: &str) -> Vec<u8> {
    std::fs::read(file).unwrap()
}

#[test]
fn a_built_book_exports_legal_lines_and_sorted_moves() {
    let folder = Folder::new();
    let file = folder.file("a.book");
    assert!(build(&file, "--positions 80 --depth 2").starts_with("80 positions, depth 2;"));
    let entries = export(&file);
    let boards: HashSet<_> = entries.iter().map(|entry| entry["board"].as_str().unwrap()).collect();
    assert_eq!((entries.len(), boards.len()), (80, 80));
    for entry in &entries {
        let mut game = Game::new();
        for name in entry["opening"].as_str().unwrap().as_bytes().chunks(2) {
            game.play(str::from_utf8(name).unwrap().parse().unwrap()).unwrap();
        }
        assert_eq!(entry["board"], game.position().to_string());
        let moves = entry["moves"].as_array().unwrap();
        assert!(!moves.is_empty() && moves.is_sorted_by_key(|scored| -scored["score"].as_f64().unwrap()));
        for scored in moves {
            game.position().play(scored["move"].as_str().unwrap().parse().unwrap()).unwrap();
        }
    }
    let out = folder.file("a.jsonl");
    succeed(&["export", "--book", &file, "--out", &out]);
    assert_eq!(bytes(&out), succeed(&["export", "--book", &file]).stdout.into_bytes());
    assert_eq!(build(&file, "--positions 80 --depth 2"), "80 positions, depth 2; searches made: 0\n");
}

#[test]
fn ten_thousand_positions_take_a_quarter_of_a_megabyte() {
    let folder = Folder::new();
    let sizes = [10, 110].map(|positions| {
        let file = folder.file("a.book");
        build(&file, &format!("--positions {positions} --depth 1"));
        bytes(&file).len()
    });
    assert!(sizes[0] + 100 * (sizes[1] - sizes[0]) < 250_000);
}

#[test]
fn a_killed_build_resumes_to_the_same_book_on_any_number_of_threads() {
    let folder = Folder::new();
    let (killed, whole) = (folder.file("killed.book"), folder.file("whole.book"));
    let mut child = Command::new(FLANK)
        .arg("book")
        .args(build_arguments(&killed, "--time 600 --depth 4"))
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    // Every look at the file while it is being replaced must find a whole book.
    let size = || {
        let shown = std::fs::exists(&killed).unwrap().then(|| book(&["show", "--book", &killed]));
        shown.map_or(Some(0), |shown| shown.stdout.split([' ', ',']).next()?.parse::<usize>().ok())
    };
    while size() == Some(0) && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(100));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    let saved = size().unwrap();
    assert!(saved > 0);
    let flags = format!("--positions {} --depth 4", saved + 100);
    build(&killed, &flags);
    build(&whole, &format!("{flags} --threads 2"));
    assert!(bytes(&killed) == bytes(&whole));
}

#[test]
fn the_time_limit_ends_a_search_and_keeps_nothing_of_it() {
    let folder = Folder::new();
    assert_eq!(build(&folder.file("a.book"), "--time 0.05 --depth 60"), "0 positions; searches made: 0\n");
}

#[test]
fn a_refresh_deepens_every_leaf_once() {
    let folder = Folder::new();
    let file = folder.file("a.book");
    build(&file, "--positions 30 --depth 1");
    assert!(build(&file, "--positions 40 --depth 2").starts_with("40 positions, depths 1 to 2;"));
    assert!(build(&file, "--refresh --depth 3").starts_with("40 positions, depth 3;"));
    assert!(export(&file).iter().all(|entry| entry["depth"] == 3));
    assert!(build(&file, "--refresh --depth 2").ends_with("depth 3; searches made: 0\n"));
}

#[test]
fn a_deep_leaf_has_the_mean_of_the_last_iterations_and_a_solved_one_its_exact_score() {
    let folder = Folder::new();
    let mut engine = Engine::new(&Options::default().threads(1)).unwrap();
    for (empties, depth, averaged) in [(40, 10, 1), (39, 14, 2), (38, 19, 4), (14, 14, 1)] {
        let file = folder.file(&format!("{empties}.book"));
        let board = random_game(1, empties).position().to_string();
        succeed(&["build", &file, "--from", &board, "--positions", "1", "--depth", &depth.to_string()]);
        let entry = export(&file).remove(0);
        let position: Position = entry["board"].as_str().unwrap().parse().unwrap();
        let mut scores = Vec::new();
        engine.clear();
        engine.search_with(&position, &Limits::default().depth(depth), &Cancel::new(), |report| {
            scores.push(report.best().score.discs());
        });
        let mean = scores.iter().rev().take(averaged).sum::<f64>() / averaged as f64;
        assert!((entry["score"].as_f64().unwrap() - mean).abs() < 0.01, "{entry} after {scores:?}");
    }
}

#[test]
fn a_refresh_notices_other_weights() {
    let folder = Folder::new();
    let (file, other) = (folder.file("a.book"), folder.file("other.weights"));
    let mut weights = flank_weights::FILE.to_vec();
    weights.truncate(weights.len() - 4);
    let middle = weights.len() / 2;
    weights[middle] ^= 1;
    weights.extend(crc32fast::hash(&weights).to_le_bytes());
    std::fs::write(&other, weights).unwrap();
    build(&file, "--positions 1 --depth 1");
    let refresh = [build_arguments(&file, "--refresh --depth 1"), vec!["--weights", &other]].concat();
    assert!(succeed(&refresh).stdout.ends_with("searches made: 1\n"));
    assert!(succeed(&refresh).stdout.ends_with("searches made: 0\n"));
}

#[test]
fn a_merge_holds_the_positions_of_both_books() {
    let folder = Folder::new();
    let (first, second) = (folder.file("a.book"), folder.file("b.book"));
    build(&first, "--from f5d6 --positions 20 --depth 2");
    build(&second, "--from f5f6 --plies 3 --positions 5 --depth 1");
    // They share the start and the position after one move.
    assert!(succeed(&["merge", &first, &second, "--out", &first]).stdout.starts_with("23 positions"));
    let shown = succeed(&["show", "f5", "--book", &first]).stdout;
    assert!(shown.contains("\nd6 ") && shown.contains("\nf6 "), "{shown}");
}

#[test]
fn builds_on_one_file_end_and_keep_all_their_work() {
    let folder = Folder::new();
    let file = folder.file("a.book");
    let openings = ["f5d6c3d3c4", "f5f6e6f4e3", "f5f4e3"];
    std::thread::scope(|scope| {
        for opening in openings {
            let file = &file;
            scope.spawn(move || build(file, &format!("--from {opening} --time 1 --depth 3")));
        }
    });
    for opening in openings {
        let shown = succeed(&["show", opening, "--book", &file]).stdout;
        assert!(shown.contains("to move"), "{shown}");
    }
}

#[test]
fn a_book_grows_from_games_and_names_a_bad_one() {
    let folder = Folder::new();
    let (file, games) = (folder.file("a.book"), folder.file("games.txt"));
    std::fs::write(&games, "f5d6c3d3c4\ne6f4c3c4d3\nf5f6e6f4\n").unwrap();
    let flags = format!("--games {games} --depth 1");
    assert!(build(&file, &format!("{flags} --min-games 2")).starts_with("6 positions"));
    assert!(build(&file, &format!("{flags} --plies 2")).starts_with("7 positions"));
    assert!(build(&file, &flags).starts_with("9 positions"));
    assert!(build(&file, &format!("{flags} --positions 20")).starts_with("20 positions"));

    std::fs::write(&games, "f5f4e3f6\nf5d6a1a2\nf5d6c5f4\n").unwrap();
    let other = folder.file("b.book");
    let run = book(&build_arguments(&other, &flags));
    assert!(run.code == Some(1) && run.stderr.contains("games.txt:2"), "{}", run.stderr);
    assert!(run.stdout.starts_with("8 positions"), "{}", run.stdout);
    assert_ne!(book(&build_arguments(&games, &flags)).code, Some(0));
    assert!(bytes(&games).starts_with(b"f5f4"));
}

#[test]
fn a_book_takes_the_variations_of_a_game_and_counts_the_game_once() {
    let folder = Folder::new();
    let (file, games) = (folder.file("a.book"), folder.file("games.pgn"));
    std::fs::write(&games, "[Event \"Notes\"]\n\n1. f5 d6 (1... f6 2. e6) 2. c3 *\n").unwrap();
    let flags = format!("--games {games} --depth 1");
    assert!(build(&file, &format!("{flags} --min-games 2")).starts_with("1 position,"));
    assert!(build(&file, &flags).starts_with("6 positions"));
}

#[test]
fn a_deep_book_keeps_its_depth_unless_it_is_told_another() {
    let folder = Folder::new();
    let file = folder.file("a.book");
    build(&file, "--positions 2 --depth 17");
    assert!(build(&file, "--positions 3").starts_with("3 positions, depth 17;"));
    assert!(build(&file, "--positions 4 --depth 2").contains("depths 2 to 17"));
}

#[test]
fn a_missing_book_is_not_refreshed() {
    let folder = Folder::new();
    let file = folder.file("a.book");
    let run = book(&build_arguments(&file, "--refresh"));
    assert!(run.code == Some(1) && run.stderr.contains("a.book"), "{}", run.stderr);
    assert!(!std::fs::exists(&file).unwrap());
}

#[test]
fn an_openings_name_may_be_typed_loosely_and_a_wrong_one_gets_a_suggestion() {
    for (typed, name) in
        [("rose bill", "Rose-Bill"), ("Comp’Oth", "Comp'Oth"), ("lightning-bolt", "Lightning Bolt")]
    {
        assert_eq!(succeed(&["show", typed]).stdout, succeed(&["show", name]).stdout);
    }
    for (typed, name) in
        [("tigre", "Tiger"), ("iwasaki", "Iwasaki Variation"), ("diagonal opening", "Diagonal")]
    {
        let run = book(&["show", typed]);
        assert!(run.code == Some(1) && run.stderr.ends_with(&format!("opening {name}?\n")), "{}", run.stderr);
    }
    for typed in ["tiger.pgn", "games"] {
        assert!(!book(&["show", typed]).stderr.contains('?'));
    }
}

#[test]
fn show_takes_a_position_in_any_form() {
    let folder = Folder::new();
    let game = folder.file("game.sgf");
    std::fs::write(&game, "(;GM[2]SZ[8];B[fe])").unwrap();
    assert_eq!(succeed(&["show", "start"]).stdout, succeed(&["show"]).stdout);
    assert_eq!(succeed(&["show", "tiger"]).stdout, succeed(&["show", "f5d6c3d3c4"]).stdout);
    assert_eq!(succeed(&["show", &game]).stdout, succeed(&["show", "f5"]).stdout);
}

#[test]
fn an_export_onto_its_own_book_is_refused() {
    let folder = Folder::new();
    let file = folder.file("a.book");
    std::fs::copy(FIXTURE, &file).unwrap();
    let run = book(&["export", "--book", &file, "--out", &file]);
    assert!(run.code != Some(0) && run.stderr.contains("a.book"), "{}", run.stderr);
    assert_eq!(bytes(&file), bytes(FIXTURE));
}

#[test]
fn a_version_1_book_is_read() {
    let shown = succeed(&["show", TO_A_PASS, "--book", FIXTURE]).stdout;
    assert_eq!(shown, "12 positions, depth 2\nblack to move\nmove   score  line\npass   +4.38  pass f6 c4\n");
    assert_eq!(export(FIXTURE).len(), 12);
    let outside = succeed(&["show", "f5d6c3d3c4", "--book", FIXTURE]).stdout;
    assert!(outside.ends_with("the position is not in the book\n"));
    let by_board = succeed(&["show", &Position::START.to_string(), "--book", FIXTURE, "--json"]);
    assert_eq!(by_board.json_lines(), export(FIXTURE)[..1]);
}

#[test]
fn a_file_of_each_later_version_is_read() {
    for name in ["book-v2.bin", "book-packed-v1.bin"] {
        assert_eq!(export(&FIXTURE.replace("book-v1.bin", name)), export(FIXTURE), "{name}");
    }
}

#[test]
fn a_version_1_book_and_a_copy_of_the_built_in_one_can_be_grown() {
    let folder = Folder::new();
    let (old, copy) = (folder.file("old.book"), folder.file("copy.book"));
    std::fs::copy(FIXTURE, &old).unwrap();
    assert!(build(&old, "--positions 20 --depth 2").starts_with("20 positions, depth 2;"));

    succeed(&["merge", "--built-in", "--out", &copy]);
    assert!(Book::load(&copy).unwrap() == Book::built_in());
    let before = bytes(&copy);
    build(&copy, &format!("--from {TO_A_PASS} --depth 1 --positions {}", Book::built_in().len() + 20));
    assert_eq!(Book::load(&copy).unwrap().len(), Book::built_in().len() + 20);
    assert!(bytes(&copy)[24..].starts_with(&before[24..]), "the save has to append");
}

#[test]
fn a_merge_replaces_no_book_that_it_does_not_hold() {
    let folder = Folder::new();
    let other = folder.file("other.book");
    build(&other, "--positions 30 --depth 1");
    let (before, run) = (bytes(&other), book(&["merge", FIXTURE, "--out", &other]));
    assert!(
        run.code != Some(0) && run.stderr.contains("other.book") && bytes(&other) == before,
        "{}",
        run.stderr
    );
}

#[test]
fn a_bad_book_is_refused_by_name_and_left_alone() {
    let folder = Folder::new();
    let (file, out, good) = (folder.file("bad.book"), folder.file("out.book"), bytes(FIXTURE));
    let changed = |place: usize| [&good[..place], &[good[place] ^ 4], &good[place + 1..]].concat();
    for (content, cause) in [
        (b"XADEKOOB".to_vec(), "it is an Edax book, but it is truncated in its header"),
        (Vec::new(), "it is not a flank book, nor one of Edax or Egaroucid"),
        (changed(8), "it has format version 5, and this flank reads version 2"),
        (good[..100].to_vec(), "it is truncated"),
        (changed(100), "it is corrupt"),
        ([&good[..], b"x"].concat(), "it is corrupt"),
    ] {
        std::fs::write(&file, &content).unwrap();
        for arguments in [
            &["show", "--book", &file][..],
            &["export", "--book", &file],
            &["merge", FIXTURE, &file, "--out", &out],
            &["build", &file, "--positions", "5"],
        ] {
            let run = book(arguments);
            assert_eq!(
                (run.code, run.stderr),
                (Some(1), format!("flank: cannot use the book {file}: {cause}\n"))
            );
        }
        assert_eq!(bytes(&file), content);
    }
    assert!(!std::fs::exists(out).unwrap());
}

#[test]
fn bad_arguments_start_no_book() {
    let folder = Folder::new();
    let file = folder.file("a.book");
    for (flags, code, cause) in [
        ("", 2, "--positions"),
        ("--positions 5 --depth 0", 2, "--depth"),
        ("--positions 5 --from f5a1", 1, "a1"),
    ] {
        let run = book(&build_arguments(&file, flags));
        assert!(run.code == Some(code) && run.stderr.contains(cause), "{flags}: {}", run.stderr);
    }
    assert!(!std::fs::exists(file).unwrap());
    let run = book(&build_arguments(&folder.file("absent/a.book"), "--positions 5"));
    assert!(run.code == Some(1) && run.stderr.contains("cannot write the book"), "{}", run.stderr);
}
