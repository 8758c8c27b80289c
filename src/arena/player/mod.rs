//! A running engine, whichever protocol it speaks.

mod gtp;
mod nboard;

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::entrant::{Entrant, Protocol};
use super::fault::{Fault, Reason};
use super::process::{Log, Process};
use crate::board::{Color, Move, Position};

/// Loading weights or a book may take this long, however short the hang limit is.
const LEAST_START_UP_TIME: Duration = Duration::from_secs(10);

pub(super) trait Player {
    /// What the engine calls itself; perhaps nothing.
    fn name(&self) -> &str;

    fn new_game(&mut self) -> Result<(), Fault>;

    /// Passes on a move that the engine did not choose itself.
    fn tell(&mut self, color: Color, played: Move) -> Result<(), Fault>;

    /// Sets the position and the time left. This is not charged to the engine's clock.
    fn prepare(&mut self, position: &Position, left: Option<Duration>) -> Result<(), Fault>;

    /// The word that the engine gives as its move, and how long it took.
    fn choose(&mut self, color: Color, patience: Duration) -> Result<(String, Duration), Fault>;

    fn quit(self: Box<Self>);
}

/// Starts an engine, greets it and sends its start-up commands.
pub(super) fn launch<'a>(
    entrant: &'a Entrant,
    hang_limit: Duration,
    log: &Log,
    interrupted: &'a AtomicBool,
) -> Result<Box<dyn Player + 'a>, Fault> {
    log.note(&format!("starting {}", entrant.command_line()));
    let process = Process::spawn(entrant.command(), log.clone(), interrupted)
        .map_err(|error| Fault::new(Reason::NotStarted, error.to_string()))?;
    let start_up = hang_limit.max(LEAST_START_UP_TIME);
    Ok(match entrant.protocol {
        Protocol::Gtp => Box::new(gtp::Gtp::greet(process, entrant, start_up, hang_limit)?),
        Protocol::NBoard => Box::new(nboard::NBoard::greet(process, entrant, start_up, hang_limit)?),
    })
}
