//! One game between a person and flank: its moves, clocks and result. It does no input or
//! output, so the terminal and the browser board share it.

#[cfg(feature = "cli")]
mod live;
mod start;

use std::time::Duration;

use fastrand::Rng;
use itertools::Itertools;
pub(crate) use start::Start;
use start::{free_centre, place};

use super::Level;
use crate::board::{Color, Game, IllegalMove, Move, Position, Square};
use crate::clock::{SideClock, TimeControl};
use crate::formats::{Ending, GameRecord, GameResult, Note};

/// How a saved game names the engine's side.
const ENGINE_NAME: &str = "flank";

#[derive(Clone, Debug)]
pub(crate) struct HumanGame {
    record: GameRecord,
    person: Color,
    /// At Reversi's start, the position before each disc that has been placed in the centre.
    placements: Option<Vec<Position>>,
}

/// Something that the person cannot do now. The game is unchanged.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(crate) enum PlayError {
    #[error("the game is over")]
    Over,
    #[error("place a disc on {}", .0.iter().join(", "))]
    NotInCentre(Vec<Square>),
    #[error("fill the centre first")]
    StillPlacing,
    #[error("there is no move of yours to take back")]
    NothingToUndo,
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
}

impl HumanGame {
    /// `rng` draws the opening, if `start` has several.
    pub fn new(start: &Start, person: Color, clock: Option<TimeControl>, rng: &mut Rng) -> Self {
        let placements = matches!(start, Start::Reversi).then(Vec::new);
        Self { placements, ..Self::resume(start.record(person, rng), Some(person), clock) }
    }

    /// Goes on with a saved game. Unless they are given, the person's side and the clock are the
    /// record's; the person has Black if it does not say.
    pub fn resume(mut record: GameRecord, person: Option<Color>, clock: Option<TimeControl>) -> Self {
        let engine =
            [Color::Black, Color::White].into_iter().find(|&side| record.name(side).starts_with(ENGINE_NAME));
        // The game goes on unless it was decided off the board.
        record.stated_result = record.ending.and(record.stated_result);
        record.black_clock = clock.or(record.black_clock);
        record.white_clock = clock.or(record.white_clock);
        let person = person.or(engine.map(Color::other)).unwrap_or(Color::Black);
        Self { record, person, placements: None }
    }

    pub fn record(&self) -> &GameRecord {
        &self.record
    }

    /// The record to save, with the names by which [`resume`](Self::resume) tells the sides.
    pub fn named_record(&self, level: Level) -> GameRecord {
        let mut record = self.record.clone();
        let names = ("player".into(), format!("{ENGINE_NAME} level {level}"));
        (record.black, record.white) = if self.person == Color::Black { names } else { (names.1, names.0) };
        record
    }

    pub fn person(&self) -> Color {
        self.person
    }

    #[cfg(feature = "cli")]
    pub fn swap_sides(&mut self) {
        self.person = self.person.other();
    }

    pub fn position(&self) -> Position {
        self.record.game.position()
    }

    /// The square of the last move that was not a pass.
    pub fn last_square(&self) -> Option<Square> {
        self.record.game.moves().iter().rev().find_map(|played| played.square())
    }

    /// Whether the centre is still being filled.
    pub fn is_placing(&self) -> bool {
        self.placements.as_ref().is_some_and(|placed| placed.len() < 4)
    }

    pub fn is_over(&self) -> bool {
        !self.is_placing() && (self.record.ending.is_some() || self.position().is_over())
    }

    /// Fails unless ordinary moves are being played.
    pub fn require_play(&self) -> Result<(), PlayError> {
        if self.is_over() {
            Err(PlayError::Over)
        } else if self.is_placing() {
            Err(PlayError::StillPlacing)
        } else {
            Ok(())
        }
    }

    /// The squares open to the side to move.
    pub fn choices(&self) -> Vec<Square> {
        match self.require_play() {
            Ok(()) => self.position().legal_moves().into_iter().filter_map(Move::square).collect(),
            Err(PlayError::StillPlacing) => free_centre(&self.position()),
            Err(_) => Vec::new(),
        }
    }

    /// `None` if the game has no clock.
    pub fn time_left(&self, side: Color) -> Option<Duration> {
        let has_flagged = self.record.ending == Some(Ending::Time) && side == self.position().side_to_move();
        let clock = self.record.clock(side, SideClock::new)?;
        Some(if has_flagged { Duration::ZERO } else { clock.main_time() })
    }

    /// Ends the game if the side to move, which has been `thinking` for this long, is out of time.
    /// Says whether it did.
    pub fn check_flag(&mut self, thinking: Duration) -> bool {
        let mover = self.position().side_to_move();
        let has_fallen =
            self.require_play().is_ok() && self.time_left(mover).is_some_and(|left| thinking > left);
        if has_fallen {
            self.concede(mover, Ending::Time);
        }
        has_fallen
    }

    /// Plays a move that took `time`, for whichever side is to move, unless its clock ran out first.
    pub fn play(&mut self, played: Move, time: Duration) -> Result<(), PlayError> {
        let position = self.position();
        if self.is_over() {
            return Err(PlayError::Over);
        } else if self.is_placing() {
            let square = played.square().filter(|square| self.choices().contains(square));
            let square = square.ok_or_else(|| PlayError::NotInCentre(self.choices()))?;
            self.placements.get_or_insert_default().push(position);
            self.record.game = Game::from_position(place(&position, square));
        } else if !self.check_flag(time) {
            self.record.game.play(played)?;
            let note = Note { time: Some(time), ..Note::default() };
            self.record.annotate(self.record.game.moves().len() - 1, note);
        }
        Ok(())
    }

    pub fn resign(&mut self) -> Result<(), PlayError> {
        self.require_play()?;
        self.concede(self.person, Ending::Resignation);
        Ok(())
    }

    fn concede(&mut self, loser: Color, ending: Ending) {
        self.record.ending = Some(ending);
        self.record.stated_result = Some(GameResult::Winner(loser.other()));
    }

    /// Goes back to the person's last choice, clocks included.
    pub fn undo(&mut self) -> Result<(), PlayError> {
        let game = &self.record.game;
        let theirs = |position: &Position| position.side_to_move() == self.person && !position.must_pass();
        // A resignation or a loss on time is itself the last choice.
        let past = &game.positions()[..game.moves().len() + usize::from(self.record.ending.is_some())];
        if let Some(ply) = past.iter().rposition(theirs).filter(|&ply| ply >= self.record.opening) {
            self.record.rewind_to(past[ply].empties());
        } else if let Some(placed) = &mut self.placements
            && let Some(index) = placed.iter().rposition(|position| position.side_to_move() == self.person)
        {
            self.record.game = Game::from_position(placed[index]);
            self.record.notes.clear();
            placed.truncate(index);
        } else {
            return Err(PlayError::NothingToUndo);
        }
        (self.record.ending, self.record.stated_result) = (None, None);
        Ok(())
    }

    /// A sentence on how a finished game ended.
    pub fn verdict(&self) -> String {
        let Some(winner) = self.record.result().and_then(GameResult::winner) else {
            return "Game over: a draw.".into();
        };
        let how = match self.record.ending {
            Some(Ending::Time) => "on time".into(),
            Some(ending) => format!("by {}", ending.name()),
            None => {
                let lead = self.position().final_score(winner);
                format!("{}-{}", 32 + lead / 2, 32 - lead / 2)
            }
        };
        let who = if winner == self.person { "you" } else { ENGINE_NAME };
        format!("Game over: {} ({who}) wins {how}.", winner.title())
    }
}
