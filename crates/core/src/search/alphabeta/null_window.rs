//! Null-window search, also called scout search: does the score exceed alpha?
//!
//! A node where it does is a *cut node*: one good move is enough, and the rest are cut off. A node
//! where it does not is an *all node*: every move has to be searched. Start reading at [`search`].

use super::fringe::{is_fringe, scout_fringe};
use super::probcut::{self, MIN_PRUNED_EMPTIES};
use super::reductions::reduction;
use super::shallow::shallow_search;
use crate::board::kernels::{Bitboard, per_isa};
use crate::board::{Board, Square};
use crate::eval::EvalKernels;
use crate::search::endgame::{self, stability_bound};
use crate::search::ordering::{Child, Children, Method, expand, order};
use crate::search::parallel::{is_crowded, join, scout_children, unless_answered};
use crate::search::selectivity::Selectivity;
use crate::search::table::Entry;
use crate::search::units::{Units, Value};
use crate::search::worker::Worker;
use crate::search::{Searched, Tuning};

/// Up to this depth a midgame node is too small to be worth a table entry or an ordering.
const SHALLOW_DEPTH: u32 = 2;
/// The small solver and the sweep cannot be stopped, so the limits are looked at before each call of this size.
const MIN_POLLED_EMPTIES: u32 = 10;

/// The question put to a node: at this depth, is the score above alpha?
#[derive(Clone, Copy)]
pub(in crate::search) struct NullWindow {
    pub depth: u32,
    pub alpha: Value,
    /// Whether `depth` is the number of empties.
    pub solving: bool,
    /// Whether the parent expects this to be a cut node.
    pub expect_cut: bool,
    /// Whether the node is on the principal variation, and asks this only of its later moves.
    pub on_pv: bool,
}

impl NullWindow {
    /// The score that an evaluation is compared with. Final scores are even, so in a solve it is the odd
    /// number between the best score that fails low and the worst that fails high.
    #[inline(always)]
    pub fn threshold(self) -> Value {
        if self.solving { Value::discs(self.alpha.floor().0 | 1) } else { self.alpha }
    }

    /// The least that failing high, or low, claims: the nearest possible score on that side of the window.
    #[inline(always)]
    pub(super) fn nearest_bound(self, high: bool) -> Value {
        match (self.solving, high) {
            (true, true) => self.threshold() + Value::DISC,
            (true, false) => self.threshold() - Value::DISC,
            (false, true) => self.alpha + Value::STEP,
            (false, false) => self.alpha,
        }
    }

    /// This question as the other side asks it, `plies` further on.
    #[inline(always)]
    pub(super) fn reversed(self, plies: u32) -> Self {
        let alpha = self.alpha.opposite_alpha();
        Self { depth: self.depth - plies, alpha, expect_cut: !self.expect_cut, on_pv: false, ..self }
    }

    /// The question for child number `index`. If the first move did not cut, the later ones are
    /// expected to be refuted as well.
    #[inline(always)]
    pub(super) fn for_child(self, index: usize) -> Self {
        Self { expect_cut: !self.expect_cut || index > 0, ..self.reversed(1) }
    }

    #[inline(always)]
    pub(super) fn reduced(self, plies: u32) -> Self {
        Self { depth: self.depth.saturating_sub(plies), ..self }
    }
}

/// The bound that `child`, number `index` in the order, gives its parent under `window`.
#[inline(always)]
pub(in crate::search) fn scout_child<K: EvalKernels>(
    k: K,
    w: &mut Worker,
    child: &Child,
    index: usize,
    window: NullWindow,
) -> Searched {
    w.show_at_root(window.depth, |stage| stage.begin(child.square));
    let reply = window.for_child(index);
    if !window.solving && w.selectivity != Selectivity::None && index > 0 && reply.depth > 0 {
        let deficit = window.alpha + evaluate_once(k, w, child.board, child.evaluation());
        let plies = reduction(index, deficit, k.moves(child.board), window, w.shared.tuning);
        if plies > 0 {
            let score = -scout(k, w, child, reply.reduced(plies))?;
            if score <= window.alpha {
                return Ok(score);
            }
        }
    }
    Ok(-scout(k, w, child, reply)?)
}

