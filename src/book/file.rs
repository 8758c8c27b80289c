//! The book file: a header, sorted records and a checksum, all little-endian.

use std::borrow::Cow;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use bytemuck::{Pod, Zeroable};

use super::{Book, Effort, Key, Leaf};
use crate::board::{Board, Score, Square};
use crate::sys::framing::Damage;
use crate::sys::framing::{self, CHECKSUM_BYTES, Framing};

const FRAMING: Framing = Framing { magic: *b"FLANKBOK", name: "book", version: 1 };
/// The magic and the version, and then the number of positions.
const HEADER_BYTES: usize = framing::HEADER_BYTES + size_of::<u32>();
const NO_LEAF: u8 = 64;
pub(super) static BUILT_IN: &[u8] = flank_book::FILE;

/// One position. It is packed so that the built-in bytes can be used wherever they lie.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, packed)]
pub(super) struct Record {
    mover: u64,
    opponent: u64,
    value: i16,
    leaf_score: i16,
    leaf_square: u8,
    leaf_depth: u8,
    leaf_weights: u16,
}

impl Record {
    pub fn new(board: Board, value: Score, leaf: Option<Leaf>) -> Self {
        Self {
            mover: board.mover,
            opponent: board.opponent,
            value: value.units() as i16,
            leaf_score: leaf.map_or(0, |leaf| leaf.score.units() as i16),
            leaf_square: leaf.map_or(NO_LEAF, |leaf| leaf.square.index() as u8),
            leaf_depth: leaf.map_or(0, |leaf| leaf.effort.depth),
            leaf_weights: leaf.map_or(0, |leaf| leaf.effort.weights),
        }
    }

    pub fn board(&self) -> Board {
        Board { mover: self.mover, opponent: self.opponent }
    }

    /// The score of the mover's best move.
    pub fn value(&self) -> Score {
        Score::from_units(self.value.into())
    }

    /// `None` once every move is in the book.
    pub fn leaf(&self) -> Option<Leaf> {
        (self.leaf_square < NO_LEAF).then(|| Leaf {
            square: Square::from_index(self.leaf_square.into()),
            score: Score::from_units(self.leaf_score.into()),
            effort: Effort { depth: self.leaf_depth, weights: self.leaf_weights },
        })
    }

    fn is_sound(&self) -> bool {
        let board = self.board();
        board.mover & board.opponent == 0
            && Key::of(board) == Key::Board { board, passed: false }
            && self.leaf().is_none_or(|leaf| board.legal_squares().contains(leaf.square))
    }
}

/// A book file that cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("cannot use the book {}: {damage}", path.display())]
pub struct BookError {
    path: PathBuf,
    damage: Damage,
}

impl Book {
    /// The book inside the library. It is used in place, so it costs nothing to open or to clone.
    pub fn built_in() -> Self {
        // A test checks these bytes, so that start-up need not.
        let records = &BUILT_IN[HEADER_BYTES..BUILT_IN.len() - CHECKSUM_BYTES];
        Self { records: Cow::Borrowed(bytemuck::cast_slice(records)) }
    }

    /// Reads a file written by `flank book`.
    ///
    /// # Errors
    /// If the file cannot be read, is not a book, has a later format version, or is damaged.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, BookError> {
        let path = path.as_ref();
        let book = std::fs::File::open(path).map_err(Damage::Io).and_then(Self::read);
        book.map_err(|damage| BookError { path: path.to_owned(), damage })
    }

    pub(crate) fn read(mut source: impl Read) -> Result<Self, Damage> {
        let mut bytes = Vec::new();
        source.by_ref().take(HEADER_BYTES as u64).read_to_end(&mut bytes)?;
        FRAMING.version_of(&bytes)?;
        let positions = bytes[framing::HEADER_BYTES..].try_into().map_err(|_| Damage::Truncated)?;
        let length = HEADER_BYTES + u32::from_le_bytes(positions) as usize * size_of::<Record>();
        // One byte more shows whether anything follows the checksum.
        source.take((length - HEADER_BYTES + CHECKSUM_BYTES + 1) as u64).read_to_end(&mut bytes)?;
        let content = framing::unseal(&bytes, length)?;
        let records: &[Record] = bytemuck::cast_slice(&content[HEADER_BYTES..]);
        if !records.iter().all(Record::is_sound) || !records.is_sorted_by(|a, b| a.board() < b.board()) {
            return Err(Damage::Corrupt);
        }
        let mut owned = Vec::new();
        owned.try_reserve_exact(records.len()).map_err(io::Error::from)?;
        owned.extend_from_slice(records);
        Ok(Self { records: Cow::Owned(owned) })
    }

    /// The CRC-32 that its file ends in, which tells one book from another.
    pub(crate) fn checksum(&self) -> u32 {
        self.to_bytes().last_chunk().copied().map_or(0, u32::from_le_bytes)
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let positions = (self.len() as u32).to_le_bytes();
        framing::seal([&FRAMING.header()[..], &positions, bytemuck::cast_slice(&self.records)].concat())
    }
}
