//! Stable discs on the four edges, where only the edge's own eight squares matter.

use std::sync::LazyLock;

use super::tables::line_flips;
use crate::board::Board;

pub(super) const FILE_A: u64 = 0x0101_0101_0101_0101;

/// By the mover's and the opponent's discs on an edge: those that no sequence of moves flips.
static STABLE: LazyLock<Box<[[u8; 256]; 256]>> = LazyLock::new(|| {
    let mut stable: Box<[[u8; 256]; 256]> = bytemuck::zeroed_box();
    // A move adds a bit to `filled`, so counting down meets every position after its successors.
    for filled in (0..=255u8).rev() {
        let subsets = std::iter::successors(Some(filled), |&set| Some(set.checked_sub(1)? & filled));
        for mover in subsets {
            let opponent = filled ^ mover;
            let mut safe = filled;
            // Any empty square may be played by either side, thanks to flips off the edge.
            for place in (0..8).filter(|place| filled >> place & 1 == 0) {
                for (own, other) in [(mover, opponent), (opponent, mover)] {
                    let flips = line_flips(own, other, place);
                    safe &=
                        !flips & stable[usize::from(own | flips | 1 << place)][usize::from(other ^ flips)];
                }
            }
            stable[usize::from(mover)][usize::from(opponent)] = safe;
        }
    }
    stable
});

/// The file `file` as a byte with one bit a rank.
#[inline(always)]
pub(super) fn pack_file(set: u64, file: usize) -> u8 {
    (((set >> file) & FILE_A).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
}

/// The inverse of [`pack_file`] for file a.
static UNPACKED: [u64; 256] = {
    let mut files = [0; 256];
    let mut packed = 1;
    while packed < 256 {
        files[packed] = files[packed >> 1] << 8 | packed as u64 & 1;
        packed += 1;
    }
    files
};

/// The mover's stable discs on the edges.
#[inline(always)]
pub(super) fn stable_edges(board: Board) -> u64 {
    let both = |file| u16::from_le_bytes([pack_file(board.opponent, file), pack_file(board.mover, file)]);
    stable_on_edges(board, [both(0), both(7)])
}

/// The same, given files a and h packed, each with the mover's discs in its high byte.
#[inline(always)]
pub(super) fn stable_on_edges(board: Board, [file_a, file_h]: [u16; 2]) -> u64 {
    let table = &**STABLE;
    let Board { mover, opponent } = board;
    let top = table[usize::from(mover as u8)][usize::from(opponent as u8)];
    let bottom = table[(mover >> 56) as usize][(opponent >> 56) as usize];
    let left = UNPACKED[usize::from(table.as_flattened()[usize::from(file_a)])];
    let right = UNPACKED[usize::from(table.as_flattened()[usize::from(file_h)])];
    mover & (u64::from(top) | u64::from(bottom) << 56 | left | right << 7)
}
