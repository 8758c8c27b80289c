//! Searches that could run for ever, stopped at seeded random moments.

use std::time::Duration;

use fastrand::Rng;

use crate::gtp_extensions::field;
use crate::naive::Board;
use crate::nboard::{chosen, hint};
use crate::talk::Talk;

const ROUNDS: usize = 40;

/// Often no time at all, so that the interruption may come before the search has begun.
fn pause(rng: &mut Rng) {
    std::thread::sleep(Duration::from_micros(rng.u64(..20_000).saturating_sub(5_000)));
}

fn midgame(rng: &mut Rng) -> Board {
    std::iter::repeat_with(|| Board::random(rng, 44)).find(|board| board.squares().len() > 3).unwrap()
}

#[test]
fn nothing_stale_follows_a_pong_and_each_go_is_answered_once() {
    let (mut talk, mut rng) = (Talk::start("nboard --ponder --threads 2"), Rng::with_seed(9));
    let mut asked = ("", Board::start());
    talk.send("set depth 60");
    for round in 0..ROUNDS {
        let (request, board) =
            (rng.choice(["hint 1", "hint 4", "analyze", "go", "go", ""]).unwrap(), midgame(&mut rng));
        talk.send(format!("set game {}\nping {round}\n{request}", board.ggf("TI[999:00:00]")));
        let lines = talk.until(&format!("pong {round}"));
        let (earlier, position) = asked;
        let moves: Vec<_> = lines.iter().filter_map(|line| line.strip_prefix("=== ")).map(chosen).collect();
        let hints: Vec<_> = lines.iter().filter_map(|line| hint(line)).collect();
        assert_eq!(moves.len(), usize::from(earlier == "go"), "{lines:?}");
        assert_eq!(hints.is_empty(), !earlier.starts_with("hint"), "{lines:?}");
        assert_eq!(lines.iter().filter(|line| *line == "status").count(), usize::from(!earlier.is_empty()));
        assert!(!lines.iter().any(|line| line.starts_with("pong")));
        for line in hints.into_iter().map(|(line, _)| line).chain([moves]) {
            line.iter()
                .fold(position, |board, played| board.play(played).expect("a line of the position asked"));
        }
        asked = (request, board);
        pause(&mut rng);
    }
    talk.send("ping 1000");
    talk.until("pong 1000");
    assert!(talk.finish().is_empty());
}

#[test]
fn gtp_searches_give_way_and_are_answered_once_in_order() {
    let (mut talk, mut rng) = (Talk::start("--move-time 1000000 --threads 2"), Rng::with_seed(10));
    for _ in 0..ROUNDS {
        let board = midgame(&mut rng);
        talk.ok(&format!("setboard {board}"));
        let genmove = format!("genmove {}", board.colour());
        let command = rng.choice(["analyze 3", "analyze depth 60", "solve", &genmove]).unwrap();
        talk.send(format!("1 {command}"));
        pause(&mut rng);
        talk.send(if command == "analyze 3" { "2 name" } else { "# interrupt\n2 name" });
        let answer = talk.until("");
        match command {
            "solve" => assert_eq!(answer, ["?1 interrupted"]),
            _ if command == genmove => {
                assert!(board.play(answer.concat().strip_prefix("=1 ").unwrap()).is_some())
            }
            _ => {
                assert!(answer[0] == "=1 " && answer.len() > 1);
                assert!(answer[1..].iter().all(|line| board.play(field(line, "move")).is_some()));
            }
        }
        assert_eq!(talk.until(""), ["=2 flank"]);
    }
    assert!(talk.finish().is_empty());
}

#[test]
fn pondering_gives_way_to_every_command_and_to_the_end_of_input() {
    let log = tempfile::NamedTempFile::new().unwrap();
    let mut talk =
        Talk::start(&format!("--ponder --nodes 500 --threads 2 --log-file {}", log.path().display()));
    let (mut rng, mut board) = (Rng::with_seed(11), Board::start());
    while board.count(b'-') > 30 && !board.is_over() {
        let played = board.random_move(&mut rng);
        talk.ok(&format!("play {} {played}", board.colour()));
        board = board.play(&played).unwrap();
        board = board.play(&talk.ok(&format!("genmove {}", board.colour()))).unwrap_or(board);
        pause(&mut rng);
        assert_eq!(talk.ok("legal_moves"), board.moves().join(" "));
        pause(&mut rng);
    }
    assert!(talk.finish().is_empty());
    assert!(std::fs::read_to_string(log.path()).unwrap().contains("pondered to depth"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_silent_search_ends_when_both_pipes_are_closed() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::{Command, Stdio};

    let mut command = Command::new(crate::common::FLANK);
    let mut child =
        command.args(["--threads", "1"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"name\nsolve\n").unwrap();
    assert_eq!(BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap(), "= flank");
    let exit = (0..6000).find_map(|_| {
        std::thread::sleep(Duration::from_millis(10));
        child.try_wait().unwrap()
    });
    child.kill().ok();
    child.wait().unwrap();
    assert!(exit.is_some_and(|status| status.success()));
}
