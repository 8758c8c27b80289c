//! An engine for each search, so that none waits for another.

use std::sync::Mutex;

use serde_json::Value;

use super::failure;
use crate::engine::{Engine, EngineError, Options};
use crate::search::Cancel;
use crate::study::{Error, ErrorKind, Host};
use crate::sys::threads::lock;

/// This many engines have the user's options, and are kept with their tables for later searches.
const FULL_ENGINES: usize = 4;
/// Further searches each get one thread and a small table, for as long as they last.
const MOST_SEARCHES: usize = 32;
const SMALL_HASH_MB: usize = 16;

pub(super) struct Engines {
    options: Options,
    stock: Mutex<Stock>,
}

struct Stock {
    /// The last one has searched last, so its table is the likeliest to be of use.
    idle: Vec<Engine>,
    small_in_use: usize,
}

/// One request's host. It gives its engine back when it is dropped.
pub(super) struct Loan<'a> {
    engines: &'a Engines,
    engine: Option<Engine>,
    is_small: bool,
    cancel: Cancel,
    pub progress: Option<tokio::sync::watch::Sender<super::jobs::News>>,
}

impl Engines {
    pub fn new(options: &Options) -> Result<Self, EngineError> {
        let options = options.clone().preloaded()?;
        let idle = (0..FULL_ENGINES).map(|_| Engine::new(&options)).collect::<Result<_, _>>()?;
        Ok(Self { options, stock: Mutex::new(Stock { idle, small_in_use: 0 }) })
    }

    pub fn host(&self, cancel: Cancel) -> Loan<'_> {
        Loan { engines: self, engine: None, is_small: false, cancel, progress: None }
    }
}

impl Loan<'_> {
    fn borrow(&mut self) -> Result<Engine, Error> {
        let mut stock = lock(&self.engines.stock);
        if let Some(engine) = stock.idle.pop() {
            return Ok(engine);
        } else if FULL_ENGINES + stock.small_in_use >= MOST_SEARCHES {
            let message = format!("{MOST_SEARCHES} searches are running, which is the limit");
            return Err(Error::new(ErrorKind::Busy, message));
        }
        let options = &self.engines.options;
        let small = options.clone().threads(1).hash_mb(options.hash_mb.min(SMALL_HASH_MB));
        let engine = Engine::new(&small).map_err(failure)?;
        stock.small_in_use += 1;
        self.is_small = true;
        Ok(engine)
    }
}

impl Host for Loan<'_> {
    fn engine(&mut self) -> Result<&mut Engine, Error> {
        let engine = self.engine.take().map_or_else(|| self.borrow(), Ok)?;
        Ok(self.engine.insert(engine))
    }

    fn cancel(&self) -> Cancel {
        self.cancel.clone()
    }

    fn progress(&self) -> Box<dyn Fn(Value)> {
        let news = self.progress.clone();
        Box::new(move |answer| {
            if let Some(news) = &news {
                news.send_modify(|news| news.publish(answer));
            }
        })
    }
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        let mut stock = lock(&self.engines.stock);
        if self.is_small {
            stock.small_in_use -= 1;
        } else {
            stock.idle.extend(self.engine.take());
        }
    }
}
