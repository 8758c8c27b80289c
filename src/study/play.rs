//! `play`: a game against flank. The client holds all that has happened in it and sends that with
//! each request, so a game outlives its host.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::game::squares;
use super::scores::ScoredMove;
use super::{Error, Host, Side};
use crate::analysis::Analysis;
use crate::analysis::page::view::Step;
use crate::board::{Color, Move, Position, Score, Square};
use crate::book::Book;
use crate::clock::SideClock;
use crate::formats::{Format, parse_game};
use crate::openings::opening_name;
use crate::player::{HumanGame, Level, Start};
use crate::search::Limits;
use crate::sys::clock::Instant;

const MOST_HANDICAP: usize = 4;
/// For variety, the top level plays any book move that is within this many discs of the best.
const BOOK_MARGIN: i32 = 1;
/// Far more than any clock, and little enough that sums of times cannot overflow.
const LONGEST_MOVE: Duration = Duration::from_secs(1 << 32);

/// The page stores this in the user's work, so it may only gain fields that have defaults.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(super) struct History {
    /// The person's side; either one, drawn at random, if a new game does not say.
    color: Option<Side>,
    level: u8,
    /// As `--time` takes it.
    clock: Option<String>,
    start: Beginning,
    #[serde(default)]
    events: Vec<Event>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
enum Beginning {
    Standard,
    /// A balanced opening. It is drawn once, and the game then has it as its `Opening`.
    Xot,
    Reversi,
    Handicap(usize),
    /// A game or position in any format, whose moves cannot be taken back.
    Opening(String),
}

