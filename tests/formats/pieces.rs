//! The bytes alone decide what is read, wherever a pipe's reads happen to end.

use std::io::{self, Cursor, Read};

use flank::{Format, InputFormat, ReadOptions, Reader};

use crate::{COW, ROSE, TIGER, random_game, whole::annotated};

/// Gives its bytes in pieces of random lengths up to `most`.
struct Pieces {
    bytes: Cursor<Vec<u8>>,
    rng: fastrand::Rng,
    most: usize,
}

impl Read for Pieces {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let length = self.rng.usize(1..=self.most).min(into.len());
        self.bytes.read(&mut into[..length])
    }
}

/// Reads `bytes` whole and in pieces, and wants the same records, errors and remarks.
#[track_caller]
pub fn assert_cuts_agree(bytes: &[u8], options: ReadOptions, seed: u64) {
    let all = |reader: Reader| {
        let mut reader = reader.with_options(&options);
        (reader.by_ref().collect::<Vec<_>>(), reader.take_remarks())
    };
    let whole = all(Reader::from_reader("in", Cursor::new(bytes.to_vec())));
    for most in [1, 7, 90].map(|most| most + bytes.len() / 100_000 * 5000) {
        let pieces = Pieces { bytes: Cursor::new(bytes.to_vec()), rng: fastrand::Rng::with_seed(seed), most };
        assert_eq!(all(Reader::from_reader("in", pieces)), whole, "{}", String::from_utf8_lossy(bytes));
    }
}

#[test]
fn mixed_and_damaged_texts_read_the_same_in_any_pieces() {
    let seeds = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/fuzz/seeds/games"));
    let seeds = seeds.into_iter().flatten().map(|seed| std::fs::read(seed.unwrap().path()).unwrap());
    let mut samples: Vec<_> =
        Format::ALL.iter().map(|format| format.write(&annotated()).into_bytes()).collect();
    samples.extend(seeds);
    samples.sort();
    samples.push(format!("{TIGER}\r\nBlack: Ann\r\nWhite: René\r\n\r\n{COW}\r\nBlack: 山田\r\n").into());
    samples.push(format!("{}\n{}\n\n{}\n", &ROSE[..8], &ROSE[8..], random_game(1, 30).position()).into());
    let mut rng = fastrand::Rng::with_seed(1);
    for round in 0..300 {
        let mut bytes: Vec<u8> =
            (0..1 + round % 3).flat_map(|_| rng.choice(&samples).unwrap().clone()).collect();
        for _ in 0..round % 4 {
            let at = rng.usize(..bytes.len());
            bytes.splice(
                at..(at + rng.usize(..9)).min(bytes.len()),
                [*rng.choice(b"\n\r \"([{\\\xe9").unwrap()],
            );
        }
        let named = rng.choice(InputFormat::ALL).copied().filter(|_| round % 5 == 0);
        assert_cuts_agree(&bytes, ReadOptions::default().format(named).questions(round % 7 < 2), round);
    }
}

/// A sender that waits for its answer, and so must not be asked for more.
struct Waiting;

impl Read for Waiting {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        panic!("the reader waits for more than the question")
    }
}

#[test]
fn a_question_is_answered_without_a_byte_more() {
    let board = random_game(2, 39).position().to_string();
    let rows: String = (0..8).map(|rank| format!("{}\n", &board[8 * rank..8 * rank + 8])).collect();
    let good = [
        "f5",
        "f5 d6 c3",
        "1. f5 d6",
        "tiger",
        "start",
        "37 43 34 29 20 42 19 45",
        &board,
        &format!("{board};\r"),
        "(;GM[2];B[f5])",
        r#"{"moves":"f5"}"#,
        r#"["f5"]"#,
        "[Black \"a\"]\n1. f5 *",
        "[Black \"a\"]\n1. f5\n",
        &format!("{rows}O\n"),
        "id,moves\n7,f5",
    ];
    let bad = [
        "hello",
        "a1",
        "12",
        "f5 z9",
        "Ann vs Bo",
        &board[..64],
        r#"{"moves":"f5""#,
        r#"{"id":1}"#,
        "(;GM[2]])",
    ];
    for (question, is_good) in good.map(|one| (one, true)).into_iter().chain(bad.map(|one| (one, false))) {
        for before in ["", "f5d6c3d3c4\n"] {
            let source = Cursor::new(format!("{before}{question}\n")).chain(Waiting);
            let mut reader =
                Reader::from_reader("in", source).with_options(&ReadOptions::default().questions(true));
            assert_eq!(reader.nth(before.len().min(1)).unwrap().is_ok(), is_good, "{question}");
        }
    }
}

#[test]
fn a_wrapped_game_among_questions_names_the_flag_that_joins_it() {
    let options = ReadOptions::default().questions(true);
    assert!(crate::read_with("f5 d6\nc3 d3\n", options).messages()[0].contains("--from moves"));
    assert_eq!(crate::read_with("f5 d6\nc3 d3\n", options.format(InputFormat::Moves)).games(), ["f5d6c3d3"]);
}
