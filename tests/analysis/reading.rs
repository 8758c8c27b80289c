//! A file as people save it reads as a clean one does.

use flank::{Color, Game, Move, Position};

use crate::common::flank;
use crate::{WIPEOUT, game_with_pass, lines, path_text, random_game, succeed};

#[track_caller]
fn assert_reads(input: impl AsRef<[u8]>, expected: &str) {
    let run = flank(&["convert", "--to", "transcript"], &input);
    let shown = String::from_utf8_lossy(input.as_ref());
    assert_eq!((run.stdout.trim_end(), run.code), (expected.trim_end(), Some(0)), "{shown}\n{}", run.stderr);
}

fn spelled(game: &Game, pass: &str) -> Vec<String> {
    let names = game
        .moves()
        .iter()
        .map(|&played| if played == Move::Pass { pass.into() } else { played.to_string() });
    names.filter(|name| !name.is_empty()).collect()
}

fn numbered(moves: &[String], between: &str) -> String {
    (1..)
        .zip(moves.chunks(2))
        .map(|(number, pair)| format!("{number}. {}{between}", pair.join(" ")))
        .collect()
}

#[test]
fn transcripts_in_every_spelling() {
    let game = game_with_pass();
    let (clean, moves) = (game.transcript(), spelled(&game, ""));
    let full_width = |c: char| char::from_u32(u32::from(c) + 0xfee0).unwrap();
    let mut spellings = vec![
        clean.to_uppercase(),
        clean.chars().map(full_width).collect(),
        numbered(&moves, " "),
        numbered(&moves, "\n"),
        numbered(&moves, "").replace(' ', ""),
        lines(moves.chunks(7).map(<[String]>::concat)),
        format!("\u{feff}{clean}\r\n\r\n"),
        format!("My best game\n============\n\n# a comment\n{clean} % another\n// a third\n"),
        format!("2024/05/01 Ann vs Bo {clean} 33-31"),
        format!("2024-05-01\nBlack: Ann\nWhite: Bo\n{clean}\nAnn 33 - 31 Bo\n"),
        format!("{clean} -1"),
        format!("\"{clean}\""),
        format!("{} {{a remark}} (a1 b2) {}!?", &clean[..10], &clean[10..]),
        format!("id;winner;game_moves\n7;1;{clean}\n;;\n"),
    ];
    spellings.extend([" ", "\t", ",", ", ", "-", " - ", "\n", "\r", "\u{3000}"].map(|gap| moves.join(gap)));
    for pass in ["pass", "PA", "ps", "--", "-", "@@@@"] {
        spellings.extend(["", " "].map(|gap| spelled(&game, pass).join(gap)));
    }
    for text in &spellings {
        assert_reads(text, &clean);
    }
    let units = || "\u{feff}".encode_utf16().chain(clean.encode_utf16());
    assert_reads(units().flat_map(u16::to_le_bytes).collect::<Vec<_>>(), &clean);
    assert_reads(units().flat_map(u16::to_be_bytes).collect::<Vec<_>>(), &clean);
    let unmarked: Vec<_> = units().skip(1).flat_map(u16::to_le_bytes).collect();
    assert!(flank(&["convert", "--to", "obf"], &unmarked).stderr.contains("--encoding utf-16le"));
    assert_eq!(succeed("convert --to transcript --encoding utf-16le", unmarked).stdout.trim_end(), clean);
}

#[test]
fn a_line_that_is_a_game_by_itself_is_the_next_game() {
    assert_reads("f5d6\nc4\nc4e3\nf5\nf5d6", "f5d6\nc4\nc4e3\nf5\nf5d6");
    assert_reads("1. f5 f6\n2. e6 f4\n\n1. c4 e3", "f5f6e6f4\nc4e3");
    assert_reads("1. f5d6\n2. c4e3\n3. f5f6", "f5d6\nc4e3\nf5f6");
    assert_reads("Diagonal: f5f6\nParallel: f5f4", "f5f6\nf5f4");
    let games = lines((0..300).map(|seed| random_game(seed, 59 - seed as u32 % 60).transcript()));
    assert_reads(&games, &games);
}

#[test]
fn a_last_hyphen_is_a_pass_only_if_one_is_forced() {
    let mut game = game_with_pass();
    while !game.position().must_pass() {
        game.undo();
    }
    let side = |text: String| {
        succeed("convert --to obf", text).stdout[..66].parse::<Position>().unwrap().side_to_move()
    };
    let blocked = game.position().side_to_move();
    assert_eq!(side(game.transcript()), blocked);
    assert_eq!(side(game.transcript() + "--"), blocked.other());
    assert_eq!(side("f5d6--".into()), Color::Black);
}

