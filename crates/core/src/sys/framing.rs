//! What flank's binary files have in common: a magic, a version and a CRC-32, all little-endian.

use std::io;

pub const HEADER_BYTES: usize = 12;
pub const CHECKSUM_BYTES: usize = 4;

/// Why a file in one of flank's binary formats cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum Damage {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is not a flank {0}")]
    Foreign(&'static str),
    #[error("it has format version {found}, and this flank reads version {known}")]
    Version { found: u32, known: u32 },
    #[error("it is truncated")]
    Truncated,
    #[error("it is corrupt")]
    Corrupt,
}

/// How the files of one format begin.
pub struct Framing {
    pub magic: [u8; 8],
    /// What a message calls such a file.
    pub name: &'static str,
    /// The newest version. Every one from 1 up to it is read.
    pub version: u32,
}

impl Framing {
    /// The start of a file of the newest version.
    pub fn header(&self) -> [u8; HEADER_BYTES] {
        let mut header = [0; HEADER_BYTES];
        header[..8].copy_from_slice(&self.magic);
        header[8..].copy_from_slice(&self.version.to_le_bytes());
        header
    }

    /// The version of the file that begins with `bytes`, if this flank can read it.
    pub fn version_of(&self, bytes: &[u8]) -> Result<u32, Damage> {
        let rest = bytes.strip_prefix(&self.magic).ok_or(Damage::Foreign(self.name))?;
        match u32::from_le_bytes(*rest.first_chunk().ok_or(Damage::Truncated)?) {
            found if (1..=self.version).contains(&found) => Ok(found),
            found => Err(Damage::Version { found, known: self.version }),
        }
    }
}

/// `content` followed by its checksum.
pub fn seal(mut content: Vec<u8>) -> Vec<u8> {
    content.extend(crc32fast::hash(&content).to_le_bytes());
    content
}

/// The first `length` bytes, if their checksum and nothing else follows them.
pub fn unseal(bytes: &[u8], length: usize) -> Result<&[u8], Damage> {
    match bytes.split_at_checked(length) {
        Some((content, checksum)) if checksum.len() >= CHECKSUM_BYTES => {
            (checksum == crc32fast::hash(content).to_le_bytes()).then_some(content).ok_or(Damage::Corrupt)
        }
        _ => Err(Damage::Truncated),
    }
}
