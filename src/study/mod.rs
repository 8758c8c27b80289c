//! The study board's requests, each a function from a typed request to a typed answer.
//!
//! Nothing here knows of HTTP, threads or files. A [`Host`] lends the engine and takes the progress
//! reports: `server` is one host, and the Web Worker of the browser build is another. The page keeps
//! the game and sends it with each request, so a [`Study`] holds only the book and the files of games.

mod analyze;
mod drill;
mod error;
mod export;
mod game;
mod habits;
mod library;
mod openings;
mod play;
mod review;
mod routes;
mod scores;
mod train;
mod tree;
#[cfg(test)]
mod types;

use std::sync::{PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

pub use error::{Error, ErrorKind};
use library::Library;
pub use routes::{Lane, Route};
#[cfg(feature = "cli")]
pub(crate) use routes::{parameter, read};
use serde_json::Value;

use crate::board::Color;
use crate::book::Book;
use crate::engine::Engine;
use crate::search::Cancel;

/// What a request needs from the program that runs it.
pub trait Host {
    /// An engine for this request alone. Only a request that searches asks for one.
    fn engine(&mut self) -> Result<&mut Engine, Error>;

    /// The flag that ends this request's search.
    fn cancel(&self) -> Cancel;

    /// Where a [`Lane::Job`] sends each answer before its last.
    fn progress(&self) -> Box<dyn Fn(Value)> {
        Box::new(|_| {})
    }
}

/// All that lasts from one request to the next.
pub struct Study {
    book: Book,
    library: RwLock<Library>,
}

impl Study {
    /// A study board with no files of games.
    pub fn new(book: Book) -> Self {
        Self { book, library: RwLock::default() }
    }

    fn library(&self) -> RwLockReadGuard<'_, Library> {
        self.library.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn library_mut(&self) -> RwLockWriteGuard<'_, Library> {
        self.library.write().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A colour in a request.
#[derive(Clone, Copy, serde::Deserialize, serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Color"))]
#[serde(rename_all = "lowercase")]
enum Side {
    Black,
    White,
}

impl From<Side> for Color {
    fn from(side: Side) -> Self {
        match side {
            Side::Black => Self::Black,
            Side::White => Self::White,
        }
    }
}

impl From<Color> for Side {
    fn from(color: Color) -> Self {
        match color {
            Color::Black => Self::Black,
            Color::White => Self::White,
        }
    }
}