#[test]
fn boards_in_every_alphabet() {
    let position = random_game(3, 31).position();
    let clean = position.to_string();
    let rows: Vec<_> = (0..8).map(|rank| &clean[8 * rank..8 * rank + 8]).collect();
    let spaced = |row: &str| row.chars().map(|cell| format!(" {cell}")).collect::<String>();
    let diagram = lines((1..).zip(&rows).map(|(rank, row)| format!("{rank}{} {rank}", spaced(row))));
    for text in [
        clean.replace(' ', ""),
        clean.replace(' ', "\n"),
        clean.replace(' ', ","),
        clean.to_lowercase(),
        clean.replace('X', "*").replace('-', "."),
        clean.replace('X', "b").replace('O', "w"),
        clean.replace('X', "●").replace('O', "○"),
        format!("{clean}; % a remark"),
        format!("{clean}; hard one"),
        format!("17: {clean}"),
        format!("{} White", &clean[..64]),
        format!("{} O", rows.join(" ")),
        format!("{} O", rows.join("/")),
        format!("{}\nO", rows.join("\n")),
        format!("  a b c d e f g h\n{diagram}  a b c d e f g h\nWhite to move\n"),
        format!("id,board,side\n1,{}", clean.replace(' ', ",")),
    ] {
        assert_reads(text, &clean);
    }
    let played = position.legal_moves()[0];
    for text in [format!("{clean};{played}"), format!("{clean} {played}"), format!("{clean}{played}")] {
        assert_reads(text.to_uppercase(), &format!("{clean} {played}"));
    }
    assert_reads("8/8/8/3pP3/3Pp3/8/8/8 b - - 0 1", &Position::START.to_string());
    assert_reads(format!("{} f5d6", &Position::START.to_string()[..64]), "f5d6");
}

#[test]
fn flanks_own_diagrams_are_read_back() {
    let position = random_game(3, 31).position().to_string();
    let explained = flank(&["explain", &position, "--depth", "1", "--threads", "1"], "").stdout;
    assert_reads(&explained, &position);
    assert_reads(lines(explained.lines().skip(1)), &position);

    let after_f5 = Position::START.play("f5".parse().unwrap()).unwrap().to_string();
    assert_reads(succeed("gtp --threads 1", "play b f5\nshowboard\n").stdout, &after_f5);
    assert_reads(succeed("explain f5 --depth 1 --threads 1", "").stdout, &after_f5);
}

#[test]
fn sgf_as_each_program_writes_it() {
    for text in [
        "(;GM[2]FF[4]SZ[8]AB[e4][d5]AW[d4][e5]PL[B];B[f5];W[d6])",
        "(;FF[4]GM[2]AB[ed][de]AW[dd][ee];B[fe];W[df])",
        "(;GM[2]AB[dd:ee]AW[dd][ee];B[fe];W[df])",
        "(;GM[2]SZ[8]RE[Void]B[f5];W[d6];)",
        "(\n;GM[2] C[a \\] and (;B[a1\\]) here]\n(;B[F5] (;W[d6]) (;W[f6]))\n(;B[c4]))",
    ] {
        assert_reads(text, "f5d6");
    }
    let game = game_with_pass();
    for pass in ["PA", "@@@@", "", "tt"] {
        let node = |(played, position): (&Move, &Position)| {
            let side = if position.side_to_move() == Color::Black { 'B' } else { 'W' };
            format!(";{side}[{}]", played.square().map_or(pass.into(), |square| square.to_string()))
        };
        let nodes: String = game.moves().iter().zip(game.positions()).map(node).collect();
        assert_reads(format!("(;GM[2]{nodes})"), &game.transcript());
    }
}

#[test]
fn ggf_keeps_clocks_scores_and_times() {
    let board = Position::START.to_string().replace('X', "*");
    let game = format!(
        "(;GM[othello]TB[5:00]TW[1:00:00/2/30]KB[a1]TY[s8]RE[-3:t]BO[8 {board}]B[F5/-1,5/0,25]W[d6//1:01];)"
    );
    let written = succeed("convert --to ggf", format!("2 {game}{game}")).stdout;
    assert_eq!(written.lines().count(), 2);
    assert!(written.contains("TB[05:00/00:00/00:00]TW[60:00/00:02/00:30]TY[s8]RE[-3.000:t]"), "{written}");
    assert!(written.ends_with("B[f5/-1.50/0.25]W[d6//61.00];)\n"), "{written}");
}

