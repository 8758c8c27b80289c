//! What the routes answer.

use serde_json::{Value, json};

use crate::client::Board;
use crate::common::flank;

const WIPEOUT: &str = "e6f4e3f6g5d6e7f5c5";

/// Follows a job until it is no longer running.
pub fn finish(board: &Board, route: &str, mut progress: Value) -> Value {
    while progress["state"] == "running" {
        let ticket = json!({"job": progress["job"], "revision": progress["revision"]});
        progress = board.post(&format!("{route}/next"), ticket);
    }
    progress
}

#[test]
fn analyze_answers_as_the_command_does() {
    let board = Board::start();
    let cases = [
        (json!({"position": "f5d6", "depth": 8}), "f5d6 --depth 8"),
        (json!({"position": "f5 d6 c3", "nodes": 5000, "moves": 2}), "f5d6c3 --nodes 5000 --moves 2"),
        (json!({"position": "start", "depth": 2, "all_moves": true}), "start --depth 2 --all-moves"),
        (json!({"position": "f5d6c3", "level": 3, "seed": 7}), "f5d6c3 --level 3 --seed 7"),
        (json!({"position": WIPEOUT}), WIPEOUT),
    ];
    for (request, arguments) in cases {
        let command = format!("analyze --json --threads 1 {arguments}");
        let mut expected = flank(&command.split(' ').collect::<Vec<_>>(), "").json_lines().remove(0);
        let answer = board.post("analyze", request);
        expected["seconds"] = answer["seconds"].as_f64().unwrap().into();
        assert_eq!(answer, expected);
    }
    assert_eq!(board.post("analyze", json!({"position": "f5", "depth": 1, "id": [7]}))["id"], json!([7]));
}

#[test]
fn analyze_takes_the_book_when_it_is_asked_to() {
    let board = Board::start();
    // Unlike the first moves, this position has one best move.
    let tiger = "f5d6c3d3c4";
    let position = flank::parse_game(tiger).unwrap().game.position();
    let (best, score) = flank::Book::built_in().moves(&position)[0];
    let alone = board.post("analyze", json!({"position": tiger, "depth": 1, "book": true}));
    let listed = board.post("analyze", json!({"position": tiger, "depth": 1, "book": true, "moves": 2}));
    for answer in [&alone, &listed] {
        assert_eq!([&answer["book"], &answer["score"]], [&json!(true), &json!(flank::Discs::from(score))]);
        assert!(answer["depth"].as_u64() > Some(1), "{answer}");
    }
    assert_eq!([&alone["nodes"], &listed["moves"][0]["move"]], [&json!(0), &json!(best)]);
    let outside = board.post("analyze", json!({"position": format!("XO{} X", "-".repeat(62)), "book": true}));
    assert_eq!([&outside["book"], &outside["move"]], [&json!(false), &json!("c1")]);
}

#[test]
fn each_client_has_its_own_jobs() {
    let board = Board::start();
    let start =
        |client| board.post(&format!("scores?client={client}"), json!({"position": "f5", "seconds": 600}));
    let state = |job: &Value| board.post("scores/next", json!({"job": job["job"]}))["state"].clone();
    let (first, second) = (start("a"), start("b"));
    let third = start("b");
    assert_eq!([state(&first), state(&second), state(&third)], ["running", "stopped", "running"]);
}

