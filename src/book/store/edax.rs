//! Edax's `book.dat`. A position lists its *links*, the moves that stay in the book, and has one leaf.
//! Unlike in flank, a mover who must pass and a finished game have positions of their own.

use bytemuck::{Pod, Zeroable};

use super::Flaw;
use super::import::{Import, known};
use crate::board::{Board, Move, Score, Square};
use crate::book::Record;

pub(super) const MAGIC: &[u8; 8] = b"XADEKOOB";
const VERSION: u8 = 4;
const PASS: u8 = 64;
const NO_MOVE: u8 = 65;
const UNKNOWN: i8 = -127;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Header {
    magic: [u8; 8],
    version: u8,
    release: u8,
    date: [u8; 8],
    level: i32,
    /// Edax grows the book no further than this.
    least_empties: i32,
    /// The error margins of midgame searches and of selective solves, in discs.
    errors: [i32; 2],
    verbosity: i32,
    positions: u32,
}

/// The start of a position. Its links and its leaf follow.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Head {
    mover: u64,
    opponent: u64,
    /// The lines below that win, draw and lose, and all of them. Edax counts them again when it backs up.
    lines: [u32; 4],
    value: i16,
    lower: i16,
    upper: i16,
    links: u8,
    level: u8,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Link {
    score: i8,
    square: u8,
}

struct Entry<'a> {
    head: Head,
    links: &'a [Link],
    leaf: Link,
}

impl Link {
    fn played(self) -> Option<Move> {
        match self.square {
            ..PASS => Some(Square::from_index(self.square.into()).into()),
            PASS => Some(Move::Pass),
            _ => None,
        }
    }

    fn score(self) -> Option<Score> {
        known(self.score.into())
    }
}

impl<'a> Entry<'a> {
    fn take(bytes: &mut &'a [u8]) -> Option<Self> {
        let head: Head = bytemuck::pod_read_unaligned(bytes.split_off(..size_of::<Head>())?);
        let moves =
            bytemuck::cast_slice(bytes.split_off(..(usize::from(head.links) + 1) * size_of::<Link>())?);
        moves.split_last().map(|(&leaf, links)| Self { head, links, leaf })
    }

    fn board(&self) -> Board {
        Board { mover: self.head.mover, opponent: self.head.opponent }
    }

    fn is_sound(&self) -> bool {
        let (board, legal) = (self.board(), self.board().legal_squares());
        let is_legal = |link: &Link| match link.played() {
            Some(Move::Place(square)) => legal.contains(square),
            Some(Move::Pass) => legal.is_empty(),
            None => false,
        };
        board.mover & board.opponent == 0
            && self.head.value.unsigned_abs() <= UNKNOWN.unsigned_abs().into()
            && self.links.iter().all(is_legal)
            && (self.leaf.square == NO_MOVE || is_legal(&self.leaf))
    }

    fn value(&self) -> Option<Score> {
        known(self.head.value.into())
            .or_else(|| self.links.iter().chain([&self.leaf]).filter_map(|link| link.score()).max())
    }

    /// The boards that the links lead to, and that of a mover who must pass, each with its value.
    fn implied(self) -> impl Iterator<Item = (Board, Score, i32)> {
        let (board, level) = (self.board(), self.head.level.into());
        let blocked = self.value().filter(|_| board.legal_squares().is_empty());
        let linked = self
            .links
            .iter()
            .filter_map(move |link| Some((board.play(link.played()?.square()?), -link.score()?)));
        blocked
            .map(|value| (board, value))
            .into_iter()
            .chain(linked)
            .map(move |(board, value)| (board, value, level))
    }
}

