//! `flank board`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;

use super::input::FileArgs;
use crate::analysis::counted;
use crate::book::Book;
use crate::cli::options::EngineArgs;
use crate::cli::{Exit, Outcome, notice};
use crate::database::Database;
use crate::formats::Source;
use crate::server::{Server, WorkFile, listen, serve};
use crate::study::Study;

/// Links hold the port, so it stays the same whenever it can.
const USUAL_PORT: u16 = 8864;

#[derive(clap::Args)]
#[command(
    after_help = "It prints the page's address, and runs until it is interrupted. The files' games are for the \
    Openings and Drill tabs; a single game opens for review.\n\n\
    Examples:\n  flank board\n  flank board mine.pgn WTH_*.wtb\n  flank board --port 0 --no-open"
)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    input: FileArgs,

    /// Listen on this port of 127.0.0.1; 0 picks a free one [default: 8864, or a free one if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,

    /// Do not open the browser
    #[arg(long)]
    no_open: bool,

    /// Keep studies and games in FILE [default: flank/board.sqlite in the user's data folder]
    #[arg(long, value_name = "FILE")]
    work: Option<PathBuf>,

    /// Use FILE, a book of flank, Edax or Egaroucid, instead of the built-in book
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,

    #[command(flatten)]
    engine: EngineArgs,
}

pub(super) fn run(args: &Args) -> Outcome {
    let sources = args.input.sources(None);
    let inputs: Vec<_> = sources.iter().filter_map(Source::path).collect();
    let work = work_file(args.work.as_deref(), &inputs)?;
    let study = Study::new(args.book.as_deref().map_or_else(|| Ok(Book::built_in()), Book::load)?);
    for source in &sources {
        let name = match source {
            Source::File(path) => path.display().to_string(),
            Source::Typed(text) => text.clone(),
            Source::Stdin => "-".into(),
        };
        let (mut games, mut first) = (Database::default(), None);
        args.input.read(source, |record| {
            games.add(&record);
            first.get_or_insert(record);
        })?;
        study.add_given(name, games, first);
    }
    let count = study.game_count();
    let server = Server::new(&args.engine.options(), study, work)?;

    let ports = args.port.map_or(vec![USUAL_PORT, 0], |port| vec![port]);
    let listener = listen(&ports).with_context(|| format!("cannot listen on port {}", ports[0]))?;
    let port = listener.local_addr()?.port();
    let address = format!("http://127.0.0.1:{port}/");
    writeln!(io::stdout(), "{address}")?;
    let with_games =
        if sources.is_empty() { String::new() } else { format!(" with {}", counted(count, "game")) };
    notice(format_args!("the board is ready{with_games}; press Ctrl-C to stop"));
    if !args.no_open && open::that_detached(&address).is_err() {
        notice("no browser could be started: open that address in one");
    }
    serve(server, listener)?;
    Ok(Exit::Success)
}

/// Trouble with a file that the user did not ask for does not stop the board.
fn work_file(given: Option<&Path>, inputs: &[&Path]) -> anyhow::Result<WorkFile> {
    let Some(path) = given else {
        return Ok(WorkFile::usual(inputs).unwrap_or_else(|error| {
            notice(format_args!(
                "{error:#}; work is kept only in the browser, unless --work names another file"
            ));
            WorkFile::nowhere()
        }));
    };
    WorkFile::open(path, inputs)
}
