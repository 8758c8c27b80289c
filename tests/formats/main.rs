//! The reader and the writers, through the library.

#[path = "../common/mod.rs"]
mod common;

mod apps;
mod boards;
mod broken;
mod encodings;
mod layouts;
mod lists;
mod pieces;
mod tables;
mod whole;
mod writers;

use std::io::Cursor;

use common::random_game;
use flank::{Format, GameRecord, InputFormat, ReadError, ReadOptions, Reader};

/// Three games, as far as most tests need them.
const TIGER: &str = "f5d6c3d3c4";
const ROSE: &str = "f5d6c5f4e3c6d3f6e6d7";
const COW: &str = "f5f6e6f4e3";

/// All that a reader says about a text.
#[derive(Debug)]
struct Outcome {
    records: Vec<GameRecord>,
    errors: Vec<ReadError>,
    remarks: Vec<String>,
}

impl Outcome {
    fn of(mut reader: Reader) -> Self {
        let (mut records, mut errors) = (Vec::new(), Vec::new());
        reader.by_ref().for_each(|found| match found {
            Ok(record) => records.push(record),
            Err(error) => errors.push(error),
        });
        Self { records, errors, remarks: reader.take_remarks() }
    }

    fn games(&self) -> Vec<String> {
        self.records.iter().map(|record| Format::Transcript.write(record).trim_end().to_owned()).collect()
    }

    fn names(&self) -> Vec<String> {
        self.records.iter().map(|record| format!("{}/{}", record.black, record.white)).collect()
    }

    fn messages(&self) -> Vec<String> {
        self.errors.iter().map(ReadError::to_string).collect()
    }
}

fn read_with(bytes: impl AsRef<[u8]>, options: ReadOptions) -> Outcome {
    Outcome::of(Reader::from_reader("in", Cursor::new(bytes.as_ref().to_vec())).with_options(&options))
}

fn read(bytes: impl AsRef<[u8]>) -> Outcome {
    read_with(bytes, ReadOptions::default())
}

fn read_as(format: &str, text: &str) -> Outcome {
    read_with(text, ReadOptions::default().format(format.parse::<InputFormat>().unwrap()))
}

/// The text holds exactly these games, and no fault.
#[track_caller]
fn assert_reads(text: &str, games: &[&str]) -> Outcome {
    pieces::assert_cuts_agree(text.as_bytes(), ReadOptions::default(), 0);
    let outcome = read(text);
    assert!(
        outcome.games() == games && outcome.errors.is_empty(),
        "{text}\ngave {:?}\n{:?}",
        outcome.games(),
        outcome.messages()
    );
    outcome
}

/// The text holds these games, and one fault whose message contains `cause`.
#[track_caller]
fn assert_faulty(text: &str, games: &[&str], cause: &str) {
    let outcome = read(text);
    let is_named = matches!(&outcome.messages()[..], [message] if message.contains(cause));
    assert!(
        outcome.games() == games && is_named,
        "{text}\ngave {:?}\n{:?}",
        outcome.games(),
        outcome.messages()
    );
}
