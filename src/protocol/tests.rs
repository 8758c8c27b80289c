//! Conversations held in this process, with a player whose time can be simulated.

use std::io::{self, Cursor, Write};
use std::sync::{Arc, Mutex};

use super::terminal::{Screen, Setup};
use super::{Connection, cassio, gtp, nboard, terminal, xboard};
use crate::engine::Options;
use crate::player::{BookSource, Player, PlayerOptions, Start};
use crate::search::{Limits, TimeSource};

/// The speed of the simulated machine. A search looks at the time only every few thousand nodes,
/// which on a much slower one would take longer than the player allows for lag.
const NODES_PER_SECOND: u64 = 5_000_000;

#[derive(Clone, Default)]
struct Transcript(Arc<Mutex<Vec<u8>>>);

impl Write for Transcript {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn player(limits: Limits) -> Player {
    let time_source = TimeSource::Nodes { per_second: NODES_PER_SECOND };
    let engine = Options { time_source, ..Options::default().threads(1).hash_mb(4) };
    Player::new(&PlayerOptions::default().engine(engine).limits(limits).book(BookSource::None)).unwrap()
}

/// All that `speak` answers to `input`.
fn converse(speak: impl FnOnce(Player, Connection) -> io::Result<()>, limits: Limits, input: &str) -> String {
    let output = Transcript::default();
    let connection = Connection::new(Cursor::new(input.to_owned()), output.clone(), || false).unwrap();
    speak(player(limits), connection).unwrap();
    String::from_utf8(output.0.lock().unwrap().clone()).unwrap()
}

#[test]
fn each_protocol_speaks_over_any_reader_and_writer() {
    let shallow = || Limits::default().depth(1);
    assert_eq!(converse(gtp::run, shallow(), "1 play b f5\n2 legal_moves"), "=1\n\n=2 f4 d6 f6\n\n");
    assert_eq!(converse(nboard::run, shallow(), "nboard 2\nping 3"), "set myname flank\npong 3\n");
    assert_eq!(converse(xboard::run, shallow(), "usermove a1"), "Illegal move: a1\n");
    assert_eq!(converse(cassio::run, shallow(), "ENGINE-PROTOCOL init"), "ready.\n");
    let setup = Setup { start: Start::Handicap(0), person: None, clock: None };
    let play = |player, connection| terminal::run(player, connection, Screen::default(), setup, None);
    assert!(converse(play, shallow(), "f5").contains("\nWhite plays "));
}

#[test]
fn a_writer_that_fails_ends_an_endless_search() {
    let (reader, writer) = io::pipe().unwrap();
    drop(reader);
    let connection = Connection::new(&b"analyze depth 60"[..], writer, || false).unwrap();
    assert_eq!(
        gtp::run(player(Limits::default()), connection).unwrap_err().kind(),
        io::ErrorKind::BrokenPipe
    );
}

/// A referee's clock, in seconds: main time, increment, and a period for so many moves.
struct Rules(f64, f64, Option<(f64, usize)>);

impl Rules {
    /// Whether a side whose moves took `times` kept to these rules.
    fn allow(&self, times: &[f64]) -> bool {
        let Self(mut main, increment, overtime) = *self;
        let (period, moves) = overtime.unwrap_or((0.0, 1));
        let mut in_overtime = Vec::new();
        for &time in times {
            main -= time;
            if main < 0.0 {
                in_overtime.push(-main);
                main = 0.0;
            }
            main += increment;
        }
        in_overtime.chunks(moves).all(|times| times.iter().sum::<f64>() <= period)
    }
}

#[test]
fn every_kind_of_clock_bounds_a_whole_game() {
    for (setting, rules) in [
        ("time_settings 0.25 0 0", Rules(0.25, 0.0, None)),
        ("time_settings 0.05 0.1 10", Rules(0.05, 0.0, Some((0.1, 10)))),
        ("kgs-time_settings absolute 0.15", Rules(0.15, 0.0, None)),
        ("kgs-time_settings canadian 0 0.04 5", Rules(0.0, 0.0, Some((0.04, 5)))),
        ("kgs-time_settings byoyomi 0.05 0.008 3", Rules(0.05, 0.0, Some((0.008, 1)))),
        ("kgs-time_settings fischer 0.1 0.005", Rules(0.1, 0.005, None)),
    ] {
        let game = "genmove b\nlast_search\ngenmove w\nlast_search\n".repeat(35);
        let answers = converse(gtp::run, Limits::default(), &format!("{setting}\n{game}final_score"));
        assert!(!answers.contains('?'), "{answers}");
        let nodes = answers.split(' ').collect::<Vec<_>>();
        let nodes =
            nodes.windows(2).filter(|pair| pair[0] == "nodes").map(|pair| pair[1].parse::<f64>().unwrap());
        let times: Vec<_> = nodes.map(|nodes| nodes / NODES_PER_SECOND as f64).collect();
        for side in 0..2 {
            let times: Vec<_> = times.iter().copied().skip(side).step_by(2).collect();
            assert!(rules.allow(&times), "{setting} was overstepped: {times:?}");
            let fourfold: Vec<_> = times.iter().map(|time| 4.0 * time).collect();
            assert!(!rules.allow(&fourfold), "{setting} was hardly used: {times:?}");
        }
    }
}
