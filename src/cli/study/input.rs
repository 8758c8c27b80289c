//! The files of a command, and reading them into a database.

use std::ffi::OsString;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::filter::parse_color;
use crate::board::Color;
use crate::cli::notice;
use crate::database::Database;
use crate::formats::{Encoding, GameRecord, InputFormat, ReadOptions, Source};

// The flags that say how to read a source, where its content does not.
#[derive(clap::Args)]
pub(in crate::cli) struct ReadArgs {
    /// Read the inputs as this format, rather than telling it from their content
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = input_format())]
    from: Option<InputFormat>,

    /// Read the inputs in this character encoding, such as shift_jis or latin1, rather than UTF-8
    #[arg(long, value_name = "LABEL")]
    encoding: Option<Encoding>,

    /// The side to move on boards that do not say
    #[arg(long, value_name = "COLOR", ignore_case = true, value_parser = parse_color())]
    side: Option<Color>,
}

impl ReadArgs {
    pub fn options(&self) -> ReadOptions {
        ReadOptions::default().format(self.from).encoding(self.encoding).side(self.side)
    }
}

fn input_format() -> impl TypedValueParser<Value = InputFormat> {
    let formats =
        InputFormat::ALL.iter().map(|format| PossibleValue::new(format.name()).help(format.description()));
    PossibleValuesParser::new(formats).try_map(|name| name.parse::<InputFormat>())
}

#[derive(clap::Args)]
pub(super) struct FileArgs {
    /// Files of games in any format; `-` is standard input
    #[arg(value_name = "FILE")]
    pub files: Vec<OsString>,

    #[command(flatten)]
    reading: ReadArgs,
}

impl FileArgs {
    /// The sources named, or else `default`.
    pub fn sources(&self, default: Option<Source>) -> Vec<Source> {
        if self.files.is_empty() {
            default.into_iter().collect()
        } else {
            Source::from_arguments(&self.files)
        }
    }

    /// The games of `sources`, and how many records were faulty. Each fault is reported as it is met.
    pub fn load(&self, sources: &[Source]) -> anyhow::Result<(Database, usize)> {
        let (mut database, mut faults) = (Database::default(), 0);
        for source in sources {
            database.next_file();
            faults += self.read(source, |record| _ = database.add(&record))?;
        }
        Ok((database, faults))
    }

    /// Gives `take` the games of `source`, and says how many records were faulty.
    pub fn read(&self, source: &Source, mut take: impl FnMut(GameRecord)) -> anyhow::Result<usize> {
        let options = self.reading.options();
        let (mut reader, mut faults) = (source.open(&options)?, 0);
        for found in reader.by_ref() {
            match found {
                Ok(record) => take(record),
                Err(fault) => {
                    notice(fault);
                    faults += 1;
                }
            }
        }
        reader.take_remarks().into_iter().for_each(notice);
        Ok(faults)
    }
}
