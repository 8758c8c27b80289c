//! Many reviews added up: how each player did in each phase, and the mistakes that recur.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{ACCURATE, Ply, Review, Verdict, percentage};
use crate::analysis::render::review::player;
use crate::analysis::{Discs, board_text};
use crate::board::{Color, Game, Position};
use crate::openings::opening_name;

/// Less than a mistake, as a small error matters if one makes it in every game.
const SMALLEST_RECURRING_LOSS: Discs = Discs::whole(2);
/// The phases are the first, second and last twenty moves of a game.
const MOVES_IN_A_PHASE: u32 = 20;

/// Sums over the moves that a player chose.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Sums {
    moves: u64,
    accurate: u64,
    hundredths_lost: i64,
    mistakes: u64,
    blunders: u64,
}

impl Sums {
    fn of(ply: &Ply) -> Self {
        Self {
            moves: 1,
            accurate: (ply.loss() < ACCURATE).into(),
            hundredths_lost: ply.loss().hundredths().into(),
            mistakes: (ply.verdict == Verdict::Mistake).into(),
            blunders: (ply.verdict == Verdict::Blunder).into(),
        }
    }

    fn plus(self, other: &Self) -> Self {
        Self {
            moves: self.moves.saturating_add(other.moves),
            accurate: self.accurate.saturating_add(other.accurate),
            hundredths_lost: self.hundredths_lost.saturating_add(other.hundredths_lost),
            mistakes: self.mistakes.saturating_add(other.mistakes),
            blunders: self.blunders.saturating_add(other.blunders),
        }
    }
}

/// A bad move, as the first game that has it shows it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct BadMove {
    pub board: String,
    pub side: String,
    /// The moves that lead to the position, if the game has the standard start.
    pub after: Option<String>,
    pub opening: Option<String>,
    #[serde(rename = "move")]
    pub played: String,
    pub best: String,
}

#[derive(Debug, Serialize, Deserialize)]
struct Occurrence {
    /// The canonical boards before and after the move, which are the same in every orientation.
    key: [u64; 4],
    player: String,
    hundredths_lost: i32,
    shown: BadMove,
}

/// All that the totals need of one review. A resumed run gets it from the ledger.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Tally {
    index: u64,
    /// Black's name and sums by phase, then White's.
    players: [(String, [Sums; 3]); 2],
    bad_moves: Vec<Occurrence>,
}

impl Tally {
    /// `index` is the game's number among the inputs. Only the bad moves of `studied` sides can recur.
    pub fn new(index: u64, review: &Review, studied: impl Fn(Color) -> bool) -> Self {
        let name = |side| player(&review.record, side);
        let mut players = [Color::Black, Color::White].map(|side| (name(side), [Sums::default(); 3]));
        let mut bad_moves = Vec::new();
        let mut so_far = review.record.game.clone();
        for (ply, after) in review.plies.iter().zip(&review.record.game.positions()[1..]).rev() {
            so_far.undo();
            if !ply.was_chosen() {
                continue;
            }
            let phase = 2 - (ply.position.empties().saturating_sub(1) / MOVES_IN_A_PHASE).min(2);
            let sums = &mut players[usize::from(ply.side() == Color::White)].1[phase as usize];
            *sums = sums.plus(&Sums::of(ply));
            if ply.loss() >= SMALLEST_RECURRING_LOSS && studied(ply.side()) {
                let [before, after] = [&ply.position, after].map(|position| position.board().canonical().0);
                bad_moves.push(Occurrence {
                    key: [before.mover, before.opponent, after.mover, after.opponent],
                    player: name(ply.side()),
                    hundredths_lost: ply.loss().hundredths(),
                    shown: BadMove::new(&so_far, ply),
                });
            }
        }
        Self { index, players, bad_moves }
    }
}

