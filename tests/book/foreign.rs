//! Edax's and Egaroucid's books, written here byte by byte from the descriptions of their formats.

use flank::Move;

use super::*;

const PASS: u8 = 64;
const NONE: u8 = 65;

fn after(moves: &str) -> Position {
    if moves.is_empty() { Position::START } else { flank::parse_game(moves).unwrap().game.position() }
}

/// The least image of `position`, and a way to number its squares.
fn filed(position: Position) -> (Vec<u8>, impl Fn(&str) -> u8) {
    let (image, symmetry) = position.canonical();
    let (mover, opponent) = image.bitboards();
    let number =
        move |name: &str| match name.parse::<Move>().map(|played| played.transformed(symmetry).square()) {
            Ok(square) => square.map_or(PASS, |square| square.index() as u8),
            Err(_) => NONE,
        };
    ([mover.to_le_bytes(), opponent.to_le_bytes()].concat(), number)
}

/// The last of `moves` is the leaf.
fn edax_entry(position: Position, value: i16, moves: &[(&str, i8)]) -> Vec<u8> {
    let (board, number) = filed(position);
    let pairs = moves.iter().flat_map(|&(name, score)| [score as u8, number(name)]).collect();
    [board, vec![0; 16], value.to_le_bytes().repeat(3), vec![moves.len() as u8 - 1, 21], pairs].concat()
}

fn edax(entries: &[Vec<u8>]) -> Vec<u8> {
    [&b"XADEKOOB\x04\x05"[..], &[0; 28], &(entries.len() as u32).to_le_bytes(), &entries.concat()].concat()
}

fn egaroucid_entry(position: Position, value: i8, level: i8, (leaf, score): (&str, i8)) -> Vec<u8> {
    let (board, number) = filed(position);
    [board, vec![value as u8, level as u8, 1, 0, 0, 0, score as u8, number(leaf), level as u8]].concat()
}

fn egaroucid(entries: &[Vec<u8>]) -> Vec<u8> {
    [&b"DICUORAGE\x03"[..], &(entries.len() as u32).to_le_bytes(), &entries.concat()].concat()
}

fn scores(book: &Book, position: Position) -> String {
    let moves = book.moves(&position).into_iter().map(|(played, score)| format!("{played}{score:.0}"));
    moves.collect::<Vec<_>>().join(" ")
}

fn edax_sample() -> Vec<u8> {
    let (before, blocked) = (after(&TO_A_PASS[..14]), after(TO_A_PASS));
    edax(&[
        edax_entry(after("f5"), 1, &[("d6", 1), ("f6", -1), ("f4", -6)]),
        edax_entry(after("f5d6"), -127, &[("c3", -1)]),
        edax_entry(after("f5d6c4"), -127, &[("", -127)]),
        edax_entry(before, 9, &[("c1", 9), ("", -127)]),
        edax_entry(blocked, -9, &[("pass", -9)]),
    ])
}

#[test]
fn an_edax_book_keeps_its_passes_its_unknowns_and_its_links_to_nothing() {
    let book = Book::from_bytes(edax_sample()).unwrap();
    assert_eq!(scores(&book, after("f5")), "d6+1 f6-1 f4-6");
    assert_eq!(scores(&book, after("c4")), "e3+1 c3-1 c5-6");
    assert_eq!((scores(&book, after("f5d6")).as_str(), book.depth(&after("f5d6"))), ("c3-1", Some(21)));
    assert_eq!(book.score(&after("f5d6c4")), None);
    assert_eq!(scores(&book, after(&TO_A_PASS[..14])), "c1+9");
    assert_eq!(scores(&book, after(TO_A_PASS)), "pass-9");
}

#[test]
fn an_egaroucid_book_keeps_its_values_and_plays_no_move_that_falls_short_of_them() {
    let book = Book::from_bytes(egaroucid(&[
        egaroucid_entry(after(""), -126, -1, ("", -126)),
        egaroucid_entry(after("f5"), 0, 30, ("f4", 5)),
        egaroucid_entry(after("f5f4"), 3, 10, ("", -126)),
        egaroucid_entry(after("f5f4"), 8, 20, ("a1", 8)),
        egaroucid_entry(after("f5f6"), -126, 20, ("", -126)),
        egaroucid_entry(after(&TO_A_PASS[..14]), 9, 20, ("", -126)),
        egaroucid_entry(after(TO_A_PASS).play(Move::Pass).unwrap(), 9, 20, ("f6", 9)),
    ]))
    .unwrap();
    assert_eq!(scores(&book, after("")), "d3+0 c4+0 f5+0 e6+0");
    assert_eq!((scores(&book, after("f5")).as_str(), book.best_move(&after("f5"), 1)), ("f4-8", None));
    assert_eq!((scores(&book, after("f5f4")).as_str(), book.score(&after("f5f6"))), ("", None));
    assert_eq!(scores(&book, after(&TO_A_PASS[..14])), "c1+9");
    assert_eq!(scores(&book, after(TO_A_PASS)), "pass-9");
}

#[test]
fn a_foreign_book_is_played_from_and_converted_but_never_overwritten() {
    let folder = Folder::new();
    let (foreign, own) = (folder.file("book.dat"), folder.file("own.book"));
    std::fs::write(&foreign, edax_sample()).unwrap();
    let played = flank(&["gtp", "--threads", "1", "--book", &foreign], "play b c4\ngenmove w\n");
    assert!(played.stdout.contains("= e3"), "{}", played.stdout);
    for arguments in
        [&["build", &foreign, "--positions", "9"][..], &["merge", &foreign, FIXTURE, "--out", &foreign]]
    {
        let run = book(arguments);
        assert!(
            run.code == Some(1) && run.stderr.contains("book merge") && bytes(&foreign) == edax_sample(),
            "{}",
            run.stderr
        );
    }
    assert!(succeed(&["merge", &foreign, "--out", &own]).stdout.contains("3 waiting"));
    assert_eq!(export(&own), export(&foreign));
    for name in ["again.dat", "again.egbk3"] {
        succeed(&["export", "--book", &own, "--out", &folder.file(name)]);
        assert_eq!(export(&folder.file(name)), export(&foreign), "{name}");
    }
    assert!(
        bytes(&folder.file("again.dat")).starts_with(b"XADEKOOB")
            && bytes(&folder.file("again.egbk3")).starts_with(b"DICUORAGE")
    );
    assert!(!build(&own, "--positions 1 --depth 1").contains("waiting"));
}

#[test]
fn a_damaged_foreign_book_is_refused_by_name() {
    let folder = Folder::new();
    let (file, good) = (folder.file("bad.dat"), edax_sample());
    let entry = egaroucid_entry(after(""), 0, 1, ("f5", 0));
    for (content, cause) in [
        (good[..good.len() - 42].to_vec(), "Edax book, but it is truncated at position 5"),
        (edax(&[edax_entry(after("f5"), 0, &[("a1", 0)])]), "Edax book, but it is corrupt at position 1"),
        (
            [&good[..8], &[3], &good[9..]].concat(),
            "Edax book, but it has format version 3, and flank reads version 4",
        ),
        (egaroucid(&[entry.clone(), vec![1; 25]]), "Egaroucid book, but it is corrupt at position 2"),
        (egaroucid(&[entry, vec![]]), "Egaroucid book, but it is truncated at position 2"),
    ] {
        std::fs::write(&file, content).unwrap();
        let run = book(&["show", "--book", &file]);
        assert_eq!(
            (run.code, run.stderr),
            (Some(1), format!("flank: cannot use the book {file}: it is an {cause}\n"))
        );
    }
}
