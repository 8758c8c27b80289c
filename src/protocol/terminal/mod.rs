//! A game against a person, typed line by line.

mod diagram;

use std::io::{self, IsTerminal};
use std::num::NonZero;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, anyhow, bail};
use fastrand::Rng;
use itertools::Itertools;

use super::Connection;
use super::outbox::Outbox;
use crate::board::{Color, Move};
use crate::clock::TimeControl;
use crate::formats::{Format, GameRecord, read_game};
use crate::kinds;
use crate::player::{Hints, HumanGame, PlayError, Player, Start};
use crate::search::{Cancel, Certainty, Line};
use crate::sys::output::Output;
use crate::sys::text::printable;

const HELP: &str = "\
f5         play that square; * marks the legal ones
hint [N]   show the best N moves (3), with the final lead to expect
undo       take back your last move
board      show the board again
moves      show the game so far
level N    set the strength, from 1 to 20
swap       change sides
resign     give up this game
new        start another game
save FILE  write the game, as GGF unless the name ends in .sgf, .pgn, .json or .txt
load FILE  go on with a game from a file
quit       leave";

/// What each new game is made from.
pub(crate) struct Setup {
    pub start: Start,
    /// The person's side. Without it they play Black, or the side they had in a saved game.
    pub person: Option<Color>,
    pub clock: Option<TimeControl>,
}

/// What the other end of the connection can show. The default suits a pipe.
#[derive(Clone, Copy, Default)]
pub(crate) struct Screen {
    in_color: bool,
    shows_prompt: bool,
}

impl Screen {
    /// The one behind [`Connection::console`].
    pub fn of_console() -> Self {
        Self {
            in_color: anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never,
            shows_prompt: io::stdin().is_terminal() && io::stdout().is_terminal(),
        }
    }
}

struct Session {
    player: Player,
    outbox: Outbox,
    setup: Setup,
    game: HumanGame,
    screen: Screen,
    rng: Rng,
    /// When the person's clock began to run.
    turn_began: Instant,
}

/// What a command leads to, or why it was refused.
type Outcome = anyhow::Result<Next>;

enum Next {
    Say(String),
    /// The game has changed.
    Proceed,
}

/// Plays until `quit` or the end of input, beginning with `saved` if there is one.
pub(crate) fn run(
    mut player: Player,
    Connection { inbox, outbox }: Connection,
    screen: Screen,
    setup: Setup,
    saved: Option<GameRecord>,
) -> io::Result<()> {
    let mut rng = player.fork_rng();
    let game = match saved {
        Some(record) => setup.resume(record),
        None => setup.begin(&mut rng),
    };
    let (side, level) = (game.person().title(), player.level());
    outbox.send(format_args!("You play {side} against level {level} of 20. Type a square, or help."))?;
    let mut session = Session { player, outbox, setup, game, screen, rng, turn_began: Instant::now() };
    session.proceed()?;
    loop {
        if screen.shows_prompt {
            session.outbox.write("> ")?;
        }
        inbox.ponder(&mut session.player, &session.game.position());
        let Some(message) = inbox.next() else { return Ok(()) };
        let (name, argument) = message.split();
        let outcome = match (message.fault, name.to_lowercase().as_str()) {
            (Some(fault), _) => Err(fault.into()),
            (None, "") => continue,
            (None, "quit" | "exit" | "q") => return Ok(()),
            (None, name) => session.obey(name, argument),
        };
        match outcome {
            Ok(Next::Proceed) => session.proceed()?,
            Ok(Next::Say(text)) => session.outbox.send(text)?,
            Err(reason) => session.outbox.send(sentence(&format!("{reason:#}")))?,
        }
    }
}

fn sentence(text: &str) -> String {
    let mut text = printable(text) + ".";
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    text
}

impl Setup {
    fn begin(&self, rng: &mut Rng) -> HumanGame {
        HumanGame::new(&self.start, self.person.unwrap_or(Color::Black), self.clock, rng)
    }

    fn resume(&self, record: GameRecord) -> HumanGame {
        HumanGame::resume(record, self.person, self.clock)
    }
}

