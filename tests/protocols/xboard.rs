//! The XBoard dialect, as othelloTk speaks it.

use fastrand::Rng;

use crate::naive::{BEFORE_A_PASS, Board, WIPEOUT};
use crate::talk::{Talk, script};

/// The move in the rest of a `move` line.
pub fn chosen(answer: &str) -> String {
    if answer == "@@@@" { "pass".into() } else { answer.strip_prefix("P@").expect(answer).into() }
}

pub fn usermove(played: &str) -> String {
    format!("usermove {}", played.replace("pass", "@@@@"))
}

#[test]
fn a_whole_game_is_played_as_othellotk_drives_it() {
    let (mut talk, mut rng) = (Talk::start("-xboard -n 1 option-file edax.ini"), Rng::with_seed(6));
    talk.send("protover 2");
    assert!(talk.line().starts_with("feature "));
    talk.send("variant reversi\nsetboard 8/8/8/3pP3/3Pp3/8/8/8 b - - 0 1\nst 4\nsd 2\nusermove f5\ngo");
    let mut board = Board::after(&["f5"]);
    while !board.is_over() {
        let played = if board.side == b'O' {
            chosen(talk.line().strip_prefix("move ").unwrap())
        } else {
            let played = board.random_move(&mut rng);
            talk.send(usermove(&played));
            played
        };
        board = board.play(&played).unwrap();
    }
    let result =
        ["0-1 {", "1/2-1/2 {", "1-0 {"][(Board { side: b'O', ..board }.lead().signum() + 1) as usize];
    assert!(talk.line().starts_with(result));
    assert!(talk.finish().is_empty());
}

#[test]
fn passes_are_written_with_at_signs() {
    let fen = Board::after(&BEFORE_A_PASS).fen();
    assert_eq!(script("xboard", format!("setboard {fen}\ngo\n")), "move @@@@\n");
    assert_eq!(
        script("xboard", format!("setboard {fen}\nusermove @@@@\nusermove @@@@\n")),
        "Illegal move: @@@@\n"
    );
}

#[test]
fn remove_takes_back_only_the_users_move_when_that_ended_the_game() {
    let board = Board::after(&WIPEOUT[..8]);
    let input = format!("new\nsetboard {}\nusermove f4\nremove\nusermove f4\n", board.fen());
    assert_eq!(script("xboard", input), "0-1 {Black wins 13-0}\n".repeat(2));
}

#[test]
fn a_question_mark_makes_it_move_now() {
    let mut talk = Talk::start("xboard");
    let board = Board::random(&mut Rng::with_seed(7), 48);
    talk.send(format!("setboard {}\nst 1000000\ngo\n?", board.fen()));
    assert!(board.play(&chosen(&talk.after("move "))).is_some());
}
