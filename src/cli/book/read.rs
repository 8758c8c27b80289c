//! `flank book show` and `flank book export`.

use std::ffi::OsString;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use itertools::Itertools;

use super::{BookArg, foreign_format_of_name, opening, summary};
use crate::board::{Game, Move, Position, Score};
use crate::book::{Book, BookFormat};
use crate::kinds;
use crate::sys::output::{self, Output};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  flank book show f5d6 --book mine.book")]
pub(in crate::cli) struct ShowArgs {
    /// The position: moves, an opening's name, a board, or a file whose first game ends in it [default: start]
    #[arg(value_name = "MOVES", allow_hyphen_values = true)]
    opening: Option<OsString>,

    #[command(flatten)]
    source: BookArg,

    /// Print one line of JSON, as `flank book export` does
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  flank book export --book mine.book --out mine.jsonl\n  flank book export --to edax --out book.dat"
)]
pub(in crate::cli) struct ExportArgs {
    #[command(flatten)]
    source: BookArg,

    /// Write to FILE instead of standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    /// The format [default: edax for an --out that ends in .dat, egaroucid for .egbk3, and else json]
    #[arg(long, value_name = "FORMAT")]
    to: Option<ExportFormat>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ExportFormat {
    /// A line of JSON for each position
    Json,
    /// Edax's book.dat
    Edax,
    /// Egaroucid's .egbk3
    Egaroucid,
    /// flank's own in a quarter of the space, for the built-in book or for sending
    Packed,
}

impl ExportArgs {
    /// `None` for JSON.
    fn format(&self) -> Option<BookFormat> {
        match self.to {
            Some(ExportFormat::Json) => None,
            Some(ExportFormat::Edax) => Some(BookFormat::Edax),
            Some(ExportFormat::Egaroucid) => Some(BookFormat::Egaroucid),
            Some(ExportFormat::Packed) => Some(BookFormat::Packed),
            None => foreign_format_of_name(self.out.as_deref()?),
        }
    }
}

#[derive(serde::Serialize)]
struct Entry {
    board: String,
    /// From the standard start.
    opening: Option<String>,
    score: Option<f64>,
    depth: Option<u32>,
    moves: Vec<ScoredMove>,
}

#[derive(serde::Serialize)]
struct ScoredMove {
    r#move: Move,
    score: f64,
}

pub(super) fn show(args: &ShowArgs) -> anyhow::Result<()> {
    let (game, book) = (opening(args.opening.as_deref())?, args.source.open()?);
    output::check_stdout(args.source.book.as_deref().as_slice())?;
    let mut text = Vec::new();
    if args.json {
        write_entry(&book, &game, &mut text)?
    } else {
        write_moves(&book, &game.position(), &mut text)?
    }
    book.check()?;
    Ok(io::stdout().write_all(&text)?)
}

fn write_moves(book: &Book, position: &Position, out: &mut dyn Write) -> anyhow::Result<()> {
    writeln!(out, "{}", summary(book))?;
    let (moves, mover) = (book.moves(position), position.side_to_move());
    match book.score(position) {
        None => writeln!(out, "the position is not in the book")?,
        Some(score) if moves.is_empty() => {
            writeln!(out, "{mover} to move, with a score of {score} but no scored move")?
        }
        Some(_) => writeln!(out, "{mover} to move\nmove   score  line")?,
    }
    for (played, score) in moves {
        let line = book.best_line(&position.play(played)?);
        writeln!(out, "{played:4}  {score:6}  {}", [played].iter().chain(line.moves()).join(" "))?;
    }
    Ok(())
}

pub(super) fn export(args: &ExportArgs) -> anyhow::Result<()> {
    let (book, input) = (args.source.open()?, args.source.book.as_deref());
    book.verify()?;
    let fill = |out: &mut dyn Write| {
        match args.format() {
            Some(format) => book.write(format, out),
            None => book.walk(|game| write_entry(&book, game, out)),
        }?;
        out.flush()
    };
    match &args.out {
        Some(path) => {
            let kind = args.format().map_or(kinds::BOOK_EXPORT, |_| kinds::BOOK);
            Output::replacing(path, kind, input.as_slice())?.replace(fill)?;
        }
        None => {
            output::check_stdout(input.as_slice())?;
            fill(&mut BufWriter::new(io::stdout().lock()))?;
        }
    }
    Ok(())
}

fn write_entry(book: &Book, game: &Game, out: &mut dyn Write) -> io::Result<()> {
    let position = game.position();
    let moves = book.moves(&position).into_iter();
    let entry = Entry {
        board: position.to_string(),
        opening: (game.start() == Position::START).then(|| game.transcript()),
        score: book.score(&position).map(Score::discs),
        depth: book.depth(&position),
        moves: moves.map(|(played, score)| ScoredMove { r#move: played, score: score.discs() }).collect(),
    };
    serde_json::to_writer(&mut *out, &entry)?;
    writeln!(out)
}
