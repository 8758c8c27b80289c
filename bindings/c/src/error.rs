//! Errors as a status and a message, and the guard that no panic passes.

use std::ffi::{CStr, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::NonNull;

use flank::{EngineError, EngineErrorKind};

/// Success.
pub const FLANK_OK: i32 = 0;
/// A pointer is null, or a number is out of range.
pub const FLANK_BAD_ARGUMENT: i32 = 1;
/// The text or the bitboards are not a position.
pub const FLANK_BAD_POSITION: i32 = 2;
/// The rules forbid the move, or the game is over.
pub const FLANK_ILLEGAL_MOVE: i32 = 3;
/// A file of weights or a book is missing or damaged.
pub const FLANK_BAD_FILE: i32 = 4;
/// The system refused the memory or the threads.
pub const FLANK_NO_RESOURCES: i32 = 5;
/// The engine is in the middle of another call.
pub const FLANK_BUSY: i32 = 6;
/// A solve was stopped before it had proved its score.
pub const FLANK_STOPPED: i32 = 7;
/// A fault in flank. The engine refuses further work, and can only be freed.
pub const FLANK_INTERNAL_ERROR: i32 = 8;

/// Why a call failed. The message is empty after a success.
#[repr(C)]
pub struct FlankError {
    pub message: [c_char; 512],
}

pub(crate) struct Failure {
    status: i32,
    message: String,
}

impl Failure {
    pub fn new(status: i32, message: impl ToString) -> Self {
        Self { status, message: message.to_string() }
    }
}

impl From<EngineError> for Failure {
    fn from(error: EngineError) -> Self {
        let status = match error.kind() {
            EngineErrorKind::Weights => FLANK_BAD_FILE,
            EngineErrorKind::Memory | EngineErrorKind::Threads => FLANK_NO_RESOURCES,
            _ => FLANK_BAD_ARGUMENT,
        };
        Self::new(status, error)
    }
}

/// Runs the body of an exported function.
pub(crate) fn guard(error: Option<NonNull<FlankError>>, body: impl FnOnce() -> Result<(), Failure>) -> i32 {
    let outcome = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Err(Failure::new(FLANK_INTERNAL_ERROR, format!("flank failed: {}", cause.unwrap_or("a panic"))))
    });
    let Failure { status, message } = outcome.err().unwrap_or(Failure::new(FLANK_OK, ""));
    if let Some(error) = error {
        store(error, FlankError { message: c_string(&message) });
    }
    status
}

/// Writes an output of a search. It is not taken as `&mut`, since a progress callback may use the same place.
pub(crate) fn store<T>(output: NonNull<T>, value: T) {
    // SAFETY: only C makes these pointers, and the header says that each must be valid.
    unsafe { output.write(value) }
}

/// `text` and a zero byte, cut between characters if it is too long.
pub(crate) fn c_string<const N: usize>(text: &str) -> [c_char; N] {
    let bytes = &text.as_bytes()[..text.floor_char_boundary(N - 1)];
    std::array::from_fn(|index| bytes.get(index).map_or(0, |&byte| byte as c_char))
}

pub(crate) fn required<T>(argument: Option<T>, name: &str) -> Result<T, Failure> {
    argument.ok_or_else(|| Failure::new(FLANK_BAD_ARGUMENT, format!("{name} is null")))
}

/// # Safety
/// `pointer` is null, or points to bytes that end in a zero.
pub(crate) unsafe fn optional_text<'a>(
    pointer: *const c_char,
    name: &str,
) -> Result<Option<&'a str>, Failure> {
    // SAFETY: the caller's promise.
    let text = (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) }.to_str());
    text.transpose().map_err(|_| Failure::new(FLANK_BAD_ARGUMENT, format!("{name} is not UTF-8")))
}
