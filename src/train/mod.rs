//! Learning the evaluation from flank's own play.

mod calibrate;
mod fit;
mod games;
mod network;
mod record;
mod selfplay;
mod tables;
mod validate;

pub(crate) use calibrate::calibrate;
pub(crate) use fit::{Schedule, fit};
pub(crate) use games::{GameWriter, Games};
pub(crate) use network::NetworkStage;
pub(crate) use selfplay::SelfPlay;
pub(crate) use tables::TablesPhase;
pub(crate) use validate::{held_out_error, held_out_positions};
