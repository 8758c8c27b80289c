//! Variations, comments, scores, times, komi and tags are kept, or named as left out.

use std::time::Duration;

use flank::{Color, Format, GameRecord, GameResult, Move, Note, Tag, parse_game};

use crate::{TIGER, assert_reads, random_game, read};

fn lines_of(record: &GameRecord) -> Vec<String> {
    record.lines().map(|line| line.game.transcript()).collect()
}

pub fn annotated() -> GameRecord {
    let mut record = parse_game(TIGER).unwrap();
    (record.black, record.comment, record.komi) =
        ("Ann".into(), "A study\n\nin [two] parts".into(), Some(4.5));
    record.black_clock = Some("300+2".parse().unwrap());
    record.tags = vec![Tag::new("Round", "3"), Tag::new("BlackElo", "1900"), Tag::new("Weather", "a=\"b\"]")];
    let mut note = Note::default();
    (note.eval, note.time) = (Some(-1.25), Some(Duration::from_millis(61_500)));
    (note.comment, note.tags) = ("黒 (;_;)\n(;GM[2] 1. c4 % x \\".into(), vec![Tag::new("NAG", "2")]);
    record.annotate(1, note.clone());
    for line in ["f5f6e6f4", "f5f6e6d6", "f5d6c5", "c4"] {
        let notes = [Note::default(), Note::default(), Note::default(), note.clone()];
        assert!(record.add_line(&parse_game(line).unwrap().game, &notes));
    }
    record.variations.sort_by_key(|variation| variation.at);
    record
}

#[test]
fn sgf_pgn_and_json_hold_the_whole_record() {
    assert_eq!(parse_game("[Result \"*\"]\n1. f5 *").unwrap().result(), None);
    let record = annotated();
    assert_eq!(lines_of(&record), ["c4", "f5f6e6f4", "f5f6e6d6", "f5d6c5"]);
    for format in [Format::Sgf, Format::Pgn, Format::Json] {
        let text = format.write(&record);
        assert_eq!(parse_game(&text).as_ref(), Ok(&record), "{text}");
        assert_eq!(format.omits(&record), [""; 0]);
    }
}

#[test]
fn other_formats_name_what_they_leave_out() {
    let record = annotated();
    assert_eq!(Format::Ggf.omits(&record), ["variations", "comments on moves", "marks on moves"]);
    let again = parse_game(&Format::Ggf.write(&record)).unwrap();
    assert_eq!((again.komi, again.black_clock.unwrap().main()), (record.komi, Duration::from_secs(300)));
    assert_eq!((again.notes[1].eval, again.notes[1].time), (record.notes[1].eval, record.notes[1].time));
    assert!(record.tags.iter().all(|tag| again.tags.contains(tag)) && again.comment.starts_with("A study\n"));
    assert!(["names", "komi", "scores"].iter().all(|part| Format::Transcript.omits(&record).contains(part)));
    assert_eq!(Format::Transcript.omits(&parse_game(TIGER).unwrap()), [""; 0]);
}

#[test]
fn random_trees_with_passes_read_back() {
    let mut rng = fastrand::Rng::with_seed(1);
    for seed in 0..40 {
        let mut record = GameRecord::from(random_game(seed, seed as u32 % 6));
        let mut expected = vec![record.game.clone()];
        for _ in 0..12 {
            let mut line = rng.choice(&expected).unwrap().clone();
            (0..rng.usize(..8)).for_each(|_| _ = line.undo());
            while let Some(played) = rng.choice(line.position().legal_moves()) {
                line.play(played).unwrap();
            }
            record.add_line(&line, &[]);
            expected.push(line);
        }
        let sorted = |lines: Vec<String>| lines.into_iter().collect::<std::collections::BTreeSet<_>>();
        let expected = sorted(expected.iter().map(flank::Game::transcript).collect());
        for format in [Format::Sgf, Format::Pgn, Format::Json] {
            let again = parse_game(&format.write(&record)).unwrap();
            assert_eq!(again.game.transcript(), record.game.transcript());
            assert_eq!(
                sorted([lines_of(&again), vec![again.game.transcript()]].concat()),
                expected,
                "{format}"
            );
        }
    }
    assert!((0..40).any(|seed| random_game(seed, 0).moves().contains(&Move::Pass)));
}

