//! Where a player leaves good play, how often, and what it costs.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::{Branch, Database, Filter, Tally, mirror_images};
use crate::board::{Game, Move, Position, Score, Symmetry};
use crate::book::Book;
use crate::engine::Engine;
use crate::search::{Cancel, Limits};

/// A smaller loss is within the error of the scores.
const LEAST_LOSS: i32 = Score::DISC;
const REFUTATION_MOVES: usize = 6;

/// A position in which the player had a choice, and the moves chosen.
pub(crate) struct Choice {
    /// Leads to the position.
    pub line: Game,
    pub branches: Vec<Branch>,
}

impl Choice {
    fn games(&self) -> usize {
        self.branches.iter().map(|branch| branch.tally.games).sum()
    }
}

/// A move of the player's that gives something away.
#[derive(Clone)]
pub(crate) struct Habit {
    /// Leads to the position in which the move is played.
    pub line: Game,
    pub played: Move,
    /// The player's results with the move.
    pub tally: Tally,
    /// The games in which the player had the choice.
    pub reached: usize,
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the program prints it"))]
    pub score: Score,
    pub loss: Score,
    pub best: Move,
    /// Best play after the move, beginning with the opponent's reply.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the program prints it"))]
    pub refutation: Vec<Move>,
}

impl Habit {
    /// Sorts by games times loss, the greatest first.
    pub fn rank(habits: &mut [Self]) {
        habits.sort_by_key(|habit| Reverse(habit.tally.games as i64 * i64::from(habit.loss.units())));
    }
}

impl Database {
    /// The choices of the filter's player in the `plies` moves after its position, the most frequent first.
    /// Their lines begin with `opening`, which has to end in that position.
    pub fn choices(&self, filter: &Filter, opening: &Game, plies: u32) -> Vec<Choice> {
        let (root, sides) = (opening.position(), self.select(filter).collect::<HashMap<_, _>>());
        let (mut choices, mut places) = (Vec::<Choice>::new(), HashMap::new());
        for id in self.node(filter).games {
            let (Some(record), Some(side)) = (self.record(id), sides[&id]) else { continue };
            let game = continuation(opening, &record.game);
            let is_early = |position: &Position| position.empties() + plies > root.empties();
            for (ply, (position, &played)) in
                game.positions().iter().zip(game.moves()).enumerate().skip(opening.moves().len())
            {
                if position.side_to_move() != side
                    || !is_early(position)
                    || position.legal_mask().count_ones() < 2
                {
                    continue;
                }
                let place = *places.entry(position.canonical().0).or_insert(choices.len());
                if place == choices.len() {
                    let mut line = game.clone();
                    (ply..game.moves().len()).for_each(|_| _ = line.undo());
                    choices.push(Choice { line, branches: Vec::new() });
                }
                let Choice { line, branches } = &mut choices[place];
                let played =
                    customary(&line.position(), played.transformed(way_to(line.position(), position)));
                let known =
                    branches.iter().position(|branch| branch.played == played).unwrap_or(branches.len());
                if known == branches.len() {
                    branches.push(Branch { played, tally: Tally::default() });
                }
                branches[known].tally.add(record.result(), side);
            }
        }
        choices.sort_by_key(|choice| Reverse(choice.games()));
        choices
    }
}

/// `opening` and then the moves that `game` made from its last position, turned to fit.
fn continuation(opening: &Game, game: &Game) -> Game {
    let (mut line, root) = (opening.clone(), opening.position().after_forced_pass().canonical().0);
    let moves = game.positions().iter().zip(game.moves());
    for (position, played) in moves.skip_while(|(position, _)| position.canonical().0 != root) {
        let here = if *played == Move::Pass { line.position() } else { line.position().after_forced_pass() };
        if line.play(customary(&here, played.transformed(way_to(here, position)))).is_err() {
            break;
        }
    }
    line
}

/// The symmetry that turns `image` into `position`.
fn way_to(position: Position, image: &Position) -> Symmetry {
    Symmetry::all().find(|&symmetry| image.transformed(symmetry) == position).unwrap_or(Symmetry::IDENTITY)
}

/// The move that stands for `played` and its mirror images.
fn customary(position: &Position, played: Move) -> Move {
    played.square().map_or(played, |square| mirror_images(position, square)[0].into())
}

