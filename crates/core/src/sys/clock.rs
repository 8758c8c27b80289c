//! The time: the system's, or without the feature `clock` whatever the host supplies.

#[cfg(feature = "clock")]
pub use std::time::Instant;

#[cfg(not(feature = "clock"))]
pub use hosted::{Instant, is_running, set_clock};

/// Whether an [`Instant`] can measure time.
#[cfg(feature = "clock")]
pub fn is_running() -> bool {
    true
}

#[cfg(not(feature = "clock"))]
mod hosted {
    use std::sync::OnceLock;
    use std::time::Duration;

    static NOW: OnceLock<fn() -> Duration> = OnceLock::new();

    /// Gives flank a clock where the standard library has none, as in WebAssembly. `now` returns the
    /// time since any fixed moment. Call this once, before making any `Options`.
    pub fn set_clock(now: fn() -> Duration) {
        NOW.get_or_init(|| now);
    }

    /// Whether an [`Instant`] can measure time.
    pub fn is_running() -> bool {
        NOW.get().is_some()
    }

    #[derive(Clone, Copy, Debug)]
    pub struct Instant(Duration);

    impl Instant {
        pub fn now() -> Self {
            Self(NOW.get().map_or(Duration::ZERO, |now| now()))
        }

        pub fn elapsed(&self) -> Duration {
            Self::now().0.saturating_sub(self.0)
        }
    }
}
