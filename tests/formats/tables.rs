//! Tables with a header, and JSON.

use flank::{Color, GameResult, RecordId};

use crate::{COW, TIGER, assert_faulty, assert_reads, random_game, read, read_as};

#[test]
fn cells_are_read_as_a_spreadsheet_wrote_them() {
    for (text, names) in [
        (format!("black,white,moves\n\"Ann\nLee\",Bo,{TIGER}\nCy,Di,{COW}"), ["Ann\nLee/Bo", "Cy/Di"]),
        (
            format!("black,white,moves\r\nAnn,Bo,\"f5 d6\r\nc3 d3 c4\"\r\nCy,Di,{COW}\r\n"),
            ["Ann/Bo", "Cy/Di"],
        ),
        (
            format!("black,white,moves\n#7,#9,{TIGER}\n# a comment, with, commas\n%Cy,Di,{COW}"),
            ["#7/#9", "%Cy/Di"],
        ),
        (format!("black\twhite\tmoves\n\tBo\t{TIGER}\nCy\t\t{COW}"), ["/Bo", "Cy/"]),
        (
            format!("black, white, moves\n\"Lee, Ann\", \"B, \"\"o\"\"\", {TIGER}\nCy, Di, {COW}"),
            ["Lee, Ann/B, \"o\"", "Cy/Di"],
        ),
        (
            format!(
                "sep=;\nMy games\n\nNo;Black Player;White Player;Transcript\n#1;Ann;Bo;{TIGER}\n;;;\n#2;Cy;Di;{COW}"
            ),
            ["Ann/Bo", "Cy/Di"],
        ),
        (
            format!("moves,blackPlayerId,blackPlayerName,transcript\n5,1,Ann,{TIGER}\n5,2,Cy,{COW}"),
            ["Ann/", "Cy/"],
        ),
        (format!("black,moves\nAnn,{TIGER}\nmoves,white\n{COW},Di"), ["Ann/", "/Di"]),
        (format!("| black | moves |\n|---|---|\n| Ann | {TIGER} |\n| Cy | {COW} |"), ["Ann/", "Cy/"]),
        (format!("黒,白,棋譜\n山田,黒田,{TIGER}\nCy,Di,{COW}"), ["山田/黒田", "Cy/Di"]),
        (format!("black,start,moves\nAnn,10:30,{TIGER}\nCy,2025-03-01 11:00,{COW}"), ["Ann/", "Cy/"]),
    ] {
        assert_eq!(assert_reads(&text, &[TIGER, COW]).names(), names, "{text}");
    }
}

#[test]
fn a_bad_row_does_not_hide_the_next() {
    let table = |bad: &str| format!("black,white,moves\n{bad}\nAnn,Bo,{TIGER}\n\"Cy\",Di,{COW}\n");
    assert_faulty(&table("\"Ed,Fay,f5d6"), &[TIGER, COW], "in:2: game 1: a quote");
    assert_faulty(&table("Ed,Fay,\"f5d6"), &[TIGER, COW], "in:2: game 1: a quote");
    assert_faulty(&table("Ed,Fay,"), &[TIGER, COW], "no moves");
    assert_faulty(&table("Ed,f5d6c3"), &[TIGER, COW], "no moves");
    assert_faulty(&table("Ed,Fay,f5,d6"), &[TIGER, COW], "4 fields and the header 3");
}

#[test]
fn moves_come_from_their_own_column_in_any_notation() {
    assert_faulty(&format!("moves,line\n5,{TIGER}"), &[], "a column named moves");
    assert_eq!(assert_reads("moves,black\n(;GM[2];B[fe]),Ann", &["f5"]).names(), ["Ann/"]);
}

#[test]
fn an_id_and_a_winner_are_kept() {
    let records =
        read(format!("id,black,white,winner,moves\n007,Ann,Bo,Bo,{TIGER}\n{{\"id\":7,\"moves\":\"f5\"}}"))
            .records;
    assert_eq!(records[0].id, Some(RecordId::Text("007".into())));
    assert_eq!(records[0].result(), Some(GameResult::Winner(Color::White)));
    assert_eq!(records[1].id, Some(RecordId::Number(7)));
    assert!(flank::Format::Json.write(&records[1]).contains("\"id\":7,"));
    assert_eq!(read_as("csv", &format!("moves\n{TIGER}")).games(), [TIGER]);
}

#[test]
fn an_id_that_is_a_64_bit_hash_stays_a_number() {
    for id in [u64::MAX.to_string(), i64::MIN.to_string()] {
        let records = read(format!("{{\"id\":{id},\"moves\":\"f5\"}}")).records;
        assert!(flank::Format::Json.write(&records[0]).contains(&format!("\"id\":{id},")));
    }
}

#[test]
fn games_are_found_wherever_json_keeps_them() {
    use serde_json::json;
    for value in [
        json!([TIGER, COW]),
        json!({"start": "Monday", "record": [{"moves": TIGER}, {"moves": COW}]}),
        json!({"count": 2, "games": [TIGER, COW], "title": "mine"}),
        json!({"data": {"rounds": [{"Moves": TIGER}, {"move_list": COW}]}}),
        json!({"a": {"moves": 5, "transcript": TIGER}, "b": COW}),
        json!([["f5", "d6", "c3", "d3", "c4"], [37, 45, 44, 29, 20]]),
        json!([{"moves": TIGER, "opening": "Tiger (c4)"}, {"moves": [{"move": "f5"}, "f6e6", {"square": "f4"}, "e3"]}]),
    ] {
        assert_reads(&value.to_string(), &[TIGER, COW]);
        assert_reads(&format!("{value:#}"), &[TIGER, COW]);
    }
    assert_faulty(r#"{"moves":["f5",43]}"#, &[], "mix squares and numbers");
    let many = json!({"games": vec![json!({"moves": TIGER, "pad": "x".repeat(1000)}); 1500], "z": 1});
    assert_reads(&many.to_string(), &[TIGER; 1500]);
    assert_faulty(
        &json!({"games": [TIGER, {"black": "Ann"}, COW]}).to_string(),
        &[TIGER, COW],
        "no \"moves\"",
    );
    assert_faulty(
        &format!("{:#}", json!([{"moves": TIGER}, {"x": 1}, {"moves": COW}])).replace("1", "?"),
        &[TIGER, COW],
        "bad JSON",
    );
}

#[test]
fn flanks_own_results_read_back() {
    let position = random_game(1, 30).position().to_string();
    let side = if position.ends_with('X') { "black" } else { "white" };
    let played = flank::parse_game(&position).unwrap().game.position().legal_moves()[0];
    let row = serde_json::json!({"board": position[..64], "side": side, "score": 4, "moves": [{"move": played, "score": 4}]});
    assert_eq!(assert_reads(&row.to_string(), &[&position]).records[0].result(), None);
    let game =
        r#"{"format":"flank-match/1","moves":"f5d6c3d3c4","score":2,"reason":"finished","opening_moves":4}"#;
    assert_eq!(assert_reads(game, &[TIGER]).records[0].opening, 4);
}
