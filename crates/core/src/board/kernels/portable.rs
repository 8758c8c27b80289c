//! Kernels in plain integer code.

use super::edges::{FILE_A, pack_file, stable_edges};
use super::tables::{BRACKETABLE, LAST_FLIPS, LINES, NEAR_END, RAYS, STEPS};
use super::{Bitboard, Cpu, HeldBoard, Kernels};
use crate::board::{Board, Square};

#[derive(Clone, Copy, Debug)]
pub struct Portable;

/// [`Kernels::beyond_runs`] along one of [`STEPS`].
#[inline(always)]
pub(super) fn beyond_runs_on(line: usize, board: Board) -> u64 {
    let (step, runs) = (STEPS[line], board.opponent & BRACKETABLE[line]);
    // A run is at most six discs: two single steps, then two double ones.
    let (mut up, mut down) = (runs & board.mover << step, runs & board.mover >> step);
    up |= runs & up << step;
    down |= runs & down >> step;
    let pairs = runs & runs << step;
    for _ in 0..2 {
        up |= pairs & up << (2 * step);
        down |= pairs >> step & down >> (2 * step);
    }
    up << step | down >> step
}

/// The flips along one of [`STEPS`].
#[inline(always)]
pub(super) fn flips_on(line: usize, board: Board, square: Square) -> u64 {
    let rays = &RAYS[square.index()];
    // The nearest square that is not the opponent's ends the run, and must be the mover's.
    let stops = rays.up[line] & !board.opponent;
    let bracket = stops & stops.wrapping_neg() & board.mover;
    let up = rays.up[line] & bracket.saturating_sub(1);

    let stops = rays.down[line] & !board.opponent;
    let bracket = (1 << (stops | 1).ilog2()) & stops & board.mover;
    up | rays.down[line] & bracket.wrapping_neg() << 1
}

impl Kernels for Portable {
    const CPU: Cpu = Cpu::Portable;
    type Held = u64;

    #[inline(always)]
    fn hold(self, set: Bitboard) -> u64 {
        set.0
    }

    #[inline(always)]
    fn release(self, set: u64) -> Bitboard {
        Bitboard(set)
    }

    #[inline(always)]
    fn toggle(self, set: u64, by: u64) -> u64 {
        set ^ by
    }

    #[inline(always)]
    fn beyond_runs(self, board: HeldBoard<Self>) -> Bitboard {
        let mut beyond_runs = 0;
        for line in 0..4 {
            beyond_runs |= beyond_runs_on(line, board.release(self));
        }
        Bitboard(beyond_runs)
    }

    #[inline(always)]
    fn held_flips(self, board: HeldBoard<Self>, square: Square) -> u64 {
        let mut flips = 0;
        for line in 0..4 {
            flips |= flips_on(line, board.release(self), square);
        }
        flips
    }

    #[inline(always)]
    fn last_flip_count(self, discs: u64, square: Square) -> i32 {
        let [across, _, diagonal, other_diagonal] = LINES[square.index()].0;
        let mut count = LAST_FLIPS[square.rank()][usize::from(pack_file(discs, square.file()))];
        for line in [across, diagonal, other_diagonal] {
            // These lines have one square a file, so adding up the ranks packs them.
            count += LAST_FLIPS[square.file()][((discs & line).wrapping_mul(FILE_A) >> 56) as usize];
        }
        count.into()
    }

    #[inline(always)]
    fn stable(self, board: Board) -> Bitboard {
        let mut full = [0; 4];
        for line in 0..4 {
            let (mut up, mut down) = (!board.empty_squares().0, !board.empty_squares().0);
            for (level, (top, bottom)) in NEAR_END[0].iter().zip(&NEAR_END[1]).enumerate() {
                up &= top[line] | up >> (STEPS[line] << level);
                down &= bottom[line] | down << (STEPS[line] << level);
            }
            full[line] = up & down;
        }
        // An inner disc is stable if each of its lines is full or has a stable friend beside it.
        let mut stable = stable_edges(board);
        loop {
            let mut held = board.mover & BRACKETABLE[2];
            for line in 0..4 {
                held &= full[line] | stable << STEPS[line] | stable >> STEPS[line];
            }
            if held & !stable == 0 {
                return Bitboard(stable);
            }
            stable |= held;
        }
    }
}