impl Session {
    /// Makes the engine's moves and every forced pass, and shows the board when the person is needed.
    fn proceed(&mut self) -> io::Result<()> {
        while let Some((mover, played)) = self.game.advance(&mut self.player, &Cancel::new()) {
            match played {
                Move::Pass => self.outbox.send(format_args!("{} has no move and passes.", mover.title()))?,
                Move::Place(square) => self.outbox.send(format_args!("{} plays {square}.", mover.title()))?,
            }
        }
        self.turn_began = Instant::now();
        self.outbox.send(self.view())
    }

    fn view(&self) -> String {
        let choices = self.game.choices().iter().join(" ");
        let caption = if self.game.is_over() {
            self.game.verdict() + " Type new, undo, save FILE or quit."
        } else if self.game.is_placing() {
            format!("Place a disc in the centre: {choices}")
        } else {
            format!("Your move: {choices}")
        };
        format!("\n{}\n{caption}", diagram::draw(&self.game, self.screen.in_color))
    }

    fn obey(&mut self, name: &str, argument: &str) -> Outcome {
        let say = |text| Ok(Next::Say(text));
        match (name, argument) {
            ("help" | "?", _) => return say(HELP.into()),
            ("board", "") => return say(self.view()),
            ("moves", "") => return say(Format::Transcript.write(self.game.record()).trim_end().into()),
            ("hint" | "h", _) => return self.hint(argument).map(Next::Say),
            ("level", _) => {
                self.player.set_option("level", argument)?;
                return say(format!("Level {}.", self.player.level()));
            }
            ("save" | "load", "") => bail!("name a file, as in: {name} game.ggf"),
            ("save", _) => return self.save(argument.as_ref()).map(Next::Say),
            ("load", _) => {
                let record = read_game(argument.as_ref()).map_err(|error| anyhow!("cannot load {error}"))?;
                self.game = self.setup.resume(record);
            }
            ("undo" | "u", "") => self.game.undo()?,
            ("new", "") => self.game = self.setup.begin(&mut self.rng),
            ("swap", "") => {
                self.game.swap_sides();
                self.setup.person = Some(self.game.person());
            }
            ("resign", "") => self.game.resign()?,
            _ => {
                let played = name.parse().ok().filter(|_| argument.is_empty());
                let played = played.context("that is neither a square nor a command; help lists them")?;
                self.game.play(played, self.turn_began.elapsed())?;
            }
        }
        Ok(Next::Proceed)
    }

    fn hint(&mut self, count: &str) -> anyhow::Result<String> {
        self.game.require_play()?;
        let count = match count {
            "" => 3,
            count => count.parse().map(NonZero::get).ok().context("hint takes a number of moves")?,
        };
        let row = |line: &Line, basis: &str| {
            let moves = line.moves.iter().take(8).join(" ");
            format!("{} {:5.1}  {basis:8}  {moves}", line.moves[0], line.score)
        };
        let searched_row = |line: &Line| match line.certainty {
            Certainty::Exact => row(line, "exact"),
            _ => row(line, &format!("depth {}", line.depth)),
        };
        let (mut known, mut searched) = (Vec::new(), Vec::new());
        self.player.hints(&self.game.position(), count, None, &Cancel::new(), |hints| match hints {
            Hints::Book(lines) => known = lines.iter().map(|line| row(line, "book")).collect(),
            Hints::Search(report) => searched = report.lines.iter().map(searched_row).collect(),
        });
        Ok(known.iter().chain(&searched).join("\n"))
    }

    fn save(&self, path: &Path) -> anyhow::Result<String> {
        if self.game.is_placing() {
            return Err(PlayError::StillPlacing.into());
        }
        let format = Format::for_path(path).unwrap_or(Format::Ggf);
        let record = self.game.named_record(self.player.level());
        Output::replacing(path, kinds::games(format), &self.player.files())?
            .write(format.write(&record).as_bytes())?;
        Ok(sentence(&format!("saved {}", path.display())))
    }
}
