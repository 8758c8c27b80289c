//! The last five empties: moves go in order of parity, with no list and no table.
//!
//! The five levels compile into one function, so that the board never leaves its vector registers.
//! Only a pass calls out.

use super::{NO_MOVE, odd_quadrants, stability_bound};
use crate::board::kernels::{Bitboard, HeldBoard, Kernels, per_isa};
use crate::board::{Board, Square};
use crate::search::units::{Units, WholeDiscs};

per_isa! {
    /// For any number of empties up to five.
    pub(super) fn solve_any<K: Kernels>(nodes: &mut u64, board: Board, alpha: WholeDiscs) -> WholeDiscs = by_empties
}

#[inline(always)]
fn by_empties<K: Kernels>(k: K, nodes: &mut u64, board: Board, alpha: WholeDiscs) -> WholeDiscs {
    let (held, empty) = (HeldBoard::new(k, board), board.empty_squares());
    match board.empties() {
        0 => WholeDiscs::final_score(board),
        1 => one(k, nodes, held.mover, empty.first(), alpha),
        2 => two::<K, false>(k, nodes, held, both(empty), alpha),
        3 => three(k, nodes, held, empty, alpha),
        4 => four(k, nodes, held, empty, alpha),
        _ => solve_five(k, nodes, board, alpha, k.moves(board), odd_quadrants(empty)),
    }
}

