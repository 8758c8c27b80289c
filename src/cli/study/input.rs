//! The files of a command, and reading them into a database.

use std::ffi::OsString;

use crate::cli::notice;
use crate::database::Database;
use crate::formats::{Encoding, InputFormat, ReadOptions, Source};

#[derive(clap::Args)]
pub(super) struct FileArgs {
    /// Files of games in any format; `-` is standard input
    #[arg(value_name = "FILE")]
    pub files: Vec<OsString>,

    /// Read the files as this format, rather than telling it from their content
    #[arg(long, value_name = "FORMAT")]
    from: Option<InputFormat>,

    /// Read the files in this character encoding, such as shift_jis or windows-1252
    #[arg(long, value_name = "LABEL")]
    encoding: Option<Encoding>,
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
        let options = ReadOptions::default().format(self.from).encoding(self.encoding);
        let (mut database, mut faults) = (Database::default(), 0);
        for source in sources {
            let mut reader = source.open(&options)?;
            database.next_file();
            for found in reader.by_ref() {
                match found {
                    Ok(record) => _ = database.add(&record),
                    Err(fault) => {
                        notice(fault);
                        faults += 1;
                    }
                }
            }
            reader.take_remarks().into_iter().for_each(notice);
        }
        Ok((database, faults))
    }
}
