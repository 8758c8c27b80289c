//! `flank convert`.

use serde_json::json;

use crate::common::flank;
use crate::{WIPEOUT, game_with_pass, lines, path_text, random_game, succeed};

pub const AWKWARD_NAMES: [&str; 6] = [
    "a]B[a1];)(;GM[1]",
    "say \"hi\"] \\",
    "</script><script>alert(1)</script>",
    "=1+1",
    "50%5D 'é' 名",
    "{x} ; # 1-0",
];

#[test]
fn games_survive_each_format() {
    let game = game_with_pass();
    let set_up =
        |from: usize| json!({"start": game.positions()[from].to_string(), "moves": game.moves()[from..]});
    let mut records = vec![
        json!({"moves": game.transcript(), "event": "Open", "site": "Here", "date": "2026-01-31", "opening_length": 8}),
        json!({"moves": "f5d6c3", "score": -12, "opening_length": 2}),
        json!({"moves": "f5d6", "score": 0}),
        json!({"moves": "f5"}),
        json!({"moves": ""}),
        set_up(10),
        set_up(11),
        set_up(game.positions().iter().position(flank::Position::must_pass).unwrap()),
    ];
    records.extend(
        AWKWARD_NAMES.map(|name| json!({"black": name, "white": name, "event": name, "moves": WIPEOUT})),
    );
    let original = succeed("convert --to json", lines(&records));
    assert_eq!(original.json_lines().last().unwrap()["black"], AWKWARD_NAMES[5]);
    for format in ["ggf", "sgf", "pgn", "json"] {
        let written = succeed(&format!("convert --to {format}"), &original.stdout).stdout;
        assert_eq!(succeed("convert --to json", &written).stdout, original.stdout, "{written}");
    }
    for format in ["transcript", "obf"] {
        let written = succeed(&format!("convert --to {format}"), &original.stdout).stdout;
        assert_eq!(succeed(&format!("convert --to {format}"), &written).stdout, written);
        assert_eq!(written.lines().count(), records.len());
    }
}

#[test]
fn a_name_cannot_add_a_move_or_a_line() {
    let record = json!({"black": "a]B[a1];)\n\u{1b}[2Jb", "moves": "f5"}).to_string();
    let ggf = succeed("convert --to ggf", &record).stdout;
    assert!(ggf.contains("PB[a%5DB%5Ba1%5D%3B)  %5B2Jb]"), "{ggf}");
    let sgf = succeed("convert --to sgf", &record).stdout;
    assert!(sgf.contains("PB[a\\]B[a1\\];)  [2Jb]"), "{sgf}");
    let text = succeed("review --depth 1 --threads 1", &record).stdout;
    assert!(text.starts_with("Game 1: a]B[a1];)  [2Jb vs White"), "{text}");
}

#[test]
fn obf_is_the_last_position_or_the_one_asked_for() {
    let games = lines([random_game(1, 10).transcript(), WIPEOUT.into()]);
    assert!(
        succeed("convert --to obf", &games)
            .stdout
            .starts_with(&format!("{};\n", random_game(1, 10).position()))
    );
    let run = succeed("convert --to obf --empties 30", &games);
    assert_eq!(run.stdout, format!("{};\n", random_game(1, 30).position()));
    assert!(run.stderr.contains("30 empties: 1 of the games"), "{}", run.stderr);
}

#[test]
fn a_file_is_not_replaced_by_nothing_or_by_its_own_conversion() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.txt");
    let convert =
        |input: &str| flank(&["convert", input, "--to", "transcript", "--out", path_text(&path)], "").code;
    assert_eq!(convert("F5"), Some(0));
    assert_eq!(convert("a1"), Some(1));
    assert_eq!(convert(path_text(&path)), Some(2));
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "f5\n");
}

#[test]
fn what_a_format_cannot_hold_is_named_once() {
    let games = "(;GM[2];B[f5]C[a note](;W[d6])(;W[f6]))\n".repeat(3);
    let said = succeed("convert --to ggf", &games).stderr;
    assert!(said.lines().count() == 1 && said.contains("comments on moves, variations"), "{said}");
    assert_eq!(succeed("convert --to pgn", &games).stderr, "");
}
