//! What the engine asks of the system. Each part has a stand-in for a build without its feature.

pub mod clock;
pub mod framing;
pub mod memory;
pub mod threads;
