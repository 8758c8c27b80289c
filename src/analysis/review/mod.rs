//! What each move of a game cost.
//!
//! This file has the result and the rules that judge it. `search` finds and checks the scores,
//! `scoresheet` backs them up through the game, `chances` turns them into winning chances, `reasons` and
//! `ending` say how a bad move differs from the best, and `totals` adds up many games.

mod chances;
mod ending;
mod json;
mod reasons;
mod scoresheet;
mod search;
#[cfg(feature = "cli")]
pub(crate) mod totals;

use std::cmp::Ordering;

use serde::Serialize;

use self::chances::winning_chances;
use super::Discs;
use crate::board::{Color, Move, Position};
use crate::formats::GameRecord;

/// A move that loses less than this counts as accurate.
const ACCURATE: Discs = Discs::whole(1);
const MISTAKE: Discs = Discs::whole(4);
const BLUNDER: Discs = Discs::whole(8);
/// An estimate above this is too close to even to say that the side is behind.
const CLEARLY_BEHIND: Discs = Discs::whole(-2);
const CLEARLY_LOST: Discs = Discs::whole(-4);

/// How good a move was. JSON spells it in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// Part of an opening that the players did not choose.
    Imposed,
    /// The only legal move.
    Forced,
    /// It loses nothing.
    Best,
    /// It loses less than 1 disc.
    Good,
    /// It loses less than 4 discs.
    Inaccuracy,
    /// It loses less than 8 discs.
    Mistake,
    /// It loses 8 discs or more.
    Blunder,
}

impl Verdict {
    /// The word for it, in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Imposed => "imposed",
            Self::Forced => "forced",
            Self::Best => "best",
            Self::Good => "good",
            Self::Inaccuracy => "inaccuracy",
            Self::Mistake => "mistake",
            Self::Blunder => "blunder",
        }
    }

    /// Whether it is a mistake or a blunder.
    pub fn is_error(self) -> bool {
        matches!(self, Self::Mistake | Self::Blunder)
    }

    pub(crate) fn of_loss(loss: Discs) -> Self {
        match loss {
            Discs::ZERO => Self::Best,
            _ if loss < ACCURATE => Self::Good,
            _ if loss < MISTAKE => Self::Inaccuracy,
            _ if loss < BLUNDER => Self::Mistake,
            _ => Self::Blunder,
        }
    }
}

impl Serialize for Verdict {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// A move and its score.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Scored {
    /// JSON calls it `move`.
    #[serde(rename = "move")]
    pub played: Move,
    /// The final disc difference that the mover can expect.
    pub score: Discs,
    /// Whether the score is proved.
    pub exact: bool,
}

impl Scored {
    fn standing(self) -> Ordering {
        is_behind(-self.score, self.exact).cmp(&is_behind(self.score, self.exact))
    }

    fn standing_in_words(self) -> &'static str {
        match (self.standing(), self.exact) {
            (Ordering::Greater, true) => "a win",
            (Ordering::Equal, true) => "a draw",
            (Ordering::Less, true) => "a loss",
            (Ordering::Greater, false) => "a lead",
            (Ordering::Equal, false) => "an even game",
            (Ordering::Less, false) => "a deficit",
        }
    }
}

/// One move of a reviewed game, which may be a pass.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ply {
    /// The position before the move.
    pub position: Position,
    /// Discs are numbered from 1; a pass has no number.
    pub number: Option<u32>,
    /// The move that was made.
    pub played: Scored,
    /// Every legal move, best first; the one played wins a tie.
    pub choices: Vec<Scored>,
    exact: bool,
    /// Whether the best score is the book's.
    pub book: bool,
    /// How good the move was.
    pub verdict: Verdict,
    /// For a [listed](Review::is_listed) move: how it differs from the best, if the board shows that.
    pub reason: Option<String>,
    /// The best move and the play expected after it. It is empty if the move made lost nothing.
    pub best_line: Vec<Move>,
    /// The best play after the move made, from the reply on. It is empty if that lost nothing.
    pub punishment: Vec<Move>,
}

impl Ply {
    /// Who moved.
    pub fn side(&self) -> Color {
        self.position.side_to_move()
    }

    /// The first of the choices.
    pub fn best(&self) -> Scored {
        self.choices[0]
    }

    /// Whether the best move, its score and the loss are proved.
    pub fn is_exact(&self) -> bool {
        self.exact
    }

    /// The discs that the player is blamed for.
    pub fn loss(&self) -> Discs {
        if self.verdict == Verdict::Imposed { Discs::ZERO } else { self.best().score - self.played.score }
    }

    /// The share of the points, in per cent, that tournament players take from the position after the move.
    pub fn chances(&self) -> f64 {
        self.chances_after(self.played)
    }

    /// The [chances](Self::chances) that the best move would have left.
    pub fn best_chances(&self) -> f64 {
        self.chances_after(self.best())
    }

    fn chances_after(&self, choice: Scored) -> f64 {
        winning_chances(choice.score, self.position.empties() - u32::from(choice.played != Move::Pass))
    }

    /// Whether it gave away a win or a draw. An estimate within 2 discs of zero counts as a draw, and
    /// the move must then be a mistake or a blunder.
    pub fn changed_result(&self) -> bool {
        let is_beyond_doubt = if self.exact { self.was_chosen() } else { self.verdict.is_error() };
        is_beyond_doubt && self.played.standing() < self.best().standing()
    }

