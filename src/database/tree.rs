//! The opening tree: what was played in a position, and how those games ended.
//!
//! A game can only have reached a position if its moves fill exactly the squares that are filled
//! there, or in a mirror image. That takes no flipping to check, and rules out most games within a
//! move or two. The rest are replayed, once for each order of moves.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::{Database, Filter, GameId};
use crate::board::{Color, Move, Position, Square, Symmetry};
use crate::book::mirror_images;
use crate::formats::GameResult;

/// Results for one side. A game with no known result counts only in `games`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Tally {
    pub games: usize,
    pub wins: usize,
    pub draws: usize,
    pub losses: usize,
}

impl Tally {
    pub(super) fn add(&mut self, result: Option<GameResult>, side: Color) {
        self.games += 1;
        match result.map(GameResult::winner) {
            None => {}
            Some(None) => self.draws += 1,
            Some(Some(winner)) if winner == side => self.wins += 1,
            Some(Some(_)) => self.losses += 1,
        }
    }

    fn merge(&mut self, other: Self) {
        self.games += other.games;
        self.wins += other.wins;
        self.draws += other.draws;
        self.losses += other.losses;
    }

    /// The share of the points, in per cent, with a draw worth half a win.
    #[cfg(feature = "cli")]
    pub fn percent(&self) -> Option<f64> {
        let decided = self.wins + self.draws + self.losses;
        (decided > 0).then(|| 50.0 * (2 * self.wins + self.draws) as f64 / decided as f64)
    }
}

/// A move and the results of its mover.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Branch {
    pub played: Move,
    pub tally: Tally,
}

/// What the games say about one position.
#[derive(Default)]
pub(crate) struct Node {
    /// The games that reached it, in the order in which they were added.
    pub games: Vec<GameId>,
    /// Their results for the side to move.
    pub mover: Tally,
    /// Their results for the filter's player.
    pub player: Tally,
    /// The most played first.
    pub branches: Vec<Branch>,
}

impl Database {
    /// The games that meet `filter`, at its position or else at the standard start. Moves are given
    /// in the orientation of that position, and those that mirror each other count as one.
    pub fn node(&self, filter: &Filter) -> Node {
        let position = filter.after.unwrap_or_default();
        let (mut target, mover) = (Target::new(position), position.side_to_move());
        let mut node = Node::default();
        let mut by_move = [Tally::default(); 64];
        for (id, side) in self.select(filter) {
            let game = &self.games[id];
            let squares = self.squares_of(game);
            let Some((played, symmetry)) = target.find(game.start, self.starts.get(game.start), squares)
            else {
                continue;
            };
            node.games.push(id);
            node.mover.add(game.result, mover);
            if let Some(side) = side {
                node.player.add(game.result, side);
            }
            if let Some(&next) = squares.get(played) {
                by_move[symmetry.square(next).index()].add(game.result, mover);
            }
        }
        node.branches = branches(&position, &by_move);
        node
    }
}

fn branches(position: &Position, by_square: &[Tally; 64]) -> Vec<Branch> {
    let mut branches: Vec<Branch> = Vec::new();
    for (square, &tally) in Square::all().zip(by_square).filter(|(_, tally)| tally.games > 0) {
        let played =
            if position.must_pass() { Move::Pass } else { mirror_images(position, square)[0].into() };
        match branches.iter_mut().find(|branch| branch.played == played) {
            Some(branch) => branch.tally.merge(tally),
            None => branches.push(Branch { played, tally }),
        }
    }
    branches.sort_by_key(|branch| (std::cmp::Reverse(branch.tally.games), branch.played));
    branches
}

/// The position that is looked for.
struct Target<'a> {
    /// After any forced pass, as are the positions that it is compared with.
    position: Position,
    /// For each square, a bit for each symmetry that takes it to a filled square of the position.
    fitting: [u8; 64],
    /// For each start and order of moves tried, the symmetry that takes its end to the position.
    replayed: HashMap<(u32, &'a [Square]), Option<Symmetry>>,
}

impl<'a> Target<'a> {
    fn new(position: Position) -> Self {
        let fitting = std::array::from_fn(|index| {
            let fits =
                |symmetry: Symmetry| position.disc(symmetry.square(Square::from_index(index))).is_some();
            Symmetry::all().fold(0, |bits, symmetry| bits << 1 | u8::from(fits(symmetry)))
        });
        Self { position: position.after_forced_pass(), fitting, replayed: HashMap::new() }
    }

    /// If a game reached the position: after how many of its `squares`, and in which orientation.
    fn find(&mut self, start_id: u32, start: &Position, squares: &'a [Square]) -> Option<(usize, Symmetry)> {
        let played = squares.get(..start.empties().checked_sub(self.position.empties())? as usize)?;
        played.iter().try_fold(u8::MAX, |symmetries, square| {
            Some(symmetries & self.fitting[square.index()]).filter(|&left| left != 0)
        })?;
        let wanted = self.position;
        let symmetry = *self.replayed.entry((start_id, played)).or_insert_with(|| {
            let reached = played.iter().fold(start.after_forced_pass(), |position, &square| {
                let next =
                    Position::from_board(position.board().play(square), position.side_to_move().other());
                next.after_forced_pass()
            });
            let is_way = |symmetry: &Symmetry| symmetry.board(reached.board()) == wanted.board();
            Symmetry::all().find(is_way).filter(|_| reached.side_to_move() == wanted.side_to_move())
        });
        Some((played.len(), symmetry?))
    }
}