/// Hands a node to the routine for its size.
#[inline(always)]
pub(super) fn scout<K: EvalKernels>(k: K, w: &mut Worker, node: &Child, window: NullWindow) -> Searched {
    debug_assert!(window.solving == (window.depth >= node.board.empties()));
    if window.solving {
        debug_assert_eq!(window.depth, node.board.empties());
        if window.depth > endgame::MAX_EMPTIES {
            return solve_deep(k, w, node, window);
        }
        if window.depth >= MIN_POLLED_EMPTIES {
            w.poll()?;
        }
        if let Some(evaluation) = node.evaluation() {
            if let Some(bound) = swept(k, w, node.board, evaluation, window) {
                return Ok(bound);
            }
            if is_close(evaluation, window, w.shared.tuning) {
                return solve_deep(k, w, node, window);
            }
        }
        return Ok(w.solve_small(k, node.board, window.alpha));
    }
    match (window.depth, node.evaluation()) {
        (0, Some(evaluation)) => Ok(evaluation),
        (0, None) => {
            w.counts.nodes += 1;
            Ok(w.evaluate(k, node.board))
        }
        (depth, known)
            if w.selectivity != Selectivity::None && is_fringe(node.board, depth, w.shared.tuning) =>
        {
            let evaluation = evaluate_once(k, w, node.board, known);
            scout_fringe(k, w, node.board, evaluation, window)
        }
        _ => unless_answered(w, node.board, window, |w| search_midgame(k, w, node, window)),
    }
}

/// Where few moves cut, the evaluation is worth its time with fewer empties than elsewhere.
#[inline(always)]
fn is_close(evaluation: Value, window: NullWindow, tuning: &Tuning) -> bool {
    window.depth as i32 >= tuning.close_empties
        && (evaluation - window.threshold()).abs() < Value::discs(tuning.close_lead)
}

/// The bound of a node in a solve, if it is hopeless enough for a sweep and the sweep succeeds.
#[inline(always)]
fn swept<K: EvalKernels>(
    k: K,
    w: &mut Worker,
    board: Board,
    evaluation: Value,
    window: NullWindow,
) -> Option<Value> {
    let (tuning, empties) = (w.shared.tuning, window.depth as i32);
    let deficit = Units(tuning.sweep_deficit + tuning.sweep_deficit_per_empty * (empties - 12));
    let suits = (tuning.sweep_least_empties..=tuning.sweep_most_empties).contains(&empties);
    if suits && window.threshold() - evaluation >= deficit { w.sweep(k, board, window.alpha) } else { None }
}

per_isa!(fn solve_deep<K: EvalKernels>(w: &mut Worker, node: &Child, window: NullWindow) -> Searched = search::<K, true>);
per_isa!(fn search_midgame<K: EvalKernels>(w: &mut Worker, node: &Child, window: NullWindow) -> Searched = search::<K, false>);