#[test]
fn a_search_waits_for_no_other_and_ends_when_its_client_leaves() {
    let board = Board::start();
    let quick = || board.post_text("analyze", r#"{"position": "f5", "depth": 1}"#).0;
    // A clock of a year, so that no limit of time ends these searches.
    let game = json!({"color": "white", "level": 20, "clock": "31536000", "start": {"handicap": 1}});
    let body = json!({"game": game, "action": "reply"}).to_string();
    let head = ["POST /api/play", &board.host(), &format!("Content-Length: {}", body.len())];
    let mut clients = vec![board.begin(&head, body.as_bytes())];
    assert_eq!(quick(), 200);
    while quick() == 200 {
        clients.extend((0..8).map(|_| board.begin(&head, body.as_bytes())));
        assert!(clients.len() < 200, "the searches have no limit");
    }
    assert_eq!(quick(), 429);
    drop(clients);
    let is_free = |_| (std::thread::sleep(std::time::Duration::from_millis(50)), quick()).1 == 200;
    assert!((0..1200).any(is_free), "the searches go on");
}

#[test]
fn a_new_search_stops_the_old_one() {
    let board = Board::start();
    let endless = board.post("scores", json!({"position": "f5d6c3", "seconds": 600}));
    assert_eq!(endless["state"], "running");
    let short = board.post("scores", json!({"position": format!("XO{} X", "-".repeat(62)), "seconds": 600}));
    let answer = &finish(&board, "scores", short)["answer"];
    assert_eq!([&answer["standing"], &answer["moves"][0]["move"]], ["Black wins by 64", "c1"]);
    assert_eq!(finish(&board, "scores", endless)["state"], "stopped");

    let endless = board.post("scores", json!({"position": "f5", "seconds": 600}));
    board.post("scores/stop", json!({"job": endless["job"]}));
    assert_eq!(finish(&board, "scores", endless)["state"], "stopped");
}

#[test]
fn a_review_has_the_commands_verdicts_and_lines() {
    let board = Board::start();
    let review = finish(&board, "review", board.post("review", json!({"position": WIPEOUT})));
    let expected = flank(&["review", WIPEOUT, "--json", "--threads", "1"], "").json_lines().remove(0);
    let verdicts =
        |moves: &Value| moves.as_array().unwrap().iter().map(|ply| ply["verdict"].clone()).collect::<Value>();
    assert_eq!(verdicts(&review["answer"]["moves"]), verdicts(&expected["moves"]));
    let blunder = &review["answer"]["moves"][7];
    assert_eq!([&blunder["punishment"][0]["move"], &blunder["punishment"][1]["move"]], ["f5", "c5"]);
    assert_eq!(blunder["better"][0]["move"], expected["moves"][7]["best"]);
}

#[test]
fn forced_passes_are_made_for_the_page() {
    let position = format!("XO------XO{} X", "-".repeat(54));
    let board = Board::start();
    let step = &board.post("game", json!({"position": format!("{position} c1")}))["steps"][1];
    assert_eq!([&step["side"], &step["status"]], ["black", "White passes; Black to move"]);
    let scores = board.post("scores", json!({"position": format!("{position} c1"), "seconds": 600}));
    assert_eq!(finish(&board, "scores", scores)["answer"]["moves"][0]["move"], "c2");

    let game = board.post("play/new", json!({"color": "black", "level": 1, "start": {"opening": position}}));
    let game = board.post("play", json!({"game": game["game"], "action": "move", "move": "c1"}));
    assert_eq!([&game["turn"], &game["message"]], ["person", "flank has to pass: your move again"]);
}

#[test]
fn clocks_are_charged_and_undo_gives_the_time_back() {
    let board = Board::start();
    let start =
        board.post("play/new", json!({"color": "black", "level": 1, "start": "standard", "clock": "600+2"}));
    let moved = |seconds| {
        board.post("play", json!({"game": start["game"], "action": "move", "move": "f5", "seconds": seconds}))
    };
    let game = moved(10);
    assert_eq!(game["clocks"], json!({"black": 592.0, "white": 600.0}));
    let game = board.post("play", json!({"game": game["game"], "action": "reply"}));
    assert_eq!(game["moves"].as_array().unwrap().len(), 2);
    let game = board.post("play", json!({"game": game["game"], "action": "undo"}));
    assert_eq!([&game["clocks"], &game["step"]], [&start["clocks"], &start["step"]]);
    assert!(moved(700)["message"].as_str().unwrap().contains("on time"));
}

#[test]
fn a_result_is_exported_only_with_the_moves_that_led_to_it() {
    let board = Board::start();
    let record =
        json!({"black": "Ann", "moves": "f5d6", "result": "0-1", "reason": "resignation"}).to_string();
    let sgf = |position| {
        board.post("export", json!({"format": "sgf", "position": position, "record": record}))["text"]
            .to_string()
    };
    assert!(sgf("f5d6").contains("RE[W+R]"));
    assert!(!sgf("f5f6").contains("RE[") && sgf("f5f6").contains("PB[Ann]"));
}

#[test]
fn a_study_comes_back_with_its_variations_and_notes() {
    let board = Board::start();
    let node = |square: &str, note: &str, next: Value| json!({"move": square, "note": note, "next": next});
    let notes = ["one [bracket] \\ (paren); 1-0", "two\nlines", "高梨"];
    let line =
        |position: &str, last: &str| json!({"position": position, "notes": [notes[0], notes[1], last]});
    let after_d6 = json!([node("c3", notes[2], json!([])), node("c5", "other", json!([]))]);
    let after_f5 = json!([node("d6", notes[1], after_d6), node("f6", notes[1], json!([]))]);
    let root = node("", "About it", json!([node("f5", notes[0], after_f5)]));
    for format in ["sgf", "pgn"] {
        let request = json!({
            "format": format, "position": "f5d6c3", "notes": notes, "comment": "About it",
            "variations": [line("f5d6c5", "other"), line("f5f6", "")],
        });
        let text = board.post("export", request)["text"].as_str().unwrap().to_owned();
        assert_eq!(board.post_text("open", &text).1["game"]["root"], root, "{text}");
    }
}

#[test]
fn moves_after_a_resignation_come_back_as_a_variation() {
    let board = Board::start();
    let record = json!({"black": "Ann", "moves": "f5d6", "result": "0-1", "reason": "resignation"});
    for format in ["sgf", "pgn"] {
        let request = json!({
            "format": format, "position": "f5d6", "record": record.to_string(),
            "variations": [{"position": "f5d6c3d3"}],
        });
        let text = board.post("export", request)["text"].as_str().unwrap().to_owned();
        let game = &board.post_text("open", &text).1["game"];
        assert_eq!(game["moves"], json!(["f5", "d6"]), "{text}");
        assert_eq!(game["root"]["next"][0]["next"][0]["next"][0]["next"][0]["move"], "d3", "{text}");
    }
}

#[test]
fn the_moves_of_a_given_opening_are_no_ones_mistakes() {
    let board = Board::start();
    let moves = "c4c3f5c5d3e2d2e3f2d6c2d1c7f4f3c1c6e1b5e6b4b3f1g1a2a6a5d7f7a3b6g3f6e7e8a1a4g4b2g5h4h3b1h5g6f8g8d8c8g7a7a8h8h7h6b8b7h2g2h1";
    let drill = |game: &Value| {
        let games = json!([{"position": moves, "record": game["record"]}]);
        board.post_text("drill", &json!({"source": "mine", "empties": 14, "games": games}).to_string()).0
    };
    assert_eq!(drill(&board.post("game", json!({"position": moves}))), 200);
    assert_eq!(drill(&board.post("play/new", json!({"level": 1, "start": {"opening": moves}}))), 404);
}
