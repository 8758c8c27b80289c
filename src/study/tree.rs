//! A record's moves, variations and notes as the tree that the page keeps.

use serde::{Deserialize, Serialize};

use crate::formats::GameRecord;

/// A move of a study. Forced passes are not among them.
#[derive(Default, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct TreeNode {
    /// The square, which is empty at the root.
    #[serde(rename = "move")]
    pub square: String,
    /// The first is the main line.
    pub next: Vec<TreeNode>,
    /// At the root, the comment on the whole game.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub note: Option<String>,
}

impl TreeNode {
    pub fn of(record: &GameRecord) -> Self {
        let mut root = Self::default();
        root.add_note(&record.comment);
        root.add_line(record);
        record.lines().for_each(|line| root.add_line(&line));
        root
    }

    /// A note on a pass joins the note on the move before it.
    fn add_line(&mut self, line: &GameRecord) {
        let mut node = self;
        for (index, played) in line.game.moves().iter().enumerate() {
            if let Some(square) = played.square() {
                node = node.child(square.to_string());
            }
            node.add_note(line.notes.get(index).map_or("", |note| &note.comment));
        }
    }

    fn child(&mut self, square: String) -> &mut Self {
        let at = self.next.iter().position(|child| child.square == square).unwrap_or_else(|| {
            self.next.push(Self { square, ..Self::default() });
            self.next.len() - 1
        });
        &mut self.next[at]
    }

    fn add_note(&mut self, text: &str) {
        if !text.is_empty() {
            self.note = Some(self.note.take().map_or_else(|| text.into(), |note| format!("{note}\n{text}")));
        }
    }
}
