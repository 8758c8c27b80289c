//! Searches that go on in the background and report as they go.
//!
//! One request starts a job, and later ones ask for its news. A client has one job of each route at a
//! time: starting another stops the old one at once. A job that no one asks about is stopped too.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::watch;
use tokio::time::{Instant, sleep, timeout};

use super::{Call, Server, failure};
use crate::search::Cancel;
use crate::study::{Error, parameter};
use crate::sys::threads::lock;

/// The request that starts a job waits this long, so that its answer is past the shallowest depths.
const FIRST_WAIT: Duration = Duration::from_millis(10);
/// A request for news is answered after this long even if there is none.
const LONGEST_WAIT: Duration = Duration::from_secs(5);
/// A search is stopped when no one has asked about it for this long.
const UNWATCHED_TIME: Duration = Duration::from_secs(10);
/// An ended job is forgotten when no one has asked about it for this long.
const MEMORY_TIME: Duration = Duration::from_secs(600);
const WATCH_INTERVAL: Duration = Duration::from_secs(1);

/// The latest job of each client and route.
#[derive(Default)]
pub(super) struct Jobs(Mutex<HashMap<(String, String), Job>>);

#[derive(Clone)]
struct Job {
    number: u64,
    cancel: Cancel,
    news: watch::Receiver<News>,
    asked: Instant,
}

#[derive(Default)]
pub(super) struct News {
    /// Counts the changes to `answer`.
    revision: u64,
    answer: Value,
    is_done: bool,
}

impl News {
    pub fn publish(&mut self, answer: Value) {
        self.revision += 1;
        self.answer = answer;
    }
}

/// Names a job, and the last of its answers that the client has.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Ticket {
    job: u64,
    #[serde(default)]
    revision: u64,
    /// The most seconds to wait for news.
    wait: Option<f64>,
}

pub(super) async fn start(server: Arc<Server>, call: Call) -> Result<Value, Error> {
    let (sender, mut news) = watch::channel(News::default());
    // The number is random so that a page that has outlived an earlier run cannot take it for its own.
    let (number, cancel) = (fastrand::u64(..1 << 53), Cancel::new());
    let job = Job { number, cancel: cancel.clone(), news: news.clone(), asked: Instant::now() };
    let key = (parameter(&call.query, "client"), call.name.clone());
    let earlier = lock(&server.jobs.0).insert(key, job);
    earlier.iter().for_each(|earlier| earlier.cancel.cancel());
    tokio::spawn(watch_over(Arc::clone(&server), number));

    let host = Arc::clone(&server);
    let task = tokio::spawn(async move {
        // The earlier job gives back an engine whose table knows the positions nearby.
        if let Some(mut earlier) = earlier {
            earlier.news.wait_for(|news| news.is_done).await.ok();
        }
        let run = move || {
            let mut loan = host.engines.host(cancel);
            loan.progress = Some(sender.clone());
            let result = host.study.answer(&call.name, &call.body, &mut loan);
            drop(loan);
            let result = result.map(|answer| sender.send_modify(|news| news.publish(answer)));
            sender.send_modify(|news| news.is_done = true);
            result
        };
        tokio::task::spawn_blocking(run).await.map_err(failure)?
    });

    // A request is refused before its first answer, or not at all.
    if news.wait_for(|news| news.revision > 0).await.is_err() {
        task.await.map_err(failure)??;
    }
    timeout(FIRST_WAIT, news.wait_for(|news| news.is_done)).await.ok();
    Ok(server.jobs.next(&Ticket { job: number, revision: 0, wait: None }).await)
}

/// Stops and then forgets a job whose client has left.
async fn watch_over(server: Arc<Server>, number: u64) {
    loop {
        sleep(WATCH_INTERVAL).await;
        let mut jobs = lock(&server.jobs.0);
        jobs.retain(|_, job| job.asked.elapsed() < MEMORY_TIME);
        let Some(job) = jobs.values().find(|job| job.number == number) else { return };
        if job.asked.elapsed() > UNWATCHED_TIME && !job.news.borrow().is_done {
            job.cancel.cancel();
        }
    }
}

impl Jobs {
    /// The job's answer, as soon as it is newer than the ticket's.
    pub async fn next(&self, ticket: &Ticket) -> Value {
        let Some(mut job) = self.ask_about(ticket) else {
            return json!({"job": ticket.job, "revision": ticket.revision, "state": "stopped", "answer": null});
        };
        let wait = ticket.wait.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        let has_news = job.news.wait_for(|news| news.revision > ticket.revision || news.is_done);
        timeout(wait.unwrap_or(LONGEST_WAIT).min(LONGEST_WAIT), has_news).await.ok();
        self.ask_about(ticket);

        let has_ended = job.news.has_changed().is_err();
        let news = job.news.borrow();
        let state = match news.is_done {
            _ if job.cancel.is_cancelled() => "stopped",
            true => "done",
            false if has_ended => "stopped",
            false => "running",
        };
        json!({"job": job.number, "revision": news.revision, "state": state, "answer": news.answer})
    }

    pub fn stop(&self, ticket: &Ticket) -> Value {
        self.ask_about(ticket).iter().for_each(|job| job.cancel.cancel());
        json!({})
    }

    fn ask_about(&self, ticket: &Ticket) -> Option<Job> {
        let mut jobs = lock(&self.0);
        let job = jobs.values_mut().find(|job| job.number == ticket.job)?;
        job.asked = Instant::now();
        Some(job.clone())
    }
}
