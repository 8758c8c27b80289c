//! `flank explain`, on positions small enough to check by eye.

use serde_json::{Value, json};

use crate::common::flank;
use crate::{path_text, succeed};

fn explain(board: &str) -> Value {
    succeed("explain --json --depth 1 --threads 1", board).json_lines().remove(0)
}

fn effects<'a>(explanation: &'a Value, played: &str) -> &'a Value {
    &explanation["moves"].as_array().unwrap().iter().find(|entry| entry["move"] == played).unwrap()["effects"]
}

#[test]
fn counts_and_dangerous_squares() {
    let found = explain(
        "XX----O- \n -X----O- \n -------- \n ---OX--- \n ---XO--- \n -------- \n -------- \n -------- X",
    );
    let black = json!({"discs": 5, "mobility": 4, "frontier": 5, "stable": 2, "corners": ["a1"], "x_squares": [], "c_squares": []});
    let white = json!({"discs": 4, "mobility": 4, "frontier": 4, "stable": 0, "corners": [], "x_squares": ["g2"], "c_squares": ["g1"]});
    assert_eq!([&found["black"], &found["white"]], [&black, &white]);
    assert_eq!([&found["regions"][0]["size"], &found["regions"][0]["parity"]], [&json!(55), &json!("odd")]);
}

#[test]
fn an_x_square_gives_up_its_corner() {
    let found = explain("-------- -------- --O----- ---X---- ----O--- -------- -------- -------- X");
    assert_eq!(effects(&found, "b2"), &json!(["gives_up_corner", "x_square"]));
    assert_eq!(effects(&found, "f6"), &json!([]));
}

#[test]
fn regions_passes_and_last_moves() {
    let found = explain("-OXXXXXX XXXXXXXX XXXXXXXX XXXXXXXX XXXXXXXX XXXXXXXX XXXXXXXX XXXXXO-- X");
    let region = |squares, size, parity, white| json!({"squares": squares, "size": size, "parity": parity, "black_can_play": true, "white_can_play": white});
    assert_eq!(
        found["regions"],
        json!([region(json!(["a1"]), 1, "odd", false), region(json!(["g8", "h8"]), 2, "even", false)])
    );
    assert_eq!(effects(&found, "a1"), &json!(["takes_corner", "forces_pass", "last_of_region"]));
}

#[test]
fn the_text_and_the_picture_show_the_position() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("board.svg");
    let text =
        flank(&["explain", "f5", "--depth", "1", "--threads", "1", "--svg", path_text(&path)], "").stdout;
    assert!(
        text.contains("White to move") && text.contains("5 - - - X X X - -") && text.contains("mobility"),
        "{text}"
    );
    let svg = std::fs::read_to_string(path).unwrap();
    assert!(svg.starts_with("<svg xmlns") && svg.matches("<circle").count() == 5, "{svg}");
}
