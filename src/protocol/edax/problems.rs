//! Edax's `-solve`: a table with a row for each position of a file.

use std::io::{self, Write};
use std::time::Duration;

use super::{Settings, screen};
use crate::formats::Reader;
use crate::player::Player;
use crate::search::{Cancel, Certainty};

/// How the results compare with the scores that the file gives for the moves.
#[derive(Default)]
struct Errors {
    /// The positions that have such scores.
    checked: u32,
    moves: u32,
    scores: u32,
    /// The sums of the errors, in discs.
    move_discs: i32,
    score_discs: i32,
}

/// Searches each position to the level. Says whether all could be read, and no exact result
/// contradicts the file.
pub(crate) fn solve_problems(
    mut player: Player,
    settings: &Settings,
    (name, problems): (&str, Reader),
    out: &mut impl Write,
) -> io::Result<bool> {
    let (mut is_sound, mut errors) = (true, Errors::default());
    let (mut positions, mut nodes, mut time) = (0, 0, Duration::ZERO);
    let (mut silence, rule) = (io::sink(), format!("---+{}", &screen::RULE[..screen::RULE.len() - 1]));
    let table: &mut dyn Write = if settings.is_quiet { &mut silence } else { out };
    writeln!(table, "\n # |{}\n{rule}", screen::HEADING)?;
    for (record, number) in problems.zip(1u64..) {
        let record = match record {
            Ok(record) => record,
            Err(error) => {
                (settings.warn)(&error.to_string());
                is_sound = false;
                continue;
            }
        };
        let position = record.game.position();
        player.forget();
        let limits = player.analysis_limits(settings.depth_for(&position));
        let report = player.analyse(&position, &limits, &Cancel::new(), |_| {});
        (positions, nodes, time) = (positions + 1, nodes + report.nodes, time + report.elapsed);
        write!(
            table,
            "{number:3}|{}",
            screen::row(&position, report.best(), report.nodes, report.elapsed).trim_end()
        )?;
        if let Some(best) = record.move_scores.iter().map(|&(_, score)| score).max() {
            let listed = record.move_scores.iter().find(|&&(listed, _)| Some(listed) == report.best_move());
            let move_error = listed.map_or(0, |&(_, score)| best - score);
            let score_error = (screen::whole_discs(report.best()) - best).abs();
            errors.add(move_error, score_error);
            if score_error > 0 {
                write!(table, " Erroneous score: {best:+} expected")?;
            }
            is_sound &= report.best().certainty != Certainty::Exact || move_error + score_error == 0;
        }
        writeln!(table)?;
    }
    writeln!(table, "{rule}")?;
    let (speed, time) = (screen::speed(nodes, time), screen::time(time));
    writeln!(out, "{name}: {nodes} nodes in {time:>9} ({speed:8} nodes/s).")?;
    let [score_error, move_error] =
        [errors.score_discs, errors.move_discs].map(|sum| f64::from(sum) / f64::from(errors.checked.max(1)));
    writeln!(
        out,
        "{positions} positions; {} erroneous move; {} erroneous score; \
         mean absolute score error = {score_error:.3}; mean absolute move error = {move_error:.3}",
        errors.moves, errors.scores
    )?;
    Ok(is_sound)
}

impl Errors {
    fn add(&mut self, move_error: i32, score_error: i32) {
        self.checked += 1;
        self.moves += u32::from(move_error > 0);
        self.scores += u32::from(score_error > 0);
        self.move_discs += move_error;
        self.score_discs += score_error;
    }
}
