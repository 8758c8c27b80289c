//! Turning what another format states into records that keep flank's rules.
//!
//! Stated values are kept as they are, so that a book shows the scores that its own program shows.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::run::are_sound;
use super::table::Table;
use crate::board::{Board, Score, Square};
use crate::book::{Effort, Key, Leaf, Positions, Record};
use crate::sys::framing::{self, Damage};

/// A record's value until one has been found for it.
const UNVALUED: i16 = i16::MIN;

/// A value in whole discs. Each format has numbers beyond this range for "unknown".
pub(super) fn known(discs: i32) -> Option<Score> {
    (-64..=64).contains(&discs).then(|| Score::from_discs(discs))
}

/// The positions of another program's book, as they are read.
#[derive(Default)]
pub(super) struct Import {
    records: Vec<Record>,
}

impl Import {
    /// Takes a board in any orientation. One whose mover cannot play is left out.
    pub fn add(&mut self, board: Board, value: Option<Score>, leaf: Option<(Square, Score)>, level: i32) {
        if board.legal_squares().is_empty() {
            return;
        }
        let (canonical, symmetry) = board.canonical();
        let effort = effort_of(level, board);
        let leaf = leaf.map(|(square, score)| Leaf { square: Some(symmetry.square(square)), score, effort });
        let mut record = Record::new(canonical, Score::default(), leaf.or(Some(Leaf::waiting(None, effort))));
        record.value = value.map_or(UNVALUED, |value| value.units() as i16);
        self.records.push(record);
    }

    /// `implied` are boards with the mover's value and a level, which the book mentions in passing.
    /// Each becomes a position if it has none of its own.
    pub fn finish(self, implied: impl Iterator<Item = (Board, Score, i32)>) -> Vec<Record> {
        let mut table = valued(distinct(self.records));
        let (mut missing, mut seen) = (Vec::new(), HashSet::new());
        for (board, value, level) in implied {
            if let Key::Board { board, passed } = Key::of(board)
                && table.place(board).is_none()
                && seen.insert(board)
            {
                let leaf = Leaf::waiting(None, effort_of(level, board));
                missing.push(Record::new(board, if passed { -value } else { value }, Some(leaf)));
            }
        }
        if !missing.is_empty() {
            table.records.append(&mut missing);
            table = distinct(table.records);
        }
        with_true_leaves(table)
    }
}

/// A level is about a depth in both programs.
fn effort_of(level: i32, board: Board) -> Effort {
    Effort { depth: level.clamp(0, board.empties() as i32) as u8, weights: 0 }
}

/// Of several records for one board, the one from the deepest search stays.
fn distinct(mut records: Vec<Record>) -> Table {
    records.sort_unstable_by_key(|record| {
        (record.board(), record.value == UNVALUED, Reverse(record.leaf_depth))
    });
    records.dedup_by_key(|record| record.board());
    Table::new(records)
}

/// Gives a position with no value that of its best known move, and drops it if it has none.
fn valued(mut table: Table) -> Table {
    struct Valued<'a>(&'a Table);
    impl Positions for Valued<'_> {
        fn find(&self, canonical: Board) -> Option<Record> {
            self.0.find(canonical).filter(|record| record.value != UNVALUED)
        }
    }
    if table.records.iter().all(|record| record.value != UNVALUED) {
        return table;
    }
    for place in table.bottom_up() {
        let record = table.records[place];
        if record.value == UNVALUED {
            let (best, outside) = Valued(&table).survey(record.board());
            let leaf =
                record.leaf().filter(|leaf| leaf.square.is_some_and(|square| outside.contains(square)));
            let value = best.max(leaf.map(|leaf| leaf.score));
            table.records[place].value = value.map_or(UNVALUED, |value| value.units() as i16);
        }
    }
    table.records.retain(|record| record.value != UNVALUED);
    Table::new(table.records)
}

/// Replaces each leaf that does not lead out of the book: by none if no move does, and else by a waiting
/// one. That keeps the position's value if no move in the book accounts for it.
fn with_true_leaves(mut table: Table) -> Vec<Record> {
    for place in 0..table.records.len() {
        let record = table.records[place];
        if record.beyond_leaf().is_none_or(|beyond| table.value(beyond).is_some()) {
            let (best, outside) = table.survey(record.board());
            let estimate = Some(record.value()).filter(|&value| Some(value) > best);
            let leaf = Leaf::waiting(estimate, record.leaf().map(|leaf| leaf.effort).unwrap_or_default());
            table.records[place] =
                Record::new(record.board(), record.value(), (!outside.is_empty()).then_some(leaf));
        }
    }
    table.records
}

/// flank's version 1: the number of records, the records and a checksum. It has no mark for a waiting leaf.
pub(super) fn version_1(bytes: &[u8]) -> Result<Vec<Record>, Damage> {
    let count = bytes[framing::HEADER_BYTES..].first_chunk().ok_or(Damage::Truncated)?;
    let start = framing::HEADER_BYTES + count.len();
    let length =
        (u32::from_le_bytes(*count) as usize).saturating_mul(size_of::<Record>()).saturating_add(start);
    let records: &[Record] = bytemuck::cast_slice(&framing::unseal(bytes, length)?[start..]);
    are_sound(records).then(|| with_true_leaves(Table::new(records.to_vec()))).ok_or(Damage::Corrupt)
}
