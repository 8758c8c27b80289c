//! The root of the search: iterative deepening, with an aspiration window in each iteration.

mod aspiration;
mod iterations;
mod round;
mod time;

use std::sync::Arc;

use aspiration::{Aspiration, Event, promote};
use iterations::{Iteration, plan};
use round::{Contest, Round};
pub(super) use round::{Rounds, help};
pub(super) use time::Timer;

use super::alphabeta::{Variation, Window};
use super::ordering::{Children, Method, expand, order};
use super::selectivity::Selectivity;
use super::units::{Units, Value};
use super::worker::Worker;
use super::{Certainty, Limits, Line, Report};
use crate::board::kernels::{Bitboard, Portable};
use crate::board::{Board, Score};
use crate::eval::EvalKernels;
use crate::sys::threads::lock;

/// A table this many times the stores so far has room for the next iteration.
const TABLE_HEADROOM: u64 = 8;
/// A shallower iteration is over before the helpers could join it.
const MIN_SHARED_DEPTH: u32 = 6;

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
            let Some(lines) = self.search_iteration(iteration) else { break };
            let Contest { nodes, rival_nodes } = std::mem::take(&mut *lock(&self.w.shared.rounds.contest));
            let contest = rival_nodes as f64 / nodes.max(1) as f64;
            self.timer.observe(self.lines.first(), &lines[0], contest, team.elapsed());
            self.w.flush_counts();
            let report = team.report(lines);
            progress(&report);
            self.lines = report.lines;
        }
        self.lines
    }

    /// The iteration's lines, unless the search is stopped first.
    fn search_iteration(&mut self, iteration: Iteration) -> Option<Vec<Line>> {
        self.w.selectivity = iteration.selectivity;
        let is_pruned_estimate = iteration.selectivity != Selectivity::None && !iteration.is_solving();
        if is_pruned_estimate && self.limits.lines == 1 {
            self.reorder(iteration);
        }
        // Threads that search one tree repeat some of each other's nodes, so split points make more of a node limit.
        let is_shared = is_pruned_estimate
            && iteration.depth >= MIN_SHARED_DEPTH
            && self.w.shared.team.is_parallel()
            && self.limits.nodes.is_none();
        let round = Arc::new(Round::new(self.children.clone(), self.aspirations(iteration), is_shared));
        if is_shared {
            self.w.shared.rounds.post(round.clone());
        }

        // A move that this iteration has shown to beat the last one's best.
        let mut challenger = None;
        let (least_entries, earlier_stores) = (self.least_entries(iteration), self.earlier_stores);
        round.work(self.k, self.w, |w, place, event| match event {
            Event::Begins => grow_table(w, least_entries, earlier_stores),
            Event::Raised(line) if self.limits.lines == 1 => challenger = Some(line.clone()),
            Event::FailedLow if place == 0 => {
                self.timer.extend_after_fail_low().inspect(|&deadline| w.shared.team.set_deadline(deadline));
            }
            _ => {}
        });

        let state = round.state();
        let lines = state.tasks.iter().map(|task| {
            let Variation { score, reversed } = task.line.as_ref()?;
            let moves = reversed.iter().rev().copied().collect();
            Some(Line {
                moves,
                score: (*score).into(),
                depth: iteration.depth,
                certainty: iteration.certainty,
            })
        });
        let Some(mut lines) = lines.collect::<Option<Vec<_>>>() else {
            self.adopt(challenger?);
            return None;
        };
        lines.sort_by_key(|line| -line.score);
        self.children.clone_from(&state.children);
        for line in lines.iter().rev() {
            promote(&mut self.children, line.moves.first().copied());
        }
        Some(lines)
    }

    /// One for each line that is wanted.
    fn aspirations(&self, iteration: Iteration) -> impl Iterator<Item = Aspiration> {
        let bounds = match self.limits.window {
            _ if iteration.certainty == Certainty::Outcome => [-Value::DISC, Value::DISC],
            Some(window) if iteration.is_solving() => window.map(Value::discs),
            _ => [-Value::INFINITY, Value::INFINITY],
        };
        (0..self.limits.lines.min(self.children.len())).map(move |place| Aspiration {
            iteration,
            guess: self.lines.get(place).map(|line| line.score.into()),
            is_estimated: self.lines.first().is_some_and(|line| line.certainty == Certainty::Estimate),
            bounds,
        })
    }

    /// Orders again the moves that have never been best, now that the score is better known. The
    /// moves that were once best stay in front.
    fn reorder(&mut self, iteration: Iteration) {
        let Some(line) = self.lines.first() else { return };
        self.once_best = self.once_best | self.children[0].square.into();
        let kept = self.children.iter().take_while(|child| self.once_best.contains(child.square)).count();
        let window = iteration.window(-Value::INFINITY, Value::INFINITY).null_at(line.score.into());
        order(self.k, self.w, self.board, &mut self.children[kept..], window, Method::Search);
    }

    fn found_wipeout(&self) -> bool {
        self.lines.last().is_some_and(|line| line.score.units() == Score::MAX)
    }

    /// Plays the new move if an unfinished iteration has shown that it beats the previous best.
    fn adopt(&mut self, challenger: Variation) {
        if let Some(line) = self.lines.first_mut()
            && challenger.first_move() != line.moves.first().copied()
        {
            line.moves = challenger.reversed.into_iter().rev().collect();
            if line.certainty != Certainty::Outcome {
                line.score = challenger.score.into();
            }
        }
    }

    /// A proof can dwarf the iterations before it, though a wipeout's proof is short.
    fn least_entries(&self, iteration: Iteration) -> u64 {
        let empties = self.board.empties().min(if self.found_wipeout() { 23 } else { 40 });
        if iteration.is_proof() {
            1 << empties.saturating_sub(self.w.shared.tuning.proof_table_empties as u32)
        } else {
            0
        }
    }
}

fn grow_table(w: &mut Worker, least_entries: u64, earlier_stores: u64) {
    w.flush_counts();
    let team = w.shared.team;
    // Growing takes time, so a short search may not grow the table far just to keep the entries
    // of many earlier searches.
    let kept = earlier_stores.min(TABLE_HEADROOM * team.stores());
    let entries = TABLE_HEADROOM * team.stores() + 2 * kept;
    w.shared.table.reserve(entries.max(least_entries), || team.must_stop());
}
