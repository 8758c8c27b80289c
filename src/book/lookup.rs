//! What the book says about a position, in the orientation in which it is asked.

use super::{Book, Key, Positions, Record};
use crate::board::{Game, Move, Position, Score, Square};

/// Another program's book may value a position without holding its good move. The moves that it
/// does hold are played only if the best is within this many discs of that value.
const TRUSTED_SHORTFALL: i32 = 2;

impl Book {
    /// The moves that the book has scored, best first and from the mover's view; none when the
    /// position is out of the book. In a book that flank grew, no move left out was found better
    /// than all of them.
    pub fn moves(&self, position: &Position) -> Vec<(Move, Score)> {
        let board = position.board();
        if board.legal_squares().is_empty() {
            return self.score(position).map(|score| (Move::Pass, score)).into_iter().collect();
        }
        let (canonical, symmetry) = board.canonical();
        let Some(record) = self.find(canonical) else { return Vec::new() };
        let turned_back = |(square, score)| (symmetry.inverse().square(square).into(), score);
        let mut moves: Vec<(Move, Score)> = self.scored_moves(record).map(turned_back).collect();
        moves.sort_by_key(|&(played, score)| (-score, played));
        if self.is_damaged() { Vec::new() } else { moves }
    }

    /// The position's score for the mover, if it is in the book. Another program's book may have a
    /// score for a position in which it has no move.
    pub fn score(&self, position: &Position) -> Option<Score> {
        self.value(Key::of(position.board())).filter(|_| !position.is_over())
    }

    /// The move to play and its score. `seed` picks among equal moves.
    pub fn best_move(&self, position: &Position, seed: u64) -> Option<(Move, Score)> {
        self.choose(position, Score::default(), &mut fastrand::Rng::with_seed(seed))
    }

    /// One of the moves within `margin` of the best, each as likely as the others.
    pub(crate) fn choose(
        &self,
        position: &Position,
        margin: Score,
        rng: &mut fastrand::Rng,
    ) -> Option<(Move, Score)> {
        let moves = self.moves(position);
        let best = moves.first()?.1.units();
        let good = moves.partition_point(|(_, score)| score.units() >= best - margin.units().max(0));
        let shortfall = self.score(position)?.units() - best;
        (shortfall <= TRUSTED_SHORTFALL * Score::DISC).then(|| moves[rng.usize(..good)])
    }

    /// How many moves ahead the search looked whose score is the position's: the one at the end of
    /// the best line.
    pub fn depth(&self, position: &Position) -> Option<u32> {
        self.depth_at_end_of(&self.best_line(position))
    }

    /// How many moves ahead the search looked whose score is that of `played`, if the book has one.
    pub fn move_depth(&self, position: &Position, played: Move) -> Option<u32> {
        self.moves(position).iter().find(|(known, _)| *known == played)?;
        let mut line = Game::from_position(*position);
        line.play(played).ok()?;
        self.depth_at_end_of(&self.continued(line))
    }

    pub(crate) fn depth_at_end_of(&self, line: &Game) -> Option<u32> {
        if line.position().is_over() {
            return (!line.moves().is_empty()).then(|| line.start().empties());
        }
        let last = line.positions().iter().rev().find_map(|seen| self.find(Key::of(seen.board()).board()?));
        Some(last?.leaf()?.effort.depth.into())
    }

    /// The best moves from `position` until they leave the book.
    pub fn best_line(&self, position: &Position) -> Game {
        self.continued(Game::from_position(*position))
    }

    fn continued(&self, mut line: Game) -> Game {
        while self.moves(&line.position()).first().is_some_and(|&(best, _)| line.play(best).is_ok()) {}
        line
    }

    /// The index in [`Game::moves`] of the move with which `game` left the book for good: the book
    /// has no score for it or for any later move. `None` if the game never was in the book, or still is.
    ///
    /// ```
    /// let game = flank::parse_game("f5d6c3f3c5c6d7g6c7c4d3e6b5d8")?.game;
    /// let book = flank::Book::built_in();
    /// let exit = book.exit(&game).unwrap();
    /// let scored = book.moves(&game.positions()[exit]);
    /// assert!(scored.iter().all(|(known, _)| *known != game.moves()[exit]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn exit(&self, game: &Game) -> Option<usize> {
        let last = game.positions().iter().rposition(|position| self.score(position).is_some())?;
        let played = game.moves().get(last)?;
        let is_scored = self.moves(&game.positions()[last]).iter().any(|(known, _)| known == played);
        Some(last + usize::from(is_scored)).filter(|&exit| exit < game.moves().len())
    }

    /// The moves that stay in the book or end the game, and the leaf with its mirror images.
    fn scored_moves(&self, record: Record) -> impl Iterator<Item = (Square, Score)> {
        let (board, leaf) = (record.board(), record.beyond_leaf().zip(record.leaf()));
        board.legal_squares().into_iter().filter_map(move |square| {
            let child = Key::of(board.play(square));
            let searched = leaf.filter(|&(key, _)| key == child).map(|(_, leaf)| leaf.score);
            Some((square, self.value(child).map(|value| -value).or(searched)?))
        })
    }
}
