//! `train`: learning a repertoire. The board plays the opponent's moves and the learner answers.
//!
//! The page keeps the study and the cards, and sends both with each request, together with its time.

mod card;
pub(super) mod departure;
pub(super) mod lines;
mod repertoire;

use std::collections::HashMap;

use card::{Card, Time};
use repertoire::{Key, Repertoire, Source, key};
use serde::{Deserialize, Serialize};

use super::Error;
use super::game::squares;
use crate::analysis::page::view::Step;
use crate::board::{Game, Move, Position, Square};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Request {
    repertoire: Source,
    #[serde(default)]
    cards: HashMap<String, Card>,
    now: Time,
    /// Whether to ask the positions that are not due yet too.
    #[serde(default)]
    ahead: bool,
    /// Without it, a new line begins.
    attempt: Option<Attempt>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Attempt {
    /// The moves to the position that was asked.
    moves: Vec<String>,
    /// Without a move, the learner gives up.
    #[serde(rename = "move")]
    played: Option<String>,
    /// Whether the answer has been shown, so that this attempt proves nothing.
    #[serde(default)]
    shown: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Lesson {
    #[cfg_attr(test, ts(type = "string[]"))]
    moves: Vec<Square>,
    /// The start, and the position after each move.
    steps: Vec<Step>,
    /// Whether the learner is to answer. Otherwise the line is finished.
    asking: bool,
    /// After a wrong answer, the right ones.
    #[cfg_attr(test, ts(type = "string[]"))]
    answers: Vec<Square>,
    /// The study's note on the move that was asked.
    note: Option<String>,
    /// The card that the attempt has changed, with the name to keep it under.
    card: Option<(String, Card)>,
    counts: Counts,
}

/// Each position in which the learner has a move is unseen, due or known.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Counts {
    unseen: usize,
    due: usize,
    known: usize,
    /// When the first of the known positions falls due.
    next_due: Option<Time>,
}

pub(super) fn train(request: Request) -> Result<Lesson, Error> {
    let Request { repertoire: source, cards, now, ahead, attempt } = request;
    let repertoire = Repertoire::new(&source)?;
    let mut coach = Coach { repertoire: &repertoire, cards, now, ahead, urgencies: HashMap::new() };
    let (mut game, mut answers, mut note, mut card) =
        (Game::from_position(repertoire.start), vec![], None, None);
    if let Some(attempt) = attempt {
        for played in &attempt.moves {
            play(&mut game, played.parse()?)?;
        }
        let position = game.position();
        let name = repertoire.card_name(&position);
        let name = name.ok_or_else(|| Error::not_found("the repertoire has no move for this position"))?;
        let played = attempt.played.as_deref().map(str::parse::<Move>).transpose()?;
        played.map(|played| position.play(played)).transpose()?;

        let known = repertoire.moves(&position);
        let right = known.iter().find(|&&(square, _)| Some(square.into()) == played);
        note = repertoire.note(&right.unwrap_or(&known[0]).1).map(String::from);
        card = if attempt.shown { None } else { coach.grade(name, right.is_some()) };
        match right {
            Some(&(square, _)) => play(&mut game, square.into())?,
            None => answers = known.iter().map(|&(square, _)| square).collect(),
        }
    } else {
        coach.begin(&mut game)?;
    }
    coach.play_opponent(&mut game)?;
    let asking = !answers.is_empty() || coach.urgency(&game.position()).is_some();
    let (moves, steps, counts) = (squares(&game), Step::all(&game), coach.counts());
    Ok(Lesson { moves, steps, asking, answers, note, card, counts })
}

/// Plays a move, and then any forced pass.
fn play(game: &mut Game, played: Move) -> Result<(), Error> {
    game.play(played)?;
    if game.position().must_pass() {
        game.play(Move::Pass)?;
    }
    Ok(())
}

/// Chooses what to ask.
struct Coach<'a> {
    repertoire: &'a Repertoire<'a>,
    cards: HashMap<String, Card>,
    now: Time,
    ahead: bool,
    urgencies: HashMap<Key, Option<Time>>,
}

impl Coach<'_> {
    /// A right answer on the way to a due position is not graded: it comes too soon to prove anything.
    fn grade(&mut self, name: String, is_right: bool) -> Option<(String, Card)> {
        if is_right && self.turn_of(&name).is_none() {
            return None;
        }
        let card = Card::after(self.cards.get(&name).copied(), is_right, self.now);
        self.cards.insert(name.clone(), card);
        Some((name, card))
    }

    /// A card's place in the queue, where the earliest time comes first, if it is to be asked at all.
    fn turn_of(&self, name: &str) -> Option<Time> {
        match self.cards.get(name) {
            None => Some(self.now),
            Some(card) if self.ahead => Some(card.answered),
            Some(card) => card.is_due(self.now).then_some(card.due),
        }
    }

    fn turn_at(&self, position: &Position) -> Option<Time> {
        self.turn_of(&self.repertoire.card_name(position)?)
    }

    /// The earliest turn among the cards of `position` and of all that can follow it.
    fn urgency(&mut self, position: &Position) -> Option<Time> {
        if let Some(&known) = self.urgencies.get(&key(position)) {
            return known;
        }
        let later = self.most_urgent_move(position).map(|(_, turn)| turn);
        let urgency = later.into_iter().chain(self.turn_at(position)).min();
        self.urgencies.insert(key(position), urgency);
        urgency
    }

    fn most_urgent_move(&mut self, position: &Position) -> Option<(Square, Time)> {
        let moves = self.repertoire.moves(position).into_iter();
        moves
            .filter_map(|(square, after)| Some((square, self.urgency(&after)?)))
            .min_by_key(|&(_, turn)| turn)
    }

    /// Where the learner has several moves, any is right, and the wrong one would lead away from the
    /// most urgent card. So the line begins after the last such choice on the way to that card.
    fn begin(&mut self, game: &mut Game) -> Result<(), Error> {
        let mut line = game.clone();
        loop {
            let position = line.position();
            let Some((square, turn)) = self.most_urgent_move(&position) else { return Ok(()) };
            if self.turn_at(&position).is_some_and(|own| own <= turn) {
                return Ok(());
            }
            play(&mut line, square.into())?;
            if position.side_to_move() == self.repertoire.color && self.repertoire.forks(&position) {
                game.clone_from(&line);
            }
        }
    }

    fn play_opponent(&mut self, game: &mut Game) -> Result<(), Error> {
        while game.position().side_to_move() != self.repertoire.color
            && let Some((square, _)) = self.most_urgent_move(&game.position())
        {
            play(game, square.into())?;
        }
        Ok(())
    }

    fn counts(&self) -> Counts {
        let mut counts = Counts::default();
        for name in self.repertoire.card_names() {
            match self.cards.get(&name) {
                None => counts.unseen += 1,
                Some(card) if card.is_due(self.now) => counts.due += 1,
                Some(card) => {
                    counts.known += 1;
                    counts.next_due = counts.next_due.into_iter().chain([card.due]).min();
                }
            }
        }
        counts
    }
}
