//! The Go Text Protocol, version 2, in its Othello dialect.

mod analysis;
mod files;
mod game;
mod gogui;
mod history;
mod request;
mod time;

use std::io;
use std::time::{Duration, Instant};

use history::History;
use itertools::Itertools;
use request::{Refusal, Request, syntax_error};
use time::Clocks;

use super::Connection;
use super::inbox::{Inbox, first_word};
use super::outbox::Outbox;
use crate::player::{Decision, Player};

struct Session {
    player: Player,
    inbox: Inbox,
    outbox: Outbox,
    history: History,
    clocks: Clocks,
    /// The last move chosen, and the time that it took.
    last_search: Option<(Decision, Duration)>,
    /// The command in hand has streamed its answer, all but the empty line that ends it.
    answer_begun: bool,
}

type Answer = Result<String, Refusal>;

fn done() -> Answer {
    Ok(String::new())
}

enum Handler {
    Constant(&'static str),
    Bare(fn(&mut Session) -> Answer),
    WithArguments(fn(&mut Session, &Request) -> Answer),
}

const COMMANDS: &[(&str, Handler)] = {
    use Handler::{Bare, Constant, WithArguments};
    &[
        ("protocol_version", Constant("2")),
        ("name", Constant("flank")),
        ("version", Constant(env!("CARGO_PKG_VERSION"))),
        ("known_command", WithArguments(Session::known_command)),
        ("list_commands", Bare(Session::list_commands)),
        ("quit", Constant("")),
        ("list_games", Constant("Othello")),
        ("set_game", WithArguments(Session::set_game)),
        ("boardsize", WithArguments(Session::boardsize)),
        ("clear_board", Bare(Session::new_game)),
        ("komi", WithArguments(Session::komi)),
        ("setboard", WithArguments(Session::setboard)),
        ("play", WithArguments(Session::play)),
        ("genmove", WithArguments(Session::genmove)),
        ("reg_genmove", WithArguments(Session::reg_genmove)),
        ("undo", Bare(Session::undo)),
        ("legal_moves", Bare(Session::legal_moves)),
        ("showboard", Bare(Session::showboard)),
        ("final_score", Bare(Session::final_score)),
        ("time_settings", WithArguments(Session::time_settings)),
        ("kgs-time_settings", WithArguments(Session::kgs_time_settings)),
        ("time_left", WithArguments(Session::time_left)),
        ("loadsgf", WithArguments(Session::loadsgf)),
        ("printsgf", WithArguments(Session::printsgf)),
        ("analyze", WithArguments(Session::analyze)),
        ("solve", WithArguments(Session::solve)),
        ("eval", Bare(Session::eval)),
        ("get_option", WithArguments(Session::get_option)),
        ("set_option", WithArguments(Session::set_option)),
        ("gogui-interrupt", Constant("")),
        ("gogui-rules_game_id", Constant("Othello")),
        ("gogui-rules_board_size", Constant("8")),
        ("gogui-rules_board", Bare(Session::gogui_board)),
        ("gogui-rules_side_to_move", Bare(|gtp| Ok(gtp.history.position().side_to_move().to_string()))),
        ("gogui-rules_legal_moves", Bare(Session::gogui_legal_moves)),
        ("gogui-rules_final_result", Bare(Session::gogui_final_result)),
        ("last_search", Bare(Session::last_search)),
        ("gogui-analyze_commands", Constant(gogui::ANALYZE_COMMANDS)),
        ("move_scores", Bare(Session::move_scores)),
        ("best_line", Bare(Session::best_line)),
        ("book_moves", Bare(Session::book_moves)),
        ("options", WithArguments(Session::options)),
    ]
};

fn handler(name: &str) -> Option<&'static Handler> {
    COMMANDS.iter().find(|(known, _)| *known == name).map(|(_, handler)| handler)
}

pub(super) fn is_command(name: &str) -> bool {
    handler(name).is_some()
}

/// Answers commands until `quit` or the end of input.
pub(crate) fn run(player: Player, Connection { inbox, outbox }: Connection) -> io::Result<()> {
    let mut session = Session {
        player,
        inbox,
        outbox,
        history: History::default(),
        clocks: Clocks::default(),
        last_search: None,
        answer_begun: false,
    };
    let mut last_answered = Instant::now();
    while let Some(message) = session.inbox.next() {
        if let Some(mut request) = Request::parse(&message) {
            // A command in a piped script is not charged for the thinking before it.
            request.since = request.since.max(last_answered);
            let answer =
                message.fault.map_or_else(|| session.execute(&request), |fault| Err(syntax_error(fault)));
            match &answer {
                _ if std::mem::take(&mut session.answer_begun) => session.outbox.send("")?,
                Ok(text) => session.outbox.send(framed('=', &request.id, text))?,
                Err(Refusal(reason)) => session.outbox.send(framed('?', &request.id, reason))?,
            }
            if request.name == "quit" && answer.is_ok() {
                break;
            }
            last_answered = Instant::now();
        }
        session.inbox.ponder(&mut session.player, &session.history.position());
    }
    Ok(())
}

/// An empty line ends an answer, so the text may hold none.
fn framed(sign: char, id: &str, text: &str) -> String {
    let text = text.lines().filter(|line| !line.trim().is_empty()).join("\n");
    format!("{sign}{id}{}{text}\n", if text.is_empty() { "" } else { " " })
}

impl Session {
    fn execute(&mut self, request: &Request) -> Answer {
        match handler(&request.name).ok_or("unknown command")? {
            Handler::Constant(text) => request.arguments([]).map(|[]| (*text).into()),
            Handler::Bare(run) => request.arguments([]).and_then(|[]| run(self)),
            Handler::WithArguments(run) => run(self, request),
        }
    }

    fn known_command(&mut self, request: &Request) -> Answer {
        let [name] = request.arguments(["COMMAND"])?;
        Ok(handler(name).is_some().to_string())
    }

    fn list_commands(&mut self) -> Answer {
        Ok(COMMANDS.iter().map(|(name, _)| name).join("\n"))
    }

    fn get_option(&mut self, request: &Request) -> Answer {
        let mut options = self.player.named_options().into_iter();
        match request.words()[..] {
            [] => Ok(options.map(|(name, value)| format!("{name} {value}")).join("\n")),
            [wanted] => Ok(options.find(|(name, _)| *name == wanted).ok_or("unknown option")?.1),
            _ => Err(request.usage("[NAME]")),
        }
    }

    fn set_option(&mut self, request: &Request) -> Answer {
        let (name, value) = first_word(&request.rest);
        if value.is_empty() {
            return Err(request.usage("NAME VALUE"));
        }
        self.player.set_option(name, value).map_err(|reason| format!("cannot set {name:.20}: {reason}"))?;
        done()
    }
}
