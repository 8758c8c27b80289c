//! The book commands.

mod build;
mod lines;
mod read;

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Context;

use super::{Exit, Outcome, notice};
use crate::board::{Game, Score};
use crate::book::grow::{LOCK_PATIENCE, SaveError};
use crate::book::{Book, BookFormat};
use crate::formats::{ReadOptions, Source};
use crate::kinds;
use crate::sys::output::{self, Output};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Grow, inspect, merge and export opening books
    #[command(subcommand, after_help = "Example:\n  flank book show f5d6")]
    Book(Action),
}

#[derive(clap::Subcommand)]
pub(super) enum Action {
    /// Start a book or grow one; it may be killed at any moment and run again
    Build(build::Args),
    /// Print the book's moves in a position
    Show(read::ShowArgs),
    /// Print the lines that one side has to learn
    Lines(lines::Args),
    /// Join books into one, or copy or convert one
    Merge(MergeArgs),
    /// Write a book as lines of JSON, or for Edax or Egaroucid
    Export(read::ExportArgs),
}

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  flank book merge mine.book tiger.book --out both.book\n  \
    flank book merge --built-in --out mine.book\n  flank book merge book.dat --out from-edax.book")]
pub(super) struct MergeArgs {
    /// Books of flank, Edax or Egaroucid; the deepest leaf of a position counts, and then the earliest
    #[arg(value_name = "FILE", required_unless_present = "built_in")]
    books: Vec<PathBuf>,

    /// Join the built-in book too, as the last
    #[arg(long)]
    built_in: bool,

    /// Write to FILE, which may be one of the books
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

pub(super) fn run(Command::Book(action): Command) -> Outcome {
    match action {
        Action::Build(args) => return build::run(&args),
        Action::Show(args) => read::show(&args),
        Action::Lines(args) => lines::run(&args),
        Action::Merge(args) => merge(&args),
        Action::Export(args) => read::export(&args),
    }?;
    Ok(Exit::Success)
}

fn merge(args: &MergeArgs) -> anyhow::Result<()> {
    // The output may be one of the books, which a build must not save between our reading and writing.
    let paths: Vec<_> = args.books.iter().map(PathBuf::as_path).collect();
    let out = if output::is_one_of(&args.out, &paths) {
        Output::update(&args.out, &[])
    } else {
        Output::replacing(&args.out, kinds::BOOK, &[])
    }?;
    let _lock = out.lock(LOCK_PATIENCE)?;
    let mut books = args.books.iter().map(Book::load).collect::<Result<Vec<_>, _>>()?;
    books.extend(args.built_in.then(Book::built_in));
    for (book, path) in books.iter().zip(&args.books) {
        book.verify()?;
        if book.format().is_foreign() && output::is_one_of(&args.out, &[path]) {
            return Err(SaveError::Foreign(path.clone()).into());
        }
    }
    let merged = Book::merge(&books);
    out.replace(|file| merged.write(BookFormat::Flank, file))?;
    remark_on_name(&args.out);
    Ok(writeln!(std::io::stdout(), "{}", summary(&merged))?)
}

fn foreign_format_of_name(path: &Path) -> Option<BookFormat> {
    match path.extension()?.to_ascii_lowercase().to_str()? {
        "dat" => Some(BookFormat::Edax),
        "egbk3" => Some(BookFormat::Egaroucid),
        _ => None,
    }
}

fn remark_on_name(written: &Path) {
    if foreign_format_of_name(written).is_some() {
        let name = written.display();
        notice(format!("{name} has flank's own format; `flank book export` writes those of other programs"));
    }
}

fn summary(book: &Book) -> String {
    let mut text = format!("{} position{}", book.len(), if book.len() == 1 { "" } else { "s" });
    match book.depth_range() {
        Some((least, most)) if least == most => text += &format!(", depth {most}"),
        Some((least, most)) => text += &format!(", depths {least} to {most}"),
        None => {}
    }
    match book.waiting() {
        0 => text,
        count => format!("{text}, {count} waiting for `flank book build`"),
    }
}

/// The flag that names the book to read.
#[derive(clap::Args)]
pub(super) struct BookArg {
    /// Read FILE, a book of flank, Edax or Egaroucid, instead of the built-in book
    #[arg(long, value_name = "FILE")]
    pub book: Option<PathBuf>,
}

impl BookArg {
    pub fn open(&self) -> anyhow::Result<Book> {
        Ok(self.book.as_deref().map_or_else(|| Ok(Book::built_in()), Book::load)?)
    }
}

fn parse_discs(text: &str) -> Result<Score, &'static str> {
    let discs = text.parse::<f64>().ok().filter(|discs| (0.0..=64.0).contains(discs));
    discs
        .map(|discs| Score::from_units((discs * f64::from(Score::DISC)).round() as i32))
        .ok_or("expected discs, from 0 to 64")
}

/// The game that an argument spells out or names the file of, or else the standard start.
fn opening(argument: Option<&OsStr>) -> anyhow::Result<Game> {
    let Some(argument) = argument else { return Ok(Game::new()) };
    let record = Source::from_argument(argument).first_game(&ReadOptions::default());
    Ok(record.context("cannot read the opening")?.game)
}
