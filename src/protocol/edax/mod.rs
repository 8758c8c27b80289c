//! The part of Edax's console that scripts use. They scrape its text, so the layout is Edax's.

mod options;
mod problems;
mod screen;

use std::io;
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow, bail};

pub(crate) use self::options::{Equivalent, equivalent};
pub(crate) use self::problems::solve_problems;
use super::inbox::{Inbox, Message, first_word};
use super::outbox::Outbox;
use super::{Connection, gtp};
use crate::board::{Color, Game, Move, Position};
use crate::formats::parse_game;
use crate::player::{Hints, Player, Turn};

const PROMPT: &str = ">";
/// Edax's own, which holds unless a limit is given.
pub(crate) const DEFAULT_LEVEL: u32 = 21;
/// The mode in which the engine plays neither side. In mode 0 it plays White, in 1 Black, and in 2 both.
pub(crate) const MANUAL_MODE: u8 = 3;
const HELP: &str = "\
flank knows these commands of Edax's console:
init, new, setboard BOARD, play MOVES, a move or pass, go, hint N, undo, redo, stop,
mode N, level N, move-time T, n-tasks N, book on|off, verbose N, version, quit";

#[derive(Clone, Copy)]
pub(crate) struct Settings {
    pub level: Option<u32>,
    pub mode: u8,
    /// Leaves out the board and the tables' headings.
    pub is_quiet: bool,
    /// Takes complaints, which Edax writes to standard error.
    pub warn: fn(&str),
}

impl Settings {
    /// As in Edax, a level is a depth until the end of the game is near enough to solve.
    fn depth_for(&self, position: &Position) -> Option<u32> {
        let level = self.level?;
        let solves_from = match level {
            0..=10 => 2 * level,
            11..=18 => 21,
            19..=24 => 24,
            _ => level.max(30),
        };
        Some(if position.empties() <= solves_from { solves_from } else { level })
    }
}

/// What a client that gave Edax's flags turns out to speak.
pub(crate) enum Client {
    Console,
    /// GTP or NBoard's protocol.
    Other,
}

/// Tells the client by its first line, and opens the console if that is what it wants.
///
/// A console's client may wait for the prompt, while a prompt would upset a GTP client. So the prompt
/// is held back until a line has come or `patience` has run out.
pub(crate) fn greet(connection: &Connection, settings: &Settings, patience: Duration) -> io::Result<Client> {
    let Connection { inbox, outbox } = connection;
    let open =
        || outbox.write(&(screen::state(&Game::new(), Default::default(), settings.is_quiet) + PROMPT));
    while inbox.has_input_within(patience) && inbox.next_line_is(Message::says_nothing) {
        inbox.next();
    }
    let has_prompted = !inbox.has_input_within(Duration::ZERO);
    if has_prompted {
        open()?;
    }
    if inbox.next_line_is(is_for_another_protocol) {
        // The first answer must begin a line.
        return if has_prompted { outbox.send("") } else { Ok(()) }.map(|()| Client::Other);
    }
    if !has_prompted && inbox.next_line_is(|_| true) {
        open()?;
    }
    Ok(Client::Console)
}

fn is_for_another_protocol(line: &Message) -> bool {
    match line.split() {
        ("play", rest) => ["b", "w", "black", "white"].contains(&&*first_word(rest).0.to_ascii_lowercase()),
        ("setboard" | "undo", _) => false,
        (name, _) => name == "nboard" || name.parse::<u32>().is_ok() || gtp::is_command(name),
    }
}

struct Session {
    player: Player,
    inbox: Inbox,
    outbox: Outbox,
    settings: Settings,
    /// The value of the player's option `book` for when the book is on.
    book: String,
    game: Game,
    /// The moves that `redo` plays, last first.
    undone: Vec<Move>,
    /// The time that the engine has taken for Black and for White.
    spent: [Duration; 2],
}

/// Obeys commands until `quit` or the end of input. [`greet`] has written the first prompt.
pub(crate) fn run(
    mut player: Player,
    Connection { inbox, outbox }: Connection,
    settings: Settings,
) -> io::Result<()> {
    // A script expects the level's moves and scores in the opening too, unless it has named a book.
    let book =
        player.named_options().into_iter().find(|(name, value)| *name == "book" && value != "built-in");
    if book.is_none() {
        player.set_option("book", "none").map_err(io::Error::other)?;
    }
    let book = book.map_or("none".into(), |(_, value)| value);
    let (game, undone, spent) = Default::default();
    let mut session = Session { player, inbox, outbox, settings, book, game, undone, spent };
    while let Some(message) = session.inbox.next() {
        session.outbox.send("")?;
        let (name, argument) = message.split();
        let answer = match (message.fault, name.to_ascii_lowercase().as_str()) {
            (Some(fault), _) => Err(fault.into()),
            (None, "quit" | "q" | "exit") => break,
            (None, name) => session.obey(name, argument),
        };
        match answer {
            Ok(text) => session.outbox.write(&text)?,
            Err(cause) => (settings.warn)(&format!("{:.200}: {cause:#}", message.text.trim())),
        }
        session.show_and_prompt()?;
        session.inbox.ponder(&mut session.player, &session.game.position());
    }
    Ok(())
}

impl Session {
    /// Makes the moves that the mode gives the engine, with the board before and after each.
    fn show_and_prompt(&mut self) -> io::Result<()> {
        loop {
            self.outbox.write(&screen::state(&self.game, self.spent, self.settings.is_quiet))?;
            let position = self.game.position();
            let own_mode = u8::from(position.side_to_move() == Color::Black);
            if position.is_over() || ![own_mode, 2].contains(&self.settings.mode) {
                return self.outbox.write(PROMPT);
            }
            let answer = self.go();
            self.outbox.write(&format!("\n{answer}"))?;
        }
    }

