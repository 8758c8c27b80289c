//! The positions of a collection of games, in the order in which a book should take them up.

use std::cmp::Reverse;
use std::collections::HashMap;

use itertools::Itertools;

use crate::board::{Board, Game, Position};
use crate::book::Key;

/// Counts how many games reach each position.
pub(crate) struct PlayedPositions {
    /// Only what follows this position counts, and only in the games that reach it.
    root: Option<Board>,
    least_empties: u32,
    games: u32,
    /// In the order in which they were first met.
    seen: Vec<Seen>,
    places: HashMap<Board, usize>,
}

struct Seen {
    board: Board,
    games: u32,
    /// The number of the last game that reached it.
    last_game: u32,
    /// The position before it, in the first game that reached it.
    parent: Option<usize>,
}

impl PlayedPositions {
    /// For the positions from `root` on, if there is one, up to `plies` moves into the game.
    pub fn new(root: Option<Position>, plies: u32) -> Self {
        Self {
            root: root.and_then(|root| Key::of(root.board()).board()),
            least_empties: Board::START.empties().saturating_sub(plies),
            games: 0,
            seen: Vec::new(),
            places: HashMap::new(),
        }
    }

    pub fn add(&mut self, game: &Game) {
        self.games += 1;
        self.add_variation(game);
    }

    /// Adds another line of the last game, in which each position still counts once.
    pub fn add_variation(&mut self, game: &Game) {
        let early = game.positions().iter().take_while(|position| position.empties() >= self.least_empties);
        // A position whose mover must pass is filed under the next one, so that board comes twice.
        let boards = early.filter_map(|position| Key::of(position.board()).board()).dedup();
        let mut parent = None;
        for board in boards.skip_while(|&board| self.root.is_some_and(|root| board != root)) {
            let place = *self.places.entry(board).or_insert(self.seen.len());
            if place == self.seen.len() {
                self.seen.push(Seen { board, games: 0, last_game: 0, parent });
            }
            let seen = &mut self.seen[place];
            seen.games += u32::from(seen.last_game != self.games);
            seen.last_game = self.games;
            parent = Some(place);
        }
    }

    /// The positions that at least `min_games` reach, most played first. Each comes after a line
    /// that leads to it, so that a book which stops part of the way has no islands.
    pub fn most_played_first(self, min_games: u32) -> Vec<Board> {
        let mut order: Vec<_> =
            (0..self.seen.len()).filter(|&place| self.seen[place].games >= min_games).collect();
        order.sort_by_key(|&place| {
            (Reverse(self.seen[place].games), Reverse(self.seen[place].board.empties()))
        });
        let (mut boards, mut is_listed) = (Vec::new(), vec![false; self.seen.len()]);
        for place in order {
            let first_new = boards.len();
            let line = std::iter::successors(Some(place), |&place| self.seen[place].parent);
            let unlisted = line.take_while(|&place| !std::mem::replace(&mut is_listed[place], true));
            boards.extend(unlisted.map(|place| self.seen[place].board));
            boards[first_new..].reverse();
        }
        boards
    }
}
