//! Late move reductions: the less a move promises, the less deep it is searched at first.
//!
//! A reduced search that beats alpha is repeated at full depth, so a reduction can only overlook a
//! good move, never adopt a bad one.

use super::NullWindow;
use crate::board::Score;
use crate::board::kernels::Bitboard;
use crate::search::Tuning;
use crate::search::units::Value;

/// Reductions are added up in this many parts of a ply.
const PLY: i32 = 256;
/// About what a midgame move leaves.
const USUAL_REPLIES: i32 = 8;

/// Close to `PLY * log2(number)`, since a float's bits are close to its logarithm.
#[inline(always)]
fn log2(number: i32) -> i32 {
    ((number as f32).to_bits() >> 15) as i32 - 127 * PLY
}

/// The plies to take off move number `index`, from 0, whose evaluation lies `deficit` under alpha.
#[inline(always)]
pub(super) fn reduction(
    index: usize,
    deficit: Value,
    replies: Bitboard,
    window: NullWindow,
    tuning: &Tuning,
) -> u32 {
    if index == 0 {
        return 0;
    }
    let by_place = tuning.reduction_per_lateness * (log2(index as i32 + 1) - PLY)
        + tuning.reduction_per_depth * log2(window.depth as i32);
    let by_score = tuning.reduction_per_deficit * deficit.0 / Score::DISC;
    let by_replies = tuning.reduction_per_reply * (replies.len() as i32 - USUAL_REPLIES);
    let by_kind = match (window.on_pv, window.expect_cut) {
        (true, _) => tuning.reduction_on_pv,
        (false, true) => tuning.reduction_at_cut_node,
        (false, false) => 0,
    };
    let parts = tuning.reduction_base + by_score + by_replies + by_place / PLY + by_kind;
    (parts.max(0) / PLY).min(1 + window.depth as i32 * tuning.most_reduction / 1000) as u32
}
