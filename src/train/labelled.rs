//! Self-play games for trainers other than flank's own.

use std::io;
use std::path::Path;

use super::Games;
use super::record::samples;
use crate::board::Square;
use crate::board::kernels::Portable;

/// A scored position of a self-play game.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LabelledPosition {
    /// The mover's discs and the opponent's, as [`Position::bitboards`](crate::Position::bitboards) gives them.
    pub bitboards: (u64, u64),
    /// The score that `flank train fit` teaches, in discs for the mover.
    pub label: f32,
    /// The search's move. A file of version 1 lacks some.
    pub best: Option<Square>,
    /// The number of its game in the file, from 0.
    pub game: u32,
    /// Whether `flank train` keeps its game for checking, and never trains on it.
    pub is_held_out: bool,
}

/// Calls `visit` with each scored position in a file of `flank train play`, in the order of play.
/// A label is the search's score blended with a share `lambda` of the next label. Returns the remarks
/// for the user, such as that an unfinished last block was left out.
///
/// # Errors
/// If the file cannot be read, is damaged, or has no game to train on.
pub fn read_self_play(
    path: impl AsRef<Path>,
    lambda: f32,
    mut visit: impl FnMut(LabelledPosition),
) -> io::Result<Vec<String>> {
    let (mut remarks, mut game) = (Vec::new(), 0);
    let games =
        Games::load(&[path.as_ref().into()], |remark| remarks.push(remark)).map_err(io::Error::other)?;
    for block in games.blocks() {
        let visited = games.visit_all(block, |steps, is_held_out| {
            for sample in samples(Portable, steps, lambda).iter().rev() {
                let bitboards = (sample.board.mover, sample.board.opponent);
                visit(LabelledPosition {
                    bitboards,
                    label: sample.label,
                    best: sample.best,
                    game,
                    is_held_out,
                });
            }
            game += 1;
        });
        visited.map_err(io::Error::other)?;
    }
    Ok(remarks)
}
