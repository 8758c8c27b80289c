//! How a bad move differs from the best in a solved ending.
//!
//! Both moves have a perfect line to the end of the game, so the reasons compare what happens in the
//! two lines. Counts of mobility and frontier only guess at that, and are never used.

use itertools::Itertools;

use super::Ply;
use super::reasons::Fact;
use crate::analysis::counted;
use crate::analysis::effects::LARGEST_PARITY_REGION;
use crate::analysis::facts::regions;
use crate::board::{Bitboard, Color, Move, Position, Square};

const EDGES: [(&str, Bitboard); 4] = [
    ("top", Bitboard(0x0000_0000_0000_00ff)),
    ("bottom", Bitboard(0xff00_0000_0000_0000)),
    ("left", Bitboard(0x0101_0101_0101_0101)),
    ("right", Bitboard(0x8080_8080_8080_8080)),
];
/// A smaller difference in the discs of an edge is not worth a mention.
const NOTABLE_EDGE_DISCS: usize = 2;

/// A line played to the end of the game.
struct Ending {
    /// Each disc that was placed, in the order of play.
    placed: Vec<(Square, Color)>,
    last: Position,
}

impl Ending {
    fn of<'a>(start: Position, line: impl IntoIterator<Item = &'a Move>) -> Option<Self> {
        let mut ending = Self { placed: Vec::new(), last: start };
        for &played in line {
            ending.placed.extend(played.square().map(|square| (square, ending.last.side_to_move())));
            ending.last = ending.last.play(played).ok()?;
        }
        ending.last.is_over().then_some(ending)
    }

    fn last_to_play(&self, squares: &[Square]) -> Option<Color> {
        self.placed.iter().rfind(|(square, _)| squares.contains(square)).map(|&(_, side)| side)
    }

    /// The discs that `side` places less those that its opponent places. Only a pass changes it.
    fn extra_moves(&self, side: Color) -> i32 {
        self.placed.iter().map(|&(_, mover)| if mover == side { 1 } else { -1 }).sum()
    }

    fn discs(&self, side: Color, squares: Bitboard) -> usize {
        squares.into_iter().filter(|&square| self.last.disc(square) == Some(side)).count()
    }
}

/// The two perfect lines of a ply whose mover is `side`.
struct Comparison {
    side: Color,
    best: Move,
    after_played: Ending,
    after_best: Ending,
}

/// The differences between the two lines that favour the best move, the most telling first.
pub(super) fn facts(ply: &Ply) -> Vec<Fact> {
    let after_played = Ending::of(ply.position, [&ply.played.played].into_iter().chain(&ply.punishment));
    let Some((after_played, after_best)) = after_played.zip(Ending::of(ply.position, &ply.best_line)) else {
        return Vec::new();
    };
    let lines = Comparison { side: ply.side(), best: ply.best().played, after_played, after_best };
    [lines.corners(), lines.tempo(), lines.last_move(&ply.position), lines.edge()]
        .into_iter()
        .flatten()
        .collect()
}

impl Comparison {
    fn opponent(&self) -> &'static str {
        self.side.other().title()
    }

    /// A corner that is only exchanged for another explains nothing.
    fn corners(&self) -> Option<Fact> {
        let [bad, good] = [&self.after_played, &self.after_best];
        if bad.discs(self.side, Bitboard::CORNERS) >= good.discs(self.side, Bitboard::CORNERS) {
            return None;
        }
        let changes_hands = |&corner: &Square| {
            good.last.disc(corner) == Some(self.side) && bad.last.disc(corner) == Some(self.side.other())
        };
        let lost = Bitboard::CORNERS.into_iter().filter(changes_hands).collect_vec();
        let corners = match lost.split_last()? {
            (only, []) => format!("corner {only}"),
            (last, others) => format!("corners {} and {last}", others.iter().join(", ")),
        };
        Some(Fact::OfPlayed(format!("loses {corners} to {}", self.opponent())))
    }

    /// A move that changes hands, because of a pass that only one line has.
    fn tempo(&self) -> Option<Fact> {
        let [bad, good] = [&self.after_played, &self.after_best];
        let moves = |ending: &Ending| ending.placed.iter().filter(|&&(_, mover)| mover == self.side).count();
        (good.extra_moves(self.side) - bad.extra_moves(self.side) >= 2 && moves(good) > moves(bad)).then(
            || {
                let (side, more, fewer) = (self.side.title(), counted(moves(good), "move"), moves(bad));
                Fact::OfBest(format!("gains a tempo ({side} gets {more} rather than {fewer})"))
            },
        )
    }

    /// In a small region, or else in the whole game.
    fn last_move(&self, position: &Position) -> Option<Fact> {
        let changes_hands = |squares: &[Square]| {
            self.after_best.last_to_play(squares) == Some(self.side)
                && self.after_played.last_to_play(squares) == Some(self.side.other())
        };
        let region = (regions(position).into_iter()).find(|region| {
            (2..=LARGEST_PARITY_REGION).contains(&region.size) && changes_hands(&region.squares)
        });
        let place = match region {
            Some(region) => format!("in the region {}", region.squares.iter().join(" ")),
            None if changes_hands(&Square::all().collect_vec()) => "of the game".into(),
            None => return None,
        };
        Some(Fact::OfPlayed(format!("gives {} the last move {place}", self.opponent())))
    }

    /// The edge on which the mover ends with the most discs fewer.
    fn edge(&self) -> Option<Fact> {
        let discs = EDGES.map(|(name, edge)| {
            (name, self.after_played.discs(self.side, edge), self.after_best.discs(self.side, edge))
        });
        let (name, bad, good) = discs.into_iter().max_by_key(|&(_, bad, good)| good.saturating_sub(bad))?;
        (good >= bad + NOTABLE_EDGE_DISCS).then(|| {
            let (side, bad) = (self.side.title(), counted(bad, "disc"));
            Fact::OfPlayed(format!("leaves {side} {bad} of the {name} edge ({good} after {})", self.best))
        })
    }
}