per_isa!(#[cold] fn after_pass<K: Kernels>(nodes: &mut u64, board: Board, alpha: WholeDiscs) -> WholeDiscs = pass);

#[inline(always)]
fn pass<K: Kernels>(k: K, nodes: &mut u64, board: Board, alpha: WholeDiscs) -> WholeDiscs {
    if k.moves(board.passed()).is_empty() {
        return WholeDiscs::final_score(board);
    }
    -solve_any(k, nodes, board.passed(), alpha.opposite_alpha())
}

/// Only the mover's discs are needed: every other square but `square` is the opponent's.
#[inline(always)]
fn one<K: Kernels>(k: K, nodes: &mut u64, discs: K::Held, square: Square, alpha: WholeDiscs) -> WholeDiscs {
    *nodes += 1;
    let without_square = 2 * k.release(discs).len() as i32 - 64;
    let flips = k.last_flip_count(discs, square);
    if flips != 0 {
        return Units(without_square + 2 * flips + 2);
    }
    let unplayed = Units(without_square + if without_square >= 0 { 2 } else { 0 });
    if unplayed <= alpha {
        return unplayed;
    }
    match k.last_flip_count(k.toggle(discs, k.hold(Bitboard::ALL)), square) {
        0 => unplayed,
        lost => Units(without_square - 2 * lost),
    }
}

per_isa! {
    fn two_after_pass<K: Kernels>(nodes: &mut u64, board: Board, empty: [Square; 2], alpha: WholeDiscs) -> WholeDiscs = pass_at_two
}

#[inline(always)]
fn pass_at_two<K: Kernels>(
    k: K,
    nodes: &mut u64,
    board: Board,
    empty: [Square; 2],
    alpha: WholeDiscs,
) -> WholeDiscs {
    -two::<K, true>(k, nodes, HeldBoard::new(k, board.passed()), empty, alpha.opposite_alpha())
}

#[inline(always)]
fn two<K: Kernels, const PASSED: bool>(
    k: K,
    nodes: &mut u64,
    board: HeldBoard<K>,
    [first, second]: [Square; 2],
    alpha: WholeDiscs,
) -> WholeDiscs {
    *nodes += 1;
    let mut best = NO_MOVE;
    let flips = k.held_flips(board, first);
    if !k.release(flips).is_empty() {
        best = -one(k, nodes, k.toggle(board.opponent, flips), second, alpha.opposite_alpha());
        if best > alpha {
            return best;
        }
    }
    let flips = k.held_flips(board, second);
    if !k.release(flips).is_empty() {
        best.max(-one(k, nodes, k.toggle(board.opponent, flips), first, alpha.opposite_alpha()))
    } else if best != NO_MOVE {
        best
    } else if PASSED {
        WholeDiscs::final_score(board.release(k))
    } else {
        two_after_pass(k, nodes, board.release(k), [first, second], alpha)
    }
}

/// So few squares are tried directly, with no move generation.
#[inline(always)]
fn three<K: Kernels>(
    k: K,
    nodes: &mut u64,
    board: HeldBoard<K>,
    empty: Bitboard,
    alpha: WholeDiscs,
) -> WholeDiscs {
    *nodes += 1;
    let a = prefer(empty, isolated(empty)).first();
    let [b, c] = both(empty ^ a.into());
    // Not a loop, which the optimiser would leave rolled up, with the squares in memory.
    let mut best = first_of_three(k, nodes, board, [a, b, c], k.held_flips(board, a), alpha);
    if best > alpha {
        return best;
    }
    // If the first did not cut, both others will probably be needed, so neither waits for the other.
    let flips = [k.held_flips(board, b), k.held_flips(board, c)];
    best = best.max(first_of_three(k, nodes, board, [b, a, c], flips[0], alpha));
    if best > alpha {
        return best;
    }
    best = best.max(first_of_three(k, nodes, board, [c, a, b], flips[1], alpha));
    if best == NO_MOVE { after_pass(k, nodes, board.release(k), alpha) } else { best }
}

/// The bound for the move on the first square, which turns `flips`, or [`NO_MOVE`] if it is illegal.
#[inline(always)]
fn first_of_three<K: Kernels>(
    k: K,
    nodes: &mut u64,
    board: HeldBoard<K>,
    [square, others @ ..]: [Square; 3],
    flips: K::Held,
    alpha: WholeDiscs,
) -> WholeDiscs {
    if k.release(flips).is_empty() {
        return NO_MOVE;
    }
    -two::<K, false>(k, nodes, board.after(k, square, flips), others, alpha.opposite_alpha())
}

#[inline(always)]
fn four<K: Kernels>(
    k: K,
    nodes: &mut u64,
    board: HeldBoard<K>,
    empty: Bitboard,
    alpha: WholeDiscs,
) -> WholeDiscs {
    *nodes += 1;
    let mut moves = k.beyond_runs(board) & empty;
    if moves.is_empty() {
        return after_pass(k, nodes, board.release(k), alpha);
    }
    if let Some(bound) = stability_bound(k, board.release(k), alpha, 4) {
        return bound;
    }
    let (lone, mut best) = (isolated(empty), NO_MOVE);
    loop {
        let square = prefer(prefer(moves, lone), Bitboard::CORNERS).first();
        moves.remove(square);
        best =
            best.max(-three(k, nodes, board.play(k, square), empty ^ square.into(), alpha.opposite_alpha()));
        if best > alpha || moves.is_empty() {
            return best;
        }
    }
}

per_isa! {
    /// With the mover's `moves`, and the quadrants that have an `odd` number of empties.
    pub(super) fn solve_five<K: Kernels>(nodes: &mut u64, board: Board, alpha: WholeDiscs, moves: Bitboard, odd: Bitboard) -> WholeDiscs = five
}

#[inline(always)]
fn five<K: Kernels>(
    k: K,
    nodes: &mut u64,
    board: Board,
    alpha: WholeDiscs,
    mut moves: Bitboard,
    odd: Bitboard,
) -> WholeDiscs {
    *nodes += 1;
    if moves.is_empty() {
        return after_pass(k, nodes, board, alpha);
    }
    if let Some(bound) = stability_bound(k, board, alpha, 5) {
        return bound;
    }
    let (empty, board) = (board.empty_squares(), HeldBoard::new(k, board));
    let (lone, mut best) = (isolated(empty), NO_MOVE);
    loop {
        let square = prefer(prefer(prefer(moves, lone), odd), Bitboard::CORNERS).first();
        moves.remove(square);
        best =
            best.max(-four(k, nodes, board.play(k, square), empty ^ square.into(), alpha.opposite_alpha()));
        if best > alpha || moves.is_empty() {
            return best;
        }
    }
}

#[inline(always)]
fn both(pair: Bitboard) -> [Square; 2] {
    [pair.first(), pair.without_first().first()]
}

/// The empties that touch no other. Playing one leaves the opponent no answer beside it.
#[inline(always)]
fn isolated(empty: Bitboard) -> Bitboard {
    empty & !empty.adjacent()
}

/// `set` narrowed to `preferred`, unless that leaves nothing.
#[inline(always)]
fn prefer(set: Bitboard, preferred: Bitboard) -> Bitboard {
    std::hint::select_unpredictable(!(set & preferred).is_empty(), set & preferred, set)
}