#[test]
fn a_variation_may_begin_a_line_of_pgn() {
    let text =
        "[Event \"x\"]\n\n{intro}\n1. f5 {a remark} (\n1. d3 c5 *\n) 1... d6! ; good\n2. c3 (see below) *\n";
    let record = &assert_reads(text, &["f5d6c3"]).records[0];
    assert_eq!((lines_of(record), &*record.comment), (vec!["d3c5".to_owned()], "intro"));
    assert_eq!(
        record.notes.iter().map(|note| &*note.comment).collect::<Vec<_>>(),
        ["a remark", "good", "see below"]
    );
    assert_eq!(record.notes[1].tags, [Tag::new("NAG", "1")]);
    let record = &assert_reads("1. f5 d6\n{solid}\n(1... f6)\n2. c3", &["f5d6c3"]).records[0];
    assert_eq!((lines_of(record), &*record.notes[1].comment), (vec!["f5f6".to_owned()], "solid"));
}

#[test]
fn a_pgn_comment_may_hold_any_text() {
    for comment in ["one {brace} (; 1. f5", "a {\n[Event \"x\"]", "\"a\": {"] {
        let mut record = annotated();
        record.comment = comment.into();
        record.note_mut(0).comment = comment.into();
        record.variations[1].notes[2].comment = comment.into();
        assert_eq!(
            parse_game(&Format::Pgn.write(&record)).as_ref(),
            Ok(&record),
            "{}",
            Format::Pgn.write(&record)
        );
    }
}

#[test]
fn an_sgf_comment_may_hold_any_text() {
    for comment in ["lost again\n(;_;)", "負けた\n(;´Д`)", "options:\n(\na or b)"] {
        let outcome = assert_reads(&format!("(;GM[2];B[f5];C[{comment}]W[d6])"), &["f5d6"]);
        assert_eq!(outcome.records[0].notes[1].comment, comment);
    }
}

#[test]
fn an_illegal_variation_is_cut_with_a_remark() {
    let outcome = assert_reads("(;GM[2];B[f5](;W[d6])(;W[f6];B[a1]))", &["f5d6"]);
    assert_eq!(lines_of(&outcome.records[0]), ["f5f6"]);
    assert!(outcome.remarks[0].contains("a variation is cut at move 3"), "{:?}", outcome.remarks);
}

#[test]
fn unknown_keys_stay_in_their_own_format_and_cannot_pose_as_moves() {
    let sgf = Format::Sgf.write(&parse_game("(;GM[2]GN[Final]RO[2];B[f5]TR[aa][bb]BL[12.5])").unwrap());
    assert!(sgf.contains("GN[Final]RO[2];B[f5]TR[aa][bb]BL[12.5]"), "{sgf}");
    assert!(Format::Pgn.write(&parse_game(&sgf).unwrap()).contains("[Round \"2\"]"));
    let ggf = Format::Ggf.write(&parse_game("(;GM[Othello]TY[s8r4]RB[2100.5]KB[3]B[f5];)").unwrap());
    assert!(ggf.contains("TY[s8r4]") && ggf.contains("RB[2100.5]KB[3]"), "{ggf}");

    let tags = ["B", "AB", "SZ", "FEN", "Black", "a\"]b", ""].map(|name| {
        ["sgf", "ggf"].map(|format| serde_json::json!({"name": name, "value": "a1", "format": format}))
    });
    let text = serde_json::json!({"format": "flank-game/1", "moves": "f5", "tags": tags.concat()});
    let record = parse_game(&text.to_string()).unwrap();
    for format in [Format::Ggf, Format::Sgf, Format::Pgn] {
        let again = parse_game(&format.write(&record)).unwrap();
        assert_eq!((&again.game, again.tags.len(), &*again.black), (&record.game, 14, ""), "{format}");
    }
}

