//! The part of a game against a person that needs a [`Player`] who lasts from move to move, as in the terminal.

use std::time::{Duration, Instant};

use super::HumanGame;
use crate::board::{Color, Move};
use crate::clock::SideClock;
use crate::player::{Player, Turn};
use crate::search::Cancel;

impl HumanGame {
    /// Makes one move that the person has no say in: `player`'s, or a forced pass of either side.
    /// Returns it and its side, or `None` if the person is to choose or the game is over.
    pub fn advance(&mut self, player: &mut Player, cancel: &Cancel) -> Option<(Color, Move)> {
        let position = self.position();
        let mover = position.side_to_move();
        let (played, time) = match self.choices() {
            _ if self.is_over() => return None,
            choices if choices.is_empty() => (Move::Pass, Duration::ZERO),
            _ if mover == self.person => return None,
            choices if self.is_placing() => (player.rng.choice(choices)?.into(), Duration::ZERO),
            _ => {
                let mut clock = self.record.clock(mover, SideClock::new);
                let turn = Turn { position, clock: clock.as_mut(), since: Instant::now(), depth: None };
                let (decision, time) = player.take_turn(turn, cancel);
                (decision.played, time)
            }
        };
        self.play(played, time).ok()?;
        self.record.ending.is_none().then_some((mover, played))
    }

    pub fn time_used(&self, side: Color) -> Duration {
        self.record.move_times(side).sum()
    }
}
