//! flank as a WebAssembly module. It has one export, which answers a named request with JSON, and
//! `package/instance.js` is the other side of it.
#![cfg(target_arch = "wasm32")]

#[cfg(not(target_feature = "simd128"))]
compile_error!("the kernels need `-C target-feature=+simd128`, which build.js sets");

mod board;
mod host;
mod rules;
mod searches;
mod session;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

/// Why a request has no answer, as the JSON that JavaScript makes an error from.
struct Refusal(Value);

impl Refusal {
    fn new(message: impl ToString) -> Self {
        Self(json!({"error": message.to_string(), "kind": "bad_request"}))
    }
}

impl<E: std::error::Error> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self::new(error)
    }
}

type Answer = Result<Value, Refusal>;

/// An error names the field that is wrong.
fn read<T: DeserializeOwned>(body: &[u8]) -> Result<T, Refusal> {
    Ok(serde_path_to_error::deserialize(serde_json::from_slice::<Value>(body)?)?)
}
