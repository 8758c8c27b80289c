//! The NBoard protocol, version 2.

use std::io;
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::Connection;
use super::inbox::{Fault, Inbox, Message, Reaction, first_word};
use super::outbox::Outbox;
use crate::board::{Color, Move, Position, Score};
use crate::clock::{SideClock, parse_seconds};
use crate::formats::{GameRecord, Note, parse_game};
use crate::player::{Hints, Player, Turn};
use crate::search::{Certainty, Line};
use crate::sys::text::printable;

/// How long a request may go on after `quit` or the end of input: enough for a piped script's
/// shallow searches, while a GUI that leaves during a deep one leaves nothing behind.
const PARTING_TIME: Duration = Duration::from_secs(2);
/// NBoard adds this to a clock that runs out, and leaves it out of the record.
const USUAL_GRACE: Duration = Duration::from_secs(120);
/// With no clock, a depth that asks for a solve of more empties than this would never give a move.
const MOST_EMPTIES_TO_WAIT_FOR: u32 = 30;

struct Session {
    player: Player,
    inbox: Inbox,
    outbox: Outbox,
    record: GameRecord,
    /// Why the last `set game` was refused. The GUI shows that game, so `record` is out of date.
    refusal: Option<String>,
    depth: Option<u32>,
    proposal: Option<Proposal>,
    /// When the last command was finished with.
    free_since: Instant,
}

/// The answer to the last `go`, which is not played until the GUI sends it back.
struct Proposal {
    position: Position,
    played: Move,
    time: Duration,
}

/// Whether the controller opens as NBoard does.
pub(crate) fn is_greeted(connection: &Connection) -> bool {
    while connection.inbox.next_line_is(Message::says_nothing) {
        connection.inbox.next();
    }
    connection.inbox.next_line_is(|message| message.split().0 == "nboard")
}

/// Obeys commands until `quit` or the end of input.
pub(crate) fn run(player: Player, Connection { inbox, outbox }: Connection) -> io::Result<()> {
    let (record, free_since) = (GameRecord::default(), Instant::now());
    let mut session =
        Session { player, inbox, outbox, record, refusal: None, depth: None, proposal: None, free_since };
    while let Some(message) = session.inbox.next() {
        if message.split().0 == "quit" {
            break;
        }
        session.obey(&message)?;
        let expected = session.expected_position();
        session.inbox.ponder(&mut session.player, &expected);
        session.free_since = Instant::now();
    }
    Ok(())
}

/// Lines are dealt with in order, so a `ping` stops only the requests that came before it.
fn react(message: Option<&Message>) -> Reaction {
    match message.map(|message| message.split().0) {
        Some("ping") => Reaction::Stop,
        Some("quit") | None => Reaction::StopAfter(PARTING_TIME),
        Some(_) => Reaction::Wait,
    }
}

impl Session {
    fn obey(&mut self, message: &Message) -> io::Result<()> {
        let outcome = match message.split() {
            ("set", setting) if first_word(setting).0 == "game" => {
                self.set_game(message, first_word(setting).1)
            }
            _ if message.fault == Some(Fault::TooLong) => Err(Fault::TooLong.to_string()),
            ("nboard", _) => return self.outbox.send("set myname flank"),
            ("ping", number) => return self.outbox.send(format!("pong {}", first_word(number).0).trim_end()),
            // A move in a game that was refused is dropped: the error stands until another game is set.
            ("move", _) if self.refusal.is_some() => Ok(()),
            ("go" | "hint" | "analyze" | "learn", _) if self.refusal.is_some() => {
                self.refusal.clone().map_or(Ok(()), Err)
            }
            ("go", _) => return self.go(message.received.max(self.free_since)),
            ("hint", count) => match count.parse() {
                Ok(count) => return self.hint(count),
                Err(_) => Err("hint needs a number of moves".into()),
            },
            ("analyze", _) => return self.analyze(),
            ("learn", _) => return self.learn(),
            ("move", text) => self.play(text),
            ("set", setting) => self.set(setting),
            _ => Ok(()),
        };
        outcome.or_else(|reason| self.complain(&reason))
    }

    /// The status bar is the only place for an error: any other line may open a warning box.
    fn complain(&self, reason: &str) -> io::Result<()> {
        self.outbox.send(format_args!("status error: {}", printable(reason)))
    }

    fn set_game(&mut self, message: &Message, text: &str) -> Result<(), String> {
        // Bytes that are not UTF-8 are let through: they are players' names in a local encoding.
        let record = match message.fault {
            Some(Fault::TooLong) => Err(Fault::TooLong.to_string()),
            _ => parse_game(text).map_err(|error| error.to_string()),
        };
        self.refusal = record.as_ref().err().cloned();
        self.record = record?;
        Ok(())
    }

    fn set(&mut self, setting: &str) -> Result<(), String> {
        match first_word(setting) {
            ("depth", depth) => self.depth = Some(depth.parse().map_err(|_| "set depth needs a number")?),
            ("contempt", hundredths) => {
                let hundredths: i16 = hundredths.parse().map_err(|_| "set contempt needs a number")?;
                self.player.set_contempt(Score::from_units(i32::from(hundredths) * Score::DISC / 100));
            }
            _ => {}
        }
        Ok(())
    }

