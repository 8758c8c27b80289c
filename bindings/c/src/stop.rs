//! Stopping a search from another thread.

use std::ptr::NonNull;

use flank::Cancel;

use crate::error::*;

/// A request to stop. Once it is made it stays made, so it cannot be lost by coming before the search
/// has begun; use a new one for the next search.
pub struct FlankStop(pub(crate) Cancel);

/// Makes a stop that has not been requested. Free it with `flank_stop_free`.
#[unsafe(no_mangle)]
pub extern "C" fn flank_stop_new() -> Box<FlankStop> {
    Box::new(FlankStop(Cancel::new()))
}

/// Ends every search that was given `stop`. Call it from any thread, or from a progress callback.
#[unsafe(no_mangle)]
pub extern "C" fn flank_stop_request(stop: Option<&FlankStop>, error: Option<NonNull<FlankError>>) -> i32 {
    guard(error, || required(stop, "stop").map(|stop| stop.0.cancel()))
}

/// Frees a stop that no call is using. Null is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn flank_stop_free(stop: Option<Box<FlankStop>>) {
    drop(stop);
}
