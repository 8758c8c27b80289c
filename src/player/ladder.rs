//! The constants of each level. `scripts/measure_levels.py` fits the temperatures and measures the
//! ratings; both have to be done again when the weights or the search change.

use super::level::Handicap;

const ALL: usize = usize::MAX;

const fn rung(depth: u32, temperature: f64, candidates: usize, greed: f64) -> Handicap {
    Handicap { depth, temperature, candidates, greed }
}

/// Levels 1 to 19.
pub(super) const LADDER: [Handicap; 19] = [
    rung(1, 209.0, ALL, 1.0),
    rung(1, 23.6, ALL, 0.9),
    rung(1, 13.0, ALL, 0.8),
    rung(1, 9.2, ALL, 0.7),
    rung(1, 6.9, ALL, 0.55),
    rung(1, 5.3, ALL, 0.4),
    rung(1, 4.1, ALL, 0.3),
    rung(1, 3.15, ALL, 0.2),
    rung(1, 2.35, ALL, 0.0),
    rung(2, 2.7, ALL, 0.0),
    rung(2, 2.0, ALL, 0.0),
    rung(2, 1.4, ALL, 0.0),
    rung(3, 1.78, ALL, 0.0),
    rung(3, 1.08, ALL, 0.0),
    rung(4, 1.05, ALL, 0.0),
    rung(6, 1.62, 3, 0.0),
    rung(11, 1.8, 3, 0.0),
    rung(14, 1.1, 3, 0.0),
    rung(18, 0.4, 3, 0.0),
];

/// The ratings of levels 1 to 20.
pub(super) const ELO: [u16; 20] = [
    176, 297, 458, 597, 763, 907, 1027, 1173, 1321, 1482, 1625, 1713, 1796, 1934, 2122, 2193, 2400, 2613,
    2794, 2985,
];
