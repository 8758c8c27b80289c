//! Where a search reads the time.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TimeSource {
    System,
    /// Time passes only as nodes are searched, so that a timed search repeats exactly.
    Nodes {
        per_second: u64,
    },
    /// Time passes as if every thread had a core of its own. `parallel/lockstep.rs` says how.
    #[cfg(feature = "virtual-time")]
    Virtual,
}

impl Default for TimeSource {
    /// A build without a clock still ends its timed searches, by a modest midgame speed.
    fn default() -> Self {
        if crate::sys::clock::is_running() { Self::System } else { Self::Nodes { per_second: 2_000_000 } }
    }
}
