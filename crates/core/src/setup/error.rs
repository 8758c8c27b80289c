//! Why an engine could not be set up.

use crate::board::kernels::UnsupportedCpu;
use crate::search::SetupError;
use crate::sys::framing::Damage;

/// Why an engine could not be set up.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct EngineError(pub(super) Cause);

/// The kinds of [`EngineError`], for a caller that acts on them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EngineErrorKind {
    /// The number of threads or the size of the table is out of range.
    Range,
    /// The CPU lacks the instruction set.
    Cpu,
    /// The weights are missing, damaged or of an unknown version.
    Weights,
    /// The system refused the memory.
    Memory,
    /// The system refused the threads.
    Threads,
}

impl EngineError {
    /// What went wrong.
    pub fn kind(&self) -> EngineErrorKind {
        match self.0 {
            Cause::Range { .. } => EngineErrorKind::Range,
            Cause::Cpu(_) => EngineErrorKind::Cpu,
            Cause::Setup(SetupError::Memory(..)) => EngineErrorKind::Memory,
            Cause::Setup(SetupError::Threads(..)) => EngineErrorKind::Threads,
            _ => EngineErrorKind::Weights,
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Cause {
    #[error("{name} must be from 1 to {most}, not {given}")]
    Range { name: &'static str, given: usize, most: usize },
    #[error(transparent)]
    Cpu(UnsupportedCpu),
    #[error("cannot use the weights file {}: {}", .0.display(), .1)]
    #[cfg(feature = "files")]
    Weights(std::path::PathBuf, Damage),
    #[error("cannot use the weights: {0}")]
    WeightsBytes(Damage),
    #[error("this build has no weights of its own: pass them to `Options::weights_bytes`")]
    #[cfg(not(all(feature = "files", feature = "built-in")))]
    NoWeights,
    #[error(transparent)]
    Setup(SetupError),
}
