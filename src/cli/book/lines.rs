//! `flank book lines`.

use std::ffi::OsString;
use std::io::{self, BufWriter, Write};

use itertools::Itertools;
use serde::Serialize;

use super::{BookArg, opening, parse_discs};
use crate::analysis::{Discs, counted};
use crate::board::{Board, Color, Game, Move, Score};
use crate::book::{Repertoire, RepertoireLine, Syllabus};
use crate::cli::study::parse_color;
use crate::openings::opening_name;
use crate::sys::output;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  flank book lines --color black --within 2 --plies 20\n  \
    flank book lines tiger --color white --sgf > tiger.sgf")]
pub(in crate::cli) struct Args {
    /// Where the lines begin: moves, an opening's name, a board or a file [default: the start, with f5]
    #[arg(value_name = "OPENING", allow_hyphen_values = true)]
    opening: Option<OsString>,

    /// The side that is to learn the lines, which has one move in each position
    #[arg(long, alias = "colour", ignore_case = true, value_parser = parse_color())]
    color: Color,

    /// Cover every reply that is at most DISCS worse than the best
    #[arg(long, value_name = "DISCS", default_value = "2", value_parser = parse_discs)]
    within: Score,

    /// End the lines N moves into the game
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..=60))]
    plies: u32,

    /// Count the side's own moves as equal if they are at most DISCS worse than the best
    #[arg(long, value_name = "DISCS", default_value = "0", value_parser = parse_discs)]
    slack: Score,

    #[command(flatten)]
    source: BookArg,

    /// Write one JSON object
    #[arg(long)]
    json: bool,

    /// Write one SGF game with variations
    #[arg(long, conflicts_with = "json")]
    sgf: bool,
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let (opening, book) = (opening(args.opening.as_deref())?, args.source.open()?);
    output::check_stdout(args.source.book.as_deref().as_slice())?;
    let syllabus = Syllabus { color: args.color, within: args.within, slack: args.slack, plies: args.plies };
    let repertoire = book.repertoire(&opening, &syllabus)?;
    book.check()?;
    anyhow::ensure!(!repertoire.lines.is_empty(), "the book has no move in this position");
    anyhow::ensure!(
        !repertoire.lines[0].scores.is_empty(),
        "the opening is {} into the game already: raise --plies",
        counted((Board::START.empties().saturating_sub(opening.position().empties())) as usize, "move")
    );
    let mut out = BufWriter::new(io::stdout().lock());
    if args.sgf {
        write!(out, "{}", repertoire.to_sgf())?;
    } else if args.json {
        writeln!(out, "{}", serde_json::to_string(&Report::new(&repertoire, &opening, args.color))?)?;
    } else {
        write_table(&mut out, &repertoire, args)?;
    }
    Ok(out.flush()?)
}

/// The score at the end of a line, for `color`.
fn final_score(line: &RepertoireLine, color: Color) -> Score {
    let score = line.scores.last().copied().unwrap_or_default();
    if line.game.position().side_to_move() == color { -score } else { score }
}

/// A row for each line, with dots for the moves that it shares with the row above.
fn write_table(out: &mut impl Write, repertoire: &Repertoire, args: &Args) -> io::Result<()> {
    let (lines, color) = (&repertoire.lines, args.color);
    let (count, within) = (counted(lines.len(), "line"), counted(Discs::from(args.within), "disc"));
    write!(out, "{count} for {color}, up to move {}, with every reply within {within}", args.plies)?;
    match lines.iter().filter(|line| line.is_cut_short).count() {
        0 => writeln!(out, "."),
        short => writeln!(out, "; but the book ends in {short}, marked *, and may lack replies there."),
    }?;
    let width = 3 * lines.iter().map(|line| line.game.moves().len()).max().unwrap_or(0) + 1;
    let mut above: &[Move] = &[];
    for line in lines {
        let moves = line.game.moves();
        let shared = moves.iter().zip(above).take_while(|(own, other)| own == other).count();
        let own = moves[shared..]
            .iter()
            .map(|played| played.square().map_or("--".into(), |square| square.to_string()));
        let text = std::iter::repeat_n(" .".into(), shared)
            .chain(own)
            .chain(line.is_cut_short.then(|| "*".into()))
            .join(" ");
        let name = opening_name(&line.game).map(|name| format!("  {name}")).unwrap_or_default();
        writeln!(out, "{text:width$} {:5.1}{name}", final_score(line, color))?;
        above = moves;
    }
    Ok(())
}

#[derive(Serialize)]
struct Report {
    color: Color,
    /// The position that the lines follow.
    board: String,
    count: usize,
    lines: Vec<Line>,
}

#[derive(Serialize)]
struct Line {
    /// With the opening's moves.
    line: String,
    opening: Option<&'static str>,
    score: Discs,
    cut_short: bool,
    /// Those after the opening.
    moves: Vec<ScoredMove>,
}

#[derive(Serialize)]
struct ScoredMove {
    r#move: Move,
    score: Discs,
    loss: Discs,
}

impl Report {
    fn new(repertoire: &Repertoire, opening: &Game, color: Color) -> Self {
        let line = |line: &RepertoireLine| Line {
            line: line.game.transcript(),
            opening: opening_name(&line.game),
            score: final_score(line, color).into(),
            cut_short: line.is_cut_short,
            moves: itertools::izip!(&line.game.moves()[opening.moves().len()..], &line.scores, &line.losses)
                .map(|(&played, &score, &loss)| ScoredMove {
                    r#move: played,
                    score: score.into(),
                    loss: loss.into(),
                })
                .collect(),
        };
        let lines: Vec<_> = repertoire.lines.iter().map(line).collect();
        Self { color, board: opening.position().to_string(), count: lines.len(), lines }
    }
}