/// Forced passes are not among them.
#[derive(Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
enum Event {
    /// A square, and the seconds that it took.
    Move(String, f64),
    /// The side to move has run out of time.
    Flag,
    Undo,
    Resign,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Request {
    game: History,
    action: Action,
    #[serde(rename = "move")]
    square: Option<String>,
    /// How long the person has been thinking.
    #[serde(default)]
    seconds: f64,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Action {
    /// The person's move.
    Move,
    /// flank's move.
    Reply,
    /// Nothing but a look at the person's clock.
    Wait,
    Hint,
    Undo,
    Resign,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct PlayView {
    /// All that flank needs to go on with the game.
    #[cfg_attr(test, ts(type = "object"))]
    game: History,
    step: Step,
    person: Side,
    level: u8,
    turn: Option<Turn>,
    message: String,
    clocks: Option<Clocks>,
    #[cfg_attr(test, ts(type = "string[]"))]
    moves: Vec<Square>,
    can_undo: bool,
    /// Null while the centre is being filled.
    record: Option<String>,
    hint: Option<ScoredMove>,
}

#[derive(Clone, Copy, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
enum Turn {
    Person,
    Engine,
}

/// The seconds left.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Clocks {
    black: f64,
    white: f64,
}

pub(super) fn new_game(mut history: History) -> Result<PlayView, Error> {
    history.color = history.color.or_else(|| fastrand::choice([Side::Black, Side::White]));
    if matches!(history.start, Beginning::Xot) {
        let drawn = HumanGame::new(&Start::balanced(), Color::Black, None, &mut fastrand::Rng::new());
        history.start = Beginning::Opening(drawn.record().game.transcript());
    }
    let game = history.replay()?;
    view(history, &game, None)
}

pub(super) fn act(book: &Book, request: Request, host: &mut dyn Host) -> Result<PlayView, Error> {
    let Request { game: mut history, action, square, seconds } = request;
    let mut game = history.replay()?;
    let is_persons_turn = game.position().side_to_move() == game.person();
    let mut hint = None;
    let event = match action {
        Action::Move if is_persons_turn => Some(Event::Move(square.unwrap_or_default(), seconds)),
        Action::Move => return Err(Error::bad_request("it is flank's turn")),
        Action::Undo => Some(Event::Undo),
        Action::Resign => Some(Event::Resign),
        Action::Wait => {
            (is_persons_turn && game.clone().check_flag(duration(seconds)?)).then_some(Event::Flag)
        }
        Action::Hint => {
            hint = best_move(book, &game.position(), host)?;
            None
        }
        Action::Reply if is_persons_turn || game.is_over() => None,
        Action::Reply => reply(book, &game, Level::new(history.level)?, host)?,
    };
    if let Some(event) = event {
        event.apply(&mut game)?;
        history.events.push(event);
    }
    view(history, &game, hint)
}

impl History {
    fn replay(&self) -> Result<HumanGame, Error> {
        let start = match &self.start {
            Beginning::Standard => Start::Position(Position::START),
            Beginning::Reversi => Start::Reversi,
            Beginning::Opening(text) => Start::Openings(vec![parse_game(text)?.game]),
            &Beginning::Handicap(corners @ 1..=MOST_HANDICAP) => Start::Handicap(corners),
            Beginning::Handicap(_) => return Err(Error::bad_request("a handicap is 1 to 4 corners")),
            Beginning::Xot => return Err(Error::bad_request("only play/new draws an opening")),
        };
        let person = self.color.map_or(Color::Black, Color::from);
        let clock = self.clock.as_deref().map(str::parse).transpose()?;
        let mut game = HumanGame::new(&start, person, clock, &mut fastrand::Rng::new());
        pass_if_forced(&mut game)?;
        self.events.iter().try_for_each(|event| event.apply(&mut game))?;
        Ok(game)
    }
}

impl Event {
    fn apply(&self, game: &mut HumanGame) -> Result<(), Error> {
        match self {
            Self::Move(square, seconds) => game.play(square.parse()?, duration(*seconds)?)?,
            Self::Flag => _ = game.check_flag(LONGEST_MOVE),
            Self::Undo => game.undo()?,
            Self::Resign => game.resign()?,
        }
        pass_if_forced(game)
    }
}

fn pass_if_forced(game: &mut HumanGame) -> Result<(), Error> {
    if !game.is_over() && game.choices().is_empty() {
        game.play(Move::Pass, Duration::ZERO)?;
    }
    Ok(())
}

fn duration(seconds: f64) -> Result<Duration, Error> {
    Ok(Duration::try_from_secs_f64(seconds)?.min(LONGEST_MOVE))
}

/// flank's move.
fn reply(book: &Book, game: &HumanGame, level: Level, host: &mut dyn Host) -> Result<Option<Event>, Error> {
    if game.is_placing() {
        return Ok(fastrand::choice(game.choices()).map(|square| Event::Move(square.to_string(), 0.0)));
    }
    let (position, mut rng, cancel) = (game.position(), fastrand::Rng::new(), host.cancel());
    let from_book = book.choose(&position, Score::from_discs(BOOK_MARGIN), &mut rng);
    if let Some((played, _)) = from_book.filter(|_| level == Level::FULL) {
        return Ok(Some(Event::Move(played.to_string(), 0.0)));
    }
    let clock = game.record().clock(position.side_to_move(), SideClock::new);
    let clock = clock.map(|clock| clock.for_search(position.empties(), clock.lag(None)));
    let (engine, start) = (host.engine()?, Instant::now());
    let decision =
        level.choose(engine, &position, &Limits { clock, ..Limits::default() }, rng.u64(..), &cancel);
    Error::unless_finished(&cancel)?;
    Ok(Some(Event::Move(decision.played.to_string(), start.elapsed().as_millis() as f64 / 1e3)))
}

fn best_move(book: &Book, position: &Position, host: &mut dyn Host) -> Result<Option<ScoredMove>, Error> {
    let cancel = host.cancel();
    let report = host.engine()?.search_with(position, &Analysis::default_limits(position), &cancel, |_| {});
    Ok(ScoredMove::all(position, &report, book).into_iter().next())
}

fn view(history: History, game: &HumanGame, hint: Option<ScoredMove>) -> Result<PlayView, Error> {
    let (record, person, position) = (game.record(), game.person(), game.position());
    let turn = match position.side_to_move() {
        _ if game.is_over() => None,
        side if side == person => Some(Turn::Person),
        _ => Some(Turn::Engine),
    };
    let has_passed = record.game.moves().last() == Some(&Move::Pass);
    let message = match turn {
        None => game.verdict(),
        Some(Turn::Person) if game.is_placing() => "Place a disc in the centre".into(),
        Some(Turn::Person) if has_passed => "flank has to pass: your move again".into(),
        Some(Turn::Person) => "Your move".into(),
        _ if has_passed => "You have to pass".into(),
        _ => "flank is thinking…".into(),
    };

    let mut step = Step::new(position, game.last_square(), opening_name(&record.game));
    if game.is_placing() {
        // The rules of flipping do not hold yet, so no one passes and the game is not over.
        (step.position, step.side) = (position, position.side_to_move());
        step.status = "Filling the centre".into();
    } else if record.ending.is_some() {
        step.status = "Game over".into();
    }
    (step.legal, step.over) = (game.choices(), game.is_over());

    let seconds_left = |side| game.time_left(side).map(|left| left.as_secs_f64());
    let clocks = seconds_left(Color::Black).zip(seconds_left(Color::White));
    let named = game.named_record(Level::new(history.level)?);
    Ok(PlayView {
        level: history.level,
        game: history,
        step,
        person: person.into(),
        turn,
        message,
        clocks: clocks.map(|(black, white)| Clocks { black, white }),
        moves: squares(&record.game),
        can_undo: game.clone().undo().is_ok(),
        record: (!game.is_placing()).then(|| Format::Json.write(&named)),
        hint,
    })
}
