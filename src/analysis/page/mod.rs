//! Reviews as a browser shows them: on the study board, or in a page of their own.

#[cfg(feature = "cli")]
mod document;
pub(crate) mod view;

#[cfg(feature = "cli")]
pub(crate) use document::{head, section, tail};