/// Scores moves by the book, and by search where the book is silent or shallower.
pub(crate) struct Judge<'a> {
    pub book: &'a Book,
    pub depth: u32,
    /// A cancelled judge's answers mean nothing.
    pub cancel: &'a Cancel,
}

/// What a move is worth to its mover.
pub(crate) struct Verdict {
    pub played: Move,
    pub score: Score,
    pub loss: Score,
    pub best: Move,
}

impl Judge<'_> {
    /// A few milliseconds a position, with an error of about two discs.
    pub const DEPTH: u32 = 12;

    /// The moves of `choice` that lose a disc or more.
    pub fn habits(&self, engine: &mut Engine, choice: &Choice) -> Vec<Habit> {
        let position = choice.line.position();
        let moves: Vec<_> = choice.branches.iter().map(|branch| branch.played).collect();
        let verdicts = self.verdicts(engine, &position, &moves).into_iter().zip(&choice.branches);
        let habit = |(Verdict { played, score, loss, best }, branch): (Verdict, &Branch)| {
            let refutation = self.best_play(engine, position.play(played).ok()?);
            let (line, tally, reached) = (choice.line.clone(), branch.tally, choice.games());
            Some(Habit { line, played, tally, reached, score, loss, best, refutation })
        };
        verdicts.filter(|(verdict, _)| verdict.loss.units() >= LEAST_LOSS).filter_map(habit).collect()
    }

    /// A verdict on each of the legal `moves`, in their order.
    pub fn verdicts(&self, engine: &mut Engine, position: &Position, moves: &[Move]) -> Vec<Verdict> {
        let mut scored = self.book_moves(position);
        if scored.is_empty() {
            scored = self.search(engine, position, &[]);
        }
        let Some(&(best, top)) = scored.first() else { return Vec::new() };
        // Mirror images of a move have its score.
        let score_of = |scored: &[(Move, Score)], played: Move| {
            let same =
                scored.iter().find(|(known, _)| customary(position, *known) == customary(position, played));
            same.map(|&(_, score)| score.min(top))
        };
        let unscored: Vec<_> =
            moves.iter().copied().filter(|&played| score_of(&scored, played).is_none()).collect();
        if !unscored.is_empty() {
            scored.extend(self.search(engine, position, &unscored));
        }
        let verdict = |&played: &Move| {
            let score = score_of(&scored, played).unwrap_or(top);
            Verdict {
                played,
                score,
                loss: Score::from_units(top.units() - score.units()),
                best: customary(position, best),
            }
        };
        moves.iter().map(verdict).collect()
    }

    /// The book's moves, unless the judge's own search is deeper.
    fn book_moves(&self, position: &Position) -> Vec<(Move, Score)> {
        let line = self.book.best_line(position);
        let reach =
            self.book.depth_at_end_of(&line).map(|depth| depth + line.moves().len().saturating_sub(1) as u32);
        let is_deep =
            reach >= Some(self.depth.min(position.empties())) && self.book.best_move(position, 0).is_some();
        if is_deep { self.book.moves(position) } else { Vec::new() }
    }

    fn limits(&self) -> Limits {
        Limits::default().depth(self.depth).pruned()
    }

    /// Scores each of `among`, or with none of them the best move.
    fn search(&self, engine: &mut Engine, position: &Position, among: &[Move]) -> Vec<(Move, Score)> {
        let limits = self.limits().among(among).lines(among.len());
        let lines = engine.search_with(position, &limits, self.cancel, |_| {}).lines;
        lines.iter().filter_map(|line| Some((*line.moves.first()?, line.score))).collect()
    }

    fn best_play(&self, engine: &mut Engine, position: Position) -> Vec<Move> {
        let mut line = if self.book_moves(&position).is_empty() {
            Game::from_position(position)
        } else {
            self.book.best_line(&position)
        };
        if line.moves().len() < REFUTATION_MOVES {
            let report = engine.search_with(&line.position(), &self.limits(), self.cancel, |_| {});
            report.best().moves.iter().try_for_each(|&played| line.play(played)).ok();
        }
        line.moves().iter().copied().take(REFUTATION_MOVES).collect()
    }
}
