//! The server behind `flank board`: a host for the requests of `study`, over HTTP.
//!
//! `http` guards the door, `engines` lends each search an engine, `jobs` runs the searches that report
//! as they go, `work` keeps what the user has made, and `shelf` puts files of games there too.

mod assets;
mod engines;
mod http;
mod jobs;
mod shelf;
mod work;

use std::sync::Arc;

use engines::Engines;
pub(crate) use http::{listen, serve};
use jobs::Jobs;
use serde_json::{Value, json};
pub(crate) use work::WorkFile;

use crate::engine::Options;
use crate::search::Cancel;
use crate::study::{Error, ErrorKind, Lane, Route, Study, read};

const MOST_TICKET_BYTES: usize = 1 << 20;
const MOST_WORK_BYTES: usize = 64 << 20;

pub(crate) struct Server {
    study: Study,
    engines: Engines,
    jobs: Jobs,
    work: WorkFile,
}

/// What an address under `/api/` leads to.
#[derive(Clone, Copy)]
enum Endpoint {
    Study(Route),
    NextOfJob,
    StopOfJob,
    Work,
}

impl Endpoint {
    fn find(name: &str) -> Option<Self> {
        let is_job = |name| Route::find(name).is_some_and(|route| route.lane == Lane::Job);
        match name.split_once('/').unwrap_or((name, "")) {
            ("work", _) => Some(Self::Work),
            (job, "next") if is_job(job) => Some(Self::NextOfJob),
            (job, "stop") if is_job(job) => Some(Self::StopOfJob),
            _ => Route::find(name).map(Self::Study),
        }
    }

    fn most_bytes(self) -> usize {
        match self {
            Self::Study(route) => route.most_bytes,
            Self::NextOfJob | Self::StopOfJob => MOST_TICKET_BYTES,
            Self::Work => MOST_WORK_BYTES,
        }
    }
}

/// A request that has passed the door.
struct Call {
    endpoint: Endpoint,
    /// The route's name, and `query` is what followed it.
    name: String,
    query: String,
    body: Vec<u8>,
}

impl Server {
    pub fn new(options: &Options, study: Study, work: WorkFile) -> anyhow::Result<Self> {
        let server = Self { study, engines: Engines::new(options)?, jobs: Jobs::default(), work };
        server.restore_files()?;
        Ok(server)
    }

    /// If the client leaves, this future is dropped, and that ends its search.
    async fn answer(self: Arc<Self>, call: Call) -> Result<Value, Error> {
        let cancel = scopeguard::guard(Cancel::new(), |cancel| cancel.cancel());
        let longest = match call.endpoint {
            Endpoint::NextOfJob => return Ok(self.jobs.next(&read(&call.body)?).await),
            Endpoint::StopOfJob => return Ok(self.jobs.stop(&read(&call.body)?)),
            Endpoint::Study(route) if route.lane == Lane::Job => return jobs::start(self, call).await,
            Endpoint::Study(route) => route.longest,
            Endpoint::Work => None,
        };
        let flag = Cancel::clone(&cancel);
        let mut task = tokio::task::spawn_blocking(move || self.run(&call, flag));
        if let Some(longest) = longest {
            match tokio::time::timeout(longest, &mut task).await {
                Ok(finished) => return finished.map_err(failure)?,
                Err(_) => cancel.cancel(),
            }
        }
        task.await.map_err(failure)?
    }

    fn run(&self, call: &Call, cancel: Cancel) -> Result<Value, Error> {
        match call.name.as_str() {
            "work" => Ok(self.work.items().map_err(failure)?.into()),
            "work/save" => self.work.save(read(&call.body)?).map(|()| json!({})).map_err(failure),
            "work/sync" => Ok(json!(self.work.sync(&read(&call.body)?).map_err(failure)?)),
            name => {
                let address = format!("{name}?{}", call.query);
                self.shelve(call, self.study.answer(&address, &call.body, &mut self.engines.host(cancel))?)
            }
        }
    }
}

fn failure(error: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Failed, format!("{error:#}"))
}
