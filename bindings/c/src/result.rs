//! What a search is asked for, and what it found.

use std::ffi::c_void;
use std::time::Duration;

use flank::{Cancel, Certainty, Limits, Line, Move, Report};

use crate::error::*;
use crate::position::{FLANK_NO_MOVE, move_number};
use crate::stop::FlankStop;

/// The evaluation judged positions before the end of the game.
pub const FLANK_ESTIMATE: i32 = 0;
/// The search reached the end of the game, but left out unlikely lines.
pub const FLANK_SELECTIVE: i32 = 1;
/// Win, draw or loss is proved. The score has the right sign, and the true margin is no smaller.
pub const FLANK_OUTCOME: i32 = 2;
/// The score is the result of perfect play.
pub const FLANK_EXACT: i32 = 3;

/// What a search found.
#[repr(C)]
pub struct FlankResult {
    /// The best move: a square, FLANK_PASS or FLANK_NO_MOVE.
    pub best: i32,
    /// FLANK_ESTIMATE, FLANK_SELECTIVE, FLANK_OUTCOME or FLANK_EXACT.
    pub certainty: i32,
    /// How many moves ahead the search looked, not counting passes.
    pub depth: u32,
    /// How many of `line` are filled.
    pub line_length: u32,
    /// The best move's score.
    pub score: f64,
    /// The time taken so far.
    pub seconds: f64,
    /// The positions visited so far.
    pub nodes: u64,
    /// The best move and the play expected after it, passes included.
    pub line: [u8; 128],
    /// By square, the score of each move that was scored, and NaN for the others.
    pub scores: [f64; 64],
}

/// Called after each depth or level of confidence, on the thread that called the search. `so_far` lasts
/// only for the call. It must return: do not throw or jump out of it.
pub type FlankProgress = Option<extern "C" fn(so_far: &FlankResult, context: *mut c_void)>;

/// How a search ends and reports. A field that is zero or null is not used, and a null pointer in place
/// of the whole means that none is. The search ends at the first limit that it reaches.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct FlankLimits<'a> {
    /// How many moves to look ahead. Up to 10 no line is left out, unless `pruned` is set.
    pub depth: i32,
    /// How many of the best moves to score, in place of one. 64 scores them all.
    pub moves: i32,
    /// About how many positions to visit.
    pub nodes: i64,
    /// How long to search.
    pub seconds: f64,
    /// If set, leaves out unlikely lines at any depth, which is much faster and a little less accurate.
    pub pruned: i32,
    /// If set, proves only win, draw or loss, which is faster than the margin.
    pub outcome_only: i32,
    /// Ends the search when it is requested.
    pub stop: Option<&'a FlankStop>,
    /// Gets the result so far.
    pub progress: FlankProgress,
    /// Handed to `progress`.
    pub context: *mut c_void,
}

impl<'a> FlankLimits<'a> {
    pub(crate) fn or_none(limits: Option<&Self>) -> Self {
        // SAFETY: every field is a number or a pointer that may be null.
        limits.copied().unwrap_or(unsafe { std::mem::zeroed() })
    }

    pub(crate) fn has_bound(&self) -> bool {
        self.depth != 0 || self.nodes != 0 || self.seconds != 0.0
    }

    /// `limits`, with the fields that are set.
    pub(crate) fn added_to(&self, mut limits: Limits) -> Result<Limits, Failure> {
        if let Some(depth) = count(self.depth, "depth")? {
            limits = limits.depth(depth);
        }
        if let Some(moves) = count(self.moves, "moves")? {
            limits = limits.lines(moves);
        }
        if let Some(nodes) = count(self.nodes, "nodes")? {
            limits = limits.nodes(nodes);
        }
        if self.seconds != 0.0 {
            let time = Duration::try_from_secs_f64(self.seconds);
            let refusal = |_| Failure::new(FLANK_BAD_ARGUMENT, format!("seconds is {}", self.seconds));
            limits = limits.time(time.map_err(refusal)?);
        }
        if self.pruned != 0 {
            limits = limits.pruned();
        }
        Ok(if self.outcome_only != 0 { limits.outcome_only() } else { limits })
    }

    pub(crate) fn cancel(&self) -> Cancel {
        self.stop.map(|stop| stop.0.clone()).unwrap_or_default()
    }

    pub(crate) fn report(&self, so_far: &Report) {
        if let Some(progress) = self.progress {
            progress(&so_far.into(), self.context);
        }
    }
}

/// A count in which 0 means that it is not given.
pub(crate) fn count<T: TryFrom<i64>>(given: impl Into<i64>, name: &str) -> Result<Option<T>, Failure> {
    let given = given.into();
    let refusal = |_| Failure::new(FLANK_BAD_ARGUMENT, format!("{name} is {given}, expected 0 or more"));
    (given != 0).then(|| T::try_from(given).map_err(refusal)).transpose()
}

impl From<&Report> for FlankResult {
    fn from(report: &Report) -> Self {
        let Line { moves, score, depth, certainty, .. } = report.best();
        let mut scores = [f64::NAN; 64];
        for line in &report.lines {
            if let Some(Move::Place(square)) = line.moves.first() {
                scores[square.index()] = line.score.discs();
            }
        }
        Self {
            best: report.best_move().map_or(FLANK_NO_MOVE, move_number),
            certainty: match certainty {
                Certainty::Exact => FLANK_EXACT,
                Certainty::Outcome => FLANK_OUTCOME,
                Certainty::Selective(_) => FLANK_SELECTIVE,
                _ => FLANK_ESTIMATE,
            },
            depth: *depth,
            // At most 64 squares are played, each after at most one pass.
            line_length: moves.len() as u32,
            score: score.discs(),
            seconds: report.elapsed.as_secs_f64(),
            nodes: report.nodes,
            line: std::array::from_fn(|index| {
                moves.get(index).map_or(0, |&played| move_number(played) as u8)
            }),
            scores,
        }
    }
}
