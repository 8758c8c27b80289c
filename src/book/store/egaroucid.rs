//! Egaroucid's `.egbk3`. As in flank there are no links, and a mover who must pass has no position.
//! Egaroucid numbers the squares from h8, but a half turn of a board is the same position.

use bytemuck::{Pod, Zeroable};

use super::Flaw;
use super::import::{Import, known};
use crate::board::{Board, Square};
use crate::book::Record;

pub(super) const MAGIC: &[u8; 9] = b"DICUORAGE";
const VERSION: u8 = 3;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Header {
    magic: [u8; 9],
    version: u8,
    positions: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Entry {
    mover: u64,
    opponent: u64,
    value: i8,
    level: i8,
    /// The positions of its subtree, itself included.
    subtree: u32,
    leaf_value: i8,
    leaf_square: u8,
    leaf_level: i8,
}

impl Entry {
    fn board(&self) -> Board {
        Board { mover: self.mover, opponent: self.opponent }
    }
}

pub(super) fn read(bytes: &[u8]) -> Result<Vec<Record>, Flaw> {
    let (header, entries) = bytes.split_at_checked(size_of::<Header>()).ok_or(Flaw::TruncatedHeader)?;
    let header: Header = bytemuck::pod_read_unaligned(header);
    let (count, whole) = (header.positions as usize, entries.len() / size_of::<Entry>());
    if header.version != VERSION {
        return Err(Flaw::Version { found: header.version, known: VERSION });
    } else if whole < count {
        return Err(Flaw::Truncated(whole + 1));
    } else if entries.len() > count * size_of::<Entry>() {
        return Err(Flaw::Corrupt(count + 1));
    }
    let (entries, mut import): (&[Entry], _) = (bytemuck::cast_slice(entries), Import::default());
    for (index, entry) in entries.iter().enumerate() {
        if entry.mover & entry.opponent != 0 {
            return Err(Flaw::Corrupt(index + 1));
        }
        // Egaroucid does not keep its leaves up to date, so one that is not legal is only missing.
        let is_leaf = |square: &Square| square.index() == usize::from(entry.leaf_square);
        let leaf =
            entry.board().legal_squares().into_iter().find(is_leaf).zip(known(entry.leaf_value.into()));
        import.add(entry.board(), known(entry.value.into()), leaf, entry.level.into());
    }
    let blocked = entries.iter().filter(|entry| entry.board().legal_squares().is_empty());
    Ok(import.finish(
        blocked.filter_map(|entry| Some((entry.board(), known(entry.value.into())?, entry.level.into()))),
    ))
}

#[cfg(feature = "cli")]
pub(super) mod write {
    use std::io::{self, Write};

    use super::*;
    use crate::board::Score;
    use crate::book::Key;
    use crate::book::store::Table;
    use crate::book::store::export::{blocked_successors, usual_depth, whole_discs};

    const UNKNOWN_VALUE: i8 = -126;
    const UNKNOWN_SQUARE: u8 = 125;
    const UNKNOWN_LEVEL: i8 = -1;
    const NO_MOVE: u8 = 65;
    const LARGEST_SUBTREE: u64 = 4_000_000_000;

    pub fn write(table: &Table, out: &mut dyn Write) -> io::Result<()> {
        let mut finished = blocked_successors(table);
        finished.retain(|board, _| board.is_over());
        let positions = (table.records.len() + finished.len()) as u32;
        out.write_all(bytemuck::bytes_of(&Header { magic: *MAGIC, version: VERSION, positions }))?;
        let usual = usual_depth(table);
        let bare = |board: Board, value: Score| Entry {
            mover: board.mover,
            opponent: board.opponent,
            value: whole_discs(value),
            level: usual as i8,
            subtree: 1,
            leaf_value: UNKNOWN_VALUE,
            leaf_square: NO_MOVE,
            leaf_level: UNKNOWN_LEVEL,
        };
        for (record, subtree) in table.records.iter().zip(subtrees(table)) {
            let mut entry = Entry { subtree, ..bare(record.board(), record.value()) };
            if let Some(leaf) = record.leaf() {
                (entry.level, entry.leaf_square) = (leaf.effort.depth as i8, UNKNOWN_SQUARE);
                if let Some(square) = leaf.square {
                    (entry.leaf_value, entry.leaf_level) = (whole_discs(leaf.score), entry.level);
                    entry.leaf_square = square.index() as u8;
                }
            }
            out.write_all(bytemuck::bytes_of(&entry))?;
        }
        finished
            .into_iter()
            .try_for_each(|(board, value)| out.write_all(bytemuck::bytes_of(&bare(board, value))))
    }

    /// For each record, the positions at or below it, each counted once for every way to it.
    fn subtrees(table: &Table) -> Vec<u32> {
        let mut sizes = vec![0; table.records.len()];
        for place in table.bottom_up() {
            let board = table.records[place].board();
            let below = |square| match Key::of(board.play(square)) {
                Key::Over(_) => 1,
                Key::Board { board, .. } => table.place(board).map_or(0, |child| u64::from(sizes[child])),
            };
            sizes[place] =
                (1 + board.legal_squares().into_iter().map(below).sum::<u64>()).min(LARGEST_SUBTREE) as u32;
        }
        sizes
    }
}
