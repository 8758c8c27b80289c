//! The nodes of the principal variation (PV), whose score and line are wanted rather than a bound.
//!
//! They take no cut-off from the table, so the line is always one that was searched, and in a
//! solve it runs to the end of the game.

use super::anchor::Anchor;
use super::fringe::is_worth_solving;
use super::null_window::NullWindow;
use crate::board::kernels::{Bitboard, per_isa};
use crate::board::{Board, Move};
use crate::eval::EvalKernels;
use crate::search::ordering::{Child, Children, Method, expand, order};
use crate::search::parallel::{join, scout_ahead, scout_children};
use crate::search::selectivity::Selectivity;
use crate::search::table::Entry;
use crate::search::units::Value;
use crate::search::worker::Worker;
use crate::search::{Aborted, Searched, endgame};

/// A score with the line that leads to it.
#[derive(Clone)]
pub(in crate::search) struct Variation {
    pub score: Value,
    /// Last move first, so that each node appends its own.
    pub reversed: Vec<Move>,
}

impl Variation {
    pub fn leaf(score: Value) -> Self {
        Self { score, reversed: Vec::new() }
    }

    /// This line as seen one ply earlier, with `played` in front.
    pub fn after(mut self, played: Move) -> Self {
        self.reversed.push(played);
        Self { score: -self.score, ..self }
    }

    pub fn first_move(&self) -> Option<Move> {
        self.reversed.last().copied()
    }
}

/// The question put to a PV node: at this depth, what is the score, if it is between alpha and beta?
#[derive(Clone, Copy)]
pub(in crate::search) struct Window {
    pub depth: u32,
    /// Whether `depth` is the number of empties.
    pub solving: bool,
    pub alpha: Value,
    pub beta: Value,
}

impl Window {
    fn reversed(self, plies: u32) -> Self {
        Self { depth: self.depth - plies, alpha: -self.beta, beta: -self.alpha, ..self }
    }

    pub fn null_at(self, alpha: Value) -> NullWindow {
        NullWindow { depth: self.depth, alpha, solving: self.solving, expect_cut: false, on_pv: true }
    }
}

per_isa!(fn search_pv<K: EvalKernels>(w: &mut Worker, board: Board, window: Window) -> Searched<Variation> = search);

#[inline(always)]
fn search<K: EvalKernels>(k: K, w: &mut Worker, board: Board, window: Window) -> Searched<Variation> {
    debug_assert!(window.alpha < window.beta);
    debug_assert!(window.solving == (window.depth == board.empties()));
    w.counts.nodes += 1;
    if window.depth == 0 {
        return Ok(Variation::leaf(w.recall_or_evaluate(k, board)));
    }
    // Ordering a node of a long solve takes milliseconds, and the line passes dozens before any null window polls.
    if window.solving && window.depth > endgame::MAX_EMPTIES && w.shared.team.must_stop() {
        return Err(Aborted);
    }
    let is_estimate = !window.solving && w.selectivity != Selectivity::None;
    if is_estimate && is_worth_solving(board, window.depth, w.shared.tuning) {
        return search_pv(k, w, board, Window { depth: board.empties(), solving: true, ..window });
    }
    let moves = k.moves(board);
    if moves.is_empty() {
        if k.moves(board.passed()).is_empty() {
            return Ok(Variation::leaf(Value::final_score(board)));
        }
        return Ok(search_pv(k, w, board.passed(), window.reversed(0))?.after(Move::Pass));
    }
    let table_move = w.shared.table.probe(board).map_or(Bitboard::EMPTY, Entry::best_move) & moves;
    let mut children = Children::new();
    expand(k, board, moves, table_move, &mut children);
    let middle = window.null_at((window.alpha + window.beta) / 2);
    order(
        k,
        w,
        board,
        &mut children[usize::from(!table_move.is_empty())..],
        middle,
        Method::thorough(middle),
    );

    let mut best = Variation::leaf(-Value::INFINITY);
    if is_estimate && window.depth as i32 <= w.shared.tuning.fringe_depth {
        // The rivals' bounds are anchored means, so the line's score has to be one too.
        let anchor = Anchor::new(w.recall_or_evaluate(k, board), window.depth, w.shared.tuning);
        let alpha = anchor.for_search(window.alpha);
        let beta = anchor.for_search(window.beta).max(alpha + Value::STEP);
        best_child(k, w, &mut children, Window { alpha, beta, ..window }, &mut best, &mut 0)?;
        best.score = match anchor.mean(best.score) {
            mean if best.score <= alpha => mean.min(window.alpha),
            mean if best.score >= beta => mean.max(window.beta),
            mean => mean,
        };
    } else {
        best_child(k, w, &mut children, window, &mut best, &mut 0)?;
    }
    if let Some(Move::Place(square)) = best.first_move() {
        let bounds = [window.alpha, window.beta];
        w.store(board, Entry::new(window.depth, w.selectivity, bounds, best.score, square));
    }
    Ok(best)
}

