//! `flank convert`.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;
use std::sync::Arc;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::console::Terminal;
use super::input::{InputArgs, PositionArgs};
use crate::analysis::batch::{Console, Selection};
use crate::cli::study::FilterArgs;
use crate::cli::{Exit, Outcome};
use crate::formats::{Format, Source};
use crate::kinds;
use crate::sys::output::{self, Output};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  flank convert games.wtb --to pgn\n  flank convert games.ggf --to obf --empties 20"
)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    input: InputArgs,

    /// The format to write
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = format())]
    to: Format,

    /// Write to FILE, which is replaced only when the conversion is complete
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,

    #[command(flatten)]
    position: PositionArgs,

    #[command(flatten)]
    filter: FilterArgs,
}

fn format() -> impl TypedValueParser<Value = Format> {
    let formats =
        Format::ALL.iter().map(|format| PossibleValue::new(format.name()).help(format.description()));
    PossibleValuesParser::new(formats).try_map(|name| name.parse::<Format>())
}

pub(super) fn run(args: &Args) -> Outcome {
    let selection = Selection {
        filter: args.filter.filter(),
        empties: args.position.empties(),
        ..args.input.selection()
    };
    let inputs: Vec<_> = selection.sources.iter().filter_map(Source::path).collect();
    output::check_stdout(&inputs)?;
    let out = args
        .out
        .as_deref()
        .map(|path| Output::replacing(path, kinds::games(args.to), &inputs))
        .transpose()?;

    let shows_results = out.is_none() && io::stdout().is_terminal();
    let terminal = if shows_results { Terminal::without_bar() } else { Terminal::with_bar(&selection) };
    let mut conversion = Conversion {
        selection: &selection,
        to: args.to,
        terminal,
        written: 0,
        faults: 0,
        has_lost_source: false,
    };
    let result = match out {
        Some(out) => {
            out.replace(|file| conversion.fill_file(file, out.is_guarded())).map_err(anyhow::Error::from)
        }
        None => {
            let mut stdout = BufWriter::with_capacity(1 << 16, io::stdout().lock());
            conversion
                .write(&mut stdout, selection.is_live())
                .and_then(|()| stdout.flush())
                .map_err(Into::into)
        }
    };
    conversion.terminal.clear();
    result.map(|()| Exit::failing_if(conversion.faults > 0))
}

struct Conversion<'a> {
    selection: &'a Selection,
    to: Format,
    terminal: Arc<Terminal>,
    written: u64,
    faults: u64,
    has_lost_source: bool,
}

impl Conversion<'_> {
    /// A mistyped input leaves no empty file behind, and no `guarded` file with fewer games than were meant.
    fn fill_file(&mut self, file: &mut dyn Write, guarded: bool) -> io::Result<()> {
        self.write(file, false)?;
        if self.written == 0 && self.faults > 0 {
            return Err(io::Error::other("no game could be read, so it is left as it was"));
        } else if guarded && self.has_lost_source {
            return Err(io::Error::other(
                "an input could not be read, so it is left as it was; --overwrite replaces it",
            ));
        }
        Ok(())
    }

    /// With `prompt`, no game waits for the next.
    fn write(&mut self, output: &mut dyn Write, prompt: bool) -> io::Result<()> {
        let mut omitted = Vec::new();
        for entry in self.selection.entries(Some(self.terminal.clone())) {
            self.terminal.advance(1);
            match entry {
                Ok(entry) => {
                    output.write_all(self.to.write(&entry.record).as_bytes())?;
                    self.written += 1;
                    omitted.extend(self.to.omits(&entry.record));
                    omitted.sort_unstable();
                    omitted.dedup();
                }
                Err(error) => {
                    self.terminal.remark(&error.to_string());
                    self.faults += 1;
                    self.has_lost_source |= error.is_about_source();
                }
            }
            if prompt {
                output.flush()?;
            }
        }
        if !omitted.is_empty() {
            self.terminal.remark(&format!(
                "left out, since {} has no place for them: {}",
                self.to,
                omitted.join(", ")
            ));
        }
        Ok(())
    }
}
