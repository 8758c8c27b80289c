//! How an engine is set up.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use super::error::{Cause, EngineError};
use crate::board::Cpu;
use crate::board::kernels::Isa;
use crate::eval::Weights;
use crate::search::{Searcher, TimeSource, Tuning, TuningError};
use crate::sys::threads;

/// The settings of an engine: by default all cores, a 256 MB table, the fastest
/// instructions and the built-in weights.
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    #[doc(hidden)]
    pub threads: usize,
    #[doc(hidden)]
    pub hash_mb: usize,
    #[doc(hidden)]
    pub cpu: Cpu,
    #[doc(hidden)]
    pub weights: Option<PathBuf>,
    /// Weights that are in memory already, and are used in place of the file or the built-in ones.
    #[doc(hidden)]
    pub loaded: Option<LoadedWeights>,
    /// Constants of the search that differ from those of the weights, in the order they were set.
    #[doc(hidden)]
    pub tuned: Vec<(String, String)>,
    #[doc(hidden)]
    pub time_source: TimeSource,
}

#[derive(Clone)]
pub struct LoadedWeights(Arc<Weights>);

impl PartialEq for LoadedWeights {
    fn eq(&self, other: &Self) -> bool {
        self.0.id() == other.0.id()
    }
}

impl fmt::Debug for LoadedWeights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "weights {:08x}", self.0.id())
    }
}

impl Options {
    #[doc(hidden)]
    pub const MAX_THREADS: usize = if cfg!(feature = "threads") { 1024 } else { 1 };
    #[doc(hidden)]
    pub const MAX_HASH_MB: usize = 1 << 20;
    #[doc(hidden)]
    pub const DEFAULT_HASH_MB: usize = 256;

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
    #[cfg(feature = "files")]
    pub fn weights(self, path: impl Into<PathBuf>) -> Self {
        Self { weights: Some(path.into()), loaded: None, ..self }
    }

    /// Evaluates with the contents of such a file.
    ///
    /// # Errors
    /// If the bytes are not whole, sound weights of a version that this flank reads.
    pub fn weights_bytes(self, bytes: &[u8]) -> Result<Self, EngineError> {
        let weights = Weights::parse(bytes).map_err(|damage| EngineError(Cause::WeightsBytes(damage)))?;
        Ok(Self { weights: None, loaded: Some(LoadedWeights(weights.into())), ..self })
    }

    #[doc(hidden)]
    pub fn with_weights(self, weights: Weights) -> Self {
        Self { weights: None, loaded: Some(LoadedWeights(weights.into())), ..self }
    }

    /// Reads the weights now, so that all engines made with these options share one copy.
    #[doc(hidden)]
    pub fn preloaded(self) -> Result<Self, EngineError> {
        Ok(Self { loaded: Some(LoadedWeights(self.load_weights()?)), ..self })
    }

    #[doc(hidden)]
    pub fn load_weights(&self) -> Result<Arc<Weights>, EngineError> {
        let loaded = match (&self.loaded, &self.weights) {
            (Some(loaded), _) => Ok(loaded.0.clone()),
            #[cfg(feature = "files")]
            (None, Some(path)) => {
                Weights::load(path).map(Arc::new).map_err(|damage| Cause::Weights(path.clone(), damage))
            }
            #[cfg(feature = "built-in")]
            (None, None) => Weights::built_in().map_err(Cause::WeightsBytes),
            #[cfg(not(all(feature = "files", feature = "built-in")))]
            (None, _) => Err(Cause::NoWeights),
        };
        loaded.map_err(EngineError)
    }

    /// Sets one of the search's constants, which `flank bench --constants` lists.
    #[doc(hidden)]
    pub fn tune(mut self, name: &str, value: &str) -> Result<Self, TuningError> {
        Tuning::default().set(name, value)?;
        self.tuned.retain(|(earlier, _)| earlier != name);
        self.tuned.push((name.into(), value.into()));
        Ok(self)
    }

    /// Checks the options, and reserves the table and starts the threads.
    #[doc(hidden)]
    pub fn start(&self) -> Result<Searcher, EngineError> {
        let ranges =
            [("threads", self.threads, Self::MAX_THREADS), ("hash", self.hash_mb, Self::MAX_HASH_MB)];
        if let Some((name, given, most)) =
            ranges.into_iter().find(|&(_, given, most)| given == 0 || given > most)
        {
            return Err(EngineError(Cause::Range { name, given, most }));
        }
        let isa = Isa::select(self.cpu).map_err(|error| EngineError(Cause::Cpu(error)))?;
        let weights = self.load_weights()?;
        let tuning = self.tuning(&weights);
        let searcher = Searcher::new(isa, weights, tuning, self.threads, self.hash_mb);
        let searcher = searcher.map_err(|error| EngineError(Cause::Setup(error)))?;
        Ok(searcher.with_time_source(self.time_source))
    }

    /// The search's constants for `weights`, with those set by [`tune`](Self::tune).
    fn tuning(&self, weights: &Weights) -> Tuning {
        let mut tuning = Tuning::of(weights);
        for (name, value) in &self.tuned {
            tuning.set(name, value).expect("`tune` has checked it");
        }
        tuning
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            threads: threads::cores().min(Self::MAX_THREADS),
            hash_mb: Self::DEFAULT_HASH_MB,
            cpu: Cpu::Auto,
            weights: None,
            loaded: None,
            tuned: Vec::new(),
            time_source: TimeSource::default(),
        }
    }
}
