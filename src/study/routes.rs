//! The table from a route's name to its function. `docs/reference.md` describes the routes.

use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{
    Error, ErrorKind, Host, Study, analyze, drill, export, game, habits, openings, play, review, scores,
    train,
};
use crate::engine::Engine;
use crate::search::Cancel;

const MOST_JSON_BYTES: usize = 1 << 20;
const MOST_FILE_BYTES: usize = 64 << 20;

/// What a host has to know of a request before it runs it.
#[derive(Clone, Copy)]
pub struct Route {
    /// Whether and how it searches.
    pub lane: Lane,
    /// The limit on the request's body.
    pub most_bytes: usize,
    /// The host is to cancel the search after this long. A time among the search's own limits would
    /// change how it deepens, and so its results.
    pub longest: Option<Duration>,
    run: Run,
}

/// How a route uses its [`Host`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lane {
    /// It needs no engine.
    Quick,
    /// It may search, and answers once.
    Search,
    /// It searches, and reports its progress.
    Job,
}

type Run = fn(&Study, Call<'_>) -> Result<Value, Error>;

impl Route {
    /// The route of `address`, which is a name and perhaps a query: `library/add?name=games.pgn`.
    pub fn find(address: &str) -> Option<Self> {
        let route = |lane, run: Run| Self { lane, most_bytes: MOST_JSON_BYTES, longest: None, run };
        let quick = |run: Run| route(Lane::Quick, run);
        let large = |run: Run| Self { most_bytes: MOST_FILE_BYTES, ..quick(run) };
        let limited = |run: Run| Self { longest: Some(analyze::LONGEST_SEARCH), ..route(Lane::Search, run) };
        Some(match split(address).0 {
            "game" => quick(|_, call| call.ask(game::game)),
            "export" => large(|_, call| call.ask(export::export)),
            "open" => large(|study, call| Ok(json!(study.open(&call.file_name(), call.body)?))),
            "library" => quick(|study, _| Ok(json!(study.library().view()))),
            "library/add" => large(|study, call| Ok(json!(study.add_file(&call.file_name(), call.body)?))),
            "library/remove" => quick(|study, call| call.ask(|file| study.library_mut().remove(file))),
            "library/game" => quick(|study, call| call.ask(|game| study.library().game(game))),
            "openings" => quick(|study, call| call.ask(|request| openings::openings(study, request))),
            "habits/choices" => quick(|study, call| call.ask(|request| habits::choices(study, request))),
            "habits" => route(Lane::Job, |study, call| call.job(study, habits::habits)),
            "train" => large(|_, call| call.ask(train::train)),
            "train/lines" => quick(|study, call| call.ask(|request| train::lines::lines(study, request))),
            "train/departures" => large(|_, call| call.ask(train::departure::departures)),
            "play/new" => quick(|_, call| call.ask(play::new_game)),
            "play" => route(Lane::Search, |study, call| {
                Ok(json!(play::act(&study.book, call.request()?, call.host)?))
            }),
            "analyze" => limited(|study, call| call.search(study, analyze::analyze)),
            "drill" => limited(|study, call| call.search(study, drill::puzzle)),
            "drill/games" => quick(|study, call| call.ask(|request| drill::sample(study, request))),
            "drill/check" => limited(|study, call| call.search(study, drill::check)),
            "scores" => route(Lane::Job, |study, call| call.job(study, scores::scores)),
            "review" => route(Lane::Job, |study, call| call.job(study, review::review)),
            _ => return None,
        })
    }
}

impl Study {
    /// Answers the request in `body`, which is JSON unless the route takes a file.
    ///
    /// # Errors
    /// If there is no such route, or it refuses the request.
    pub fn answer(&self, address: &str, body: &[u8], host: &mut dyn Host) -> Result<Value, Error> {
        let route = Route::find(address).ok_or_else(|| Error::not_found("there is no such route"))?;
        if body.len() > route.most_bytes {
            return Err(Error::too_large(route.most_bytes));
        }
        (route.run)(self, Call { query: split(address).1, body, host })
    }
}

impl Error {
    pub(crate) fn too_large(most_bytes: usize) -> Self {
        Self::new(ErrorKind::TooLarge, format!("the request is over the limit of {} MiB", most_bytes >> 20))
    }
}

/// A request from its JSON.
pub(crate) fn read<T: DeserializeOwned>(body: &[u8]) -> Result<T, Error> {
    serde_json::from_slice(body).map_err(|error| Error::bad_request(format!("bad request: {error}")))
}

/// The value of `key` in the query of an address, or nothing.
pub(crate) fn parameter(query: &str, key: &str) -> String {
    let pair = form_urlencoded::parse(query.as_bytes()).find(|(found, _)| found == key);
    pair.map(|(_, value)| value.into_owned()).unwrap_or_default()
}

fn split(address: &str) -> (&str, &str) {
    address.split_once('?').unwrap_or((address, ""))
}

/// Turns a request's bytes into its function's arguments, and the result into JSON.
struct Call<'a> {
    query: &'a str,
    body: &'a [u8],
    host: &'a mut dyn Host,
}

impl Call<'_> {
    fn request<R: DeserializeOwned>(&self) -> Result<R, Error> {
        read(self.body)
    }

    fn file_name(&self) -> String {
        parameter(self.query, "name")
    }

    fn ask<R: DeserializeOwned, A: Serialize>(
        self,
        answer: impl FnOnce(R) -> Result<A, Error>,
    ) -> Result<Value, Error> {
        Ok(json!(answer(self.request()?)?))
    }

    fn search<R: DeserializeOwned, A: Serialize>(
        self,
        study: &Study,
        answer: impl FnOnce(&Study, R, &mut Engine, &Cancel) -> Result<A, Error>,
    ) -> Result<Value, Error> {
        let (request, cancel) = (self.request()?, self.host.cancel());
        Ok(json!(answer(study, request, self.host.engine()?, &cancel)?))
    }

    fn job<R: DeserializeOwned, A: Serialize>(
        self,
        study: &Study,
        answer: impl FnOnce(&Study, R, &mut Engine, &Cancel, &dyn Fn(&A)) -> Result<A, Error>,
    ) -> Result<Value, Error> {
        let progress = self.host.progress();
        self.search(study, |study, request, engine, cancel| {
            answer(study, request, engine, cancel, &|so_far| progress(json!(so_far)))
        })
    }
}
