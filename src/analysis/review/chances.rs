//! What a score is worth in a game between people.
//!
//! ```text
//! chances = 1 / (1 + exp(-score / spread))
//! spread  = WIDEST_SPREAD * (1 - exp(-(empties / NARROWING_EMPTIES) ^ NARROWING_POWER))
//! ```
//!
//! A lead is about as safe at move 10 as at move 40, since most discs are lost in the ending. It grows
//! safer only over the last twenty empties.
//!
//! `scripts/fit_chances.py` fitted the constants to the 2,010 tournament games of 2025 in the WTHOR
//! database of the Fédération Française d'Othello.

use crate::analysis::Discs;

/// In discs.
const WIDEST_SPREAD: f64 = 8.16;
const NARROWING_EMPTIES: f64 = 10.67;
const NARROWING_POWER: f64 = 1.96;

/// The share of the points that a side with this score goes on to take, where a draw is half a point.
/// It is in per cent, to one decimal.
pub(crate) fn winning_chances(score: Discs, empties: u32) -> f64 {
    if score == Discs::ZERO {
        return 50.0;
    }
    let narrowing = libm::exp(-libm::pow(f64::from(empties) / NARROWING_EMPTIES, NARROWING_POWER));
    let spread = WIDEST_SPREAD * (1.0 - narrowing);
    (1000.0 / (1.0 + libm::exp(-score.to_f64() / spread))).round() / 10.0
}
