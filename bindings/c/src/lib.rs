//! flank as a C library. The comments on public items become those of `include/flank.h`, whose opening
//! states the rules for pointers that every function here relies on.
//!
//! Pointers arrive as `Option<&T>`, which C passes as a pointer that may be null, and numbers as plain
//! integers, since an enum with a value outside its range would be undefined behaviour.
#![allow(unsafe_code)]

mod engine;
mod error;
mod position;
mod result;
mod stop;

use std::ffi::c_char;

/// The library's version, such as "0.3.0". The text is never freed.
#[unsafe(no_mangle)]
pub extern "C" fn flank_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
