//! GTP's framing, rules and clocks.

use fastrand::Rng;

use crate::naive::{BEFORE_A_PASS, Board, WIPEOUT};
use crate::talk::{Talk, gtp_script, script};

pub fn play_all(talk: &mut Talk, moves: &[&str]) {
    for (played, colour) in moves.iter().zip(["b", "w"].iter().cycle()) {
        talk.ok(&format!("play {colour} {played}"));
    }
}

#[test]
fn lines_are_cleaned_and_answers_framed() {
    let input = "\n7 protocol_version\r\n  \n# note\n\tna\x07me\t# note\n8 NAME\n9\n10 komi 6.5\nlist_games";
    let expected = "=7 2\n\n= flank\n\n?8 unknown command\n\n?9 unknown command\n\n=10\n\n= Othello\n\n";
    assert_eq!(script("", input), expected);
}

#[test]
fn a_script_is_answered_in_full_and_nothing_after_quit() {
    let answers = gtp_script("gtp --depth 4", "1 genmove b\n2 genmove w\n3 quit\n4 name\n");
    let moves = [&answers[0][3..], &answers[1][3..]];
    assert_eq!(Board::after(&moves).count(b'-'), 58);
    assert_eq!(answers[2..], ["=3"]);
}

#[test]
fn every_listed_command_is_known() {
    let mut talk = Talk::start("");
    let listed = talk.ok("list_commands");
    assert!(listed.lines().any(|name| name == "kgs-time_settings"));
    for name in listed.lines() {
        assert_eq!(talk.ok(&format!("known_command {name}")), "true");
    }
    assert_eq!(talk.ok("known_command frobnicate"), "false");
}

#[test]
fn a_bad_line_is_refused_and_changes_nothing() {
    let mut talk = Talk::start("");
    talk.ok("play B F5");
    let before = [talk.ok("showboard"), talk.ok("get_option")];
    let long = [b"clear_board ".as_slice(), &vec![b' '; 1 << 20]].concat();
    for (command, reason) in [
        (&b"play w a1"[..], "illegal move a1 for white: legal moves are f4 d6 f6"),
        (b"play w pass", "illegal move"),
        (b"play b d6", "illegal move: it is white's turn"),
        (b"genmove b", "illegal move: it is white's turn"),
        (b"play w i9", "syntax error"),
        (b"play w d6 d6", "syntax error: expected play COLOUR MOVE"),
        (b"clear_board now", "syntax error"),
        (b"boardsize 10", "unacceptable size"),
        (b"set_game Go", "unsupported game"),
        (b"setboard XO X", "syntax error"),
        (b"final_score", "cannot score"),
        (b"komi none", "syntax error"),
        (b"time_settings -1 0 0", "syntax error"),
        (b"time_settings nan 0 0", "syntax error"),
        (b"time_left w 1e300 0", "syntax error"),
        (b"kgs-time_settings fischer 5", "syntax error"),
        (b"analyze 0", "syntax error"),
        (b"set_option threads 0", "cannot set threads"),
        (b"set_option weights no-such-file", "cannot set weights"),
        (b"set_option book Cargo.toml", "cannot set book: cannot use the book Cargo.toml"),
        (b"set_option colour red", "cannot set colour: unknown option"),
        (b"loadsgf no-such-file.sgf", "cannot load file"),
        (b"undo \xff", "syntax error: the line is not UTF-8"),
        (&long, "syntax error: the line is longer than 1 MiB"),
    ] {
        let answer = talk.ask([b"5 ", command].concat());
        assert!(answer.starts_with(&format!("?5 {reason}")), "{answer}");
        assert_eq!([talk.ok("showboard"), talk.ok("get_option")], before);
    }
}

#[test]
fn a_pass_may_be_left_out_sent_or_asked_for() {
    let mut talk = Talk::start("--depth 1");
    play_all(&mut talk, &BEFORE_A_PASS);
    let blocked = talk.ok("showboard");
    for pass in [None, Some(("play B PASS", "")), Some(("genmove b", "pass"))] {
        assert_eq!(talk.ok("legal_moves"), "pass");
        assert!(talk.ask("play b e3").starts_with("? illegal move"));
        if let Some((command, answer)) = pass {
            assert_eq!(talk.ok(command), answer);
        }
        talk.ok("play w e3");
        talk.ok("undo");
        if pass.is_some() {
            assert_eq!(talk.ok("legal_moves"), "e3 f6");
            talk.ok("undo");
        }
        assert_eq!(talk.ok("showboard"), blocked);
    }
}

#[test]
fn passes_go_on_after_a_wipeout() {
    let mut talk = Talk::start("");
    play_all(&mut talk, &WIPEOUT);
    for (command, answer) in [
        ("genmove w", "pass"),
        ("play b pass", ""),
        ("play b pass", ""),
        ("legal_moves", ""),
        ("komi 6.5", ""),
        ("final_score", "B+64"),
    ] {
        assert_eq!(talk.ok(command), answer);
    }
}

#[test]
fn short_endings_are_played_perfectly() {
    let (mut talk, mut rng) = (Talk::start(""), Rng::with_seed(1));
    for _ in 0..8 {
        let start = Board::random(&mut rng, 6);
        talk.ok(&format!("setboard {start}; A1:+0;"));
        let mut board = start;
        while !board.is_over() {
            board = board.play(&talk.ok(&format!("genmove {}", board.colour()))).unwrap();
        }
        assert_eq!(Board { side: start.side, ..board }.lead(), start.solve());
    }
}

/// The node limit is out of reach and turns the default move time off, so only the clock ends a search.
/// `src/protocol/tests.rs` checks on a simulated machine that every kind of clock is kept to.
#[test]
fn time_left_overrules_the_engines_own_clock() {
    for setting in ["time_settings 1000000000 0 0", "time_settings 0 1000000000 1", "kgs-time_settings none"]
    {
        let mut talk = Talk::start("--no-book --nodes 1000000000000");
        talk.ok(setting);
        talk.ok("play b f5");
        talk.ok("time_left w 0 0");
        assert!(Board::after(&["f5"]).play(&talk.ok("genmove w")).is_some());
    }
}

#[test]
fn a_forced_move_is_not_searched() {
    let mut rng = Rng::with_seed(2);
    let mut boards = std::iter::repeat_with(|| Board::random(&mut rng, 52));
    let board = boards.find(|board| board.squares().len() == 1).unwrap();
    let mut talk = Talk::start("--move-time 1000000");
    talk.ok(&format!("setboard {board}"));
    assert_eq!(talk.ok(&format!("genmove {}", board.colour())), board.squares()[0]);
}
