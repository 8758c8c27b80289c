//! The root of a search: iterative deepening, aspiration windows and several best lines.

use super::ordering::{Children, Effort, expand, order};
use super::passes::{Pass, plan};
use super::principal::{Variation, Window, best_child};
use super::time::Timer;
use super::worker::Worker;
use super::{Certainty, INFINITY, Limits, Line, Report, Searched};
use crate::board::kernels::Portable;
use crate::board::{Board, Move, Score};
use crate::eval::EvalKernels;

/// A table this many times the stores so far has room for the next pass.
const TABLE_HEADROOM: u64 = 8;

pub(super) struct Root<'a, 'w, K> {
    k: K,
    w: &'a mut Worker<'w>,
    limits: &'a Limits,
    empties: u32,
    /// Best first.
    children: Children,
    /// The result of the last finished pass.
    lines: Vec<Line>,
    /// A move that the pass in hand has shown to beat the last pass's best.
    challenger: Option<Variation>,
    /// Stores made in the table before this search.
    earlier_stores: u64,
}

impl<'a, 'w, K: EvalKernels> Root<'a, 'w, K> {
    /// For a board on which the mover has a move.
    pub fn new(k: K, w: &'a mut Worker<'w>, board: Board, limits: &'a Limits, earlier_stores: u64) -> Self {
        let legal = board.moves();
        let moves = if legal & limits.first_moves == 0 { legal } else { legal & limits.first_moves };
        let mut children = Children::new();
        expand(Portable, board, moves, 0, &mut children);
        let any_window = Window { depth: 1, solving: false, alpha: -INFINITY, beta: INFINITY };
        order(k, w, &mut children, any_window.test(0), Effort::Evaluation);
        w.work.nodes += 1;
        Self {
            k,
            w,
            limits,
            empties: board.empties(),
            children,
            lines: Vec::new(),
            challenger: None,
            earlier_stores,
        }
    }

    pub fn run(mut self, mut timer: Timer, progress: &mut dyn FnMut(&Report)) -> Vec<Line> {
        let team = self.w.shared.team;
        let mut passes = plan(self.empties, self.limits).into_iter().peekable();
        while let Some(pass) = passes.next() {
            // A wipeout that was found cannot be bettered, only proved.
            if self.found_wipeout() && passes.peek().is_some() && self.limits.depth.is_none() {
                continue;
            }
            if !self.lines.is_empty() {
                let Some(deadline) = timer.allow(pass, team.elapsed(), self.children.len() == 1) else {
                    break;
                };
                team.set_deadline(deadline);
                if team.must_stop() {
                    break;
                }
            }
            let Ok(lines) = self.search_pass(pass) else {
                self.adopt_challenger();
                break;
            };
            timer.observe(self.lines.first(), &lines[0], team.elapsed());
            self.w.report_work();
            let report = team.report(lines);
            progress(&report);
            self.lines = report.lines;
        }
        self.lines
    }

    fn search_pass(&mut self, pass: Pass) -> Searched<Vec<Line>> {
        self.w.selectivity = pass.selectivity;
        let (total, wanted) = (self.children.len(), self.limits.lines);
        let mut lines = Vec::with_capacity(wanted.min(total));
        for place in 0..wanted.min(total) {
            // When every move gets a score, none needs comparing with the others.
            let end = if wanted >= total { place + 1 } else { total };
            let Variation { score, reversed: mut moves } = self.aspire(pass, place..end)?;
            moves.reverse();
            lines.push(Line {
                moves,
                score: Score::from_units(score),
                depth: pass.depth,
                certainty: pass.certainty,
            });
        }
        lines.sort_by_key(|line| -line.score);
        for line in lines.iter().rev() {
            self.promote(line.moves.first().copied(), 0);
        }
        Ok(lines)
    }

    /// Puts the best of `children[among]` first among them, by searching a narrow window around the
    /// last score and moving it until the score falls inside.
    fn aspire(&mut self, pass: Pass, among: std::ops::Range<usize>) -> Searched<Variation> {
        let guess = self.lines.get(among.start).map(|line| line.score.units());
        let (mut window, mut step) = first_window(pass, guess);
        loop {
            // Any lower, and a search that has found nothing yet would seem to have beaten it.
            (window.alpha, window.beta) = (window.alpha.max(-INFINITY), window.beta.min(INFINITY));
            self.grow_table(pass);
            let mut candidates = self.children[among.clone()].iter().copied().collect();
            let mut best = Variation::leaf(-INFINITY);
            let searched = best_child(self.k, self.w, &mut candidates, window, &mut best);
            if best.score > window.alpha {
                if self.limits.lines == 1 {
                    self.challenger = Some(best.clone());
                }
                self.promote(best.first_move(), among.start);
            }
            searched?;
            if pass.certainty == Certainty::Outcome || (window.alpha < best.score && best.score < window.beta)
            {
                self.challenger = None;
                return Ok(best);
            }
            // A selective search can contradict its own bound, so only a proof narrows the far side.
            let margin = if pass.is_solving() { Score::DISC } else { step };
            let turned = step > 16 * Score::DISC;
            if best.score <= window.alpha {
                window.beta = if turned { window.beta } else { best.score + margin };
                window.alpha = best.score - step;
            } else {
                window.alpha = if turned { window.alpha } else { best.score - margin };
                window.beta = best.score + step;
            }
            step =
                (2 * step + if pass.is_solving() { Score::DISC } else { 0 }).min(2 * INFINITY + Score::DISC);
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

    /// Keeps what an unfinished pass did finish: the proof that another move is better.
    fn adopt_challenger(&mut self) {
        if let (Some(challenger), Some(line)) = (self.challenger.take(), self.lines.first_mut())
            && challenger.first_move() != line.moves.first().copied()
        {
            line.moves = challenger.reversed.into_iter().rev().collect();
            if line.certainty != Certainty::Outcome {
                line.score = Score::from_units(challenger.score);
            }
        }
    }

    fn grow_table(&mut self, pass: Pass) {
        self.w.report_work();
        let team = self.w.shared.team;
        // Growing takes time, so a short search may not grow the table far for the sake of the many
        // before it.
        let kept = self.earlier_stores.min(TABLE_HEADROOM * team.stores());
        let mut entries = TABLE_HEADROOM * team.stores() + 2 * kept;
        if pass.is_proof() {
            // A proof can dwarf the passes before it, though that of a wipeout is short.
            let empties = self.empties.min(if self.found_wipeout() { 23 } else { 40 });
            entries = entries.max(1 << empties.saturating_sub(4));
        }
        self.w.shared.table.reserve(entries, || team.must_stop());
    }
}

/// The window to try first, and how far to move it on a miss.
fn first_window(pass: Pass, guess: Option<i32>) -> (Window, i32) {
    let (centre, half_width) = match (pass.certainty, guess) {
        (Certainty::Outcome, _) => (0, Score::DISC),
        (_, None) => (0, INFINITY),
        (Certainty::Estimate, _) if pass.depth <= 2 => (0, INFINITY),
        (Certainty::Estimate, Some(guess)) => (guess, 3 * Score::DISC / 2),
        // Final scores are even, so the odd numbers on either side pin one down.
        (_, Some(guess)) => {
            ((guess + Score::DISC).div_euclid(2 * Score::DISC) * 2 * Score::DISC, Score::DISC)
        }
    };
    let window = Window {
        depth: pass.depth,
        solving: pass.is_solving(),
        alpha: centre - half_width,
        beta: centre + half_width,
    };
    (window, half_width)
}
