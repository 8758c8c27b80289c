//! One game, played on the runner's own board and clocks.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::entrant::Entrant;
use super::fault::{Fault, Reason, excerpt};
use super::limit::Clock;
use super::player::{Player, launch};
use super::process::Log;
use crate::board::{Color, Game, Move};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Rules {
    /// How far below zero a clock may run, unless the engine has a margin of its own.
    pub margin: Duration,
    /// The wait for any answer that no clock covers.
    pub hang_limit: Duration,
}

/// An entrant's place at one board. Its process lasts from game to game until it is at fault.
pub(super) struct Seat<'a> {
    pub log: Log,
    entrant: &'a Entrant,
    rules: Rules,
    interrupted: &'a AtomicBool,
    player: Option<Box<dyn Player + 'a>>,
}

impl<'a> Seat<'a> {
    pub fn new(entrant: &'a Entrant, rules: Rules, log: Log, interrupted: &'a AtomicBool) -> Self {
        Self { log, entrant, rules, interrupted, player: None }
    }

    /// The engine, started if need be.
    pub fn player(&mut self) -> Result<&mut (dyn Player + 'a), Fault> {
        let player = match self.player.take() {
            Some(player) => player,
            None => launch(self.entrant, self.rules.hang_limit, &self.log, self.interrupted)?,
        };
        Ok(self.player.insert(player).as_mut())
    }

    fn new_game(&mut self) -> Result<(), Fault> {
        // An engine that ended after its last game has done nothing wrong in this one.
        match self.player.as_mut().map(|player| player.new_game()) {
            Some(Err(fault)) if fault.reason == Reason::Crash => self.player = None,
            Some(outcome) => return outcome,
            None => {}
        }
        self.player()?.new_game()
    }

    /// The engine's move, as it wrote it.
    fn think(&mut self, game: &Game, clock: &mut Clock) -> Result<(String, Duration), Fault> {
        let position = game.position();
        let allowance = clock.allowance(self.entrant.margin.unwrap_or(self.rules.margin));
        let patience = allowance.unwrap_or(self.rules.hang_limit);
        let player = self.player()?;
        player.prepare(&position, clock.allowance(Duration::ZERO))?;
        let answer = player.choose(position.side_to_move(), patience);
        let is_late = match &answer {
            Ok((_, time)) => *time > patience,
            Err(fault) => fault.reason == Reason::Hang,
        };
        if is_late && allowance.is_some() {
            clock.charge(patience);
            let detail =
                format!("no move in the {:.3} s that it had, margin included", patience.as_secs_f64());
            return Err(Fault::new(Reason::Time, detail));
        }
        answer.inspect(|(_, time)| clock.charge(*time))
    }
}

impl Drop for Seat<'_> {
    fn drop(&mut self) {
        if let Some(player) = self.player.take() {
            player.quit();
        }
    }
}

/// Who lost a game early, and how.
pub(super) type Forfeit = (Color, Fault);

/// A game, and the clocks of Black and White.
pub(super) struct Table {
    pub game: Game,
    pub clocks: [Clock; 2],
    /// The time taken for each square played after the opening.
    pub times: Vec<Duration>,
}

impl Table {
    /// Plays from `opening` to the end, or to the first fault. Black's seat is the first.
    pub fn play(mut seats: [&mut Seat; 2], opening: Game) -> (Self, Option<Forfeit>) {
        let clocks = seats.each_ref().map(|seat| Clock::new(seat.entrant.limit));
        let mut table = Self { game: opening, clocks, times: Vec::new() };
        let forfeit = table.play_out(&mut seats).err();
        if let Some((loser, _)) = forfeit {
            seats[loser as usize].player = None;
        }
        (table, forfeit)
    }

    fn play_out(&mut self, seats: &mut [&mut Seat; 2]) -> Result<(), Forfeit> {
        const COLORS: [Color; 2] = [Color::Black, Color::White];
        for color in COLORS {
            seats[color as usize].new_game().map_err(|fault| (color, fault))?;
        }
        for (position, &played) in self.game.positions().iter().zip(self.game.moves()) {
            tell(seats, &COLORS, position.side_to_move(), played)?;
        }
        loop {
            let mover = self.game.position().side_to_move();
            if self.game.play(Move::Pass).is_ok() {
                tell(seats, &COLORS, mover, Move::Pass)?;
                continue;
            }
            let played = self.take_turn(seats[mover as usize], mover).map_err(|fault| (mover, fault))?;
            if self.game.position().is_over() {
                return Ok(());
            }
            tell(seats, &[mover.other()], mover, played)?;
        }
    }

    fn take_turn(&mut self, seat: &mut Seat, mover: Color) -> Result<Move, Fault> {
        let (word, time) = seat.think(&self.game, &mut self.clocks[mover as usize])?;
        if word.eq_ignore_ascii_case("resign") {
            return Err(Fault::new(Reason::Resign, "it resigned"));
        }
        let not_a_move = |_| Fault::new(Reason::Illegal, format!("{:?} is not a legal move", excerpt(&word)));
        let played = word.parse().map_err(not_a_move)?;
        self.game.play(played).map_err(|illegal| Fault::new(Reason::Illegal, illegal.to_string()))?;
        self.times.push(time);
        Ok(played)
    }
}

fn tell(seats: &mut [&mut Seat; 2], listeners: &[Color], mover: Color, played: Move) -> Result<(), Forfeit> {
    listeners.iter().try_for_each(|&listener| {
        let told = seats[listener as usize].player().and_then(|player| player.tell(mover, played));
        told.map_err(|fault| (listener, fault))
    })
}
