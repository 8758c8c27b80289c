//! What a move changes, and how a bad one differs from the best.

use super::counted;
use super::facts::{SideFacts, SquareSet, c_squares, region_of, x_squares};
use crate::board::{CORNERS, Move, Position, Square};

/// In a larger region it is too early to say who will play last.
const LARGEST_PARITY_REGION: u32 = 8;
/// A smaller difference in moves, frontier or stable discs is not worth a mention.
const NOTABLE_DIFFERENCE: i32 = 2;
const MOST_REASONS: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    EndsGame,
    TakesCorner,
    /// The opponent can now take these corners, and could not before.
    GivesUpCorner(SquareSet),
    /// The opponent could already take these corners, and still can.
    LeavesCorner(SquareSet),
    ForcesPass,
    LastOfRegion,
    /// It is played in a small even region, and the opponent can answer there.
    OpensEvenRegion,
    XSquare,
    CSquare,
}

impl Effect {
    /// The name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::EndsGame => "ends_game",
            Self::TakesCorner => "takes_corner",
            Self::GivesUpCorner(_) => "gives_up_corner",
            Self::LeavesCorner(_) => "leaves_corner",
            Self::ForcesPass => "forces_pass",
            Self::LastOfRegion => "last_of_region",
            Self::OpensEvenRegion => "opens_even_region",
            Self::XSquare => "x_square",
            Self::CSquare => "c_square",
        }
    }

    /// A phrase whose subject is the move.
    pub fn phrase(self) -> String {
        let corners = |set: SquareSet| {
            format!(
                "corner{} {}",
                if set.count() == 1 { "" } else { "s" },
                set.to_string().replace(' ', " and ")
            )
        };
        match self {
            Self::EndsGame => "ends the game".into(),
            Self::TakesCorner => "takes a corner".into(),
            Self::GivesUpCorner(set) => format!("gives up {}", corners(set)),
            Self::LeavesCorner(set) => format!("leaves {} open", corners(set)),
            Self::ForcesPass => "forces a pass".into(),
            Self::LastOfRegion => "takes the last move of a region".into(),
            Self::OpensEvenRegion => "plays first in an even region".into(),
            Self::XSquare => "plays an X-square".into(),
            Self::CSquare => "plays a C-square".into(),
        }
    }

    fn is_usually_good(self) -> bool {
        matches!(self, Self::TakesCorner | Self::ForcesPass | Self::LastOfRegion)
    }
}

/// What one move does.
pub(crate) struct Change {
    pub effects: Vec<Effect>,
    pub flips: u32,
    /// The opponent's moves afterwards.
    pub replies: u32,
    /// The rise in the mover's frontier discs.
    pub frontier: i32,
    /// The rise in the mover's stable discs.
    pub stable: i32,
}

impl Change {
    /// `played` must be legal.
    pub fn of(position: &Position, played: Move) -> Self {
        let board = position.board();
        let after = played.square().map_or(board.passed(), |square| board.play(square));
        let (was, is) = (SideFacts::of_mover(board), SideFacts::of_mover(after.passed()));
        Self {
            effects: played.square().map(|square| effects(position, square)).unwrap_or_default(),
            flips: (is.discs - was.discs).saturating_sub(1),
            replies: after.moves().count_ones(),
            frontier: is.frontier as i32 - was.frontier as i32,
            stable: is.stable as i32 - was.stable as i32,
        }
    }
}

fn effects(position: &Position, square: Square) -> Vec<Effect> {
    let (board, bit) = (position.board(), square.bit());
    let after = board.play(square);
    let (threatened, open) = (board.passed().moves() & CORNERS, after.moves() & CORNERS);
    let region = region_of(bit, board.empty());
    let is_small_and_even =
        region.count_ones().is_multiple_of(2) && region.count_ones() <= LARGEST_PARITY_REGION;
    [
        (after.is_over(), Effect::EndsGame),
        (bit & CORNERS != 0, Effect::TakesCorner),
        (open & !threatened != 0, Effect::GivesUpCorner(SquareSet(open & !threatened))),
        (open & threatened != 0, Effect::LeavesCorner(SquareSet(open & threatened))),
        (after.moves() == 0 && !after.is_over(), Effect::ForcesPass),
        (region == bit, Effect::LastOfRegion),
        (is_small_and_even && after.moves() & region != 0, Effect::OpensEvenRegion),
        (bit & x_squares(board) != 0, Effect::XSquare),
        (bit & c_squares(board) != 0, Effect::CSquare),
    ]
    .into_iter()
    .filter_map(|(holds, effect)| holds.then_some(effect))
    .collect()
}

/// The most telling facts in which `played` is worse than `best`, as a sentence without its stop.
/// They are true of the board, but only the search knows whether they are what cost the discs.
pub(crate) fn contrast(position: &Position, played: Move, best: Move) -> Option<String> {
    let (bad, good) = (Change::of(position, played), Change::of(position, best));
    let only_in = |one: &Change, other: &Change| -> Vec<Effect> {
        one.effects.iter().copied().filter(|effect| !other.effects.contains(effect)).collect()
    };
    let harms = only_in(&bad, &good).into_iter().filter(|effect| !effect.is_usually_good());
    let gains = only_in(&good, &bad).into_iter().filter(|effect| effect.is_usually_good());
    let mut did: Vec<_> = harms.map(Effect::phrase).take(MOST_REASONS).collect();
    let mut missed: Vec<_> = gains.map(Effect::phrase).take(MOST_REASONS).collect();

    let opponent = position.side_to_move().other().title();
    let wants_more = |did: &[String], missed: &[String]| did.len() + missed.len() < MOST_REASONS;
    if wants_more(&did, &missed) && bad.replies as i32 - good.replies as i32 >= NOTABLE_DIFFERENCE {
        did.push(format!("leaves {opponent} {} rather than {}", counted(bad.replies, "move"), good.replies));
    }
    if wants_more(&did, &missed) && good.stable - bad.stable >= NOTABLE_DIFFERENCE {
        missed.push(format!("makes {} more discs stable", good.stable - bad.stable));
    }
    if wants_more(&did, &missed) && bad.frontier - good.frontier >= NOTABLE_DIFFERENCE {
        did.push(format!("makes {} more frontier discs than {best}", bad.frontier - good.frontier));
    }
    let clauses = [(played, did), (best, missed)].into_iter().filter(|(_, phrases)| !phrases.is_empty());
    let clauses: Vec<_> =
        clauses.map(|(subject, phrases)| format!("{subject} {}", phrases.join(" and "))).collect();
    (!clauses.is_empty()).then(|| clauses.join("; "))
}