    /// Returns what is to be written.
    fn obey(&mut self, name: &str, argument: &str) -> anyhow::Result<String> {
        // In the modes with one side each, a step is a move and its reply.
        let step = if self.settings.mode < 2 { 2 } else { 1 };
        match name {
            _ if name.is_empty() || name.starts_with('#') => {}
            "go" => return Ok(self.go()),
            "hint" => return Ok(self.hint(options::number(argument, 1, 1..=u32::MAX)?)),
            "help" | "?" => return Ok(format!("{HELP}\n")),
            "version" | "v" => return Ok(format!("flank {}\n", env!("CARGO_PKG_VERSION"))),
            "init" | "i" => self.start_from(Position::START),
            "new" | "n" if argument.is_empty() => self.start_from(self.game.start()),
            "setboard" if argument.is_empty() => bail!("expected 64 squares and the side to move"),
            "setboard" => self.start_from(parse_board(argument)?),
            "play" => self.play_line(argument)?,
            "undo" | "u" => (0..step).for_each(|_| self.undone.extend(self.game.undo())),
            "redo" | "r" => {
                for played in self.undone.drain(self.undone.len().saturating_sub(step)..).rev() {
                    self.game.play(played)?;
                }
            }
            "stop" => self.settings.mode = MANUAL_MODE,
            "set" => self.set_option(argument)?,
            _ => match parse_move(name).filter(|_| argument.is_empty()) {
                Some(played) => {
                    self.play(played)?;
                    return Ok(format!("\nYou play {}\n", screen::name(played, Color::White)));
                }
                None => self.set_option(&format!("{name} {argument}"))?,
            },
        }
        Ok(String::new())
    }

    fn start_from(&mut self, position: Position) {
        (self.game, self.undone, self.spent) =
            (Game::from_position(position), Vec::new(), Default::default());
    }

    fn play(&mut self, played: Move) -> anyhow::Result<()> {
        self.game.play(played)?;
        self.undone.clear();
        Ok(())
    }

    /// As in Edax, the moves before a bad one stay on the board.
    fn play_line(&mut self, moves: &str) -> anyhow::Result<()> {
        let letters: Vec<_> =
            moves.to_lowercase().replace("pass", "ps").chars().filter(|c| !c.is_whitespace()).collect();
        letters.chunks(2).map(String::from_iter).try_for_each(|name| {
            self.play(parse_move(&name).with_context(|| format!("{name:?} is not a move"))?)
        })
    }

    fn go(&mut self) -> String {
        let position = self.game.position();
        if position.is_over() {
            return screen::GAME_OVER.into();
        }
        let (depth, since) = (self.settings.depth_for(&position), Instant::now());
        let (played, row) = self.inbox.watching(is_stop, |cancel| {
            let (decision, time) =
                self.player.take_turn(Turn { position, clock: None, since, depth }, cancel);
            let row = match decision.line {
                _ if self.settings.is_quiet || decision.from_book || decision.played == Move::Pass => {
                    String::new()
                }
                Some(line) => screen::row(&position, &line, decision.nodes, time),
                // The player does not search a forced move, but a script may be after its score.
                None => {
                    let report =
                        self.player.analyse(&position, &self.player.analysis_limits(depth), cancel, |_| {});
                    screen::row(&position, report.best(), report.nodes, report.elapsed)
                }
            };
            if cancel.is_cancelled() {
                self.settings.mode = MANUAL_MODE;
            }
            (decision.played, row)
        });
        self.play(played).expect("the player's move is legal");
        self.spent[position.side_to_move() as usize] += since.elapsed();
        format!("{}\nEdax plays {}\n", screen::table(&row, false), screen::name(played, Color::White))
    }

    fn hint(&mut self, count: u32) -> String {
        let (position, mut known, mut searched) = (self.game.position(), String::new(), String::new());
        let show = |hints: Hints| match hints {
            Hints::Book(lines) => {
                known = lines.iter().map(|line| screen::book_row(&position, line)).collect()
            }
            Hints::Search(report) => {
                let row = |line| screen::row(&position, line, report.nodes, report.elapsed);
                searched = report.lines.iter().map(row).collect();
            }
        };
        if position.legal_mask() != 0 {
            let depth = self.settings.depth_for(&position);
            self.inbox.watching(is_stop, |cancel| {
                self.player.hints(&position, count as usize, depth, cancel, show)
            });
        }
        screen::table(&(known + &searched), self.settings.is_quiet)
    }
}

fn is_stop(line: Option<&Message>) -> bool {
    line.is_some_and(|line| line.text.trim() == "stop")
}

fn parse_move(text: &str) -> Option<Move> {
    if ["ps", "pa", "@@"].contains(&text) { Some(Move::Pass) } else { text.parse().ok() }
}

/// Edax also takes `b` and `w` for discs, and ignores case and spaces.
fn parse_board(text: &str) -> anyhow::Result<Position> {
    let spelled = |cell: char| match cell.to_ascii_uppercase() {
        'B' | '*' => 'X',
        'W' => 'O',
        '.' => '-',
        other => other,
    };
    let cells: String = text.chars().filter(|cell| !cell.is_whitespace()).map(spelled).collect();
    let plain =
        cells.split_at_checked(64).and_then(|(squares, side)| format!("{squares} {side}").parse().ok());
    plain.map_or_else(
        || parse_game(text).map(|record| record.game.position()).map_err(|error| anyhow!("{error}")),
        Ok,
    )
}
