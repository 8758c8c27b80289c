//! Knowing a game again when another file has it too.
//!
//! Two players can really play one game twice, so copies within a file all count. A game counts as
//! often as it occurs in the file that has it most often.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use itertools::Itertools;

use super::filter::{folded, split, year_of};
use crate::board::Symmetry;
use crate::formats::GameRecord;

#[derive(Default)]
pub(super) struct Copies {
    /// The number of the file that is being read.
    file: u32,
    by_identity: HashMap<u64, Count>,
}

#[derive(Default)]
struct Count {
    kept: u32,
    /// The last file that had the game, and how often it has had it.
    file: u32,
    in_file: u32,
}

impl Copies {
    pub fn next_file(&mut self) {
        self.file += 1;
    }

    /// Notes the game, and says whether it is one more than any earlier file had.
    pub fn is_new(&mut self, record: &GameRecord) -> bool {
        let count = self.by_identity.entry(identity(record)).or_default();
        count.in_file = if count.file == self.file { count.in_file + 1 } else { 1 };
        count.file = self.file;
        let is_new = count.in_file > count.kept;
        count.kept += u32::from(is_new);
        is_new
    }
}

/// A hash of all that formats agree on: the moves in any orientation, the words of the names, and the year.
fn identity(record: &GameRecord) -> u64 {
    let (game, mut hasher) = (&record.game, DefaultHasher::new());
    let early = |symmetry: Symmetry| {
        let board = |ply: usize| game.positions().get(ply).map(|position| symmetry.board(position.board()));
        (board(0), board(1))
    };
    let turn = Symmetry::all().min_by_key(|&symmetry| early(symmetry)).unwrap_or(Symmetry::IDENTITY);
    let squares = game.moves().iter().filter_map(|played| played.square());
    let squares: Vec<_> = squares.map(|square| turn.square(square).index() as u8).collect();
    (early(turn).0, game.start().side_to_move(), squares, year_of(&record.date)).hash(&mut hasher);
    for name in [&record.black, &record.white] {
        split(&folded(name)).sorted().collect_vec().hash(&mut hasher);
    }
    hasher.finish()
}
