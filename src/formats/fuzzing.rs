//! The fuzz target for the reader and the writers.

use std::io::{Cursor, Read};

use super::options::{Format, InputFormat, ReadOptions};
use super::reader::{Reader, parse_game};
use crate::board::Position;

/// Whatever is read, as any format, must not depend on a cut, and must read back from every format.
pub fn games(input: &[u8]) {
    // The length picks the way of reading, which leaves every byte to the text.
    let named = (input.len() % 4 == 1).then(|| InputFormat::ALL[input.len() / 4 % InputFormat::ALL.len()]);
    let options = ReadOptions::default().format(named).questions(input.len().is_multiple_of(4));
    let [whole, cut] = [0, input.len() / 2].map(|at| {
        let pieces = Cursor::new(input[..at].to_vec()).chain(Cursor::new(input[at..].to_vec()));
        Reader::from_reader("file", pieces).with_options(&options).collect::<Vec<_>>()
    });
    assert_eq!(whole, cut);
    // Formats that leave out passes cannot say whether a last one has been made.
    let settled = Position::after_forced_pass;
    for record in whole.into_iter().flatten().take(4) {
        for format in Format::ALL {
            let text = format.write(&record);
            let again = parse_game(&text).unwrap_or_else(|error| panic!("{error}: {text}"));
            let [before, after] = [&record, &again].map(|record| record.game.position());
            assert!(before.is_over() && after.is_over() || settled(before) == settled(after), "{text}");
        }
    }
}
