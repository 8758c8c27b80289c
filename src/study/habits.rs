//! `habits`: the moves that cost a player most. A host may search in one place and keep the files in
//! another, so `habits/choices` first finds what the player chose, and `habits` then judges that.

use serde::{Deserialize, Serialize};

use super::openings::filter;
use super::{Error, Side, Study};
use crate::analysis::Discs;
use crate::board::{Game, Move, Position};
use crate::database::{Branch, Choice, Habit, Judge, Tally};
use crate::engine::Engine;
use crate::formats::parse_game;
use crate::openings::opening_name;
use crate::search::Cancel;

/// Habits are looked for in this many moves of each game, and in this many positions, the most frequent.
const OPENING_MOVES: u32 = 20;
const MOST_CHOICES: usize = 300;
const MOST_HABITS: usize = 8;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Request {
    player: String,
    color: Option<Side>,
    event: Option<String>,
    year: Option<String>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Choices {
    choices: Vec<Chosen>,
}

/// The moves to a position, and the moves that the player made there.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Chosen {
    line: String,
    moves: Vec<(String, Tally)>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Habits {
    /// By games times loss, the greatest first.
    habits: Vec<Row>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Habit"))]
struct Row {
    /// The moves to the position.
    line: String,
    opening: Option<&'static str>,
    number: u32,
    side: Side,
    #[cfg_attr(test, ts(type = "string"))]
    #[serde(rename = "move")]
    played: Move,
    #[cfg_attr(test, ts(type = "string"))]
    best: Move,
    loss: Discs,
    /// The player's results with the move.
    #[serde(flatten)]
    tally: Tally,
    /// The games in which the player had the choice.
    reached: usize,
}

pub(super) fn choices(study: &Study, request: Request) -> Result<Choices, Error> {
    let Request { player, color, event, year } = request;
    let filter = filter(Position::START, Some(player), color, event, year)?;
    let found = study.library().games.choices(&filter, &Game::new(), OPENING_MOVES);
    let chosen = |Choice { line, branches }| Chosen {
        line: line.transcript(),
        moves: branches.into_iter().map(|branch| (branch.played.to_string(), branch.tally)).collect(),
    };
    Ok(Choices { choices: found.into_iter().take(MOST_CHOICES).map(chosen).collect() })
}

pub(super) fn habits(
    study: &Study,
    request: Choices,
    engine: &mut Engine,
    cancel: &Cancel,
    progress: &dyn Fn(&Habits),
) -> Result<Habits, Error> {
    let choices = request.choices.into_iter().take(MOST_CHOICES).map(Chosen::read);
    let choices = choices.collect::<Result<Vec<_>, _>>()?;
    let (judge, mut found) = (Judge { book: &study.book, depth: Judge::DEPTH, cancel }, Vec::new());
    for choice in &choices {
        progress(&view(&found));
        found.extend(judge.habits(engine, choice));
        Error::unless_finished(cancel)?;
        Habit::rank(&mut found);
        found.truncate(MOST_HABITS);
    }
    Ok(view(&found))
}

impl Chosen {
    fn read(self) -> Result<Choice, Error> {
        let mut line = if self.line.is_empty() { Game::new() } else { parse_game(&self.line)?.game };
        if line.position().must_pass() {
            line.play(Move::Pass)?;
        }
        let branch = |(played, tally): (String, Tally)| {
            let played = played.parse()?;
            line.position().play(played)?;
            Ok(Branch { played, tally })
        };
        let branches = self.moves.into_iter().map(branch).collect::<Result<_, Error>>()?;
        Ok(Choice { line, branches })
    }
}

fn view(habits: &[Habit]) -> Habits {
    let row = |habit: &Habit| Row {
        line: habit.line.transcript(),
        opening: opening_name(&habit.line),
        number: habit.line.start().empties() - habit.line.position().empties() + 1,
        side: habit.line.position().side_to_move().into(),
        played: habit.played,
        best: habit.best,
        loss: habit.loss.into(),
        tally: habit.tally,
        reached: habit.reached,
    };
    Habits { habits: habits.iter().map(row).collect() }
}
