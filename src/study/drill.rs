//! `drill`: endgame positions with a single best move, found and marked by the solver.

use serde::{Deserialize, Serialize};

use super::game::{about, labelled};
use super::scores::ScoredMove;
use super::{Error, Side, Study};
use crate::analysis::page::view::{LineStep, Step};
use crate::analysis::puzzle::{self, EMPTIES, Finder};
use crate::analysis::render::review::player;
use crate::analysis::{Discs, counted};
use crate::board::{Color, Move};
use crate::database::{Filter, Words};
use crate::engine::Engine;
use crate::formats::{Format, parse_game};
use crate::search::{Cancel, Limits};

/// How many games one request looks through.
const MOST_GAMES: usize = 500;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Request {
    source: Source,
    /// The most empty squares.
    empties: u32,
    #[serde(default)]
    player: String,
    /// The games to look through. For the sources in the files, they are drawn here unless they are given.
    #[serde(default)]
    games: Vec<DrillGame>,
    /// Positions that are not to be asked again.
    #[serde(default)]
    seen: Vec<String>,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Source {
    /// Mistakes in the request's `games`.
    Mine,
    /// Mistakes of the request's `player` in the user's files.
    Player,
    Files,
    Fresh,
}

#[derive(Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub(super) struct DrillGame {
    position: String,
    record: Option<String>,
    /// Without it, the mistakes of both sides count.
    color: Option<Side>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SampleRequest {
    player: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Sample {
    games: Vec<DrillGame>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Puzzle {
    step: Step,
    origin: String,
    /// The game up to the puzzle.
    record: String,
    /// The move that the game went on with, unless the game was made up.
    #[cfg_attr(test, ts(type = "string | null"))]
    played: Option<Move>,
}

/// Games drawn from the files. A host may search in one place and keep the files in another, so the
/// page asks for these first.
pub(super) fn sample(study: &Study, request: SampleRequest) -> Result<Sample, Error> {
    let name = request.player.as_deref();
    let player = name.map(|name| Words::parts(name).ok_or_else(|| Error::bad_request("name the player")));
    let filter = Filter { player: player.transpose()?, ..Filter::default() };
    let library = &study.library().games;
    let drawn = fastrand::choose_multiple(library.select(&filter), MOST_GAMES).into_iter();
    let games: Vec<_> = drawn
        .filter_map(|(id, side)| {
            let position = Format::Json.write(&library.record(id)?);
            Some(DrillGame { position, record: None, color: side.map(Side::from) })
        })
        .collect();
    match name {
        _ if !games.is_empty() => Ok(Sample { games }),
        Some(_) => Err(Error::not_found("the files have no game of that player")),
        None => Err(Error::not_found("there is no file of games yet: drop one on the page")),
    }
}

pub(super) fn puzzle(
    study: &Study,
    request: Request,
    engine: &mut Engine,
    cancel: &Cancel,
) -> Result<Puzzle, Error> {
    let Request { source, empties, player, games, seen } = request;
    if !EMPTIES.contains(&empties) {
        return Err(Error::bad_request(format!(
            "empties must be from {} to {}",
            EMPTIES.start(),
            EMPTIES.end()
        )));
    }
    let games = match source {
        Source::Fresh => Vec::new(),
        _ if !games.is_empty() => games,
        Source::Mine => {
            return Err(Error::not_found("there is no game yet: play one, or open one for review"));
        }
        Source::Player => sample(study, SampleRequest { player: Some(player) })?.games,
        Source::Files => sample(study, SampleRequest { player: None })?.games,
    };
    let read = |game: &DrillGame| {
        let record = labelled(&game.position, game.record.as_deref())?;
        Ok(puzzle::Source { record, side: game.color.map(Color::from) })
    };
    let mut games = games.iter().take(MOST_GAMES).map(read).collect::<Result<Vec<_>, Error>>()?;
    fastrand::shuffle(&mut games);

    let wants_mistakes = matches!(source, Source::Mine | Source::Player);
    let finder = Finder { empties, wants_mistakes, seen: &seen, cancel };
    let found = finder
        .find(engine, |engine| if source == Source::Fresh { finder.fresh_game(engine) } else { games.pop() });
    let none = if wants_mistakes {
        "no new mistake with a single best move was found: allow more empty squares"
    } else {
        "no new position with a single best move was found"
    };
    Ok(view(found.ok_or_else(|| Error::not_found(none))?, source))
}

fn view(puzzle::Puzzle { mut record, ply, .. }: puzzle::Puzzle, source: Source) -> Puzzle {
    let position = record.game.positions()[ply];
    let played = record.game.moves().get(ply).copied().filter(|_| source != Source::Fresh);
    let mut origin = vec![counted(position.empties(), "empty square")];
    if source != Source::Fresh {
        let [black, white] = [Color::Black, Color::White].map(|side| player(&record, side));
        origin.extend(
            [format!("{black} vs {white}"), about(&record)].into_iter().filter(|part| !part.is_empty()),
        );
    }
    record.rewind_to(position.empties());
    (record.stated_result, record.ending) = (None, None);
    let step = Step::all(&record.game).pop().unwrap_or_else(|| Step::new(position, None, None));
    Puzzle { step, origin: origin.join(" · "), record: Format::Json.write(&record), played }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Marking {
    correct: bool,
    message: String,
    moves: Vec<ScoredMove>,
    /// The best play.
    line: Vec<LineStep>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Attempt {
    position: String,
    /// Without a move, the player gives up.
    #[serde(rename = "move")]
    played: Option<String>,
}

pub(super) fn check(
    study: &Study,
    attempt: Attempt,
    engine: &mut Engine,
    cancel: &Cancel,
) -> Result<Marking, Error> {
    let position = parse_game(&attempt.position)?.game.position();
    if position.empties() > *EMPTIES.end() || position.is_over() {
        let most = EMPTIES.end();
        return Err(Error::bad_request(format!("a puzzle has a move to make and at most {most} empties")));
    }
    let played = attempt.played.as_deref().map(str::parse::<Move>).transpose()?;
    played.map(|played| position.play(played)).transpose()?;
    let limits = Limits::default().lines(usize::MAX);
    let report = engine.search_with(&position, &limits, cancel, |_| {});
    Error::unless_finished(cancel)?;

    let best = report.best();
    let tried = report.lines.iter().find(|line| line.moves.first() == played.as_ref());
    let outcome = |score: Discs| match score.to_f64() {
        0.0 => "draws".into(),
        lead @ 0.0.. => format!("wins by {lead}"),
        lead => format!("loses by {}", -lead),
    };
    let correct = tried.is_some_and(|tried| tried.score == best.score);
    let message = match tried.map(|tried| (tried.moves[0], outcome(tried.score.into()))) {
        Some((played, outcome)) if correct => format!("Yes: {played} {outcome}, and no move does better."),
        Some((played, outcome)) => format!("{played} {outcome}. There is better: try again."),
        None => format!("The best move is {}, which {}.", best.moves[0], outcome(best.score.into())),
    };
    Ok(Marking {
        correct,
        message,
        moves: ScoredMove::all(&position, &report, &study.book),
        line: LineStep::all(position, &best.moves),
    })
}