#[test]
fn komi_can_change_the_winner() {
    let mut record = GameRecord::from(
        (0..)
            .map(|seed| random_game(seed, 0))
            .find(|game| game.position().final_score(Color::Black) == 2)
            .unwrap(),
    );
    record.komi = Some(4.5);
    for format in [Format::Ggf, Format::Sgf, Format::Pgn, Format::Json] {
        assert_eq!(parse_game(&format.write(&record)).unwrap().result(), Some(GameResult::Margin(-2.5)));
    }
}

#[test]
fn a_match_record_keeps_its_scores_and_times() {
    let text = r#"{"format":"flank-match/1","moves":"f5d6c3d3","score":64,"reason":"time","opening_moves":2,"times":[0.5,1.25],"scores":[null,-3.5]}"#;
    let record = &read(text).records[0];
    assert!(Format::Ggf.write(record).contains("W[d6]B[c3//0.50]W[d3/-3.50/1.25]"));
    assert!(Format::Sgf.write(record).contains(";B[c3]XS[0.5];W[d3]V[3.50]XS[1.25]"));
}

#[test]
fn columns_and_captions_with_no_field_become_tags() {
    let record = &read(format!("moves,result,notes,table\n{TIGER},33:31,close,7")).records[0];
    assert_eq!((record.result(), &*record.comment), (Some(GameResult::Margin(2.0)), "close"));
    assert_eq!(record.tags, [Tag::new("table", "7")]);
    let record =
        &read(format!("Round: 2\n{TIGER}\nResult: adjourned\nNotes: a close game\nthat I lost")).records[0];
    assert_eq!(record.tags, [Tag::new("Result", "adjourned"), Tag::new("Round", "2")]);
    assert_eq!(record.comment, "a close game\nthat I lost");
}

#[test]
fn a_position_in_json_may_be_given_by_its_moves() {
    let text = "{\"id\":1,\"position\":\"f5d6\",\"moves\":\"c3\"}\n{\"id\":2,\"position\":\"f5\"}\n{\"id\":3,\"position\":\"tiger\"}";
    let outcome = read(text);
    assert!(
        outcome.errors.is_empty() && outcome.records.iter().all(|record| record.id.is_some()),
        "{outcome:?}"
    );
    let ends: Vec<_> = outcome.records.iter().map(|record| record.game.position()).collect();
    assert_eq!(ends, ["f5d6c3", "f5", TIGER].map(|moves| flank::parse_game(moves).unwrap().game.position()));
}

#[test]
fn a_python_dictionary_is_bad_json_and_lends_the_next_game_nothing() {
    let outcome = read("{'id': 9, 'moves': 'f5'}\nf5d6\n");
    assert!(outcome.messages()[0].contains("bad JSON"), "{outcome:?}");
    assert_eq!((outcome.games(), &outcome.records[0].id), (vec!["f5d6".into()], &None));
}

#[test]
fn a_variation_of_words_alone_becomes_a_comment() {
    assert_eq!(read("(;GM[2];B[f5](;W[d6])(;C[only words]))").records[0].notes[0].comment, "only words");
}

#[test]
fn a_result_that_a_format_cannot_hold_is_named_and_a_double_default_is_no_draw() {
    assert_eq!(Format::Pgn.omits(&read("(;GM[2]RE[B+3];B[f5])").records[0]), ["margins"]);
    assert_eq!(read("[Result \"0-0\"]\n\n1. f5 0-0").records[0].result(), None);
}

#[test]
fn a_declared_encoding_that_needs_the_whole_file_is_refused_by_name() {
    let messages = read("(;GM[2]CA[ISO-2022-JP]PB[\x1b$B9bM|\x1b(B];B[f5])").messages();
    assert!(messages[0].contains("ISO-2022-JP") && messages[0].contains("--encoding"), "{messages:?}");
}