#[test]
fn pgn_with_comments_and_latin_1_names() {
    let text = b"[White \"Bo\"]\r\n[Black \"Ren\xe9\"]\r\n\r\n1. f5 {a\r\n\r\n[long] one} d6 $1 ; more\r\n2. c3 (2. c4) 0-1\r\n\
        [Black \"next\"]\r\n1. C4\r\n\r\nf5f6e6\r\n";
    let games = succeed("convert --to json --encoding latin1", text).json_lines();
    assert_eq!(
        games.iter().map(|game| game["moves"].clone()).collect::<Vec<_>>(),
        ["f5d6c3", "c4", "f5f6e6"]
    );
    assert_eq!([&games[0]["black"], &games[0]["white"], &games[0]["result"]], ["René", "Bo", "0-1"]);
}

#[test]
fn json_of_matches_othello_quest_and_flank_itself() {
    let record = r#"{"format":"flank-match/1","black":"a","white":"b","moves":"f5d6c3","score":-64,"reason":"time","opening_length":2}"#;
    let game = &succeed("convert --to json", record).json_lines()[0];
    assert_eq!([&game["black"], &game["moves"], &game["reason"]], ["a", "f5d6c3", "time"]);
    assert_eq!([&game["score"], &game["opening_length"]], [-64, 2]);

    let quest = r#"{"players":[{"name":"a"},{"name":"b"}],"position":{"startPos":"f5d6","moves":[{"m":"c3"},{"s":"LOSE:RESIGN"}]}}"#;
    let game = &succeed("convert --to json", quest).json_lines()[0];
    assert_eq!([&game["white"], &game["moves"]], ["b", "f5d6c3"]);
    let array = serde_json::json!([game, {"moves": ["c4", "e3"], "black": "}"}]);
    assert_reads(array.to_string(), "f5d6c3\nc4e3");
    assert_reads(format!("{array:#}"), "f5d6c3\nc4e3");

    let stored = include_str!("../fixtures/game-v1.jsonl");
    let written = succeed("convert --to json", stored).stdout;
    // Fields are only ever added, at the end.
    assert!(written.starts_with(stored.trim_end().trim_end_matches('}')), "{written}");
}

#[test]
fn wthor_takes_names_from_the_files_beside_it() {
    let header =
        |games: u8, names: u8| vec![20, 26, 1, 31, games, 0, 0, 0, names, 0, 0xea, 0x07, 8, 0, 24, 0];
    let mut games = [header(1, 0), vec![0, 0, 1, 0, 2, 0, 64, 64]].concat();
    games.extend(WIPEOUT.as_bytes().chunks(2).map(|name| 10 * (name[1] - b'0') + name[0] - b'a' + 1));
    games.resize(16 + 68, 0);
    let padded = |name: &[u8], width: usize| [name, &vec![0; width - name.len()]].concat();
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("games.bin"), &games).unwrap();
    std::fs::write(
        folder.path().join("Wth.Jou"),
        [header(0, 2), padded(b"???", 20), padded(b"Ren\xe9", 20)].concat(),
    )
    .unwrap();
    std::fs::write(folder.path().join("wthor.trn"), [header(0, 1), padded(b"Open", 26)].concat()).unwrap();

    let game =
        &flank(&["convert", "--to", "json", path_text(&folder.path().join("games.bin"))], "").json_lines()[0];
    let fields =
        ["black", "white", "event", "date", "moves", "result"].map(|key| game[key].as_str().unwrap());
    assert_eq!(fields, ["René", "#2", "Open", "2026", WIPEOUT, "64-0"]);
    assert_reads(&games, WIPEOUT);
    let cut = flank(&["convert", "--to", "json"], &games[..50]);
    assert!(cut.code == Some(1) && cut.stderr.contains("cut short"), "{}", cut.stderr);
}

#[test]
fn arguments_are_files_or_games() {
    let convert =
        |arguments: &[&str]| flank(&[&["convert"], arguments, &["--to", "transcript"]].concat(), "c4").stdout;
    let board = random_game(1, 50).position().to_string();
    assert!(board.starts_with("--"));
    assert_eq!(convert(&[&board]), lines([&board]));
    assert_eq!(convert(&[&board[..64], &board[65..]]), lines([&board]));
    assert_eq!(convert(&["f5", "d6", "c3", "d3"]), "f5d6c3d3\n");
    assert_eq!(convert(&["f5d6", "-", "1. F5 F6"]), "f5d6\nc4\nf5f6\n");
    assert_eq!(convert(&["tiger", "f5f6"]), "f5d6c3d3c4\nf5f6\n");
    assert_eq!(convert(&["start"]), lines([Position::START]));
}