    /// `MOVE[/EVAL[/SECONDS]]`, where the numbers may be in the user's locale.
    fn play(&mut self, text: &str) -> Result<(), String> {
        let mut fields = text.split('/').map(str::trim);
        let played = match first_word(fields.next().unwrap_or_default()).0 {
            name if name.eq_ignore_ascii_case("pa") => Move::Pass,
            name => name.parse().map_err(|error| format!("{error}"))?,
        };
        let position = self.record.game.position();
        if played == Move::Pass && position.is_over() {
            return Ok(());
        }
        self.record.game.play(played).map_err(|error| error.to_string())?;
        let ours = self.proposal.take().filter(|ours| (ours.position, ours.played) == (position, played));
        let stated = fields.nth(1).and_then(|seconds| parse_seconds(&seconds.replace(',', ".")));
        let time = stated.or(ours.map(|ours| ours.time));
        self.record.annotate(self.record.game.moves().len() - 1, Note { time, ..Note::default() });
        Ok(())
    }

    /// Where the game will stand once the GUI has played our move.
    fn expected_position(&self) -> Position {
        let position = self.record.game.position();
        let ours = self.proposal.as_ref().filter(|ours| ours.position == position);
        ours.and_then(|ours| position.play(ours.played).ok()).unwrap_or(position)
    }

    fn go(&mut self, since: Instant) -> io::Result<()> {
        let position = self.record.game.position();
        let full = |control| SideClock::with_grace(control, USUAL_GRACE);
        let mut clock = self.record.clock(position.side_to_move(), full);
        let endless = |depth| position.empties() > MOST_EMPTIES_TO_WAIT_FOR && depth >= position.empties();
        let depth = self.depth.filter(|&depth| clock.is_some() || !endless(depth));
        self.outbox.send("status thinking")?;
        let turn = Turn { position, clock: clock.as_mut(), since, depth };
        let (choice, time) = self.inbox.watching(react, |cancel| self.player.take_turn(turn, cancel));
        self.proposal = Some(Proposal { position, played: choice.played, time });
        let eval = choice.score().map(|score| format!("{:.2}", score.discs())).unwrap_or_default();
        let answer = format!("=== {}/{eval}/{:.3}", name(choice.played), time.as_secs_f64());
        self.outbox.send(format_args!("{}\nstatus\n{answer}", nodestats(choice.nodes, time)))
    }

    fn hint(&mut self, count: usize) -> io::Result<()> {
        let position = self.record.game.position();
        self.outbox.send("status thinking")?;
        self.inbox.watching(react, |cancel| {
            self.player.hints(&position, count, self.depth, cancel, |hints| {
                self.outbox.stream(hint_lines(hints), cancel)
            });
        });
        self.outbox.send("status")
    }

    /// Scores every position of the game. NBoard plots the scores as they come, so they are Black's.
    fn analyze(&mut self) -> io::Result<()> {
        let (began, mut nodes) = (Instant::now(), 0);
        let limits = self.player.analysis_limits(self.depth);
        self.outbox.send("status analyzing")?;
        self.inbox.watching(react, |cancel| {
            for (ply, position) in self.record.game.positions().iter().enumerate() {
                let report = self.player.analyse(position, &limits, cancel, |_| {});
                nodes += report.nodes;
                if cancel.is_cancelled() {
                    break;
                }
                let score = report.best().score;
                let for_black = if position.side_to_move() == Color::Black { score } else { -score };
                self.outbox.stream(format_args!("analysis {ply} {:.2}", for_black.discs()), cancel);
            }
        });
        self.outbox.send(format_args!("{}\nstatus", nodestats(nodes, began.elapsed())))
    }

    fn learn(&mut self) -> io::Result<()> {
        self.outbox.send("status learning")?;
        let outcome = self.player.learn(&self.record.game, self.depth);
        // This answer clears the status bar, so an error has to follow it.
        self.outbox.send("learned")?;
        outcome.or_else(|error| self.complain(&error.to_string()))
    }
}

fn hint_lines(hints: Hints) -> String {
    match hints {
        Hints::Book(lines) => lines.iter().map(|line| hint_line("book", line)).join("\n"),
        Hints::Search(report) => {
            let lines = report.lines.iter().map(|line| hint_line("search", line)).join("\n");
            format!("{lines}\n{}", nodestats(report.nodes, report.elapsed))
        }
    }
}

fn hint_line(source: &str, line: &Line) -> String {
    let depth = match line.certainty {
        Certainty::Selective(percent) => format!("{}@{percent}%", line.depth),
        Certainty::Outcome => "100%W".into(),
        Certainty::Exact => "100%".into(),
        _ => line.depth.to_string(),
    };
    let moves = line.moves.iter().copied().map(name).join("");
    format!("{source} {moves} {:.2} 0 {depth}", line.score.discs())
}

fn nodestats(nodes: u64, time: Duration) -> String {
    format!("nodestats {nodes} {:.3}", time.as_secs_f64())
}

fn name(played: Move) -> String {
    played.square().map_or("PA".into(), |square| square.to_string().to_uppercase())
}
