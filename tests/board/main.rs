//! `flank board` over HTTP. The page itself is tested in a browser, by `web/tests`.

mod api;
mod client;
#[path = "../common/mod.rs"]
mod common;
mod guards;
mod library;
mod train;
mod work;
