//! `flank games`.

use std::io::{self, Write};

use itertools::Itertools;
use serde::Serialize;
use tabwriter::TabWriter;

use super::FilterArgs;
use super::input::FileArgs;
use super::scores::{self, ScoreArgs, Scores};
use crate::analysis::counted;
use crate::analysis::render::review::{circumstances, player};
use crate::board::{Color, Game, Move, Position};
use crate::cli::{Exit, Outcome, notice};
use crate::database::{Branch, Database, Filter, GameId, Tally, Words};
use crate::formats::Source;
use crate::openings::names::{opening_name, position_name};
use crate::sys::text::printable;

/// How deep the table goes unless it is told.
const TABLE_PLIES: u32 = 8;
/// How far a player's departures from good play are looked for.
const HABIT_PLIES: u32 = 20;
/// Beyond the first move, the table leaves out lines with less than one in this many of the games.
const RAREST_LINE: usize = 20;
/// In a remark about who the player is.
const NAMES_SHOWN: usize = 5;

#[derive(clap::Args)]
#[command(
    after_help = "With no file it reads standard input. Wins, draws and losses are those of the side that makes the move.\n\n\
    Examples:\n  flank games mine.pgn --player 'Ann Lee' --color white\n  \
    flank games WTH_*.wtb --after f5d6c3d3c4 --json\n  \
    flank games WTH_*.wtb --player tamenori --color black --scores"
)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    input: FileArgs,

    /// Write one JSON object for each next move
    #[arg(long)]
    json: bool,

    /// Follow the common lines for N moves [default: 8, or 1 with --json; 20 for a player's departures]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=60))]
    plies: Option<u32>,

    /// List the games instead of the moves
    #[arg(long, conflicts_with_all = ["json", "plies", "scores"])]
    list: bool,

    #[command(flatten)]
    filter: FilterArgs,

    #[command(flatten)]
    scoring: ScoreArgs,
}

/// A move of the tree.
#[derive(Serialize)]
struct Row {
    #[serde(rename = "move")]
    played: Move,
    #[serde(flatten)]
    tally: Tally,
    side: String,
    /// The name of the position after the move.
    opening: Option<&'static str>,
    /// The moves from the position asked about, this one included.
    line: Vec<Move>,
    #[serde(flatten)]
    scores: Option<Scores>,
    /// The position in which the move is made.
    #[serde(skip)]
    before: Position,
}

pub(super) fn run(args: &Args) -> Outcome {
    let (database, faults) = args.input.load(&args.input.sources(Some(Source::Stdin)))?;
    let (filter, opening) = (args.filter.filter(), args.filter.opening());
    let root = database.node(&filter);
    if root.games.is_empty() {
        notice(format_args!("no game fits, of the {} read", database.len()));
    }
    filter.player.as_ref().and_then(|player| doubt_about(player, &database)).into_iter().for_each(notice);
    let plies = args.plies.unwrap_or(if args.json { 1 } else { TABLE_PLIES });
    let mut walk = Walk { database: &database, filter: &filter, plies, rows: Vec::new(), rarest: 0 };
    walk.rarest = root.games.len().div_ceil(RAREST_LINE).max(2);
    if !args.list {
        walk.descend(&Game::from_position(opening.position()), &root.branches)?;
    }

    let mut departures = None;
    if let Some(mut scorer) = args.scoring.scorer()? {
        let moves: Vec<_> = walk.rows.iter().map(|row| (row.before, row.played)).collect();
        walk.rows.iter_mut().zip(scorer.scores(&moves)?).for_each(|(row, scores)| row.scores = scores);
        if filter.player.is_some() {
            departures = Some(scorer.departures(&database.choices(
                &filter,
                &opening,
                args.plies.unwrap_or(HABIT_PLIES),
            ))?);
        }
    }

    let mut out = io::BufWriter::new(io::stdout().lock());
    if args.json {
        for row in &walk.rows {
            writeln!(out, "{}", serde_json::to_string(row)?)?;
        }
        scores::write_json(&mut out, &departures.unwrap_or_default())?;
    } else if args.list {
        write_list(&mut out, &database, &root.games)?;
    } else if !root.games.is_empty() {
        writeln!(out, "{}", heading(&opening, root.games.len(), root.player))?;
        write_table(&mut out, &walk.rows, &opening)?;
        departures.map(|habits| scores::write_table(&mut out, &habits)).transpose()?;
    }
    out.flush()?;
    Ok(if faults == 0 { Exit::Success } else { Exit::Failure })
}

