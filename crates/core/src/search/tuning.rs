//! The fitted constants of the search.
//!
//! The fields of [`Tuning`] can be set with `--set NAME=VALUE`, so that `flank tune` can fit them by games
//! and `flank bench` can count their cost. `scripts/fit_ordering.py` fits those of the solver, for time.
//! The values here are the ones that run: a user's weights file may override some, but the built-in
//! weights override none. The constants in [`stability`] are compiled into a table, and cannot be set.

use std::ops::RangeInclusive;

use crate::eval::Weights;

/// A `--set` that names no constant, or gives one a value that it cannot have.
#[derive(Debug, thiserror::Error)]
pub enum TuningError {
    #[error("the search has no constant {0:?}; `flank bench --constants` lists them")]
    Name(String),
    #[error("{name} must be a whole number from {} to {}, not {given:?}", range.start(), range.end())]
    Value { name: &'static str, range: RangeInclusive<i32>, given: String },
}

/// One constant's name, range and place in [`Tuning`].
pub struct Constant {
    pub name: &'static str,
    pub range: RangeInclusive<i32>,
    field: fn(&mut Tuning) -> &mut i32,
}

/// Declares [`Tuning`] from lines of `name = default, range;`.
macro_rules! constants {
    ($($(#[$doc:meta])* $name:ident = $default:expr, $range:expr;)*) => {
        /// Scores are in 1/128 of a disc unless a name or comment says otherwise.
        #[derive(Clone, Debug, PartialEq)]
        pub struct Tuning {
            $($(#[$doc])* pub(super) $name: i32,)*
        }

        impl Default for Tuning {
            fn default() -> Self {
                Self::DEFAULT
            }
        }

        impl Tuning {
            pub(super) const DEFAULT: Self = Self { $($name: $default,)* };
            pub const CONSTANTS: &[Constant] =
                &[$(Constant { name: stringify!($name), range: $range, field: |tuning| &mut tuning.$name },)*];
        }
    };
}

constants! {
    /// Half the width of the first aspiration window of a midgame iteration.
    aspiration = 180, 16..=2048;

    // Late move reductions, which are added up in 256ths of a ply.
    /// The reduction of a move before the terms below are added.
    reduction_base = -330, -1024..=1024;
    /// Added for each disc by which the move is evaluated under alpha.
    reduction_per_deficit = 33, 0..=256;
    /// Added for each doubling of the move's place in the order.
    reduction_per_lateness = 285, 0..=512;
    /// Added for each doubling of the depth.
    reduction_per_depth = 157, 0..=512;
    /// Added for each reply to the move beyond the usual number.
    reduction_per_reply = 12, -64..=128;
    /// Added at an expected cut node, whose first move has failed.
    reduction_at_cut_node = 140, -256..=1024;
    /// Added instead at a node of the principal variation.
    reduction_on_pv = -48, -1024..=256;
    /// A move loses at most one ply and this many thousandths of the depth.
    most_reduction = 400, 0..=1000;

    // The fringe. Shares and rates are in 256ths.
    /// The greatest depth at which moves are evaluated only as their turn comes.
    fringe_depth = 6, 2..=24;
    /// The least depth at which a fringe node uses the table.
    table_depth = 3, 2..=12;
    /// The weight of a node's own evaluation against a search of one ply, which weighs 256.
    anchor_weight = 114, 0..=512;
    /// `weight = anchor_weight - anchor_fade * (depth - 1)`, but never below 0.
    anchor_fade = 40, 0..=128;
    /// How far a move may be expected under alpha and still be evaluated, at the last ply.
    futility_margin = 540, 0..=9000;
    /// Added to the futility margin for each further ply of depth.
    futility_margin_per_ply = 435, 0..=2000;
    /// The share of the shortfall (the node's evaluation less its best move's so far) added to the margin.
    futility_per_shortfall = 127, 0..=1024;
    /// A move evaluated this far above alpha is searched before any other is evaluated.
    search_at_once_lead = 677, -2000..=4000;
    /// A move with less lead waits for those whose guess is above its value less this.
    requeue_penalty = 492, -1000..=4000;
    /// The moves whose guess is within this of the best guess are evaluated together with it…
    batch_gap = 1000, -2000..=4000;
    /// …plus this share of how far the best guess is under alpha…
    batch_gap_per_deficit = 128, 0..=1024;
    /// …plus this once a move has been searched in vain.
    batch_gap_after_failure = 1000, 0..=4000;
    /// Takes the place of `batch_gap` at the last ply.
    last_batch_gap = 400, -2000..=4000;
    /// Takes the place of `batch_gap_per_deficit` at the last ply.
    last_batch_gap_per_deficit = 256, 0..=1024;
    /// A midgame node is solved with up to this many thousandths of an empty…
    solved_empties = 6000, 0..=12000;
    /// …plus this many for each ply of its depth.
    solved_empties_per_ply = 500, 0..=4000;

    // The policy, also in 256ths.
    /// Gains are counted from this share of the way from alpha to the node's evaluation.
    gain_origin = 235, 0..=256;
    /// The weight of a local move's own average gain; the rest goes to its square's average.
    gain_trust = 196, 0..=256;
    /// The weight of the square's average gain, for a local move that has not been seen.
    square_gain_trust = 162, 0..=256;
    /// The bonus of a local move that has not been seen, since it might be anything.
    unknown_gain = 468, -1024..=2048;
    /// The share of each new gain in a local move's average.
    gain_rate = 120, 0..=256;
    /// The share of each new gain in a square's average.
    square_gain_rate = 64, 0..=256;

    // ProbCut. Scales are in thousandths, and multiply the calibrated standard deviation.
    /// The scale of a midgame margin at depth 0.
    margin_scale = 640, 0..=4000;
    /// Added to `margin_scale` for each ply of depth: a mistake near the root is likelier to change the move.
    margin_scale_per_ply = 35, 0..=200;
    /// The scale of a margin in a selective solve.
    solve_margin_scale = 1100, 0..=4000;
    /// A further scale for pruning by the bare evaluation, whose errors have heavier tails.
    static_margin_scale = 2120, 0..=4000;
    /// Added to `static_margin_scale` for each ply of depth.
    static_margin_scale_per_ply = 110, 0..=400;
    /// Takes the place of `static_margin_scale` in a selective solve.
    solve_static_margin_scale = 1200, 0..=4000;
    /// A further scale for a midgame fail-low, which one overlooked good move would undo.
    fail_low_margin_scale = 1340, 0..=4000;
    /// The depth of a midgame probe, in thousandths of the node's depth.
    probe_depth_share = 510, 0..=800;
    /// A midgame probe is tried only if the evaluation clears this many thousandths of its margin.
    probe_gate = 1220, -2000..=2000;
    /// Takes the place of `probe_gate` in a selective solve.
    solve_probe_gate = 400, -2000..=2000;
    /// The thousandths of its lead over alpha that a node claims when its evaluation prunes it.
    claimed_lead = 260, 0..=1000;

    // Threads in the midgame.
    /// The first move of an expected cut node is put off if this many threads are below it. Any other is put off for one.
    first_crowd = 2, 1..=64;
    /// With this many threads below the first move of a PV node, the next one tests the other moves ahead.
    pv_crowd = 4, 1..=64;
    /// The least depth at which it does.
    scout_ahead_depth = 5, 2..=64;

    // The confidence that a selective solve states, which changes no search. `scripts/fit_confidence.py` fits it.
    /// In thousandths: the logarithm of the odds that the score is exact, at 20 empties with cuts at 73 %.
    log_odds_exact = 2021, -5000..=5000;
    /// Added to the log-odds with cuts at 87 % or more.
    log_odds_of_87 = 338, 0..=5000;
    /// Added to the log-odds with cuts at 95 % or more.
    log_odds_of_95 = 532, 0..=5000;
    /// Added to the log-odds with cuts at 99 %.
    log_odds_of_99 = 1233, 0..=5000;
    /// The odds fall with this power of the number of empties.
    log_odds_decay = 3005, 0..=20000;

    // Ordering in the midgame.
    /// Taken off a move's evaluation for each reply, and twice for a reply on a corner.
    reply_penalty = 23, 0..=512;
    /// `plies of the ordering search = min(depth / depth_per_ordering_ply, 2)`.
    depth_per_ordering_ply = 16, 3..=64;
    /// A move evaluated this far under alpha gets no ordering search.
    hopeless_deficit = 1536, 0..=8192;
    /// How far the window of an ordering search reaches below alpha.
    ordering_window_below = 1024, 1..=8192;
    /// How far the window of an ordering search reaches above alpha.
    ordering_window_above = 2048, 1..=8192;

    // The iterations of a solve that will run to its end. They find a guess at the score, and good first moves.
    /// The depth of the last estimate, in thousandths of the empties beyond 12…
    guess_depth_share = 750, 0..=1000;
    /// …but no less than this.
    least_guess_depth = 5, 1..=13;
    /// From this many empties a selective solve comes before the exact one.
    one_selective_empties = 17, 14..=64;
    /// From this many, two do.
    two_selective_empties = 21, 14..=64;
    /// From this many, three do.
    three_selective_empties = 28, 14..=64;
    /// With no selective solve, the first window takes in this many scores on each side of the estimate.
    estimate_slack = 1, 0..=32;
    /// The table has room for 2 to the power `empties - this` entries before a proof begins.
    proof_table_empties = 4, 0..=40;

    // Ordering in a solve. A proof's cost is a logarithm: 256 more means twice the nodes.
    /// A node evaluated this many discs under alpha orders its moves by their replies alone.
    replies_only_deficit = 20, 0..=128;
    /// A node evaluated this many discs under alpha evaluates its moves, but searches none to order them.
    static_only_deficit = 7, 0..=128;
    /// From this many empties, a close node is still ordered by the evaluation and kept in the table.
    close_empties = 11, 7..=13;
    /// A node is close if it is evaluated within this many discs of alpha.
    close_lead = 30, 0..=128;
    /// The cost of each reply.
    cost_per_reply = 74, 0..=256;
    /// How much less each of the first three replies costs.
    early_reply_discount = 24, 0..=256;
    /// The cost of leaving no reply, after which the prover must find another good move.
    cost_of_no_reply = 80, 0..=512;
    /// The cost of each of the prover's discs off the edges that touches an empty square.
    cost_per_exposed_disc = 16, 0..=64;
    /// The cost of each empty square beside the prover's discs, where a reply may appear later.
    cost_per_frontier_square = 20, 0..=64;
    /// The cost saved by each of the prover's own moves.
    saving_per_own_move = 12, 0..=64;
    /// The cost saved by each disc of evaluated lead.
    saving_per_disc = 25, 0..=64;
    /// The lead, in discs, from which a move is taken to refute for certain.
    safe_lead = 9, 0..=32;
    /// The cost of each disc by which the lead falls short of `safe_lead`.
    cost_per_unsafe_disc = 32, 0..=128;
    /// The cost of a pass, where a reply would have led on to the next round.
    cost_of_pass = 200, 0..=1024;
    /// From this many empties, the close rivals get a search for the size of their proofs.
    proof_search_empties = 18, 13..=64;
    /// Empties per extra two plies of the proof-size search.
    empties_per_round = 5, 1..=64;
    /// A rival is close if its static cost is within this of the least…
    rival_gap = 100, 0..=1024;
    /// …plus this for each pair of plies that will be searched.
    rival_gap_per_round = 60, 0..=512;
    /// A rival's search ends once it costs this much more than the cheapest so far.
    abandon_gap = 80, 0..=1024;
    /// A second answer to a reply is followed too if its static cost is within this of the first's.
    second_answer_gap = 100, 0..=1024;

    // The sweep.
    /// The fewest empties at which a hopeless node is swept.
    sweep_least_empties = 10, 6..=17;
    /// The most empties at which it is.
    sweep_most_empties = 15, 6..=16;
    /// A node of 12 empties is hopeless if it is evaluated this far under alpha…
    sweep_deficit = 2250, -2000..=16384;
    /// …plus this for each further empty.
    sweep_deficit_per_empty = 450, 0..=2048;
    /// The cost of a move that leaves no reply. Each reply costs 8, and each weak square 1.
    sweep_cost_pass = 12, 0..=64;
    /// The cost of leaving any reply on a corner.
    sweep_cost_corner_reply = 14, 0..=64;
    /// The cost of leaving any reply with no empty neighbour.
    sweep_cost_isolated_reply = 5, 0..=64;
    /// The cost of playing off the edges.
    sweep_cost_inner_square = 2, 0..=64;
    /// How much more a move diagonally next to a corner costs.
    sweep_cost_x_square = 3, 0..=64;

    // Ordering by replies, at 6 to 12 empties. Each reply costs 16, and the cheapest move goes first.
    /// The cost of leaving no reply. A pass is no gift: the mover must find another good move.
    late_pass = 24, 0..=64;
    /// How much more a reply on a corner costs.
    late_corner_reply = 13, 0..=64;
    /// How much more a reply with no empty neighbour costs, which leaves no answer beside it.
    late_isolated_reply = 5, 0..=64;
    /// The cost of playing in a quadrant with an even number of empties.
    late_even_quadrant = 4, 0..=64;
    /// The cost of playing anywhere but in a corner.
    late_no_corner = 7, 0..=64;
    /// The cost of playing diagonally next to a corner.
    late_x_square = 2, 0..=64;
    /// The cost of each of the mover's discs beside an empty square, from where it may be flipped.
    late_exposed_disc = 2, 0..=16;
    /// The cost of each empty square beside the mover's discs.
    late_frontier_square = 2, 0..=32;

    // The clock. Factors are in thousandths.
    /// The moves are planned up to the one whose exact solve would take this share of the clock.
    solve_fits_within = 700, 10..=4000;
    /// The extra time of the last move before the solve, as a multiple of an opening move's time.
    late_time = 5000, 0..=20000;
    /// In empties: `extra time = late_time * 0.5^(empties until the solve / late_time_half_life)`.
    late_time_half_life = 8000, 1000..=30000;
    /// The time kept for the solve and the moves after it, as a multiple of the preceding move's time.
    solve_shares = 1200, 1000..=6000;
    /// A new iteration begins only within this share of the move's target time…
    start_iteration_within = 150, 0..=2000;
    /// …plus this times the contest, which is the share of nodes spent on the best move's rivals…
    start_iteration_per_contest = 2000, 0..=4000;
    /// …plus this share for each unit of instability.
    start_iteration_per_instability = 1100, 0..=2000;
    /// An iteration is stopped at this multiple of the target time, plus the instability.
    stop_iteration_at = 2600, 1000..=8000;
    /// An iteration whose best move fails low may go on to this multiple of the target time.
    stop_fail_low_at = 5000, 1000..=8000;
    /// The share of the contest that stems from earlier iterations.
    contest_kept = 250, 0..=950;
    /// Added to the instability when the best move changes.
    instability_of_new_move = 600, 0..=3000;
    /// Added to the instability when the score drops by over two discs.
    instability_of_drop = 300, 0..=3000;
    /// The share of the instability that is left after each iteration.
    instability_kept = 600, 0..=950;
}

impl Tuning {
    /// The defaults, overridden by any constants that `weights` store.
    pub fn of(weights: &Weights) -> Self {
        let mut tuning = Self::default();
        for (name, value) in weights.constants.lines().filter_map(|line| line.split_once('=')) {
            // Weights outlive the search that they were tuned for, and must still load.
            if let Err(error) = tuning.set(name, value) {
                log::warn!("a constant stored with the weights is left out: {error}");
            }
        }
        tuning
    }

    /// The constants that differ from the defaults, as weights store them.
    pub fn changes(&self) -> String {
        let changed =
            self.values().zip(Self::DEFAULT.values()).filter(|((_, value), (_, usual))| value != usual);
        changed.map(|((constant, value), _)| format!("{}={value}\n", constant.name)).collect()
    }

    fn constant(name: &str) -> Option<&'static Constant> {
        Self::CONSTANTS.iter().find(|constant| constant.name == name)
    }

    pub fn values(&self) -> impl Iterator<Item = (&'static Constant, i32)> {
        let mut copy = self.clone();
        Self::CONSTANTS.iter().map(move |constant| (constant, *(constant.field)(&mut copy)))
    }

    pub fn set(&mut self, name: &str, value: &str) -> Result<(), TuningError> {
        let Constant { name, range, field } =
            Self::constant(name).ok_or_else(|| TuningError::Name(name.into()))?;
        let number = value.parse().ok().filter(|number| range.contains(number));
        *field(self) =
            number.ok_or_else(|| TuningError::Value { name, range: range.clone(), given: value.into() })?;
        Ok(())
    }
}

/// When to count stable discs. Counting is slow, so it is done only where it is likely to cut.
pub(super) mod stability {
    /// The opponent's discs must outweigh the stable ones needed by this score…
    pub const SURPLUS: i32 = 4;
    /// …and by this much more for each empty square, since early discs are seldom stable.
    pub const SURPLUS_PER_EMPTY: i32 = 3;
    /// Alpha must be at least this, plus two discs for each empty square.
    pub const LEAST_ALPHA: i32 = -8;
    /// Below this alpha, the stable discs after a single move often suffice, so children are tested.
    pub const CHILD_ALPHA: i32 = -36;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_weights_override_no_constant() {
        assert_eq!(Weights::built_in().unwrap().constants, "");
    }

    #[test]
    fn a_constant_takes_only_the_values_in_its_range() {
        let mut tuning = Tuning::default();
        assert!(tuning.values().all(|(known, value)| known.range.contains(&value)));
        tuning.set("aspiration", "16").unwrap();
        for (name, value) in [("aspiration", "15"), ("aspiration", "wide"), ("perspiration", "16")] {
            assert!(tuning.set(name, value).unwrap_err().to_string().contains(name));
        }
        assert_eq!(tuning, Tuning { aspiration: 16, ..Tuning::default() });
    }
}
