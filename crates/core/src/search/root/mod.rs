//! The root of the search: iterative deepening, with an aspiration window in each iteration.

mod iterations;
mod time;

use iterations::{Iteration, plan};
pub(super) use time::Timer;

use super::alphabeta::{Variation, Window, best_child};
use super::ordering::{Children, Method, expand, order};
use super::selectivity::Selectivity;
use super::units::{Units, Value};
use super::worker::Worker;
use super::{Certainty, Limits, Line, Report, Searched, Stage, Tuning};
use crate::board::kernels::{Bitboard, Portable};
use crate::board::{Board, Move, Score};
use crate::eval::EvalKernels;

/// A table this many times the stores so far has room for the next iteration.
const TABLE_HEADROOM: u64 = 8;

pub(super) struct Root<'a, 'w, K> {
    k: K,
    w: &'a mut Worker<'w>,
    limits: &'a Limits,
    timer: Timer<'a>,
    board: Board,
    /// The moves that have been best in some iteration.
    once_best: Bitboard,
    /// Best first.
    children: Children,
    /// The result of the last finished iteration.
    lines: Vec<Line>,
    /// A move that the iteration in hand has shown to beat the last iteration's best.
    challenger: Option<Variation>,
    /// The root thread's nodes, in the iteration in hand, under other moves than the first.
    rival_nodes: u64,
    /// Stores made in the table before this search.
    earlier_stores: u64,
}

impl<'a, 'w, K: EvalKernels> Root<'a, 'w, K> {
    /// For a board on which the mover has a move.
    pub fn new(
        k: K,
        w: &'a mut Worker<'w>,
        board: Board,
        limits: &'a Limits,
        timer: Timer<'a>,
        earlier_stores: u64,
    ) -> Self {
        let (legal, allowed) = (board.legal_squares(), board.legal_squares() & limits.first_moves);
        let moves = if allowed.is_empty() { legal } else { allowed };
        let mut children = Children::new();
        expand(Portable, board, moves, Bitboard::EMPTY, &mut children);
        let any_window = Window { depth: 1, solving: false, alpha: -Value::INFINITY, beta: Value::INFINITY };
        order(k, w, board, &mut children, any_window.null_at(Units(0)), Method::Evaluation);
        w.counts.nodes += 1;
        Self {
            k,
            w,
            limits,
            timer,
            board,
            once_best: Bitboard::EMPTY,
            children,
            lines: Vec::new(),
            challenger: None,
            rival_nodes: 0,
            earlier_stores,
        }
    }

    pub fn run(mut self, progress: &mut dyn FnMut(&Report)) -> Vec<Line> {
        let team = self.w.shared.team;
        let mut iterations =
            plan(self.board.empties(), self.limits, self.w.shared.tuning).into_iter().peekable();
        while let Some(iteration) = iterations.next() {
            // A wipeout that was found cannot be bettered, only proved.
            if self.found_wipeout() && iterations.peek().is_some() && self.limits.depth.is_none() {
                continue;
            }
            if !self.lines.is_empty() {
                let Some(deadline) = self.timer.allow(iteration, team.elapsed(), self.children.len() == 1)
                else {
                    break;
                };
                team.set_deadline(deadline);
                if team.must_stop() {
                    break;
                }
            }
            let nodes_before = self.w.nodes();
            let Ok(lines) = self.search_iteration(iteration) else {
                self.adopt_challenger();
                break;
            };
            let rival_nodes = std::mem::take(&mut self.rival_nodes);
            let contest = rival_nodes as f64 / (self.w.nodes() - nodes_before).max(1) as f64;
            self.timer.observe(self.lines.first(), &lines[0], contest, team.elapsed());
            self.w.flush_counts();
            let report = team.report(lines);
            progress(&report);
            self.lines = report.lines;
        }
        self.lines
    }

    fn search_iteration(&mut self, iteration: Iteration) -> Searched<Vec<Line>> {
        self.w.selectivity = iteration.selectivity;
        if iteration.selectivity != Selectivity::None && !iteration.is_solving() && self.limits.lines == 1 {
            self.reorder(iteration);
        }
        let (total, wanted) = (self.children.len(), self.limits.lines);
        let mut lines = Vec::with_capacity(wanted.min(total));
        for place in 0..wanted.min(total) {
            // When every move gets a score, none needs comparing with the others.
            let end = if wanted >= total { place + 1 } else { total };
            let Variation { score, reversed: mut moves } = self.aspire(iteration, place..end)?;
            moves.reverse();
            lines.push(Line {
                moves,
                score: score.into(),
                depth: iteration.depth,
                certainty: iteration.certainty,
            });
        }
        lines.sort_by_key(|line| -line.score);
        for line in lines.iter().rev() {
            self.promote(line.moves.first().copied(), 0);
        }
        Ok(lines)
    }

    /// Orders again the moves that have never been best, now that the score is better known. The
    /// moves that were once best stay in front.
    fn reorder(&mut self, iteration: Iteration) {
        let Some(line) = self.lines.first() else { return };
        self.once_best = self.once_best | self.children[0].square.into();
        let kept = self.children.iter().take_while(|child| self.once_best.contains(child.square)).count();
        let window = first_window(iteration, None, self.w.shared.tuning).0.null_at(line.score.into());
        order(self.k, self.w, self.board, &mut self.children[kept..], window, Method::Search);
    }