per_isa! {
    /// Finds the best of `children`, which are used up. If all fail low, the first stands for them.
    /// The nodes that this thread spends on the first child's rivals are added to `rival_nodes`.
    /// After an abort, `best` holds the last child that was shown to beat its predecessors.
    pub(in crate::search) fn best_child<K: EvalKernels>(w: &mut Worker, children: &mut Children, window: Window, best: &mut Variation, rival_nodes: &mut u64) -> Searched<()> = first_and_rivals
}

#[inline(always)]
fn first_and_rivals<K: EvalKernels>(
    k: K,
    w: &mut Worker,
    children: &mut Children,
    window: Window,
    best: &mut Variation,
    rival_nodes: &mut u64,
) -> Searched<()> {
    let before = w.nodes();
    let ahead = scout_ahead(k, w, children, window);
    *rival_nodes += w.nodes() - before;
    ahead?;
    *best = follow(k, w, &children[0], window)?;
    let before = w.nodes();
    let compared = compare(k, w, children, window, best);
    *rival_nodes += w.nodes() - before;
    compared
}

/// Textbook PVS is one loop that raises alpha as it goes. Here the later moves are tested in rounds,
/// each against a fixed alpha, and a round ends when one move beats it. That move is searched for
/// its score, and the moves not yet refuted start a new round. On one thread this visits the same
/// nodes. On several it means that a split point's window never changes, so it needs no lock.
#[inline(always)]
fn compare<K: EvalKernels>(
    k: K,
    w: &mut Worker,
    children: &mut Children,
    window: Window,
    best: &mut Variation,
) -> Searched<()> {
    while children.len() > 1 && best.score < window.beta.min(Value::WIPEOUT) {
        let alpha = window.alpha.max(best.score);
        if best.score > window.alpha {
            w.show_at_root(window.depth, |stage| stage.at_least = Some(best.score.into()));
        }
        let found = scout_children(k, w, children, 1, window.null_at(alpha))?;
        if found.score <= alpha {
            best.score = best.score.max(found.score);
            break;
        }
        let challenger = children[found.index];
        let bound = Variation::leaf(-found.score).after(challenger.square.into());
        let previous = std::mem::replace(best, bound);
        if found.score >= window.beta {
            break;
        }
        // A selective search may not confirm its own bound.
        let confirmed = follow(k, w, &challenger, Window { alpha, ..window })?;
        *best = if confirmed.score > previous.score { confirmed } else { previous };
        // Drop the children that are settled, but keep the first: each round starts after it.
        let mut settled = (found.failed_low | 1 << found.index) & !1;
        children.retain(|_| {
            let open = settled & 1 == 0;
            settled >>= 1;
            open
        });
        if best.score <= window.alpha {
            // The bounds of the children just dropped are known only to be this low.
            best.score = window.null_at(window.alpha).nearest_bound(false);
        }
    }
    Ok(())
}

#[inline(always)]
fn follow<K: EvalKernels>(k: K, w: &mut Worker, child: &Child, window: Window) -> Searched<Variation> {
    w.show_at_root(window.depth, |stage| stage.begin(child.square));
    let _joined = join(w, child);
    Ok(search_pv(k, w, child.board, window.reversed(1))?.after(child.square.into()))
}
