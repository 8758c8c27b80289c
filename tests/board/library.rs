//! Files of games.

use serde_json::{Value, json};

use crate::api::finish;
use crate::client::Board;

fn games(lines: &[(&str, &str)]) -> String {
    let record = |(black, moves): &(&str, &str)| json!({"black": black, "white": "Bo", "moves": moves});
    lines.iter().map(|line| format!("{}\n", record(line))).collect()
}

#[track_caller]
fn add(board: &Board, name: &str, bytes: impl AsRef<[u8]>) -> Value {
    let (status, answer) = board.post_bytes(&format!("library/add?name={name}"), bytes.as_ref());
    assert_eq!(status, 200, "{answer}");
    answer
}

fn listed(board: &Board) -> Value {
    let library = board.post("library", json!({}));
    let files = library["all_files"].as_array().unwrap().iter();
    json!([library["games"], files.map(|file| json!([file["name"], file["repeated"]])).collect::<Value>()])
}

#[test]
fn a_game_in_two_files_counts_once_until_both_are_removed() {
    let board = Board::start();
    let first = add(&board, "a%20b.json", games(&[("Ann", "f5d6"), ("Ann", "f5f6")]));
    let second = add(&board, "c.json", games(&[("Ann", "f5f6"), ("Cy", "f5f6")]));
    assert_eq!([&first["added"], &second["added"]], [2, 1]);
    assert_eq!(listed(&board), json!([3, [["a b.json", 0], ["c.json", 1]]]));
    board.post("library/remove", json!({"file": first["file"]}));
    assert_eq!(listed(&board), json!([2, [["c.json", 0]]]));
    assert_eq!(board.post_text("library/remove", &json!({"file": first["file"]}).to_string()).0, 404);
}

#[test]
fn wthor_names_may_come_after_the_games() {
    let header = |games: u8, names: u8| [20, 25, 1, 1, games, 0, 0, 0, names, 0, 0xe9, 0x07, 8, 0, 0, 0];
    let mut game = [0; 68];
    game[..10].copy_from_slice(&[0, 0, 0, 0, 1, 0, 32, 32, 56, 64]);
    let name = |text: &str| [text.as_bytes(), &[0; 20][text.len()..]].concat();
    let board = Board::start();
    let black = || board.post("library/game", json!({"id": 0}))["black"].clone();

    add(&board, "WTH_2025.wtb", [&header(1, 0)[..], &game].concat());
    assert_eq!(black(), "#0");
    let names = add(&board, "WTHOR.JOU", [&header(0, 2)[..], &name("Lee Ann"), &name("Ray Bo")].concat());
    assert_eq!(black(), "Lee Ann");
    board.post("library/remove", json!({"file": names["file"]}));
    assert_eq!(black(), "#0");
}

#[test]
fn one_game_with_a_line_of_text_after_it_opens_as_that_game() {
    let opened = Board::start().post_text("open", "f5d6c3d3c4\n\nWhat do you think of it?\n").1;
    assert_eq!([&opened["game"]["moves"][4], &opened["file"]], [&json!("c4"), &Value::Null], "{opened}");
}

#[test]
fn a_players_habits_are_ranked_by_their_cost() {
    let board = Board::start();
    // b2 gives a corner away. The last game is the first one, turned.
    let lines = ["f5d6c3d3c4b3b2", "f5d6c3d3c4b3b2", "f5d6c3d3c4f4", "c4e3f6e6f5g6g7"];
    add(&board, "games.json", games(&lines.map(|moves| ("Lee, Ann", moves))));
    let choices = board.post("habits/choices", json!({"player": "ann le"}));
    let habit = &finish(&board, "habits", board.post("habits", choices))["answer"]["habits"][0];
    assert_eq!([&habit["line"], &habit["move"]], ["f5d6c3d3c4b3", "b2"]);
    assert_eq!([&habit["number"], &habit["games"]], [7, 3]);
}

#[test]
fn added_files_outlive_the_server_and_a_lone_game_keeps_its_notes() {
    let folder = tempfile::tempdir().unwrap();
    let start = || Board::with_work(&folder.path().join("work"));
    let board = start();
    let gone = add(&board, "gone.json", games(&[("Ann", "f5d6"), ("Ann", "f5f6")]));
    add(&board, "study.sgf", "(;GM[2];B[f5]C[Mine](;W[f4])(;W[f6]))");
    board.post("library/remove", json!({"file": gone["file"]}));
    drop(board);

    let board = start();
    assert_eq!(listed(&board), json!([1, [["study.sgf", 0]]]));
    let first = &board.post("library/game", json!({"id": 0}))["root"]["next"][0];
    assert_eq!([&first["note"], &first["next"][1]["move"]], ["Mine", "f6"]);
}
