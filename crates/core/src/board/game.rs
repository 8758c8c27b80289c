//! A start position and the moves played from it.

use super::{IllegalMove, Move, Position, Symmetry};

/// A game whose every move is legal. Passes are moves like any other.
///
/// ```
/// # use flank_core as flank;
/// let mut game = flank::Game::new();
/// for square in ["f5", "d6", "c3"] {
///     game.play(square.parse()?)?;
/// }
/// assert!(game.play("a1".parse()?).is_err());
/// assert_eq!(game.transcript(), "f5d6c3");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    moves: Vec<Move>,
    /// One more than the moves: the start comes first.
    positions: Vec<Position>,
}

impl Game {
    /// A game at the standard start.
    pub fn new() -> Self {
        Self::from_position(Position::START)
    }

    /// A game that starts from a set-up position.
    pub fn from_position(start: Position) -> Self {
        // Room for the whole game with a few passes, since files hold games by the million.
        let room = start.empties() as usize + 8;
        let mut positions = Vec::with_capacity(room);
        positions.push(start);
        Self { moves: Vec::with_capacity(room), positions }
    }

    /// Where the game began.
    pub fn start(&self) -> Position {
        self.positions[0]
    }

    /// Where the game stands.
    pub fn position(&self) -> Position {
        self.positions[self.moves.len()]
    }

    /// The moves so far, passes included.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The position before each move, and then the current one.
    pub fn positions(&self) -> &[Position] {
        &self.positions
    }

    /// Plays a move. A forced pass may be left out: it is then recorded before the move.
    ///
    /// # Errors
    /// If the move is illegal, which changes nothing.
    pub fn play(&mut self, played: Move) -> Result<(), IllegalMove> {
        let position = self.position();
        let after = match position.play(played) {
            Err(_) if position.must_pass() => {
                let passed = position.play(Move::Pass)?;
                let after = passed.play(played)?;
                self.push(Move::Pass, passed);
                after
            }
            other => other?,
        };
        self.push(played, after);
        Ok(())
    }

    /// Takes back the last move, which may be a pass, and returns it.
    pub fn undo(&mut self) -> Option<Move> {
        let undone = self.moves.pop()?;
        self.positions.pop();
        Some(undone)
    }

    /// The squares played, run together without passes: `f5d6c3`.
    pub fn transcript(&self) -> String {
        let mut text = String::with_capacity(2 * self.moves.len());
        for square in self.moves.iter().filter_map(|played| played.square()) {
            text.extend(square.name().map(char::from));
        }
        text
    }

    /// The game turned or mirrored. Four of the eight symmetries keep the standard start as it is.
    #[must_use]
    pub fn transformed(&self, symmetry: Symmetry) -> Self {
        Self {
            moves: self.moves.iter().map(|played| played.transformed(symmetry)).collect(),
            positions: self.positions.iter().map(|position| position.transformed(symmetry)).collect(),
        }
    }

    fn push(&mut self, played: Move, after: Position) {
        self.moves.push(played);
        self.positions.push(after);
    }
}

impl Default for Game {
    fn default() -> Self {
        Self::new()
    }
}
