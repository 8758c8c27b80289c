//! The tree of a record's lines. Parsers and writers see each variation as a whole game, a *branch*.

use super::record::{GameRecord, Note, Variation};
use crate::board::{Game, Move};

impl GameRecord {
    /// Adds `line`, a whole game, as a variation, or as the game if the record has no moves. `notes` go
    /// with its moves by index, and a move that the record has keeps its own note.
    /// Returns false, and changes nothing, if `line` has another start.
    ///
    /// ```
    /// let mut record = flank::parse_game("f5d6c3")?;
    /// record.add_line(&flank::parse_game("f5f6e6")?.game, &[]);
    /// assert!(flank::Format::Pgn.write(&record).contains("1. f5 d6 (1... f6 2. e6) 2. c3"));
    /// assert_eq!(record.lines().next().unwrap().game.transcript(), "f5f6e6");
    /// # Ok::<(), flank::ReadError>(())
    /// ```
    pub fn add_line(&mut self, line: &Game, notes: &[Note]) -> bool {
        let is_related = line.start() == self.game.start();
        if is_related && self.game.moves().is_empty() {
            self.game = line.clone();
        }
        if is_related {
            merge(self.game.moves(), &mut self.notes, &mut self.variations, line.moves(), notes);
        }
        is_related
    }

    /// Each variation as a whole game from the start, depth first. Only its own moves have notes.
    pub fn lines(&self) -> impl Iterator<Item = Self> {
        let mut stack: Vec<_> = self.variations.iter().rev().map(|one| (0, one)).collect();
        let mut above = vec![(self.game.clone(), 0)];
        std::iter::from_fn(move || {
            let (depth, variation) = stack.pop()?;
            above.truncate(depth + 1);
            let (game, from) = &above[depth];
            let line = whole(game, from + variation.at, variation);
            above.push((line.game.clone(), from + variation.at));
            stack.extend(variation.variations.iter().rev().map(|one| (depth + 1, one)));
            Some(line)
        })
    }

    /// The branches that replace the move at `index`, each with its own variations.
    pub(super) fn branches(&self, index: usize) -> impl Iterator<Item = Self> {
        let is_here = move |one: &&Variation| one.at == index && !one.moves.is_empty();
        self.variations.iter().filter(is_here).map(move |variation| {
            let inner =
                variation.variations.iter().map(|one| Variation { at: one.at + index, ..one.clone() });
            Self { variations: inner.collect(), ..whole(&self.game, index, variation) }
        })
    }

    /// The first `length` moves, to play a variation on.
    pub(super) fn branch(&self, length: usize) -> Self {
        whole(&self.game, length, &Variation::default())
    }

    /// Takes in `branch`, whose moves from the index `at` on are its own.
    pub(super) fn attach(&mut self, mut at: usize, mut branch: Self) {
        self.remarks.append(&mut branch.remarks);
        let moves = branch.game.moves();
        // A forced pass is no choice.
        at += usize::from(moves.get(at) == Some(&Move::Pass) && self.game.moves().len() > at);
        if moves.len() > at {
            let moves = moves[at..].to_vec();
            // A comment before its first move goes with that move.
            let earlier = branch.notes.iter().take(at).map(|note| note.comment.clone());
            for comment in earlier.chain([branch.comment.clone()]).collect::<Vec<_>>() {
                branch.add_comment(Some(at), &comment);
            }
            let notes = branch.notes.split_off(at.min(branch.notes.len()));
            let mut variations: Vec<_> = branch.variations.extract_if(.., |inner| inner.at > at).collect();
            variations.iter_mut().for_each(|inner| inner.at -= at);
            self.variations.push(Variation { at, moves, notes, variations });
        } else {
            // A branch of words alone is a comment on the move before it.
            self.add_comment(None, &branch.comment);
            for (index, note) in branch.notes.iter().enumerate().take(self.game.moves().len()) {
                self.add_comment(Some(index), &note.comment);
            }
        }
        // Alternatives to its first move are alternatives to this line's.
        self.variations.append(&mut branch.variations);
    }
}

/// The first `length` moves of `game`, and then those of `variation` as far as they are legal.
fn whole(game: &Game, length: usize, variation: &Variation) -> GameRecord {
    let mut record = GameRecord::from(game.clone());
    while record.game.moves().len() > length && record.game.undo().is_some() {}
    let _ = variation.moves.iter().try_for_each(|&played| record.game.play(played));
    for (index, note) in (length..record.game.moves().len()).zip(&variation.notes) {
        record.annotate(index, note.clone());
    }
    record
}

/// Merges `line` and its notes into the tree that begins with `moves`.
fn merge(moves: &[Move], notes: &mut Vec<Note>, others: &mut Vec<Variation>, line: &[Move], new: &[Note]) {
    let at = moves.iter().zip(line).take_while(|(old, new)| old == new).count();
    notes.resize_with(notes.len().max(at.min(new.len())), Note::default);
    let shared = notes.iter_mut().zip(new).take(at);
    shared.filter(|(old, _)| **old == Note::default()).for_each(|(old, new)| old.clone_from(new));
    while notes.pop_if(|last| *last == Note::default()).is_some() {}
    let (line, new) = (&line[at..], new.get(at..).unwrap_or_default());
    let Some(first) = line.first() else { return };
    let index = others.iter().position(|other| other.at == at && other.moves.first() == Some(first));
    let index = index.unwrap_or_else(|| {
        others.push(Variation { at, ..Variation::default() });
        others.len() - 1
    });
    let other = &mut others[index];
    if line.starts_with(&other.moves) {
        other.moves = line.to_vec();
    }
    merge(&other.moves, &mut other.notes, &mut other.variations, line, new);
}
