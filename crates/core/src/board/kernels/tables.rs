//! Masks and counts that all kernels share, computed at compile time.

/// The distance in bits between neighbours along a rank, a file and the two diagonals.
pub(super) const STEPS: [u32; 4] = [1, 8, 9, 7];

const INNER_FILES: u64 = 0x7e7e_7e7e_7e7e_7e7e;
const INNER_RANKS: u64 = 0x00ff_ffff_ffff_ff00;
/// Squares with a neighbour on both sides, for each of [`STEPS`]. Only they can flip that way.
pub(super) const BRACKETABLE: [u64; 4] =
    [INNER_FILES, INNER_RANKS, INNER_FILES & INNER_RANKS, INNER_FILES & INNER_RANKS];

/// The eight rays from a square, in the order of [`STEPS`]. They fill one cache line.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Rays {
    /// Towards higher bits.
    pub up: [u64; 4],
    /// Towards lower bits.
    pub down: [u64; 4],
}

const fn ray(square: usize, right: i32, down: i32) -> u64 {
    let (mut file, mut rank) = (square as i32 % 8 + right, square as i32 / 8 + down);
    let mut ray = 0;
    while 0 <= file && file < 8 && 0 <= rank && rank < 8 {
        ray |= 1 << (rank * 8 + file);
        file += right;
        rank += down;
    }
    ray
}

pub(super) static RAYS: [Rays; 64] = {
    let mut rays = [Rays { up: [0; 4], down: [0; 4] }; 64];
    let mut s = 0;
    while s < 64 {
        rays[s].up = [ray(s, 1, 0), ray(s, 0, 1), ray(s, 1, 1), ray(s, -1, 1)];
        rays[s].down = [ray(s, -1, 0), ray(s, 0, -1), ray(s, -1, -1), ray(s, 1, -1)];
        s += 1;
    }
    rays
};

/// Each square alone. A vector is filled from memory in one instruction, and from a register in two.
pub(super) static BITS: [u64; 64] = {
    let mut bits = [0; 64];
    let mut s = 0;
    while s < 64 {
        bits[s] = 1 << s;
        s += 1;
    }
    bits
};

/// The four lines through a square, without the square.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(super) struct Lines(pub [u64; 4]);

pub(super) static LINES: [Lines; 64] = {
    let mut lines = [Lines([0; 4]); 64];
    let mut s = 0;
    while s < 64 * 4 {
        lines[s / 4].0[s % 4] = RAYS[s / 4].up[s % 4] | RAYS[s / 4].down[s % 4];
        s += 1;
    }
    lines
};

/// The discs turned on a line of eight by a move at `place`.
pub(super) const fn line_flips(mover: u8, opponent: u8, place: u32) -> u8 {
    let (mover, opponent) = (mover as u32, opponent as u32);
    let mut flips = 0;
    let above = (opponent >> (place + 1)).trailing_ones();
    if mover >> (place + 1 + above) & 1 != 0 {
        flips |= ((1 << above) - 1) << (place + 1);
    }
    let below = (opponent << 24 << (8 - place)).leading_ones();
    if below < place && mover >> (place - below - 1) & 1 != 0 {
        flips |= ((1 << below) - 1) << (place - below);
    }
    flips as u8
}

/// By place on a line and by the mover's discs on it: how many flip if the rest are the opponent's.
/// A short diagonal fits too, since its missing squares bracket nothing.
pub(super) static LAST_FLIPS: [[u8; 256]; 8] = {
    let mut counts = [[0; 256]; 8];
    let mut index = 0;
    while index < 8 * 256 {
        let (place, mover) = (index / 256, index as u8);
        counts[place][mover as usize] = line_flips(mover, !mover, place as u32).count_ones() as u8;
        index += 1;
    }
    counts
};

/// The flips of a last move, from the mover's discs on its file and diagonals with one bit a rank.
#[inline(always)]
pub(super) fn last_flips_by_rank(discs: u64, square: crate::board::Square, lines: [u8; 3]) -> i32 {
    let across = LAST_FLIPS[square.file()][usize::from((discs >> (square.index() & 56)) as u8)];
    let by_line = &LAST_FLIPS[square.rank()];
    let [file, diagonal, other_diagonal] = lines;
    i32::from(across)
        + i32::from(by_line[usize::from(file)])
        + i32::from(by_line[usize::from(diagonal)])
        + i32::from(by_line[usize::from(other_diagonal)])
}

/// For each of [`STEPS`], the squares within 1, 2 and 4 steps of the end of their line:
/// first going up, then going down.
pub(super) const NEAR_END: [[[u64; 4]; 3]; 2] = {
    let mut near = [[[0; 4]; 3]; 2];
    let mut index = 0;
    while index < 64 * 4 * 3 {
        let (square, line, level) = (index % 64, index / 64 % 4, index / 256);
        if RAYS[square].up[line].count_ones() < 1 << level {
            near[0][level][line] |= 1 << square;
        }
        if RAYS[square].down[line].count_ones() < 1 << level {
            near[1][level][line] |= 1 << square;
        }
        index += 1;
    }
    near
};
