//! From options to a [`Searcher`](crate::search::Searcher) with its weights, table and threads.

mod error;
mod options;

pub use error::{EngineError, EngineErrorKind};
pub use options::Options;
