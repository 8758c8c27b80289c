//! Cassio's engine protocol. It keeps no game: each search carries its position.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use super::Connection;
use super::inbox::{Inbox, Message, Reaction, first_word};
use super::outbox::Outbox;
use crate::board::{Color, Move, Position};
use crate::player::Player;
use crate::search::{Certainty, Limits, Report};

const READY: &str = "ready.";
/// The protocol has no word for an estimate, so it gets the lowest precision in use.
const ESTIMATE_PERCENT: u8 = 73;

struct Session {
    player: Player,
    inbox: Inbox,
    outbox: Outbox,
    /// The next `stop` ended a search, and the one `ready.` for the two is written.
    stop_answered: bool,
}

/// The command and its arguments. An empty line, which asks for a sign of life, has an empty name.
fn command(message: &Message) -> Result<(&str, &str), String> {
    match (message.fault, message.split()) {
        (Some(fault), _) => Err(fault.to_string()),
        (None, ("" | "ENGINE-PROTOCOL", rest)) => Ok(first_word(rest)),
        (None, _) => Err("expected a line that starts with ENGINE-PROTOCOL".into()),
    }
}

/// Obeys commands until `quit` or the end of input.
pub(crate) fn run(player: Player, Connection { inbox, outbox }: Connection) -> io::Result<()> {
    let mut session = Session { player, inbox, outbox, stop_answered: false };
    while let Some(message) = session.inbox.next() {
        match command(&message) {
            Ok(("quit", _)) => break,
            Ok((name, arguments)) => session.obey(name, arguments)?,
            Err(reason) => session.refuse(&reason)?,
        }
    }
    Ok(())
}

impl Session {
    fn refuse(&self, reason: &str) -> io::Result<()> {
        self.outbox.send(format_args!("ERROR: {reason}\n{READY}"))
    }

    fn obey(&mut self, name: &str, arguments: &str) -> io::Result<()> {
        match name {
            "stop" if std::mem::take(&mut self.stop_answered) => Ok(()),
            "" | "init" | "new-position" | "stop" | "get-search-infos" => self.outbox.send(READY),
            "get-version" => {
                self.outbox.send(format_args!("version: flank {}\n{READY}", env!("CARGO_PKG_VERSION")))
            }
            "empty-hash" => {
                self.player.forget();
                Ok(())
            }
            // Taking another program's word for a score would put exact results at its mercy.
            "feed-hash" => Ok(()),
            "midgame-search" | "endgame-search" => match parse_search(arguments, name == "midgame-search") {
                Ok(request) => self.search(&request),
                Err(reason) => self.refuse(&format!("{name}: {reason}")),
            },
            _ => self.refuse(&format!("unknown command {name:.80}")),
        }
    }

    fn search(&mut self, request: &Request) -> io::Result<()> {
        let (began, nodes) = (Instant::now(), Arc::new(AtomicU64::new(0)));
        let (nodes_so_far, outbox) = (Arc::clone(&nodes), self.outbox.clone());
        let react = move |message: Option<&Message>| {
            let answer = match message.map(command) {
                Some(Ok(("stop", _))) => return Reaction::Stop,
                Some(Ok(("", _))) => "ok.".into(),
                Some(Ok(("get-search-infos", _))) => {
                    let nodes = nodes_so_far.load(Ordering::Relaxed);
                    format!("node {nodes}, time {:.3}", began.elapsed().as_secs_f64())
                }
                _ => return Reaction::Wait,
            };
            if outbox.send(answer).is_ok() { Reaction::Answered } else { Reaction::Stop }
        };
        let finished = self.inbox.watching(react, |cancel| {
            let count = |report: &Report| nodes.store(report.nodes, Ordering::Relaxed);
            Some(self.player.analyse(&request.position, &request.limits, cancel, count))
                .filter(|_| !cancel.is_cancelled())
        });
        match finished {
            Some(report) => self.outbox.send(result(request, &report))?,
            None => self.stop_answered = true,
        }
        self.outbox.send(READY)
    }
}

/// A search that Cassio has asked for.
struct Request {
    position: Position,
    limits: Limits,
    /// Alpha and beta, in whole discs. A solve that ends at or beyond either has found only a bound.
    window: [i32; 2],
}

/// `POSITION ALPHA BETA [DEPTH] PRECISION`.
fn parse_search(arguments: &str, has_depth: bool) -> Result<Request, String> {
    let mut words: Vec<_> = arguments.split_whitespace().collect();
    let mut last = |what: &str| {
        let number =
            words.pop().and_then(|word| word.parse::<f64>().ok()).filter(|number| number.is_finite());
        number.ok_or_else(|| format!("expected a number for {what}"))
    };
    let precision = last("the precision")?.clamp(1.0, 100.0) as u8;
    let depth = has_depth.then(|| last("the depth")).transpose()?;
    let (beta, alpha) = (last("beta")?, last("alpha")?);
    let position = words.concat().parse().map_err(|error| format!("{error}"))?;
    let alpha = (alpha.floor() as i32).clamp(-64, 63);
    let beta = (beta.ceil() as i32).clamp(alpha + 1, 64);
    let limits = Limits::default().cut_percent(precision).window(alpha, beta);
    let limits = match depth {
        Some(depth) if precision < 100 => limits.depth(depth as u32).pruned(),
        Some(depth) => limits.depth(depth as u32),
        None => limits,
    };
    Ok(Request { position, limits, window: [alpha, beta] })
}

fn result(Request { position, window, limits }: &Request, report: &Report) -> String {
    let line = report.best();
    let (score, [alpha, beta]) = (line.score.discs(), window.map(f64::from));
    let (low, high) = match line.certainty {
        Certainty::Estimate => (score, score),
        _ if position.is_over() => (score, score),
        _ if score <= alpha => (-64.0, score),
        _ if score >= beta => (score, 64.0),
        _ => (score, score),
    };
    let percent = match line.certainty {
        // The protocol's precision is that of each cut, and the search went on until it had what was asked for.
        Certainty::Selective(_) => limits.cut_percent.max(ESTIMATE_PERCENT),
        Certainty::Outcome | Certainty::Exact => 100,
        _ => ESTIMATE_PERCENT,
    };
    let mover = position.side_to_move();
    let sides = [mover, mover.other()].into_iter().cycle();
    let moves: Vec<_> = line.moves.iter().zip(sides).map(|(&played, side)| name(played, side)).collect();
    let letter = if mover == Color::Black { 'B' } else { 'W' };
    format!(
        "{}, move {}, depth {}, @{percent}%, {letter}{low:+.2} <= v <= {letter}{high:+.2}, {}, node {}, time {:.3}",
        position.to_string().replace(' ', ""),
        moves.first().map_or("--", String::as_str),
        line.depth,
        moves.concat(),
        report.nodes,
        report.elapsed.as_secs_f64(),
    )
}

/// Black's moves are in upper case and White's in lower.
fn name(played: Move, side: Color) -> String {
    let name = played.square().map_or("pa".into(), |square| square.to_string());
    if side == Color::Black { name.to_uppercase() } else { name }
}
