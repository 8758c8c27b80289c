//! Every format, saves by several processes, and damage.

use std::path::Path;

use super::grow::SharedFile;
use super::*;

const FORMATS: [BookFormat; 4] =
    [BookFormat::Flank, BookFormat::Packed, BookFormat::Edax, BookFormat::Egaroucid];

fn bytes(book: &Book, format: BookFormat) -> Vec<u8> {
    let mut bytes = Vec::new();
    book.write(format, &mut bytes).unwrap();
    bytes
}

/// Random games from a book's start, which give it many positions for little work.
fn with_games(book: Book, games: usize, plies: usize, seed: u64) -> Draft {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut played = PlayedPositions::new(None, plies as u32);
    for _ in 0..games {
        let mut game = Game::new();
        while let Some(next) = rng.choice(game.position().legal_moves()) {
            game.play(next).unwrap();
        }
        played.add(&game);
    }
    let growth = Growth { played: played.most_played_first(1), ..Growth::learning(&Game::new(), EFFORT) };
    drafted(book, &growth, guess)
}

#[test]
fn the_built_in_book_is_sound_and_compact() {
    let book = Book::built_in();
    assert!(store::BUILT_IN.len() < 8 * book.len());
    assert!(Book::from_bytes(store::BUILT_IN.to_vec()).unwrap() == book);
    book.verify().unwrap();
    assert!(Book::merge(&[book.clone(), Book::default()]) == book && book.waiting() == 0);
}

#[test]
fn every_format_keeps_every_move_through_passes_and_endings() {
    let island = Game::from_position(random_position(&mut fastrand::Rng::with_seed(1), 5));
    let book =
        grow(with_games(guessed(TO_A_PASS, 600), 6, 60, 1).to_book(), &growth(island, usize::MAX), guess);
    for format in FORMATS {
        let read = Book::from_bytes(bytes(&book, format)).unwrap();
        assert_eq!((read.len(), read.waiting(), read.format()), (book.len(), 0, format));
        assert_eq!(read != book, format.is_foreign());
        for position in positions(&book) {
            let rounded = |book: &Book| {
                book.moves(&position)
                    .into_iter()
                    .map(|(played, score)| (played, score.discs().round() as i32))
                    .sorted()
                    .collect_vec()
            };
            assert_eq!(rounded(&read), rounded(&book), "{format:?} {position}");
        }
    }
}

#[test]
fn any_cut_is_refused_and_so_is_any_change_to_a_file_with_checksums() {
    let book = guessed(TO_A_PASS, 12);
    for format in FORMATS {
        let bytes = bytes(&book, format);
        for place in 0..bytes.len() {
            assert!(Book::from_bytes(bytes[..place].to_vec()).is_err(), "{format:?} cut at {place}");
            let mut changed = bytes.clone();
            changed[place] ^= 0x81;
            let read = Book::from_bytes(changed);
            assert!(read.is_err() || format.is_foreign(), "{format:?} byte {place}");
        }
    }
}

#[test]
fn nonsense_with_a_right_checksum_is_refused() {
    let start = Board::START.canonical().0;
    let illegal = Leaf { square: Some(Square::from_index(0)), score: Score::default(), effort: EFFORT };
    let record = |board, leaf| Record::new(board, Score::default(), leaf);
    for records in [
        vec![record(start, None); 2],
        vec![record(start, Some(illegal))],
        vec![record(Board { opponent: start.opponent | start.mover, ..start }, None)],
        vec![record(Board { mover: 0, opponent: 0 }, None)],
    ] {
        let bytes = bytes(&Book::from_records(records.clone(), Origin::default()), BookFormat::Flank);
        let old =
            [b"FLANKBOK\x01\0\0\0", &[records.len() as u8, 0, 0, 0][..], bytemuck::cast_slice(&records)]
                .concat();
        for bytes in [bytes, crate::sys::framing::seal(old)] {
            assert!(
                Book::from_bytes(bytes).unwrap_err().to_string().starts_with("cannot use the book: it is ")
            );
        }
    }
}

fn length(path: &Path) -> usize {
    path.metadata().unwrap().len() as usize
}

#[test]
fn a_save_appends_its_changes_to_those_of_other_processes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("shared.book");
    let file = SharedFile::open(&path, &[]).unwrap();
    let first = file.save(&with_games(Book::default(), 500, 16, 1)).unwrap();
    let before = std::fs::read(&path).unwrap();

    // Each of these begins from the first book, and knows nothing of the others.
    let drafts = [2, 3, 4, 5, 6].map(|seed| with_games(first.clone(), 1, 16, seed));
    for draft in &drafts {
        assert_eq!(file.save(draft).unwrap(), Book::load(&path).unwrap());
    }
    let (saved, after) = (Book::load(&path).unwrap(), std::fs::read(&path).unwrap());
    assert!(saved.len() > first.len() && saved == Book::merge(&drafts.map(|draft| draft.to_book())));
    assert!(after[24..].starts_with(&before[24..]) && after.len() < before.len() + 10_000);

    // A save that was killed before its commit counts for nothing, and the next one writes over it.
    std::fs::write(&path, [&before[..24], &after[24..after.len() - 5]].concat()).unwrap();
    assert_eq!(Book::load(&path).unwrap(), first);
    let mut book = file.save(&with_games(first, 1, 16, 7)).unwrap();
    assert_eq!(Book::load(&path).unwrap(), book);
    assert!(Book::from_bytes(after[..before.len()].to_vec()).unwrap_err().to_string().ends_with("truncated"));

    for seed in 8..60 {
        book = file.save(&with_games(book, 4, 16, seed)).unwrap();
        assert!(length(&path) < 60 * book.len() && book.0.runs.len() <= 4);
    }
    assert_eq!(Book::load(&path).unwrap(), book);
}

#[test]
fn a_book_that_meets_a_damaged_block_answers_nothing_more() {
    let book = with_games(Book::default(), 300, 16, 1).to_book();
    let mut bytes = bytes(&book, BookFormat::Flank);
    let place = bytes.len() - 100;
    bytes[place] ^= 1;
    let unchecked = store::journal::open(&(Arc::new(bytes) as _), Origin::default()).unwrap();
    let (first, last) = book.records().map(|record| record.board()).minmax().into_option().unwrap();
    assert!(unchecked.find(first).is_some() && unchecked.check().is_ok());
    assert!(unchecked.find(last).is_none() && unchecked.find(first).is_none() && unchecked.check().is_err());
}
