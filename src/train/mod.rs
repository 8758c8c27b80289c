//! Learning the evaluation from flank's own play. `docs/internals/training.md` has the method.

mod calibrate;
mod fit;
pub(crate) mod games;
mod labelled;
mod network;
mod record;
mod selfplay;
mod tables;
mod validate;

use std::io;
use std::path::PathBuf;

pub(crate) use calibrate::calibrate;
pub(crate) use fit::{Schedule, fit};
pub(crate) use games::{GameWriter, Games};
pub use labelled::{LabelledPosition, read_self_play};
pub(crate) use network::NetworkFit;
pub(crate) use selfplay::SelfPlay;
pub(crate) use tables::TablesFit;
pub(crate) use validate::{held_out_error, held_out_positions};

use crate::engine::PoolError;
use crate::sys::output::OutputError;

#[derive(Debug, thiserror::Error)]
pub(crate) enum TrainError {
    #[error("cannot use the games file {}: {}", .0.display(), .1)]
    Games(PathBuf, io::Error),
    #[error("the files hold no games")]
    NoGames,
    #[error("too few games to calibrate on: play some thousands")]
    TooFewGames,
    #[error(transparent)]
    Output(#[from] OutputError),
    #[error(transparent)]
    Pool(#[from] PoolError),
    #[error(transparent)]
    System(#[from] io::Error),
}