    /// Puts the best of `children[among]` first among them, by searching a narrow window around the
    /// last score and moving it until the score falls inside.
    fn aspire(&mut self, iteration: Iteration, among: std::ops::Range<usize>) -> Searched<Variation> {
        let guess: Option<Value> = self.lines.get(among.start).map(|line| line.score.into());
        self.w.show(|stage| {
            *stage = Stage {
                iteration: Some((iteration.depth, iteration.certainty)),
                guess: guess.map(Score::from),
                moves: among.len(),
                nodes: stage.nodes,
                ..Stage::default()
            };
        });
        let (mut window, mut step) = first_window(iteration, guess, self.w.shared.tuning);
        // The caller has no use for the exact score beyond these.
        let [lowest, highest] = match self.limits.window {
            _ if iteration.certainty == Certainty::Outcome => [-Value::DISC, Value::DISC],
            Some(window) if iteration.is_solving() => window.map(Value::discs),
            _ => [-Value::INFINITY, Value::INFINITY],
        };
        loop {
            // Alpha must not fall below the score that `best` starts with, or a search that is
            // aborted before it has a move would seem to have beaten alpha.
            window.alpha = window.alpha.clamp(lowest, highest - Value::STEP);
            window.beta = window.beta.clamp(window.alpha + Value::STEP, highest);
            self.grow_table(iteration);
            let mut candidates = self.children[among.clone()].iter().copied().collect();
            let mut best = Variation::leaf(-Value::INFINITY);
            let searched = best_child(self.k, self.w, &mut candidates, window, &mut best);
            if best.score > window.alpha {
                if self.limits.lines == 1 {
                    self.challenger = Some(best.clone());
                }
                self.promote(best.first_move(), among.start);
            }
            self.rival_nodes += searched?;
            let inside = window.alpha < best.score && best.score < window.beta;
            if inside || best.score <= lowest || best.score >= highest {
                self.challenger = None;
                return Ok(best);
            }
            self.w.show(|stage| {
                stage.begun = Bitboard::EMPTY;
                let bound = if best.score <= window.alpha { &mut stage.at_most } else { &mut stage.at_least };
                *bound = Some(best.score.into());
            });
            // Move the window past the bound just found, and double the step. A selective search can
            // contradict its own bounds and swing to and fro, so at last the window only widens.
            let margin = if iteration.is_solving() { Value::DISC } else { step };
            let only_widen = step > Value::discs(16);
            if best.score <= window.alpha {
                if among.start == 0
                    && let Some(deadline) = self.timer.extend_after_fail_low()
                {
                    self.w.shared.team.set_deadline(deadline);
                }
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

    fn found_wipeout(&self) -> bool {
        self.lines.last().is_some_and(|line| line.score.units() == Score::MAX)
    }

    fn promote(&mut self, played: Option<Move>, place: usize) {
        if let Some(found) = self.children.iter().position(|child| Some(child.square.into()) == played) {
            self.children[place..=found].rotate_right(1);
        }
    }

    /// Plays the new move if an unfinished iteration has shown that it beats the previous best.
    fn adopt_challenger(&mut self) {
        if let (Some(challenger), Some(line)) = (self.challenger.take(), self.lines.first_mut())
            && challenger.first_move() != line.moves.first().copied()
        {
            line.moves = challenger.reversed.into_iter().rev().collect();
            if line.certainty != Certainty::Outcome {
                line.score = challenger.score.into();
            }
        }
    }

    fn grow_table(&mut self, iteration: Iteration) {
        self.w.flush_counts();
        let team = self.w.shared.team;
        // Growing takes time, so a short search may not grow the table far just to keep the entries
        // of many earlier searches.
        let kept = self.earlier_stores.min(TABLE_HEADROOM * team.stores());
        let mut entries = TABLE_HEADROOM * team.stores() + 2 * kept;
        if iteration.is_proof() {
            // A proof can dwarf the iterations before it, though a wipeout's proof is short.
            let empties = self.board.empties().min(if self.found_wipeout() { 23 } else { 40 });
            entries = entries.max(1 << empties.saturating_sub(4));
        }
        self.w.shared.table.reserve(entries, || team.must_stop());
    }
}

/// The window to try first, and how far to move it on a miss.
fn first_window(iteration: Iteration, guess: Option<Value>, tuning: &Tuning) -> (Window, Value) {
    let (centre, half_width) = match (iteration.certainty, guess) {
        (Certainty::Outcome, _) => (Units(0), Value::DISC),
        (_, None) => (Units(0), Value::INFINITY),
        (Certainty::Estimate, _) if iteration.depth <= 2 => (Units(0), Value::INFINITY),
        (Certainty::Estimate, Some(guess)) => (guess, Units(tuning.aspiration)),
        // Final scores are even, so the odd numbers on either side pin one down.
        (_, Some(guess)) => (Value::discs((guess + Value::DISC).floor().0 & !1), Value::DISC),
    };
    let window = Window {
        depth: iteration.depth,
        solving: iteration.is_solving(),
        alpha: centre - half_width,
        beta: centre + half_width,
    };
    (window, half_width)
}
