//! Files of self-play games.
//!
//! After the magic and the version come blocks: a length, a CRC-32 and that many bytes of games,
//! each a count and three bytes a move. Blocks are only appended, so a kill costs at most the last.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};

use super::record::Step;

const HEADER: &[u8; 12] = b"FLANKGAM\x01\0\0\0";
const MAGIC_LENGTH: usize = 8;
/// One game in this many is never trained on.
const HELD_OUT_ONE_IN: u32 = 128;

pub(crate) struct GameWriter(File);

impl GameWriter {
    /// Refuses to overwrite a file.
    pub fn create(path: &Path) -> io::Result<Self> {
        let mut file = File::create_new(path)?;
        file.write_all(HEADER)?;
        Ok(Self(file))
    }

    pub(super) fn append(&mut self, games: &[Vec<Step>]) -> io::Result<()> {
        let mut body = Vec::new();
        for steps in games {
            body.push(steps.len() as u8);
            body.extend_from_slice(bytemuck::cast_slice(steps));
        }
        let (length, checksum) = ((body.len() as u32).to_le_bytes(), crc32fast::hash(&body).to_le_bytes());
        self.0.write_all(&[&length, &checksum, &body[..]].concat())
    }
}

/// Games in memory, split once and for all by their own checksums.
#[derive(Default)]
pub(crate) struct Games {
    steps: Vec<Step>,
    training: Vec<std::ops::Range<usize>>,
    held_out: Vec<std::ops::Range<usize>>,
}

impl Games {
    /// `warn` hears of each file that ends in an unfinished block.
    pub fn load(paths: &[PathBuf], mut warn: impl FnMut(String)) -> anyhow::Result<Self> {
        let mut games = Self::default();
        for path in paths {
            let name = path.display();
            let unusable = || format!("cannot use the games file {name}");
            let file = File::open(path).with_context(unusable)?;
            let left = games.read(file).with_context(unusable)?;
            if left > 0 {
                warn(format!("the last {left} bytes of {name} are no whole block, and are left out"));
            }
        }
        ensure!(!games.training.is_empty(), "the files hold no games");
        Ok(games)
    }

    /// Adds the games of one file, and returns how many bytes follow its last whole block.
    pub fn read(&mut self, mut file: impl Read) -> anyhow::Result<usize> {
        let mut bytes = Vec::new();
        (&mut file).take(HEADER.len() as u64).read_to_end(&mut bytes)?;
        ensure!(bytes.starts_with(&HEADER[..MAGIC_LENGTH]), "it is not a flank games file");
        ensure!(bytes == HEADER, "this flank reads only version 1 of the format");
        file.read_to_end(&mut bytes)?;
        let mut rest = &bytes[HEADER.len()..];
        while let Some((length, after)) = rest.split_first_chunk()
            && let Some((checksum, after)) = after.split_first_chunk()
            && let Some((mut body, after)) = after.split_at_checked(u32::from_le_bytes(*length) as usize)
        {
            let corrupt = || format!("the block at byte {} is corrupt", bytes.len() - rest.len());
            ensure!(crc32fast::hash(body) == u32::from_le_bytes(*checksum), corrupt());
            while let Some((&count, tail)) = body.split_first() {
                let Some((game, tail)) = tail.split_at_checked(usize::from(count) * size_of::<Step>()) else {
                    bail!(corrupt())
                };
                let share = if crc32fast::hash(game).is_multiple_of(HELD_OUT_ONE_IN) {
                    &mut self.held_out
                } else {
                    &mut self.training
                };
                share.push(self.steps.len()..self.steps.len() + usize::from(count));
                self.steps.extend_from_slice(bytemuck::cast_slice(game));
                body = tail;
            }
            rest = after;
        }
        Ok(rest.len())
    }

    pub(super) fn training(&self) -> impl ExactSizeIterator<Item = &[Step]> {
        self.training.iter().map(|range| &self.steps[range.clone()])
    }

    pub(super) fn held_out(&self) -> impl Iterator<Item = &[Step]> {
        self.held_out.iter().map(|range| &self.steps[range.clone()])
    }

    /// How many games there are to train on, and how many scored positions they have.
    pub fn training_size(&self) -> (usize, usize) {
        (self.training.len(), self.training().flatten().filter(|step| step.score().is_some()).count())
    }
}
