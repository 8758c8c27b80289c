//! Files of self-play games.
//!
//! After the magic and the version come blocks: a length, a CRC-32 and that many bytes of games,
//! each a count and then its steps. Blocks are only appended, so a kill costs at most the last.

use std::fs::File;
use std::io::{self, BufRead, Read, Seek, SeekFrom};
use std::path::PathBuf;

use super::TrainError;
use super::record::Step;
use crate::sys::framing::{Framing, HEADER_BYTES};
use crate::sys::journal::{self, Found, Journal, before_zeros};

pub(crate) const FRAMING: Framing = Framing { magic: *b"FLANKGAM", name: "games file", version: 2 };
/// The length and the checksum.
const BLOCK_HEADER_BYTES: usize = 8;
/// One game in this many is never trained on.
const HELD_OUT_ONE_IN: u32 = 128;
/// More held-out games would measure nothing better, and they are kept in memory.
const MAX_HELD_OUT: usize = 100_000;

/// `body` with its length and checksum in front.
pub(crate) fn frame_block(body: &[u8]) -> Vec<u8> {
    [&(body.len() as u32).to_le_bytes(), &crc32fast::hash(body).to_le_bytes(), body].concat()
}

pub(crate) struct GameWriter(Journal);

impl GameWriter {
    pub fn begin(mut journal: Journal) -> Result<Self, TrainError> {
        journal.append(&FRAMING.header())?;
        Ok(Self(journal))
    }

    pub(super) fn append(&mut self, games: &[Vec<Step>]) -> Result<(), TrainError> {
        let mut body = Vec::new();
        for steps in games {
            body.push(steps.len() as u8);
            body.extend_from_slice(bytemuck::cast_slice(steps));
        }
        Ok(self.0.append(&frame_block(&body))?)
    }
}

/// Where a block can be read again.
enum Location {
    File {
        index: usize,
        offset: u64,
    },
    /// A pipe can be read only once.
    Memory(Vec<u8>),
}

pub(super) struct Block {
    version: u32,
    location: Location,
}

/// An index of games, which are split once and for all by their own checksums. The games to train on
/// stay on disk, so their number is not bounded by memory.
#[derive(Default)]
pub(crate) struct Games {
    files: Vec<PathBuf>,
    blocks: Vec<Block>,
    held_out: Vec<Vec<Step>>,
    training_games: usize,
    training_positions: usize,
}

impl Games {
    /// Checks and indexes the files. `warn` hears of each that ends in an unfinished block.
    pub fn load(paths: &[PathBuf], mut warn: impl FnMut(String)) -> Result<Self, TrainError> {
        let mut games = Self { files: paths.into(), ..Self::default() };
        for (index, path) in paths.iter().enumerate() {
            let indexed =
                File::open(path).and_then(|file| games.index(file, path.is_file().then_some(index)));
            let torn = indexed.map_err(|error| TrainError::Games(path.clone(), error))?;
            if torn > 0 {
                warn(format!(
                    "the last {torn} bytes of {} are no whole block, and are left out",
                    path.display()
                ));
            }
        }
        if games.training_games == 0 { Err(TrainError::NoGames) } else { Ok(games) }
    }

    /// Adds the games of one file, and returns how many bytes follow its last whole block.
    /// They are kept in memory unless `file_index` says which of the files `source` is.
    pub fn index(&mut self, mut source: impl Read, file_index: Option<usize>) -> io::Result<u64> {
        let mut header = read_up_to(&mut source, HEADER_BYTES)?;
        let header_bytes = header.len() as u64;
        if FRAMING.magic.starts_with(before_zeros(&header)) {
            return Ok(header_bytes + journal::replay(source, |_| io::Result::Ok(Found::Torn))?.torn);
        }
        header.resize(HEADER_BYTES, 0);
        let version = FRAMING.version_of(&header).map_err(io::Error::other)?;
        let mut offset = HEADER_BYTES as u64;
        let replayed = journal::replay(source, |source: &mut dyn BufRead| {
            let Some(body) = read_block(source, offset)? else { return io::Result::Ok(Found::Torn) };
            for_each_game(&body, version, offset, |steps, is_held_out| {
                if !is_held_out {
                    self.training_games += 1;
                    self.training_positions += steps.iter().filter(|step| step.score().is_some()).count();
                } else if self.held_out.len() < MAX_HELD_OUT {
                    self.held_out.push(steps.to_vec());
                }
            })?;
            let length = (BLOCK_HEADER_BYTES + body.len()) as u64;
            // A run whose time is up writes blocks of no games, and eight lost bytes read as one too.
            if !body.is_empty() {
                let location =
                    file_index.map_or(Location::Memory(body), |index| Location::File { index, offset });
                self.blocks.push(Block { version, location });
            }
            offset += length;
            Ok(Found::Whole)
        })?;
        Ok(replayed.torn)
    }