/// The main search function. Its steps go from the cheapest way to an answer to the dearest.
#[inline(always)]
fn search<K: EvalKernels, const SOLVING: bool>(
    k: K,
    w: &mut Worker,
    node: &Child,
    window: NullWindow,
) -> Searched {
    let window = NullWindow { solving: SOLVING, ..window };
    let (board, NullWindow { depth, alpha, .. }) = (node.board, window);
    let mut evaluation = node.evaluation();
    let selectivity = if SOLVING && depth < MIN_PRUNED_EMPTIES { Selectivity::None } else { w.selectivity };

    // Step 1. The last plies of an unpruned midgame search have a lighter routine.
    if !SOLVING && depth <= SHALLOW_DEPTH {
        return Ok(shallow_search(k, w, board, depth, alpha, alpha + Value::STEP));
    }

    // Step 2. Stop if the time is up, or another thread has made this node pointless.
    w.counts.nodes += 1;
    w.poll()?;
    let nodes_before = w.nodes();

    // Step 3. Stability cut-off: the opponent may have so many stable discs that alpha is out of reach.
    if SOLVING && let Some(bound) = stability_bound(k, board, alpha.floor(), depth) {
        return Ok(bound.into());
    }

    // Step 4. With no move, pass or end the game.
    let moves = k.moves(board);
    if moves.is_empty() {
        if k.moves(board.passed()).is_empty() {
            return Ok(Value::final_score(board));
        }
        return Ok(-scout(k, w, &Child::new(board.passed(), node.square), window.reversed(0))?);
    }

    // Step 5. The transposition table may hold the answer, or at least a good move.
    let entry = w.shared.table.probe(board);
    if let Some(bound) = entry.and_then(|entry| entry.cutoff(depth, selectivity, alpha)) {
        return Ok(bound);
    }

    // Step 6. ProbCut: trust the evaluation or a shallow search if it is far from alpha.
    if selectivity != Selectivity::None {
        let evaluation = *evaluation.insert(evaluate_once(k, w, board, evaluation));
        if let Some(bound) = probcut::by_evaluation(w, board, window, evaluation) {
            return Ok(bound);
        }
        if let Some(bound) = probcut::by_probe(k, w, board, window, evaluation)? {
            return Ok(bound);
        }
    }

    // Step 7. A small node of a solve that looks hopeless is proved so in vector lanes.
    if SOLVING && depth > endgame::MAX_EMPTIES && depth as i32 <= w.shared.tuning.sweep_most_empties {
        let evaluation = *evaluation.insert(evaluate_once(k, w, board, evaluation));
        if let Some(bound) = swept(k, w, board, evaluation, window) {
            let entry =
                Entry::new(depth, Selectivity::None, [alpha, alpha + Value::STEP], bound, moves.first());
            w.store(board, entry.costing(w.nodes() - nodes_before));
            return Ok(bound);
        }
    }

    // Step 8. Make the children, the table's move first, and start fetching their entries.
    let table_move = entry.map_or(Bitboard::EMPTY, Entry::best_move) & moves;
    let mut children = Children::new();
    expand(k, board, moves, table_move, &mut children);
    let (mut score, mut best) = (-Value::INFINITY, children[0].square);
    let last_without_table = if SOLVING { endgame::MAX_EMPTIES } else { SHALLOW_DEPTH };
    if depth > last_without_table + 1 {
        for child in &children {
            w.shared.table.prefetch(child.board);
        }
    }

    // Step 9. Enhanced transposition cut-off: some child may be known to cut without a search.
    if depth > last_without_table + if SOLVING { 0 } else { 2 } {
        (score, best) = known_refutation(k, w, &children, window, selectivity).unwrap_or((score, best));
    }

    // Step 10. Search the table's move. It usually cuts, and then the others need no ordering.
    let in_order = usize::from(!table_move.is_empty());
    let first = if !SOLVING && is_crowded(w, &children[0], 0, window) { 0 } else { in_order };
    if score <= alpha && first == 1 {
        let _joined = (!SOLVING).then(|| join(w, &children[0]));
        score = scout_child(k, w, &children[0], 0, window)?;
    }

    // Step 11. Order the other moves and search them until one cuts, on several threads if some are idle.
    if score <= alpha {
        let method = if SOLVING {
            Method::for_lead(evaluate_once(k, w, board, evaluation) - window.threshold(), w.shared.tuning)
        } else {
            Method::thorough(window)
        };
        order(k, w, board, &mut children[in_order..], window, method);
        let found = scout_children(k, w, &children, first, window)?;
        if found.score > score {
            (score, best) = (found.score, children[found.index].square);
        }
    }

    // Step 12. Remember the bound, and the move if it cut.
    debug_assert!(score.abs() <= Value::INFINITY);
    debug_assert!(!SOLVING || score.0 % Value::discs(2).0 == 0, "final scores are even");
    let entry = Entry::new(depth, selectivity, [alpha, alpha + Value::STEP], score, best);
    w.store(board, if SOLVING { entry.costing(w.nodes() - nodes_before) } else { entry });
    Ok(score)
}

#[inline(always)]
fn evaluate_once<K: EvalKernels>(k: K, w: &mut Worker, board: Board, known: Option<Value>) -> Value {
    match known {
        Some(evaluation) => evaluation,
        None => w.evaluate(k, board),
    }
}

/// A move that beats alpha by its stable discs or by its child's table entry, and its bound.
#[inline(always)]
fn known_refutation<K: EvalKernels>(
    k: K,
    w: &Worker,
    children: &[Child],
    window: NullWindow,
    selectivity: Selectivity,
) -> Option<(Value, Square)> {
    let reply = window.reversed(1);
    for child in children {
        if window.solving
            && let Some(bound) = stability_bound(k, child.board, reply.alpha.floor(), reply.depth)
        {
            return Some(((-bound).into(), child.square));
        }
        if (!window.solving || reply.depth > endgame::MAX_EMPTIES)
            && let Some(entry) = w.shared.table.probe(child.board)
            && let Some(bound) = entry.cutoff(reply.depth, selectivity, reply.alpha)
            && bound <= reply.alpha
        {
            return Some((-bound, child.square));
        }
    }
    None
}
