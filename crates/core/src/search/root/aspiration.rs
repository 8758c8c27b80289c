//! Finding a score by searching a narrow window around a guess, and moving it until the score falls inside.

use super::iterations::Iteration;
use crate::board::kernels::Bitboard;
use crate::board::{Move, Score};
use crate::eval::EvalKernels;
use crate::search::alphabeta::{Variation, Window, best_child};
use crate::search::ordering::Child;
use crate::search::units::{Units, Value};
use crate::search::worker::Worker;
use crate::search::{Certainty, Searched, Stage, Tuning};

/// What a search has come to, for the thread that keeps the clock.
pub(super) enum Event<'a> {
    /// A window is about to be searched.
    Begins,
    /// This line beats the window's alpha.
    Raised(&'a Variation),
    FailedLow,
}

#[derive(Clone, Copy)]
pub(super) struct Aspiration {
    pub iteration: Iteration,
    /// The score from the iteration before, and whether that was a mere estimate.
    pub guess: Option<Value>,
    pub is_estimated: bool,
    /// The caller has no use for the exact score beyond these.
    pub bounds: [Value; 2],
}

impl Aspiration {
    /// Puts the best of `children` first, and returns its line. The nodes under its rivals are added to `rival_nodes`.
    pub fn search<K: EvalKernels>(
        self,
        k: K,
        w: &mut Worker,
        children: &mut [Child],
        rival_nodes: &mut u64,
        tell: &mut dyn FnMut(&mut Worker, Event),
    ) -> Searched<Variation> {
        let Self { iteration, guess, bounds: [lowest, highest], .. } = self;
        let (mut window, mut step) = self.first_window(w.shared.tuning);
        if w.thread_index == 0 {
            w.show(|stage| {
                *stage = Stage {
                    iteration: Some((iteration.depth, iteration.certainty)),
                    guess: guess.map(Score::from),
                    moves: children.len(),
                    nodes: stage.nodes,
                    ..Stage::default()
                };
            });
        }
        loop {
            // Alpha must not fall below the score that `best` starts with, or a search that is
            // aborted before it has a move would seem to have beaten alpha.
            window.alpha = window.alpha.clamp(lowest, highest - Value::STEP);
            window.beta = window.beta.clamp(window.alpha + Value::STEP, highest);
            tell(w, Event::Begins);
            let mut best = Variation::leaf(-Value::INFINITY);
            let searched =
                best_child(k, w, &mut children.iter().copied().collect(), window, &mut best, rival_nodes);
            if best.score > window.alpha {
                tell(w, Event::Raised(&best));
                promote(children, best.first_move());
            }
            searched?;
            let inside = window.alpha < best.score && best.score < window.beta;
            if inside || best.score <= lowest || best.score >= highest {
                return Ok(best);
            }
            if w.thread_index == 0 {
                w.show(|stage| {
                    stage.begun = Bitboard::EMPTY;
                    let bound =
                        if best.score <= window.alpha { &mut stage.at_most } else { &mut stage.at_least };
                    *bound = Some(best.score.into());
                });
            }
            // Move the window past the bound just found, and double the step. A selective search can
            // contradict its own bounds and swing to and fro, so at last the window only widens.
            let margin = if iteration.is_solving() { Value::DISC } else { step };
            let only_widen = step > Value::discs(16);
            if best.score <= window.alpha {
                tell(w, Event::FailedLow);
                window.beta = if only_widen { window.beta } else { best.score + margin };
                window.alpha = best.score - step;
            } else {
                window.alpha = if only_widen { window.alpha } else { best.score - margin };
                window.beta = best.score + step;
            }
            step = (step * 2 + if iteration.is_solving() { Value::DISC } else { Units(0) })
                .min(Value::INFINITY * 2 + Value::DISC);
        }
    }

    /// The window to try first, and how far to move it on a miss.
    fn first_window(self, tuning: &Tuning) -> (Window, Value) {
        let Self { iteration, guess, is_estimated, .. } = self;
        let (centre, half_width) = match (iteration.certainty, guess) {
            (Certainty::Outcome, _) => (Units(0), Value::DISC),
            (_, None) => (Units(0), Value::INFINITY),
            (Certainty::Estimate, _) if iteration.depth <= 2 => (Units(0), Value::INFINITY),
            (Certainty::Estimate, Some(guess)) => (guess, Units(tuning.aspiration)),
            // Final scores are even, so the odd numbers on either side pin one down.
            (certainty, Some(guess)) => {
                let slack =
                    if is_estimated && certainty == Certainty::Exact { tuning.estimate_slack } else { 0 };
                (Value::discs((guess + Value::DISC).floor().0 & !1), Value::discs(1 + 2 * slack))
            }
        };
        (iteration.window(centre - half_width, centre + half_width), half_width)
    }
}

/// Moves the child that follows `played` to the front.
pub(super) fn promote(children: &mut [Child], played: Option<Move>) {
    if let Some(found) = children.iter().position(|child| Some(child.square.into()) == played) {
        children[..=found].rotate_right(1);
    }
}
