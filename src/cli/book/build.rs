//! `flank book build`.

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::{opening, parse_discs, remark_on_name, summary};
use crate::board::{Board, Position, Score};
use crate::book::Book;
use crate::book::grow::{
    Answer, Draft, Effort, Expansion, Grower, Growth, MainLines, PlayedPositions, Question, SaveError,
    SharedFile,
};
use crate::cli::options::{EngineArgs, from_one_to, parse_seconds};
use crate::cli::{Exit, Outcome, notice, progress};
use crate::engine::{Engine, EnginePool};
use crate::formats::{Encoding, InputFormat, ReadOptions, Source};
use crate::search::Cancel;

/// Quick steps are saved together, to spare the disk.
const SAVE_INTERVAL: Duration = Duration::from_secs(1);
/// A large book is saved less often: after this many times as long as its last save took.
const WORK_PER_SAVE: u32 = 20;
/// Enough that threads seldom wait for each other, and few enough that a kill loses little.
const REPEATS_PER_THREAD: usize = 16;
const MAX_POSITIONS: usize = 1_000_000_000;
const LEAST_DEFAULT_DEPTH: u8 = 16;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  flank book build mine.book --positions 200 --depth 6\n  \
    flank book build tiger.book --from tiger --within 2 --plies 10 --depth 6")]
#[command(group = clap::ArgGroup::new("goal").required(true).multiple(true))]
pub(in crate::cli) struct Args {
    /// The book, which is started if it does not exist
    #[arg(value_name = "FILE")]
    book: PathBuf,

    /// Stop when the book has N positions
    #[arg(long, value_name = "N", group = "goal", value_parser = from_one_to(MAX_POSITIONS))]
    positions: Option<usize>,

    /// Stop after this long
    #[arg(long, value_name = "SECONDS", group = "goal", value_parser = parse_seconds)]
    time: Option<Duration>,

    /// First search again what was searched less deeply or with other weights; with neither
    /// --positions nor --time, add nothing
    #[arg(long, group = "goal")]
    refresh: bool,

    /// Look N moves ahead in each search [default: 16, or the book's usual depth if that is greater]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=60))]
    depth: Option<u8>,

    /// Add no position that is more than N moves into the game [default: 60, less the empties of --solve]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(0..=60))]
    plies: Option<u32>,

    /// Add this opening (moves, a name, a board or a file), and grow only what follows it
    #[arg(long, value_name = "MOVES", allow_hyphen_values = true)]
    from: Option<OsString>,

    /// Complete as far as --plies the main lines, in which neither side gives up more than DISCS in
    /// all, and those of `book lines --within DISCS`
    #[arg(long, value_name = "DISCS", group = "goal", value_parser = parse_discs, help_heading = "Main lines")]
    within: Option<Score>,

    /// In the main lines, give a score to every move that is at most DISCS worse than the best
    #[arg(long, value_name = "DISCS", requires = "within", value_parser = parse_discs, help_heading = "Main lines")]
    alternatives: Option<Score>,

    /// Search the ends of the main lines to this depth, and those of lines up to 2 discs worse to halfway
    /// between it and --depth; without --solve, these searches stop a move before the end of the game
    #[arg(long, value_name = "N", requires = "within", value_parser = clap::value_parser!(u8).range(1..=60), help_heading = "Main lines")]
    main_depth: Option<u8>,

    /// Solve the ends of the main lines that have at most this many empties
    #[arg(long, value_name = "EMPTIES", requires = "within", value_parser = clap::value_parser!(u32).range(0..=60), help_heading = "Main lines")]
    solve: Option<u32>,

    /// With --within, follow only the best lines, and what it takes to refute the other moves that are
    /// at most PLIES moves into the game
    #[arg(long, value_name = "PLIES", requires = "within", value_parser = clap::value_parser!(u32).range(0..=60), help_heading = "Main lines")]
    verify: Option<u32>,

    /// First add the positions of the games and variations in these files, most played first; with neither
    /// --positions nor --time, add nothing else
    #[arg(long, value_name = "FILE", num_args = 1.., group = "goal", help_heading = "Games")]
    games: Vec<OsString>,

    /// Take only the positions that at least N of the games reach
    #[arg(long, value_name = "N", default_value_t = 1, requires = "games", help_heading = "Games")]
    min_games: u32,

    /// Read the games as this format [default: told from the content]
    #[arg(long, value_name = "FORMAT", requires = "games", help_heading = "Games")]
    games_format: Option<InputFormat>,

    /// Read the games in this encoding, such as shift_jis [default: told from the content]
    #[arg(long, value_name = "LABEL", requires = "games", help_heading = "Games")]
    encoding: Option<Encoding>,

    #[command(flatten)]
    engine: EngineArgs,
}

impl Args {
    fn plies(&self) -> u32 {
        self.plies.unwrap_or(Board::START.empties() - self.solve.unwrap_or(0))
    }

    /// Names the flags that seem to check the lines from `root` and cannot.
    fn remark_on_idle_flags(&self, root: Position) {
        let (squares, plies) = (Board::START.empties(), self.plies());
        let played = squares.saturating_sub(root.empties());
        if self.solve.is_some_and(|empties| plies > played && plies + empties < squares) {
            let empties = squares - plies;
            notice(format!("--plies {plies} ends new lines at {empties} empties, too early for --solve"));
        }
        if self.verify.is_some_and(|verified| (1..=played).contains(&verified)) {
            notice(format!("--verify tests no move, because the opening is {played} moves into the game"));
        }
    }
}

