//! The boundary with JavaScript.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::time::Duration;

use flank::Cancel;
use serde::Serialize;

use crate::Refusal;
use crate::session::Session;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Copies the request's name and then its body to `buffer`.
    fn copy_request(buffer: *mut u8);
    /// Hands over JSON, which JavaScript copies at once.
    fn emit(kind: Emitted, json: *const u8, length: usize);
    safe fn milliseconds() -> f64;
    safe fn random() -> f64;
    safe fn is_stopped() -> bool;
}

#[repr(u32)]
enum Emitted {
    Answer,
    Refusal,
    Progress,
    Panic,
}

fn send(kind: Emitted, value: &impl Serialize) {
    let json = serde_json::to_vec(value).expect("every answer has only text as keys");
    // SAFETY: JavaScript reads exactly these bytes.
    unsafe { emit(kind, json.as_ptr(), json.len()) }
}

pub fn progress(so_far: &impl Serialize) {
    send(Emitted::Progress, so_far);
}

pub fn cancel() -> Cancel {
    Cancel::when(|| is_stopped())
}

/// Like [`cancel`], but it is also set once `time` has passed.
pub fn cancel_after(time: Duration) -> Cancel {
    let end = milliseconds() + 1e3 * time.as_secs_f64();
    Cancel::when(move || is_stopped() || milliseconds() > end)
}

thread_local! {
    static SESSION: RefCell<Session> = {
        std::panic::set_hook(Box::new(|panic| send(Emitted::Panic, &panic.to_string())));
        flank::set_clock(|| Duration::from_secs_f64(milliseconds() / 1e3));
        // WebAssembly has no source of chance, so every instance would begin with the same seed.
        fastrand::seed(random().to_bits());
        RefCell::new(Session::new())
    };
}

#[unsafe(no_mangle)]
extern "C" fn answer(name_length: usize, body_length: usize) {
    let mut request = vec![0; name_length + body_length];
    // SAFETY: JavaScript writes as many bytes as it has announced.
    unsafe { copy_request(request.as_mut_ptr()) };
    let (name, body) = request.split_at(name_length);
    match SESSION.with_borrow_mut(|session| session.answer(str::from_utf8(name)?, body)) {
        Ok(answer) => send(Emitted::Answer, &answer),
        Err(Refusal(refusal)) => send(Emitted::Refusal, &refusal),
    }
}
