//! Why a request gets no answer.

use serde::Serialize;

use crate::search::Cancel;

/// A refused or failed request.
#[derive(Debug, Serialize)]
pub struct Error {
    /// For the user to read. JSON calls it `error`.
    #[serde(rename = "error")]
    pub message: String,
    /// For a program to act on.
    pub kind: ErrorKind,
}

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum ErrorKind {
    /// The request cannot be read, or asks for the impossible.
    BadRequest,
    /// There is no such route, game, file or puzzle.
    NotFound,
    /// The request is over its route's limit.
    TooLarge,
    /// The host has no engine to spare.
    Busy,
    /// The search was ended before it had an answer.
    Stopped,
    /// The host could not do its part, such as saving.
    Failed,
}

impl Error {
    /// An error of any kind.
    pub fn new(kind: ErrorKind, message: impl ToString) -> Self {
        Self { kind, message: message.to_string() }
    }

    pub(crate) fn bad_request(message: impl ToString) -> Self {
        Self::new(ErrorKind::BadRequest, message)
    }

    pub(crate) fn not_found(message: impl ToString) -> Self {
        Self::new(ErrorKind::NotFound, message)
    }

    pub(super) fn stopped() -> Self {
        Self::new(ErrorKind::Stopped, "the search was stopped before it had an answer")
    }

    /// For a search whose result is of no use unless it has run to its end.
    pub(super) fn unless_finished(cancel: &Cancel) -> Result<(), Self> {
        if cancel.is_cancelled() { Err(Self::stopped()) } else { Ok(()) }
    }
}

/// Most errors come from reading what the client sent.
impl<E: std::error::Error> From<E> for Error {
    fn from(error: E) -> Self {
        Self::bad_request(error)
    }
}
