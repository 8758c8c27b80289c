//! The engines behind one `flank.Engine`, each started when it is first needed.

use flank::{Engine, EngineError, EnginePool, Options};
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

pub struct Engines {
    options: Options,
    threads: usize,
    parallel: Option<Engine>,
    single: Option<Engine>,
    pool: Option<EnginePool>,
}

impl Engines {
    pub fn new(options: &Options, threads: usize) -> Self {
        Self { options: options.clone().threads(threads), threads, parallel: None, single: None, pool: None }
    }

    /// Starts the main engine now, which checks the options.
    pub fn start(mut self) -> Result<Self, EngineError> {
        self.parallel = Some(Engine::new(&self.options)?);
        Ok(self)
    }

    /// The engine with all the threads, with earlier searches forgotten.
    pub fn parallel(&mut self) -> PyResult<&mut Engine> {
        let engine = started(&mut self.parallel, || Engine::new(&self.options))?;
        engine.clear();
        Ok(engine)
    }

    /// An engine with one thread, so that its results repeat, and with earlier searches forgotten.
    pub fn single(&mut self) -> PyResult<&mut Engine> {
        if self.threads == 1 {
            return self.parallel();
        }
        let engine = started(&mut self.single, || Engine::new(&self.options.clone().threads(1)))?;
        engine.clear();
        Ok(engine)
    }

    pub fn pool(&mut self) -> PyResult<&mut EnginePool> {
        started(&mut self.pool, || EnginePool::new(&self.options))
    }
}

/// The options have been checked, so all that can fail is the supply of memory or threads.
fn started<T>(slot: &mut Option<T>, start: impl FnOnce() -> Result<T, EngineError>) -> PyResult<&mut T> {
    match slot {
        Some(running) => Ok(running),
        None => Ok(slot.insert(start().map_err(|error| PyOSError::new_err(error.to_string()))?)),
    }
}