/// What the user should know if `player` is not one name of the database.
fn doubt_about(player: &Words, database: &Database) -> Option<String> {
    let (named, others): (Vec<_>, Vec<_>) =
        database.players().into_iter().partition(|(name, _)| player.are_in(name));
    let list = |players: &[(&str, usize)]| {
        let entry =
            |&(name, games): &(&str, usize)| format!("{} ({})", printable(name), counted(games, "game"));
        players
            .iter()
            .take(NAMES_SHOWN)
            .map(entry)
            .chain((players.len() > NAMES_SHOWN).then(|| "…".into()))
            .join("; ")
    };
    match named.len() {
        1 => None,
        2.. => Some(format!("{} names count as the player: {}", named.len(), list(&named))),
        0 if others.first()?.0.starts_with('#') => {
            Some("the players have only numbers: a .wtb file needs WTHOR.JOU beside it".into())
        }
        0 => {
            let nearest =
                others.iter().min_by(|a, b| player.likeness(b.0).total_cmp(&player.likeness(a.0)))?;
            Some(format!("no player has that name; the nearest is {}", list(&[*nearest])))
        }
    }
}

/// Gathers the rows, each followed by those that continue it.
struct Walk<'a> {
    database: &'a Database,
    filter: &'a Filter,
    plies: u32,
    /// The fewest games for which a line is followed.
    rarest: usize,
    rows: Vec<Row>,
}

impl Walk<'_> {
    fn descend(&mut self, line: &Game, branches: &[Branch]) -> anyhow::Result<()> {
        for &Branch { played, tally } in branches {
            let is_common = tally.games >= self.rarest;
            if !is_common && !line.moves().is_empty() {
                break;
            }
            let mut longer = line.clone();
            longer.play(played)?;
            self.rows.push(Row {
                played,
                tally,
                side: line.position().side_to_move().to_string(),
                opening: position_name(&longer.position()),
                line: longer.moves().to_vec(),
                scores: None,
                before: line.position(),
            });
            if is_common && longer.moves().len() < self.plies as usize {
                let node =
                    self.database.node(&Filter { after: Some(longer.position()), ..self.filter.clone() });
                self.descend(&longer, &node.branches)?;
            }
        }
        Ok(())
    }
}

fn heading(opening: &Game, games: usize, player: Tally) -> String {
    let mut heading = counted(games, "game");
    if !opening.moves().is_empty() {
        heading += &format!(" after {}", opening.transcript());
    }
    heading.extend(opening_name(opening).map(|name| format!(" ({name})")));
    if player.games > 0 {
        let Tally { wins, draws, losses, .. } = player;
        heading += &format!("; the player won {wins}, drew {draws} and lost {losses}");
    }
    heading + "."
}

fn write_table(out: impl Write, rows: &[Row], opening: &Game) -> io::Result<()> {
    let mut table = TabWriter::new(out);
    let engine = if rows.iter().any(|row| row.scores.is_some()) { "\tengine\t loss" } else { "" };
    writeln!(table, "move\tside\tgames\t wins\tdraws\tlosses\tscore{engine}\topening")?;
    for row in rows {
        let number = opening.transcript().len() / 2 + row.line.iter().filter_map(|m| m.square()).count();
        let label =
            if row.played == Move::Pass { "pass".into() } else { format!("{number}. {}", row.played) };
        let (indent, Tally { games, wins, draws, losses }) = ("  ".repeat(row.line.len() - 1), row.tally);
        let score = row.tally.percent().map_or("-".into(), |percent| format!("{percent:.0}%"));
        let engine = row
            .scores
            .map(|scores| format!("\t{:+6.1}\t{:5.1}", scores.score, scores.loss))
            .unwrap_or_default();
        let name = row.opening.map(|name| format!("  {name}")).unwrap_or_default();
        writeln!(
            table,
            "{indent}{label}\t{}\t{games:>5}\t{wins:>5}\t{draws:>5}\t{losses:>6}\t{score:>5}{engine}{name}",
            row.side
        )?;
    }
    table.flush()
}

fn write_list(mut out: impl Write, database: &Database, games: &[GameId]) -> io::Result<()> {
    for (id, record) in games.iter().filter_map(|&id| Some((id, database.record(id)?))) {
        let [black, white] = [Color::Black, Color::White].map(|side| player(&record, side));
        let mut about = circumstances(&record);
        about.extend(opening_name(&record.game).map(String::from));
        writeln!(out, "Game {}: {black} vs {white}, {}", id + 1, about.join(", "))?;
    }
    Ok(())
}
