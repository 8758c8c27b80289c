//! Games and reviews in the shapes that both web pages draw, from which `web/types.d.ts` is generated.
//!
//! The pages know no rules, so they get every position ready made. They also never stop at a pass:
//! a game is a list of squares, and a forced pass is made as soon as it is due.

use serde::Serialize;

use crate::analysis::render::review::player;
use crate::analysis::{Discs, Ply, Review, SideSummary, Verdict};
use crate::board::{Color, Game, Move, Position, Square};
use crate::openings::names::position_name;

/// For a move that is no mistake, this much of the better line is enough, and keeps the page small.
const SHORT_LINE: usize = 4;

/// A position of a game.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Step {
    #[cfg_attr(test, ts(type = "string"))]
    pub position: Position,
    #[cfg_attr(test, ts(type = "Color"))]
    pub side: Color,
    black: u32,
    white: u32,
    empties: u32,
    #[cfg_attr(test, ts(type = "string[]"))]
    pub legal: Vec<Square>,
    pub over: bool,
    #[cfg_attr(test, ts(type = "string | null"))]
    last: Option<Square>,
    opening: Option<&'static str>,
    pub status: String,
}

impl Step {
    /// The start of `game`, and the position after each of its discs.
    pub fn all(game: &Game) -> Vec<Self> {
        let mut steps = vec![Self::new(game.start(), None, None)];
        for (played, &after) in game.moves().iter().zip(&game.positions()[1..]) {
            if let Some(square) = played.square() {
                steps.push(Self::new(after, Some(square), steps.last().and_then(|step| step.opening)));
            }
        }
        steps
    }

    /// `opening` is the name that the game has had so far.
    pub fn new(reached: Position, last: Option<Square>, opening: Option<&'static str>) -> Self {
        let position = reached.after_forced_pass();
        let (side, lead) = (position.side_to_move(), position.final_score(Color::Black));
        let [black, white] = [32 + lead / 2, 32 - lead / 2];
        let status = match lead {
            _ if position != reached => format!("{} passes; {} to move", side.other().title(), side.title()),
            _ if !position.is_over() => format!("{} to move", side.title()),
            0 => "Game over: a draw".into(),
            1.. => format!("Black wins {black}–{white}"),
            _ => format!("White wins {white}–{black}"),
        };
        Self {
            position,
            side,
            black: position.count(Color::Black),
            white: position.count(Color::White),
            empties: position.empties(),
            legal: position.legal_moves().into_iter().filter_map(Move::square).collect(),
            over: position.is_over(),
            last,
            opening: position_name(&position).or(opening),
            status,
        }
    }
}

/// A move of a line, and the position after it.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct LineStep {
    #[serde(rename = "move")]
    #[cfg_attr(test, ts(type = "string"))]
    played: Move,
    #[cfg_attr(test, ts(type = "Color"))]
    side: Color,
    #[cfg_attr(test, ts(type = "string"))]
    position: Position,
}

impl LineStep {
    pub fn all<'a>(from: Position, line: impl IntoIterator<Item = &'a Move>) -> Vec<Self> {
        let step = |position: &mut Position, &played| {
            let side = position.side_to_move();
            *position = position.play(played).ok()?;
            Some(Self { played, side, position: *position })
        };
        line.into_iter().scan(from, step).collect()
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct ReviewView {
    /// One for each disc played, as soon as it has been searched.
    moves: Vec<Option<Judged>>,
    summary: Option<Summary>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Summary {
    players: [PlayerSummary; 2],
    conclusion: String,
    /// Black's, at the end.
    lead: Discs,
    /// Black's winning chances at the end, in per cent.
    chances: f64,
    /// Where the game left the book, in a sentence.
    book: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct PlayerSummary {
    #[cfg_attr(test, ts(type = "Color"))]
    side: Color,
    name: String,
    #[serde(flatten)]
    summary: SideSummary,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Judged {
    ply: usize,
    #[cfg_attr(test, ts(type = "Color"))]
    side: Color,
    #[cfg_attr(test, ts(type = "string"))]
    played: Move,
    /// Black's, before the move.
    lead: Discs,
    /// Black's winning chances before the move, in per cent.
    chances: f64,
    /// Whether it changed the result or is the losing move.
    decisive: bool,
    /// How it changed the result, such as `a win into a draw`.
    turn: Option<String>,
    exact: bool,
    #[cfg_attr(test, ts(type = "string"))]
    verdict: Verdict,
    /// What the list of mistakes calls it, if it is listed.
    label: Option<&'static str>,
    loss: String,
    title: String,
    comment: String,
    reason: Option<String>,
    choices: Vec<Choice>,
    /// The move played, and the best play after it.
    punishment: Vec<LineStep>,
    better: Vec<LineStep>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "JudgedChoice"))]
struct Choice {
    #[serde(rename = "move")]
    #[cfg_attr(test, ts(type = "string"))]
    played: Move,
    score: String,
    loss: Discs,
    /// Whether a second try that finds it has succeeded.
    good: bool,
}

impl ReviewView {
    /// A review of `game` that has found nothing yet.
    pub fn pending(game: &Game) -> Self {
        Self {
            moves: game.moves().iter().filter_map(|played| played.square()).map(|_| None).collect(),
            summary: None,
        }
    }

    pub fn of(review: &Review) -> Self {
        let mut view = Self::pending(&review.record.game);
        for (index, ply) in review.plies.iter().enumerate() {
            view.set(index, ply, review.losing_ply == Some(index));
        }
        let players = [Color::Black, Color::White].map(|side| PlayerSummary {
            side,
            name: player(&review.record, side),
            summary: review.summary(side),
        });
        let summary = Summary {
            players,
            conclusion: review.conclusion(),
            lead: review.final_score(),
            chances: review.final_chances(),
            book: review.book_exit(),
        };
        Self { summary: Some(summary), ..view }
    }

    /// Takes in the ply at `index` of the game, unless it is a pass.
    pub fn set(&mut self, index: usize, ply: &Ply, lost_the_game: bool) {
        let Some(number) = ply.number else { return };
        let (side, played, best) = (ply.side(), ply.played, ply.best().score);
        let label = if lost_the_game {
            Some("losing move")
        } else {
            (ply.verdict.is_error() || ply.changed_result()).then(|| ply.verdict.name())
        };
        let choices = ply.choices.iter().map(|choice| Choice {
            played: choice.played,
            score: choice.score.short(),
            loss: best - choice.score,
            good: matches!(Verdict::of_loss(best - choice.score), Verdict::Best | Verdict::Good),
        });
        let (punishment, better) = if label.is_some() { (usize::MAX, usize::MAX) } else { (0, SHORT_LINE) };
        let about = if played.exact { "" } else { "about " };
        self.moves[number as usize - 1] = Some(Judged {
            ply: index,
            side,
            played: played.played,
            lead: if side == Color::Black { best } else { -best },
            chances: if side == Color::Black { ply.best_chances() } else { 100.0 - ply.best_chances() },
            decisive: lost_the_game || ply.changed_result(),
            turn: ply.change_of_result(),
            exact: ply.is_exact(),
            verdict: ply.verdict,
            label,
            loss: (-ply.loss()).short(),
            title: format!("{number}. {} plays {}, {about}{:+}.", side.title(), played.played, played.score),
            comment: ply.comment(),
            reason: ply.reason.clone(),
            choices: choices.collect(),
            punishment: LineStep::all(
                ply.position,
                [&played.played].into_iter().chain(&ply.punishment).take(punishment),
            ),
            better: LineStep::all(ply.position, ply.best_line.iter().take(better)),
        });
    }
}
