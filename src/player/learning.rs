//! Adding a finished game to the player's book.

use super::{BookSource, Player};
use crate::board::Game;
use crate::book::grow::{Draft, Effort, Grower, Growth, Question, SaveError, SharedFile};
use crate::search::Cancel;

/// Learning takes a search or two for each move of the game, so their depth is bounded.
const MAX_LEARNING_DEPTH: u32 = 20;

impl Player {
    /// Adds the positions of `game` to the book, and to its file if it has one. Nothing stops this, since the
    /// game would be lost.
    pub(crate) fn learn(&mut self, game: &Game, depth: Option<u32>) -> Result<(), SaveError> {
        if self.options.book == BookSource::None {
            return Ok(());
        }
        let weights = self.options.engine.weights.as_deref();
        let file =
            self.options.book.path().map(|path| SharedFile::open(path, weights.as_slice())).transpose()?;
        // Another process may have added to the file.
        if let Some(saved) = file.as_ref().map(|file| file.read(&self.book)).transpose()?.flatten() {
            self.book = saved;
        }
        // The GUI's depth sets an opponent's strength, and a shallow score would replace a deep one.
        let depth = depth.map(|depth| depth.max(self.book.usual_depth().into()));
        let depth = self.limits(depth).depth.unwrap_or(u32::MAX).min(MAX_LEARNING_DEPTH);
        let growth = Growth::learning(game, Effort::of(&self.engine, depth as u8));
        let mut answer = |question: &Question| question.answer(&mut self.engine, None, &Cancel::new());
        let mut grower = Grower::new(Draft::new(self.book.clone()), &growth);
        while grower.step(|questions| questions.iter().map(&mut answer).collect()) {}
        if grower.draft.has_changes() {
            self.book = match file {
                Some(file) => file.save(&grower.draft)?,
                None => grower.draft.to_book().compacted()?,
            };
        }
        Ok(())
    }
}
