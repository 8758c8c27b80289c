//! `flank games --scores`: the engine's opinion of the moves that were played.

use std::io::{self, Write};

use itertools::Itertools;
use serde::Serialize;
use tabwriter::TabWriter;

use crate::board::{Move, Position, Score};
use crate::book::Book;
use crate::cli::book::BookArg;
use crate::cli::options::EngineArgs;
use crate::database::{Choice, Habit, Judge, Tally};
use crate::engine::EnginePool;
use crate::openings::opening_name;
use crate::search::Cancel;

/// The table has this many departures, and JSON has all.
const DEPARTURES_SHOWN: usize = 20;

#[derive(clap::Args)]
#[command(next_help_heading = "Scores")]
pub(super) struct ScoreArgs {
    /// Show the engine's score for each move and, with --player, where that player leaves good play
    #[arg(long)]
    scores: bool,

    /// Search N moves ahead wherever the book has no score from so deep a search
    #[arg(long, value_name = "N", requires = "scores", default_value_t = Judge::DEPTH, value_parser = clap::value_parser!(u32).range(1..=60))]
    depth: u32,

    #[command(flatten)]
    source: BookArg,

    /// Take no score from a book
    #[arg(long, requires = "scores", conflicts_with = "book")]
    no_book: bool,

    #[command(flatten)]
    engine: EngineArgs,
}

impl ScoreArgs {
    pub fn scorer(&self) -> anyhow::Result<Option<Scorer>> {
        if !self.scores {
            return Ok(None);
        }
        let book = if self.no_book { Book::default() } else { self.source.open()? };
        Ok(Some(Scorer { book, depth: self.depth, pool: EnginePool::new(&self.engine.options())? }))
    }
}

pub(super) struct Scorer {
    book: Book,
    depth: u32,
    pool: EnginePool,
}

/// In discs, for the mover.
#[derive(Clone, Copy, Serialize)]
pub(super) struct Scores {
    pub score: f64,
    pub loss: f64,
    best: Move,
}

impl Scorer {
    /// Judges each move in its position.
    pub fn scores(&mut self, moves: &[(Position, Move)]) -> anyhow::Result<Vec<Option<Scores>>> {
        let judge = Judge { book: &self.book, depth: self.depth, cancel: &Cancel::new() };
        let positions: Vec<_> = moves.iter().copied().into_group_map().into_iter().collect();
        let judged = self.pool.map(&positions, judge.cancel, |engine, (position, played)| {
            (*position, judge.verdicts(engine, position, played))
        })?;
        let judged: std::collections::HashMap<_, _> = judged.into_iter().collect();
        self.book.check()?;
        let scores = |(position, played): &(Position, Move)| {
            let verdict = judged[position].iter().find(|verdict| verdict.played == *played)?;
            Some(Scores {
                score: hundredths(verdict.score),
                loss: hundredths(verdict.loss),
                best: verdict.best,
            })
        };
        Ok(moves.iter().map(scores).collect())
    }

    /// The costliest first.
    pub fn departures(&mut self, choices: &[Choice]) -> anyhow::Result<Vec<Habit>> {
        let judge = Judge { book: &self.book, depth: self.depth, cancel: &Cancel::new() };
        let mut habits =
            self.pool.map(choices, judge.cancel, |engine, choice| judge.habits(engine, choice))?.concat();
        self.book.check()?;
        Habit::rank(&mut habits);
        Ok(habits)
    }
}

fn hundredths(score: Score) -> f64 {
    crate::analysis::Discs::from(score).to_f64()
}

pub(super) fn write_json(mut out: impl Write, habits: &[Habit]) -> anyhow::Result<()> {
    #[derive(Serialize)]
    struct Departure<'a> {
        /// Its rank, from 1.
        departure: usize,
        after: String,
        #[serde(rename = "move")]
        played: Move,
        #[serde(flatten)]
        tally: Tally,
        side: String,
        opening: Option<&'static str>,
        reached: usize,
        #[serde(flatten)]
        scores: Scores,
        refutation: &'a [Move],
    }
    for (rank, habit) in (1..).zip(habits) {
        let departure = Departure {
            departure: rank,
            after: habit.line.transcript(),
            played: habit.played,
            tally: habit.tally,
            side: habit.line.position().side_to_move().to_string(),
            opening: opening_name(&habit.line),
            reached: habit.reached,
            scores: Scores { score: hundredths(habit.score), loss: hundredths(habit.loss), best: habit.best },
            refutation: &habit.refutation,
        };
        writeln!(out, "{}", serde_json::to_string(&departure)?)?;
    }
    Ok(())
}

pub(super) fn write_table(mut out: impl Write, habits: &[Habit]) -> io::Result<()> {
    if habits.is_empty() {
        return writeln!(out, "\nThe player never gives up a disc in these moves.");
    }
    writeln!(out, "\nWhere the player leaves good play, by games times loss:")?;
    let mut table = TabWriter::new(out);
    writeln!(table, "after\tplays\tgames\t loss\tbest\trefutation")?;
    for Habit { line, played, tally, reached, loss, best, refutation, .. } in
        habits.iter().take(DEPARTURES_SHOWN)
    {
        let after = Some(line.transcript()).filter(|moves| !moves.is_empty()).unwrap_or("-".into());
        let (games, loss, refutation) = (tally.games, loss.discs(), refutation.iter().join(" "));
        writeln!(table, "{after}\t{played}\t{games} of {reached}\t{loss:5.1}\t{best}\t{refutation}")?;
    }
    table.flush()
}
