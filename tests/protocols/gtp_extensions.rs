//! GTP's files, analysis, options and GoGui commands.

use fastrand::Rng;

use crate::gtp::play_all;
use crate::naive::{BEFORE_A_PASS, Board, WIPEOUT};
use crate::talk::{Talk, gtp_script};

pub fn field<'a>(line: &'a str, name: &str) -> &'a str {
    line.split(' ').skip_while(|word| *word != name).nth(1).expect(name)
}

#[test]
fn a_game_with_a_pass_survives_printsgf_and_loadsgf() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("round 2");
    let mut talk = Talk::start("");
    play_all(&mut talk, &BEFORE_A_PASS);
    talk.ok("play w e3");
    let (board, text) = (talk.ok("showboard"), talk.ok("printsgf"));
    talk.ok(&format!("printsgf {}", path.display()));
    assert_eq!(std::fs::read_to_string(&path).unwrap().trim(), text);
    talk.ok(&format!("loadsgf {} 2", path.display()));
    assert_eq!(talk.ok("legal_moves"), Board::after(&["d3"]).moves().join(" "));
    for number in ["", "99"] {
        talk.ok(&format!("loadsgf {} {number}", path.display()));
        assert_eq!(talk.ok("showboard"), board);
    }
    assert!(talk.ask(format!("printsgf {}/game.sgf", path.display())).starts_with("? cannot write file"));
}

#[test]
fn gogui_is_told_the_rules() {
    let mut talk = Talk::start("");
    assert_eq!(talk.ok("gogui-rules_legal_moves"), "D3 C4 F5 E6");
    play_all(&mut talk, &BEFORE_A_PASS);
    assert_eq!(talk.ok("gogui-rules_legal_moves"), "pass");
    assert_eq!(talk.ok("gogui-rules_side_to_move"), "black");
    assert_eq!(talk.ok("gogui-rules_board").lines().last(), Some("X . O . . . . ."));
    talk.ok("clear_board");
    play_all(&mut talk, &WIPEOUT);
    assert_eq!(talk.ok("gogui-rules_legal_moves"), "");
    assert!(talk.ok("gogui-rules_final_result").starts_with("Black wins by 64"));
}

#[test]
fn solve_and_analyze_agree_with_minimax() {
    let (mut talk, mut rng) = (Talk::start(""), Rng::with_seed(3));
    for _ in 0..6 {
        let board = Board::random(&mut rng, 6);
        let score = |line: &str| field(line, "score").parse::<f64>().unwrap() as i32;
        talk.ok(&format!("setboard {board}"));
        assert_eq!(score(&talk.ok("solve")), board.solve());
        assert_eq!(score(&talk.ok("solve wld")).signum(), board.solve().signum());
        let answer = talk.ok("analyze all");
        let last: Vec<_> = answer.lines().rev().take(board.moves().len()).collect();
        assert_eq!(field(last[0], "rank"), board.moves().len().to_string());
        for line in last {
            assert_eq!(field(line, "confidence"), "exact");
            assert_eq!(score(line), -board.play(field(line, "move")).unwrap().solve());
        }
    }
}

#[test]
fn a_finished_game_is_judged_by_its_result() {
    let mut talk = Talk::start("");
    play_all(&mut talk, &WIPEOUT);
    assert_eq!(talk.ok("eval"), "-64.00");
    assert!(talk.ok("solve").starts_with("move none score -64.00"));
    assert!(talk.ok("analyze 2").starts_with("info rank 1 move none score -64.00"));
}

#[test]
fn analyze_with_a_limit_finishes_before_the_next_command() {
    let answers = gtp_script("", "play b f5\n1 analyze 2 depth 5\n2 name");
    let last = answers[1].lines().last().unwrap();
    assert_eq!((field(last, "rank"), field(last, "depth")), ("2", "5"));
    assert_eq!(answers[2..], ["=2 flank"]);
}

#[test]
fn analyze_with_no_limit_is_ended_by_the_end_of_input() {
    let mut talk = Talk::start("");
    talk.send("3 analyze");
    assert_eq!(talk.line(), "=3 ");
    assert!(talk.line().starts_with("info rank 1 move "));
    assert_eq!(talk.finish().last().unwrap(), "");
}

#[test]
fn every_option_reads_back_what_was_set() {
    let mut talk = Talk::start("--depth 3 --move-overhead 0.25");
    let defaults = talk.ok("get_option");
    assert!(defaults.contains("depth 3\n") && defaults.contains("move-overhead 0.25\n"));
    for setting in [
        "threads 2",
        "hash 2",
        "cpu portable",
        "depth none",
        "nodes 500",
        "move-time 0.5",
        "move-overhead auto",
        "book none",
        "book-margin 1.5",
        "level 4",
        "seed 7",
        "ponder true",
    ] {
        talk.ok(&format!("set_option {setting}"));
        let (name, value) = setting.split_once(' ').unwrap();
        assert_eq!(talk.ok(&format!("get_option {name}")), value);
    }
    assert!(Board::start().play(&talk.ok("genmove b")).is_some());
    for setting in defaults.lines() {
        talk.ok(&format!("set_option {setting}"));
    }
    assert_eq!(talk.ok("get_option"), defaults);
}

#[test]
fn flags_may_come_before_the_command() {
    let answers = gtp_script("--ponder --level 3 --depth=2 gtp", "get_option level\nget_option depth");
    assert_eq!(answers, ["= 3", "= 2"]);
}
