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
#[inline(always)]
fn unpack_file(packed: u8) -> u64 {
    let one_bit_a_rank = (u64::from(packed) * FILE_A) & 0x8040_2010_0804_0201;
    ((one_bit_a_rank + 0x7f7f_7f7f_7f7f_7f7f) >> 7) & FILE_A
}

/// The mover's stable discs on the edges.
#[inline(always)]
pub(super) fn stable_edges(board: Board) -> u64 {
    let table = &**STABLE;
    let Board { mover, opponent } = board;
    let top = table[usize::from(mover as u8)][usize::from(opponent as u8)];
    let bottom = table[(mover >> 56) as usize][(opponent >> 56) as usize];
    let left = table[usize::from(pack_file(mover, 0))][usize::from(pack_file(opponent, 0))];
    let right = table[usize::from(pack_file(mover, 7))][usize::from(pack_file(opponent, 7))];
    mover & (u64::from(top) | u64::from(bottom) << 56 | unpack_file(left) | unpack_file(right) << 7)
}