    pub(super) fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// Calls `visit` with each game of `block` that is not held out.
    pub(super) fn visit_training(
        &self,
        block: &Block,
        mut visit: impl FnMut(&[Step]),
    ) -> Result<(), TrainError> {
        self.visit_all(block, |steps, is_held_out| {
            if !is_held_out {
                visit(steps);
            }
        })
    }

    /// Calls `visit` with each game of `block`, and whether it is held out.
    pub(super) fn visit_all(
        &self,
        block: &Block,
        mut visit: impl FnMut(&[Step], bool),
    ) -> Result<(), TrainError> {
        let mut visit_all = |body: &[u8], offset| for_each_game(body, block.version, offset, &mut visit);
        match block.location {
            Location::Memory(ref body) => Ok(visit_all(body, 0)?),
            Location::File { index, offset } => {
                let read = File::open(&self.files[index]).and_then(|mut file| {
                    file.seek(SeekFrom::Start(offset))?;
                    visit_all(&read_block(&mut file, offset)?.ok_or_else(|| corrupt(offset))?, offset)
                });
                read.map_err(|error| TrainError::Games(self.files[index].clone(), error))
            }
        }
    }

    pub(super) fn held_out(&self) -> impl Iterator<Item = &[Step]> {
        self.held_out.iter().map(Vec::as_slice)
    }

    /// How many games there are to train on, and how many scored positions they have.
    pub fn training_size(&self) -> (usize, usize) {
        (self.training_games, self.training_positions)
    }
}

fn corrupt(offset: u64) -> io::Error {
    io::Error::other(format!("the block at byte {offset} is corrupt"))
}

fn read_up_to(source: &mut dyn Read, length: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(length as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The body of the block at `offset`, where `source` stands, unless it is cut short or ends in
/// the zeros of a power cut.
fn read_block(source: &mut dyn Read, offset: u64) -> io::Result<Option<Vec<u8>>> {
    let header = read_up_to(source, BLOCK_HEADER_BYTES)?;
    if header == FRAMING.magic {
        let fault = format!("another games file begins at byte {offset}: give the files separately");
        return Err(io::Error::other(fault));
    }
    let Ok([length, checksum]) = bytemuck::try_pod_read_unaligned::<[u32; 2]>(&header) else {
        return Ok(None);
    };
    let body = read_up_to(source, length as usize)?;
    if body.len() < length as usize {
        return Ok(None);
    }
    match body.last() {
        _ if crc32fast::hash(&body) == checksum => Ok(Some(body)),
        Some(0) => Ok(None),
        _ => Err(corrupt(offset)),
    }
}

/// Calls `visit` with each game of a block's body, and whether it is held out.
fn for_each_game(
    mut body: &[u8],
    version: u32,
    offset: u64,
    mut visit: impl FnMut(&[Step], bool),
) -> io::Result<()> {
    let mut migrated = Vec::new();
    while let Some((&count, rest)) = body.split_first() {
        let step_bytes = if version == 1 { 3 } else { size_of::<Step>() };
        let (game, rest) =
            rest.split_at_checked(usize::from(count) * step_bytes).ok_or_else(|| corrupt(offset))?;
        let steps = if version == 1 {
            migrated.clear();
            migrated.extend(game.as_chunks().0.iter().copied().map(Step::from_version_1));
            &migrated
        } else {
            bytemuck::cast_slice(game)
        };
        visit(steps, crc32fast::hash(game).is_multiple_of(HELD_OUT_ONE_IN));
        body = rest;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_cut_at_any_byte_with_any_tail_of_zeros_gives_its_whole_blocks() {
        let game = |filler: u8| [vec![2], vec![filler; 2 * size_of::<Step>()]].concat();
        let blocks = [game(1), [game(2), game(0)].concat(), game(3)].map(|body| frame_block(&body));
        let whole = [FRAMING.header().to_vec(), blocks.concat()].concat();
        for length in 0..=whole.len() {
            for zeros in [0, 1, 5, 4096] {
                let (file, mut games) = ([&whole[..length], &vec![0; zeros]].concat(), Games::default());
                games.index(&file[..], None).unwrap_or_else(|error| panic!("{length} + {zeros}: {error}"));
                let ends = (1..=blocks.len()).map(|count| HEADER_BYTES + blocks[..count].concat().len());
                assert_eq!(games.blocks.len(), ends.filter(|&end| file.starts_with(&whole[..end])).count());
            }
        }
        let hole = [&whole[..HEADER_BYTES + 10], &vec![0; blocks[0].len() - 10], &blocks[1]].concat();
        assert!(Games::default().index(&hole[..], None).is_err());
    }
}