pub(super) fn read(bytes: &[u8]) -> Result<Vec<Record>, Flaw> {
    let (header, entries) = bytes.split_at_checked(size_of::<Header>()).ok_or(Flaw::TruncatedHeader)?;
    let header: Header = bytemuck::pod_read_unaligned(header);
    if header.version != VERSION {
        return Err(Flaw::Version { found: header.version, known: VERSION });
    }
    let (mut import, mut rest, mut count) = (Import::default(), entries, 0);
    // Edax reads to the end of the file, whatever its header says.
    while !rest.is_empty() || count < header.positions as usize {
        count += 1;
        let entry = Entry::take(&mut rest).ok_or(Flaw::Truncated(count))?;
        if !entry.is_sound() {
            return Err(Flaw::Corrupt(count));
        }
        let leaf = entry.leaf.played().and_then(Move::square).zip(entry.leaf.score());
        import.add(entry.board(), entry.value(), leaf, entry.head.level.into());
    }
    rest = entries;
    Ok(import.finish(std::iter::from_fn(|| Entry::take(&mut rest)).flat_map(Entry::implied)))
}

#[cfg(feature = "cli")]
pub(super) mod write {
    use std::io::{self, Write};

    use super::*;
    use crate::book::store::Table;
    use crate::book::store::export::{blocked_successors, usual_depth, whole_discs};
    use crate::book::{Key, Positions};

    /// Edax's own defaults.
    const ERRORS: [i32; 2] = [2, 1];
    const NO_LEAF: Link = Link { score: UNKNOWN, square: NO_MOVE };

    pub fn write(table: &Table, out: &mut dyn Write) -> io::Result<()> {
        let (blocked, level) = (blocked_successors(table), usual_depth(table));
        let least_empties = table.records.iter().map(|record| record.board().empties()).min().unwrap_or(60);
        let header = Header {
            magic: *MAGIC,
            version: VERSION,
            release: 5,
            level: level.into(),
            least_empties: least_empties as i32,
            errors: ERRORS,
            positions: (table.records.len() + blocked.len()) as u32,
            ..Header::zeroed()
        };
        out.write_all(bytemuck::bytes_of(&header))?;
        for record in &table.records {
            let board = record.board();
            let link = |square: Square| {
                let score = -table.value(Key::of(board.play(square)))?;
                Some(Link { score: whole_discs(score), square: square.index() as u8 })
            };
            let links: Vec<_> = board.legal_squares().into_iter().filter_map(link).collect();
            let leaf = record.leaf().and_then(|leaf| match leaf.square {
                Some(square) => Some(Link { score: whole_discs(leaf.score), square: square.index() as u8 }),
                // Edax counts the score of a leaf with no move when it backs up, and never plays it.
                None => {
                    (leaf.score == record.value()).then(|| Link { score: whole_discs(leaf.score), ..NO_LEAF })
                }
            });
            let level = record.leaf().map_or(level, |leaf| leaf.effort.depth);
            write_entry(out, board, record.value(), level, &links, leaf.unwrap_or(NO_LEAF))?;
        }
        for (board, value) in blocked {
            let score = whole_discs(value);
            if board.is_over() {
                write_entry(out, board, value, level, &[], Link { score, ..NO_LEAF })?;
            } else {
                write_entry(out, board, value, level, &[Link { score, square: PASS }], NO_LEAF)?;
            }
        }
        Ok(())
    }

    fn write_entry(
        out: &mut dyn Write,
        board: Board,
        value: Score,
        level: u8,
        links: &[Link],
        leaf: Link,
    ) -> io::Result<()> {
        let value = i16::from(whole_discs(value));
        let error = if board.is_over() || u32::from(level) >= board.empties() { 0 } else { ERRORS[0] as i16 };
        let head = Head {
            mover: board.mover,
            opponent: board.opponent,
            lines: [0, 0, 0, 1],
            value,
            lower: value - error,
            upper: value + error,
            links: links.len() as u8,
            // Edax's levels end at 60.
            level: level.min(60),
        };
        out.write_all(bytemuck::bytes_of(&head))?;
        out.write_all(bytemuck::cast_slice(links))?;
        out.write_all(bytemuck::bytes_of(&leaf))
    }
}