impl BadMove {
    fn new(so_far: &Game, ply: &Ply) -> Self {
        Self {
            board: board_text(&ply.position),
            side: ply.side().to_string(),
            after: (so_far.start() == Position::START).then(|| so_far.transcript()),
            opening: opening_name(so_far).map(str::to_owned),
            played: ply.played.played.to_string(),
            best: ply.best().played.to_string(),
        }
    }
}

/// Adds up tallies. It keeps each distinct bad move, so it grows with the games.
#[derive(Default)]
pub(crate) struct Accumulator {
    games: u64,
    /// By name: the games played, and the sums by phase.
    players: BTreeMap<String, (u64, [Sums; 3])>,
    bad_moves: BTreeMap<[u64; 4], Sightings>,
}

struct Sightings {
    shown: BadMove,
    hundredths_lost: i64,
    players: BTreeSet<String>,
    games: Vec<u64>,
}

impl Accumulator {
    pub fn add(&mut self, tally: Tally) {
        self.games += 1;
        for (name, phases) in tally.players {
            let (games, sums) = self.players.entry(name).or_default();
            *games += 1;
            *sums = std::array::from_fn(|phase| sums[phase].plus(&phases[phase]));
        }
        for Occurrence { key, player, hundredths_lost, shown } in tally.bad_moves {
            let first =
                || Sightings { shown, hundredths_lost: 0, players: BTreeSet::new(), games: Vec::new() };
            let sightings = self.bad_moves.entry(key).or_insert_with(first);
            sightings.hundredths_lost += i64::from(hundredths_lost);
            sightings.players.insert(player);
            sightings.games.push(tally.index);
        }
    }

    pub fn totals(&self) -> Totals<'_> {
        let players = self.players.iter().map(|(name, &(games, phases))| PlayerTotals {
            name,
            games,
            opening: phases[0].into(),
            midgame: phases[1].into(),
            endgame: phases[2].into(),
            all: phases.iter().fold(Sums::default(), Sums::plus).into(),
        });
        let recurring = (self.bad_moves.values())
            .filter(|seen| seen.games.len() > 1)
            .sorted_by_key(|seen| Reverse((seen.games.len(), seen.hundredths_lost)))
            .map(|seen| Recurring {
                shown: &seen.shown,
                count: seen.games.len(),
                mean_loss: Discs::from_hundredths((seen.hundredths_lost / seen.games.len() as i64) as i32),
                players: &seen.players,
                games: &seen.games,
            });
        Totals {
            games: self.games,
            players: players.sorted_by_key(|player| Reverse(player.games)).collect(),
            recurring: recurring.collect(),
        }
    }
}

#[derive(Serialize)]
pub(crate) struct Totals<'a> {
    pub games: u64,
    /// Those with the most games first.
    pub players: Vec<PlayerTotals<'a>>,
    /// The most frequent first.
    pub recurring: Vec<Recurring<'a>>,
}

#[derive(Serialize)]
pub(crate) struct PlayerTotals<'a> {
    pub name: &'a str,
    pub games: u64,
    pub opening: PhaseTotals,
    pub midgame: PhaseTotals,
    pub endgame: PhaseTotals,
    pub all: PhaseTotals,
}

#[derive(Clone, Copy, Serialize)]
pub(crate) struct PhaseTotals {
    /// Those that the player chose.
    pub moves: u64,
    pub loss: f64,
    pub accuracy: Option<f64>,
    pub mistakes: u64,
    pub blunders: u64,
}

impl From<Sums> for PhaseTotals {
    fn from(Sums { moves, accurate, hundredths_lost, mistakes, blunders }: Sums) -> Self {
        let loss = hundredths_lost as f64 / 100.0;
        Self { moves, loss, accuracy: percentage(accurate, moves), mistakes, blunders }
    }
}

/// One bad move that was made in several games.
#[derive(Serialize)]
pub(crate) struct Recurring<'a> {
    #[serde(flatten)]
    pub shown: &'a BadMove,
    pub count: usize,
    pub mean_loss: Discs,
    pub players: &'a BTreeSet<String>,
    /// Their numbers among the inputs.
    pub games: &'a [u64],
}
