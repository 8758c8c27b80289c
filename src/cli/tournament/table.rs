//! Results as text for people.

use std::io::{self, Write};

use crate::arena::stats::{Decision, Score, Sprt, Summary, Tally};

pub(super) fn print(summary: &Summary, as_json: bool) -> anyhow::Result<()> {
    let text = if as_json { serde_json::to_string(summary)? } else { lines(summary).join("\n") };
    Ok(writeln!(io::stdout(), "{text}")?)
}

/// The first engine's score, short enough for a progress bar.
pub(super) fn running_score(tally: &Tally) -> String {
    let score = tally.first_score();
    let llr = tally.sprt().map(|sprt| format!(", LLR {:+.2}", sprt.llr)).unwrap_or_default();
    format!("{}, Elo {}{llr}", outcomes(&score), elo(score.elo, &score))
}

fn lines(summary: &Summary) -> Vec<String> {
    let mut lines = if summary.engines.len() == 2 { duel(summary) } else { cross_table(summary) };
    lines.extend(summary.sprt.map(|sprt| format!("SPRT      {}", verdict(&sprt))));
    let forfeits = summary.engines.iter().flat_map(|engine| {
        engine
            .forfeits
            .iter()
            .map(|(reason, count)| format!("{} {count} × {}", engine.name, reason.escape_debug()))
    });
    let forfeits = forfeits.collect::<Vec<_>>().join(", ");
    lines.push(format!("Forfeits  {}", if forfeits.is_empty() { "none" } else { &forfeits }));
    lines
}

fn duel(summary: &Summary) -> Vec<String> {
    let (score, first, second) = (&summary.first, &summary.engines[0], &summary.engines[1]);
    let mut lines = vec![
        format!("{} against {}, {} games", first.name, second.name, summary.games),
        format!("Score     {}, {}, {} discs a game", outcomes(score), percent(score.score), discs(score)),
    ];
    if let Some([low, high]) = score.elo_interval {
        let (elo, los) = (elo(score.elo, score), percent(score.los));
        lines.push(format!(
            "Elo       {elo} (95 %: {low:+.1} to {high:+.1}), likelihood of superiority {los}"
        ));
        lines.push(format!("Pairs     {:?} with 0, ½, 1, 1½ and 2 points", score.pentanomial.0));
    }
    lines.push(format!(
        "Time      {:.2} s against {:.2} s a game",
        first.seconds_per_game, second.seconds_per_game
    ));
    lines
}

fn cross_table(summary: &Summary) -> Vec<String> {
    let mut ranked: Vec<_> = summary.engines.iter().collect();
    ranked.sort_by(|a, b| b.rating.total_cmp(&a.rating));
    let headings = ["", "Engine", "Rating", "Games", "Score", "Discs", "Time"].map(String::from);
    let mut rows =
        vec![headings.into_iter().chain((1..=ranked.len()).map(|rank| format!("v {rank}"))).collect()];
    for (index, engine) in ranked.iter().enumerate() {
        let mut row = vec![
            (index + 1).to_string(),
            engine.name.clone(),
            elo(Some(engine.rating), &engine.overall),
            engine.overall.games().to_string(),
            percent(engine.overall.score),
            discs(&engine.overall),
            format!("{:.2} s", engine.seconds_per_game),
        ];
        row.extend(ranked.iter().map(|other| engine.against.get(&other.name).map_or("-".into(), outcomes)));
        rows.push(row);
    }
    let mut lines = aligned(&rows);
    lines.push(format!("Games     {}", summary.games));
    lines
}

/// Names, in the second column, go to the left and the rest to the right.
fn aligned(rows: &[Vec<String>]) -> Vec<String> {
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(200);
    let widths: Vec<_> = (0..rows[0].len()).map(width).collect();
    let pad = |(column, cell): (usize, &String)| match widths[column] {
        width if column == 1 => format!("{cell:<width$}"),
        width => format!("{cell:>width$}"),
    };
    rows.iter().map(|row| row.iter().enumerate().map(pad).collect::<Vec<_>>().join("  ")).collect()
}

fn verdict(sprt: &Sprt) -> String {
    let Sprt { elo0, elo1, lower, upper, llr, pairs, .. } = sprt;
    let decision = match sprt.decision {
        Some(Decision::H1) => format!("H1 accepted ({elo1} Elo rather than {elo0})"),
        Some(Decision::H0) => format!("H0 accepted ({elo0} Elo rather than {elo1})"),
        None => format!("undecided between {elo0} and {elo1} Elo"),
    };
    format!("{decision} after {pairs} pairs, LLR {llr:+.2} ({lower:+.2} to {upper:+.2})")
}

fn outcomes(score: &Score) -> String {
    format!("+{} ={} -{}", score.wins, score.draws, score.losses)
}

fn elo(value: Option<f64>, score: &Score) -> String {
    value.zip(score.elo_error).map_or("?".into(), |(elo, error)| format!("{elo:+.1} ± {error:.1}"))
}

fn percent(share: Option<f64>) -> String {
    share.map_or("?".into(), |share| format!("{:.1} %", 100.0 * share))
}

fn discs(score: &Score) -> String {
    score.disc_difference.map_or("?".into(), |discs| format!("{discs:+.2}"))
}
