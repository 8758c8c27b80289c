//! Playing below full strength: a short search, and then a draw among the moves that it scored.

use std::fmt;
use std::str::FromStr;

use fastrand::Rng;

use super::ladder::{ELO, LADDER};
use super::{Decision, or_default_time};
use crate::board::{Bitboard, Board, Position, Square};
use crate::book::Book;
use crate::engine::Engine;
use crate::search::{Cancel, Limits, Line};

/// A playing strength, from 1 (a beginner's opponent) to 20 (full strength, and the default).
///
/// ```
/// use flank::Level;
///
/// let level: Level = "5".parse()?;
/// assert!(Level::new(4)?.elo() < level.elo() && level < Level::FULL);
/// # Ok::<(), flank::LevelError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Level(u8);

/// A number or a text that is not a [`Level`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected a level from 1 to 20")]
#[non_exhaustive]
pub struct LevelError;

impl Level {
    /// Full strength.
    pub const FULL: Self = Self(20);

    /// The level with this number.
    ///
    /// # Errors
    /// If it is not from 1 to 20.
    pub fn new(number: u8) -> Result<Self, LevelError> {
        (1..=Self::FULL.0).contains(&number).then_some(Self(number)).ok_or(LevelError)
    }

    /// Every level, weakest first.
    pub fn all() -> impl Iterator<Item = Self> {
        (1..=Self::FULL.0).map(Self)
    }

    /// The number, from 1 to 20.
    pub fn get(self) -> u8 {
        self.0
    }

    /// The measured rating, on a scale where a player of random moves has 0.
    ///
    /// It is the sum of the steps between neighbouring levels, each measured by a match with no book
    /// and at most [`RATED_NODES`](Self::RATED_NODES) nodes a move. It is not a rating among people,
    /// and it changes when the engine does.
    pub fn elo(self) -> f64 {
        ELO[self.index()].into()
    }

    /// The node limit under which [`elo`](Self::elo) holds. It cuts short only the highest levels.
    pub const RATED_NODES: u64 = 30_000;

    /// Chooses this level's move with any engine and no book. The same `seed` gives the same move,
    /// if the engine has one thread and no time limit cuts the search short.
    ///
    /// `limits` apply on top of the level's own depth. If they set no bound, a move takes at most
    /// one second.
    pub fn choose(
        self,
        engine: &mut Engine,
        position: &Position,
        limits: &Limits,
        seed: u64,
        cancel: &Cancel,
    ) -> Decision {
        Decision::forced(position).unwrap_or_else(|| {
            search(self.handicap(), engine, position, limits.clone(), &mut Rng::with_seed(seed), cancel)
        })
    }

    /// Like [`choose`](Self::choose), but the top level plays one of `book`'s best moves while it can.
    pub fn choose_with_book(
        self,
        engine: &mut Engine,
        book: &Book,
        position: &Position,
        limits: &Limits,
        seed: u64,
        cancel: &Cancel,
    ) -> Decision {
        let Some((played, score)) = book.best_move(position, seed).filter(|_| self == Self::FULL) else {
            return self.choose(engine, position, limits, seed, cancel);
        };
        Decision { played, line: Some(Line::estimate(vec![played], score, 0)), from_book: true, nodes: 0 }
    }

    pub(super) fn handicap(self) -> Option<Handicap> {
        LADDER.get(self.index()).copied()
    }

    fn index(self) -> usize {
        usize::from(self.0) - 1
    }
}

impl Default for Level {
    fn default() -> Self {
        Self::FULL
    }
}

impl FromStr for Level {
    type Err = LevelError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().map_or(Err(LevelError), Self::new)
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// How a level below the top falls short of full strength.
#[derive(Clone, Copy)]
pub(super) struct Handicap {
    pub depth: u32,
    /// A move that seems this many discs worse than another is played e times less often.
    pub temperature: f64,
    /// How many of the best moves are in the draw. Each one adds to the cost of the search.
    pub candidates: usize,
    /// How much of a beginner's greed for discs and edges it has, from 0 to 1.
    pub greed: f64,
}

// What draws a beginner to a move, whatever its score. Each is the logarithm of a factor on the
// move's odds. They are chosen, not fitted; `scripts/measure_levels.py habits` shows their effect.
/// For each disc that the move flips.
const FLIP_APPEAL: f64 = 0.3;
/// For a square on an edge.
const EDGE_APPEAL: f64 = 0.5;
/// For a C-square: an edge square next to an empty corner, which it often gives away.
const C_SQUARE_APPEAL: f64 = 1.7;
/// For a corner. Even a beginner knows its worth, so this and the next do not fade with the greed.
const CORNER_APPEAL: f64 = 2.4;
/// For an X-square: the one diagonally next to an empty corner, which beginners are warned of.
const X_SQUARE_APPEAL: f64 = -2.3;

const EDGES: Bitboard = Bitboard(0xff81_8181_8181_81ff);

/// Searches a position that has several moves, and chooses one: the best, if there is no handicap.
pub(super) fn search(
    handicap: Option<Handicap>,
    engine: &mut Engine,
    position: &Position,
    limits: Limits,
    rng: &mut Rng,
    cancel: &Cancel,
) -> Decision {
    let mut limits = or_default_time(limits);
    if let Some(handicap) = handicap {
        // What hints or analysis left in the table would make the level see further.
        engine.clear();
        limits = handicap.restrict(limits);
    }
    let report = engine.search_with(position, &limits, cancel, |_| {});
    let line = handicap.map_or(report.best(), |handicap| handicap.draw(position.board(), &report.lines, rng));
    log::info!("{line:?}, {} nodes in {:.3?}", report.nodes, report.elapsed);
    Decision { played: line.moves[0], line: Some(line.clone()), from_book: false, nodes: report.nodes }
}

impl Handicap {
    /// `limits`, cut down to this level's sight.
    fn restrict(&self, limits: Limits) -> Limits {
        let depth = limits.depth.map_or(self.depth, |depth| depth.min(self.depth));
        limits.depth(depth).lines(self.candidates)
    }

    /// Draws one of `lines`, which come best first, with odds that fall as the loss grows.
    fn draw<'a>(&self, board: Board, lines: &'a [Line], rng: &mut Rng) -> &'a Line {
        let best = &lines[0];
        let odds = |line: &Line| {
            let loss = best.score.discs() - line.score.discs();
            let appeal = line.moves[0].square().map_or(0.0, |square| self.appeal(board, square));
            libm::exp(appeal - loss / self.temperature)
        };
        let mut ticket = rng.f64() * lines.iter().map(odds).sum::<f64>();
        let drawn = lines.iter().find(|line| {
            ticket -= odds(line);
            ticket < 0.0
        });
        drawn.unwrap_or(best)
    }

    /// How a move looks to a beginner. A level with no greed goes by the scores alone.
    fn appeal(&self, board: Board, square: Square) -> f64 {
        if self.greed == 0.0 {
            return 0.0;
        }
        let is_beside_empty_corner =
            (board.empty_squares() & Bitboard::CORNERS).neighbours().contains(square);
        let place = match (EDGES.contains(square), is_beside_empty_corner) {
            _ if Bitboard::CORNERS.contains(square) => CORNER_APPEAL,
            (true, true) => self.greed * C_SQUARE_APPEAL,
            (true, false) => self.greed * EDGE_APPEAL,
            (false, true) => X_SQUARE_APPEAL,
            (false, false) => 0.0,
        };
        let flips = board.opponent_discs().len() - board.play(square).mover_discs().len();
        place + self.greed * FLIP_APPEAL * f64::from(flips)
    }
}
