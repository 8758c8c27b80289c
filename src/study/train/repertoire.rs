//! A repertoire: the positions of a study, for one colour.
//!
//! As in the book, no links are kept. A move is in the repertoire if the position after it is, in any
//! orientation, so a transposition or a mirror image needs no line of its own.

use std::collections::HashMap;

use itertools::Itertools;
use serde::Deserialize;

use crate::board::{Board, Color, Position, Square};
use crate::formats::parse_game;
use crate::study::tree::TreeNode;
use crate::study::{Error, Side};

/// A study as the page keeps it, and the colour to learn.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Source {
    #[serde(default)]
    pub name: String,
    color: Side,
    start: String,
    root: TreeNode,
}

/// A position, whichever way it is turned.
pub(super) type Key = (Board, Color);

pub(super) fn key(position: &Position) -> Key {
    (position.board().canonical().0, position.side_to_move())
}

/// No position here has a pass to make.
pub(super) struct Repertoire<'a> {
    pub color: Color,
    pub start: Position,
    nodes: HashMap<Key, Node<'a>>,
}

struct Node<'a> {
    /// As the study first reaches it.
    position: Position,
    /// Its place in the study, with main lines first.
    order: usize,
    note: Option<&'a str>,
}

impl<'a> Repertoire<'a> {
    pub fn new(source: &'a Source) -> Result<Self, Error> {
        let start = parse_game(&source.start)?.game.position().after_forced_pass();
        let mut repertoire = Self { color: source.color.into(), start, nodes: HashMap::new() };
        repertoire.add(start, &source.root)?;
        Ok(repertoire)
    }

    fn add(&mut self, position: Position, tree: &'a TreeNode) -> Result<(), Error> {
        let order = self.nodes.len();
        let node = self.nodes.entry(key(&position)).or_insert(Node { position, order, note: None });
        node.note = node.note.or(tree.note.as_deref().filter(|note| !note.is_empty()));
        for child in &tree.next {
            self.add(position.play(child.square.parse()?)?.after_forced_pass(), child)?;
        }
        Ok(())
    }

    pub fn holds(&self, position: &Position) -> bool {
        self.nodes.contains_key(&key(position))
    }

    pub fn note(&self, position: &Position) -> Option<&'a str> {
        self.nodes.get(&key(position))?.note
    }

    /// The moves that stay in the repertoire, with the positions after them. They come in the study's
    /// order, and the move that the study has comes before its mirror images.
    pub fn moves(&self, position: &Position) -> Vec<(Square, Position)> {
        let known = position.legal_moves().into_iter().filter_map(|played| {
            let after = position.play(played).ok()?.after_forced_pass();
            let node = self.nodes.get(&key(&after))?;
            Some(((node.order, node.position != after), (played.square()?, after)))
        });
        known.sorted_by_key(|&(rank, _)| rank).map(|(_, known)| known).collect()
    }

    /// Whether the repertoire has moves here that lead to different positions.
    pub fn forks(&self, position: &Position) -> bool {
        !self.moves(position).iter().map(|(_, after)| key(after)).all_equal()
    }

    /// The name under which the page keeps the card of `position`, if the learner has a move to know
    /// there. The answers are part of it, so a changed answer is learnt anew.
    pub fn card_name(&self, position: &Position) -> Option<String> {
        let (board, side) = key(position);
        let canonical = Position::from_board(board, side);
        let answers = if side == self.color { self.moves(&canonical) } else { Vec::new() };
        let answers = answers.into_iter().map(|(square, _)| square).sorted().join("");
        (!answers.is_empty()).then(|| format!("{canonical} {answers}"))
    }

    pub fn card_names(&self) -> impl Iterator<Item = String> {
        self.nodes.values().filter_map(|node| self.card_name(&node.position))
    }
}
