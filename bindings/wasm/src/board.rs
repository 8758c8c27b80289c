//! The study board's requests, for the static site.

use flank::study::{Error, ErrorKind, Host, Route, Study};
use flank::{Cancel, Engine};
use serde_json::{Value, json};

use crate::{Answer, Refusal, host};

struct Worker<'a> {
    engine: Option<&'a mut Engine>,
    cancel: Cancel,
}

impl Host for Worker<'_> {
    fn engine(&mut self) -> Result<&mut Engine, Error> {
        self.engine.as_deref_mut().ok_or_else(|| Error::new(ErrorKind::Busy, "this worker has no engine"))
    }

    fn cancel(&self) -> Cancel {
        self.cancel.clone()
    }

    fn progress(&self) -> Box<dyn Fn(Value)> {
        Box::new(|so_far| host::progress(&so_far))
    }
}

pub fn answer(study: &Study, engine: Option<&mut Engine>, address: &str, body: &[u8]) -> Answer {
    let cancel =
        Route::find(address).and_then(|route| route.longest).map_or_else(host::cancel, host::cancel_after);
    study.answer(address, body, &mut Worker { engine, cancel }).map_err(|error| Refusal(json!(error)))
}