    /// Such as `a win into a draw`.
    pub(crate) fn change_of_result(&self) -> Option<String> {
        let [before, after] = [self.best(), self.played].map(Scored::standing_in_words);
        self.changed_result().then(|| format!("{before} into {after}"))
    }

    fn was_chosen(&self) -> bool {
        !matches!(self.verdict, Verdict::Imposed | Verdict::Forced)
    }
}

/// How one side played.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct SideSummary {
    /// The discs that all its moves lost.
    pub loss: Discs,
    /// The percentage of its choices that lost less than a disc, if it had any.
    pub accuracy: Option<f64>,
    /// Its moves with [`Verdict::Mistake`].
    pub mistakes: usize,
    /// Its moves with [`Verdict::Blunder`].
    pub blunders: usize,
}

/// What [`Engine::review`](crate::Engine::review) found. It serialises as a line of
/// `flank review --json` does, and prints as that command's text.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Review {
    /// The game that was reviewed.
    pub record: GameRecord,
    /// The last named opening that the game passed through.
    pub opening: Option<&'static str>,
    /// One for each of the game's moves.
    pub plies: Vec<Ply>,
    /// Where the game ends.
    pub last: Position,
    /// The score of the last position for its mover, which is the result if the game is over.
    pub last_score: Discs,
    last_is_exact: bool,
    /// The index of the ply at which the [loser](Self::loser) went behind for good.
    pub losing_ply: Option<usize>,
    /// The index of the first ply after the last that the book lists, if the game left the book.
    pub left_book: Option<usize>,
    /// The book's best move in place of that ply, unless the book ends there.
    pub book_move: Option<Move>,
    /// Positions that the searches visited.
    pub nodes: u64,
}

fn is_behind(score: Discs, exact: bool) -> bool {
    if exact { score < Discs::ZERO } else { score <= CLEARLY_BEHIND }
}

/// To one decimal.
fn percentage(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| (1000.0 * part as f64 / whole as f64).round() / 10.0)
}

impl Review {
    /// The side that ends behind on the board. If the score is an estimate, that takes 2 discs.
    pub fn loser(&self) -> Option<Color> {
        let mover = self.last.side_to_move();
        [(mover, self.last_score), (mover.other(), -self.last_score)]
            .into_iter()
            .find_map(|(side, score)| is_behind(score, self.last_is_exact).then_some(side))
    }

    /// The loser's last move from a position that was not lost to one that was.
    pub(super) fn last_fall(&self) -> Option<usize> {
        let (loser, is_lost) = (self.loser()?, |choice: Scored| is_behind(choice.score, choice.exact));
        self.plies.iter().rposition(|ply| {
            ply.side() == loser && ply.was_chosen() && !is_lost(ply.best()) && is_lost(ply.played)
        })
    }

    /// A slip that only tips an estimate over the line did not lose the game. So the blame goes to the
    /// first bad move from the fall on that left the game clearly lost, if there is one.
    fn find_losing_ply(&self) -> Option<usize> {
        let fall = self.last_fall()?;
        let is_bad = |ply: &Ply| ply.side() == self.plies[fall].side() && ply.loss() >= ACCURATE;
        let is_decisive = |ply: &Ply| ply.played.exact || ply.played.score <= CLEARLY_LOST;
        let mut bad = (fall..self.plies.len()).filter(|&index| is_bad(&self.plies[index]));
        bad.clone().find(|&index| is_decisive(&self.plies[index])).or_else(|| bad.next())
    }

    /// Whether the ply at `index` is worth a reader's time: a mistake, a blunder, the losing move or
    /// any other that [changed the result](Ply::changed_result).
    pub fn is_listed(&self, index: usize) -> bool {
        self.plies.get(index).is_some_and(|ply| ply.verdict.is_error() || self.is_turning_point(index))
    }

    fn is_turning_point(&self, index: usize) -> bool {
        self.plies[index].changed_result() || self.losing_ply == Some(index)
    }

    /// The indexes of the [listed](Self::is_listed) plies: first the losing move and the others that
    /// changed the result, and then the rest, each group in the order of play.
    pub fn listed(&self) -> Vec<usize> {
        let mut listed: Vec<_> = (0..self.plies.len()).filter(|&index| self.is_listed(index)).collect();
        listed.sort_by_key(|&index| !self.is_turning_point(index));
        listed
    }

    /// Black's [chances](Ply::chances) in the last position.
    pub fn final_chances(&self) -> f64 {
        winning_chances(self.final_score(), if self.last.is_over() { 0 } else { self.last.empties() })
    }

    /// Black's score in the last position.
    pub(crate) fn final_score(&self) -> Discs {
        if self.last.side_to_move() == Color::Black { self.last_score } else { -self.last_score }
    }

    /// How `side` played.
    pub fn summary(&self, side: Color) -> SideSummary {
        let chosen = || self.plies.iter().filter(move |ply| ply.side() == side && ply.was_chosen());
        let count = |verdict| chosen().filter(|ply| ply.verdict == verdict).count();
        let accurate = count(Verdict::Best) + count(Verdict::Good);
        SideSummary {
            loss: chosen().fold(Discs::ZERO, |sum, ply| sum + ply.loss()),
            accuracy: percentage(accurate as u64, chosen().count() as u64),
            mistakes: count(Verdict::Mistake),
            blunders: count(Verdict::Blunder),
        }
    }
}