pub(super) fn run(args: &Args) -> Outcome {
    let opening = opening(args.from.as_deref())?;
    let (options, sources) = (args.engine.options(), Source::from_arguments(&args.games));
    let inputs: Vec<&Path> =
        sources.iter().filter_map(Source::path).chain(options.weights.as_deref()).collect();
    let file = SharedFile::open(&args.book, &inputs).map_err(unwrapped)?;
    let book = file.read(&Book::default()).map_err(unwrapped)?;
    let adds =
        args.within.is_some() || args.positions.is_some() || args.time.is_some() || !sources.is_empty();
    anyhow::ensure!(adds || book.is_some(), "{}: there is no such book to refresh", args.book.display());
    let book = book.unwrap_or_default();
    // A new leaf's score replaces an old one, so a shallower search would make the book worse.
    let depth = args.depth.unwrap_or(book.usual_depth().max(LEAST_DEFAULT_DEPTH));
    let (played, skipped) = read_games(args, &sources, args.from.as_ref().map(|_| opening.position()))?;
    let mut pool = EnginePool::new(&options)?;
    let expansion = match args.within {
        Some(within) => Expansion::MainLines(MainLines {
            within,
            alternatives: args.alternatives.unwrap_or_default(),
            depth: args.main_depth.unwrap_or(0).max(depth),
            solved_empties: args.solve.unwrap_or(0),
            verified_plies: args.verify,
        }),
        None if args.positions.is_some() || args.time.is_some() => Expansion::DropOut,
        None => Expansion::None,
    };
    let growth = Growth {
        opening,
        played: played.most_played_first(args.min_games),
        expansion,
        positions: args.positions.unwrap_or(if adds { MAX_POSITIONS } else { 0 }),
        plies: args.plies(),
        effort: Effort::of(pool.engine(), depth),
        refresh: args.refresh,
        repeats_per_step: REPEATS_PER_THREAD * pool.threads(),
        deadline: args.time.map(|time| Instant::now() + time),
    };
    args.remark_on_idle_flags(growth.opening.position());
    let (book, searches) = grow(&file, book, &growth, &mut pool, args)?;
    remark_on_name(&args.book);
    if args.within.is_some() && (growth.is_overdue() || book.len() >= growth.positions) {
        notice(
            "the build reached its limit, so the lines may be incomplete; a later build goes on with them",
        );
    }
    writeln!(std::io::stdout(), "{}; searches made: {searches}", summary(&book))?;
    Ok(if skipped == 0 { Exit::Success } else { Exit::Failure })
}

/// The error itself, since its type decides the exit code.
fn unwrapped(error: SaveError) -> anyhow::Error {
    match error {
        SaveError::Read(error) => error.into(),
        SaveError::Write(error) => anyhow::Error::new(error).context("cannot write the book"),
        error => error.into(),
    }
}

/// The positions of the games, and how many bad games were named and left out.
fn read_games(
    args: &Args,
    sources: &[Source],
    root: Option<Position>,
) -> anyhow::Result<(PlayedPositions, usize)> {
    let options = ReadOptions::default().format(args.games_format).encoding(args.encoding);
    let (mut played, mut skipped) = (PlayedPositions::new(root, args.plies()), 0);
    for source in sources {
        let mut reader = source.open(&options)?;
        for record in reader.by_ref() {
            match record {
                Ok(record) => {
                    played.add(&record.game);
                    record.lines().for_each(|line| played.add_variation(&line.game));
                }
                Err(error) if error.is_about_source() => return Err(error.into()),
                Err(error) => {
                    notice(error);
                    skipped += 1;
                }
            }
        }
        reader.take_remarks().into_iter().for_each(notice);
    }
    Ok((played, skipped))
}

/// Grows the book and saves it as it goes. Returns it with the number of searches made.
fn grow(
    file: &SharedFile,
    book: Book,
    growth: &Growth,
    pool: &mut EnginePool,
    args: &Args,
) -> anyhow::Result<(Book, usize)> {
    let (mut grower, mut searches, never) = (Grower::new(Draft::new(book), growth), 0, Cancel::new());
    let mut next_save = Instant::now() + SAVE_INTERVAL;
    let bar = progress::bar(args.positions.map(|positions| positions as u64));
    bar.set_position(grower.draft.len() as u64);
    bar.reset_eta();
    loop {
        let has_grown = grower.step(|questions| {
            let mut answers = vec![None; questions.len()];
            let answer = |engine: &mut Engine, (question, answer): (&Question, &mut Answer)| {
                *answer = question.answer(engine, growth.deadline, &never);
            };
            pool.for_each(questions.iter().zip(&mut answers), &never, answer).ok();
            searches += answers.iter().flatten().count();
            answers
        });
        bar.set_position(grower.draft.len() as u64);
        bar.set_message(format!("{searches} searches"));
        let now = Instant::now();
        if has_grown && now < next_save {
            continue;
        }
        let saved = file.save(&grower.draft).map_err(unwrapped)?;
        saved.check()?;
        log::info!("saved {} positions after {searches} searches", saved.len());
        // Another process's positions may have covered some of our leaves, which leaves more to search.
        if !has_grown && (saved.waiting() <= grower.draft.waiting() || growth.is_overdue()) {
            bar.finish_and_clear();
            return Ok((saved, searches));
        }
        grower.draft = Draft::new(saved);
        next_save = Instant::now() + SAVE_INTERVAL.max(WORK_PER_SAVE * now.elapsed());
    }
}
