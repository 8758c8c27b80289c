//! The front ends' use of the opening book.

use std::collections::HashSet;

use crate::common::flank;
use crate::naive::Board;
use crate::nboard::hint;
use crate::talk::{Talk, gtp_script, script};

/// The source, move and score of each hint that `commands` lead to.
fn hints(flags: &str, commands: &str) -> Vec<(String, String, f64)> {
    // The input stays open, since its end would give a request only two seconds to finish.
    let mut talk = Talk::start(&format!("nboard {flags}"));
    talk.send(format!("set depth 1\n{commands}"));
    let lines = talk.until(if commands.ends_with("learn") { "learned" } else { "status" });
    let parts = |line: &str| {
        hint(line).map(|(moves, score)| (line.split(' ').next().unwrap().into(), moves[0].clone(), score))
    };
    lines.iter().map(String::as_str).filter_map(parts).collect()
}

#[test]
fn a_book_move_needs_no_search_and_a_margin_gives_variety() {
    let replies = |flags: &str| -> HashSet<String> {
        let input = format!("play b f5\n{}", "reg_genmove w\n".repeat(30));
        gtp_script(&format!("--move-time 1000000 --seed 1 {flags}"), input).into_iter().skip(1).collect()
    };
    assert!(replies("").len() < replies("--book-margin 64").len());
}

#[test]
fn hints_come_from_the_book_unless_it_is_off() {
    for (flags, source) in [("", "book"), ("--no-book", "search")] {
        let hints = hints(flags, "move F5\nhint 1");
        assert!(hints.len() == 1 && hints[0].0 == source, "{hints:?}");
    }
    assert!(script("play", "hint 1\n").lines().last().unwrap().contains(" book "));
}

#[test]
fn a_deeper_search_overrides_a_hint_from_the_book() {
    let book = concat!("--book ", env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/book-v1.bin");
    for (depth, source) in [(2, "book"), (6, "search")] {
        assert_eq!(hints(book, &format!("set depth {depth}\nhint 1"))[0].0, source);
    }
}

#[test]
fn contempt_is_the_worth_of_a_book_draw_to_black() {
    let mut rng = fastrand::Rng::with_seed(19);
    let mut boards = std::iter::repeat_with(|| Board::random(&mut rng, 3));
    let drawn =
        boards.find(|board| board.side == b'O' && board.squares().len() > 1 && board.solve() == 0).unwrap();
    for (contempt, score) in [(0, 0.0), (100, -1.0), (-100, 1.0)] {
        let commands =
            format!("set depth 9\nset game {}\nlearn\nset contempt {contempt}\nhint 1", drawn.ggf(""));
        let hints = hints("", &commands);
        assert_eq!((hints[0].0.as_str(), hints[0].2), ("book", score));
    }
}

#[test]
fn a_learned_game_is_kept_in_the_books_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.book").display().to_string();
    let build = ["book", "build", &path, "--positions", "1", "--depth", "1", "--threads", "1"];
    assert_eq!(flank(&build, "").code, Some(0));
    let ask =
        |request: &str| hints(&format!("--book {path}"), &format!("move F5\nmove F4\nmove E3\n{request}"));
    assert_eq!(ask("hint 1")[0].0, "search");
    ask("learn");
    assert_eq!(ask("hint 1")[0].0, "book");
}

#[test]
fn a_weak_opponent_learns_as_deeply_as_the_book_was_built() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.book").display().to_string();
    flank(&["book", "build", &path, "--positions", "1", "--depth", "6", "--threads", "1"], "");
    script(&format!("nboard --book {path}"), "set depth 1\nmove F5\nmove F4\nmove E3\nlearn\nquit\n");
    assert!(flank(&["book", "show", "--book", &path], "").stdout.starts_with("4 positions, depth 6\n"));
}

#[test]
fn a_ping_does_not_lose_the_game_that_is_being_learned() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.book").display().to_string();
    flank(&["book", "build", &path, "--positions", "1", "--depth", "1", "--threads", "1"], "");
    let requests = "set depth 8\nmove F5\nmove F4\nmove E3\nlearn\nping 1\nquit\n";
    assert!(script(&format!("nboard --book {path}"), requests).ends_with("learned\npong 1\n"));
    assert!(flank(&["book", "show", "--book", &path], "").stdout.starts_with("4 positions"));
}

#[test]
fn learning_keeps_what_others_have_saved_since_the_start() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.book").display().to_string();
    let book = |arguments: &str| {
        let arguments: Vec<_> = ["book"].into_iter().chain(arguments.split(' ')).chain([&*path]).collect();
        flank(&arguments, "").stdout
    };
    book("build --positions 1 --depth 2 --threads 1");
    let mut talk = Talk::start(&format!("nboard --book {path}"));
    talk.send("set depth 2\nmove F5\nmove F4\nmove E3\nping 1");
    talk.until("pong 1");
    book("build --from f5d6c3 --positions 30 --depth 2 --threads 1");
    talk.send("learn");
    talk.until("learned");
    assert!(book("show --book").starts_with("32 positions, depth 2\n"));
    // The learned leaves name the weights that scored them, so none of them is out of date.
    assert!(book("build --refresh --depth 2 --threads 1").ends_with("searches made: 0\n"));
}

#[test]
fn a_game_is_not_saved_over_the_book_in_use() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.book").display().to_string();
    flank(&["book", "build", &path, "--positions", "1", "--depth", "1", "--threads", "1"], "");
    let before = std::fs::read(&path).unwrap();
    assert!(
        gtp_script(&format!("--book {path}"), format!("printsgf {path}"))[0].starts_with("? cannot write")
    );
    assert!(script(&format!("play --book {path}"), format!("save {path}")).contains("Cannot write"));
    assert_eq!(std::fs::read(&path).unwrap(), before);
}

#[test]
fn a_foreign_book_is_refused_by_name() {
    let run = flank(&["gtp", "--book", "Cargo.toml"], "name\n");
    assert!(run.code == Some(1) && run.stdout.is_empty() && run.stderr.contains("Cargo.toml"));
}
