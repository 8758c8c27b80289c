//! The limits of a search, its clock, and the flag that cancels it.

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::board::Move;
use crate::board::kernels::Bitboard;

/// How far a search goes. It ends at the first limit reached, or when the position is solved:
/// with no limit, the default, it is an exact solve.
///
/// ```
/// # use flank_core as flank;
/// use std::time::Duration;
///
/// let three_best = flank::Limits::default().lines(3).time(Duration::from_millis(200));
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Limits {
    #[doc(hidden)]
    pub depth: Option<u32>,
    #[doc(hidden)]
    pub nodes: Option<u64>,
    #[doc(hidden)]
    pub time: Option<Duration>,
    #[doc(hidden)]
    pub clock: Option<Clock>,
    #[doc(hidden)]
    pub lines: usize,
    #[doc(hidden)]
    pub outcome_only: bool,
    /// A solve may stop once it is this sure, in per cent.
    #[doc(hidden)]
    pub cut_percent: u8,
    /// The first moves to consider. If none of them is legal, all count.
    #[doc(hidden)]
    pub first_moves: Bitboard,
    #[doc(hidden)]
    pub pruned: bool,
    #[doc(hidden)]
    pub open_ended: bool,
    /// In discs. A solve finds the exact score only between these.
    #[doc(hidden)]
    pub window: Option<[i32; 2]>,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            depth: None,
            nodes: None,
            time: None,
            clock: None,
            lines: 1,
            outcome_only: false,
            cut_percent: 100,
            first_moves: Bitboard::ALL,
            pruned: false,
            open_ended: false,
            window: None,
        }
    }
}

impl Limits {
    /// Looks this many moves ahead, at least 1, not counting passes. A depth that reaches the end
    /// of the game solves it. Up to 10 the result is the true minimax, unless [`pruned`](Self::pruned)
    /// is set; deeper searches always prune.
    pub fn depth(self, depth: u32) -> Self {
        Self { depth: Some(depth.max(1)), ..self }
    }

    /// Stops after about this many nodes. The first ply is always finished.
    pub fn nodes(self, nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..self }
    }

    /// Stops after this long. The first ply is always finished.
    pub fn time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }

    /// Spends the share of `clock` that this move deserves, and nothing on a forced move.
    pub fn clock(self, clock: Clock) -> Self {
        Self { clock: Some(clock), ..self }
    }

    /// Scores the best `lines` moves rather than one; `usize::MAX` scores all.
    pub fn lines(self, lines: usize) -> Self {
        Self { lines: lines.max(1), ..self }
    }

    /// Proves only win, draw or loss, which is faster than the margin.
    pub fn outcome_only(self) -> Self {
        Self { outcome_only: true, ..self }
    }

    /// Considers only these first moves, unless none of them is legal.
    pub fn among(self, moves: &[Move]) -> Self {
        let squares = moves.iter().filter_map(|played| played.square());
        Self { first_moves: squares.collect(), ..self }
    }

    /// Prunes unlikely lines at any depth, as a timed search does. A pruned search is many times faster, and
    /// a little less accurate at the same depth.
    pub fn pruned(self) -> Self {
        Self { pruned: true, ..self }
    }

    /// For a search that is expected to be cancelled: it deepens and reports in small steps,
    /// instead of taking the fastest way to the exact score.
    pub fn open_ended(self) -> Self {
        Self { open_ended: true, ..self }
    }

    /// Lets a solve stop at a bound: a score of `lower` discs or less is then only an upper bound,
    /// and one of `upper` or more only a lower bound.
    pub fn window(self, lower: i32, upper: i32) -> Self {
        let lower = lower.clamp(-65, 64);
        Self { window: Some([lower, upper.clamp(lower + 1, 65)]), ..self }
    }

    /// Ends a solve at the first iteration whose single cuts are at least `percent` sure.
    #[doc(hidden)]
    pub fn cut_percent(self, percent: u8) -> Self {
        Self { cut_percent: percent, ..self }
    }
}

/// The mover's clock, after any allowance for lag.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clock {
    #[doc(hidden)]
    pub remaining: Duration,
    #[doc(hidden)]
    pub increment: Duration,
    #[doc(hidden)]
    pub overtime: Duration,
    #[doc(hidden)]
    pub moves_to_go: Option<u32>,
}

impl Clock {
    /// Sudden death: `remaining` has to last for the rest of the game.
    pub fn new(remaining: Duration) -> Self {
        Self { remaining, increment: Duration::ZERO, overtime: Duration::ZERO, moves_to_go: None }
    }

    /// Fischer: this much is added after each move.
    pub fn increment(self, increment: Duration) -> Self {
        Self { increment, ..self }
    }

    /// Byo-yomi: every move, this one too, may take this long beyond the remaining time.
    pub fn overtime(self, overtime: Duration) -> Self {
        Self { overtime, ..self }
    }

    /// Canadian: the remaining time has to last for only this many moves, this one included.
    pub fn moves_to_go(self, moves: u32) -> Self {
        Self { moves_to_go: Some(moves.max(1)), ..self }
    }
}

/// Stops a search, from another thread or by a callback. Clones share one flag, which stays set.
#[derive(Clone, Default)]
pub struct Cancel {
    flag: Arc<AtomicBool>,
    condition: Option<Arc<AssertUnwindSafe<Condition>>>,
}

type Condition = Box<dyn Fn() -> bool + Send + Sync>;

impl Cancel {
    /// A flag that is not set.
    pub fn new() -> Self {
        Self::default()
    }

    /// A flag that sets itself once `condition` returns true, for a program with no second thread.
    /// Each thread of the search calls `condition` every few hundred nodes, so keep it cheap.
    pub fn when(condition: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self { condition: Some(Arc::new(AssertUnwindSafe(Box::new(condition)))), ..Self::default() }
    }

    /// Makes the search return the best it has found.
    pub fn cancel(&self) {
        self.flag.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) was called, or the condition has held.
    pub fn is_cancelled(&self) -> bool {
        let is_set = || self.flag.load(Ordering::Relaxed);
        if self.condition.as_ref().is_some_and(|condition| !is_set() && (condition.0)()) {
            self.cancel();
        }
        is_set()
    }
}

impl fmt::Debug for Cancel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Cancel").field(&self.flag).finish()
    }
}
