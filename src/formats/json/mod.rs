//! Games as JSON: flank's own, its match records and results, and those of other programs.

mod apps;
mod game;
mod own;
mod stream;

pub(super) use own::write;
pub(super) use stream::{Walker, starts_at};
