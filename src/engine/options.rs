//! How an engine is set up.

use std::num::NonZero;
use std::path::PathBuf;

use crate::board::Cpu;

/// The settings of an [`Engine`](super::Engine): by default all cores, a 256 MB table, the fastest
/// instructions and the built-in weights.
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    pub(crate) threads: usize,
    pub(crate) hash_mb: usize,
    pub(crate) cpu: Cpu,
    pub(crate) weights: Option<PathBuf>,
}

impl Options {
    pub(crate) const MAX_THREADS: usize = 1024;
    pub(crate) const MAX_HASH_MB: usize = 1 << 20;
    pub(crate) const DEFAULT_HASH_MB: usize = 256;

    /// Searches on this many threads, from 1 to 1024.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Lets the transposition table grow to this many megabytes, at least 1.
    pub fn hash_mb(self, hash_mb: usize) -> Self {
        Self { hash_mb, ..self }
    }

    /// Forces an instruction set.
    pub fn cpu(self, cpu: Cpu) -> Self {
        Self { cpu, ..self }
    }

    /// Evaluates with a file written by `flank train`.
    pub fn weights(self, path: impl Into<PathBuf>) -> Self {
        Self { weights: Some(path.into()), ..self }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            threads: std::thread::available_parallelism().map_or(1, NonZero::get).min(Self::MAX_THREADS),
            hash_mb: Self::DEFAULT_HASH_MB,
            cpu: Cpu::Auto,
            weights: None,
        }
    }
}
