//! What the server refuses.

use serde_json::json;

use crate::client::Board;
use crate::common::flank;

#[test]
fn only_our_own_host_and_origin_are_served() {
    let board = Board::start();
    let (port, host) = (board.port, board.host());
    let status = |headers: &[&str]| {
        let statuses =
            ["GET /", "POST /api/library"].map(|line| board.send(&[&[line], headers].concat(), b"").0);
        assert_eq!(statuses[0], statuses[1]);
        statuses[0]
    };
    assert_eq!(status(&[&host]), 200);
    assert_eq!(
        status(&[&format!("Host: localhost:{port}"), &format!("Origin: http://localhost:{port}")]),
        200
    );
    for foreign in
        [format!("example.test:{port}"), format!("localhost.example.test:{port}"), "127.0.0.1".into()]
    {
        assert_eq!(status(&[&format!("Host: {foreign}")]), 403, "{foreign}");
        assert_eq!(status(&[&host, &format!("Origin: http://{foreign}")]), 403, "{foreign}");
    }
    assert_eq!(status(&[&host, "Origin: null"]), 403);
}

#[test]
fn head_has_no_body_and_other_servers_cookies_do_no_harm() {
    let board = Board::start();
    assert_eq!(board.send(&["HEAD /", &board.host()], b""), (200, String::new()));
    let (status, page) =
        board.send(&["GET /", &board.host(), &format!("Cookie: a={}", "x".repeat(60_000))], b"");
    assert!(status == 200 && page.starts_with("<!doctype html>"));
}

#[test]
fn no_request_names_a_file() {
    let board = Board::start();
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "f5d6").unwrap();
    let path = file.path().to_str().unwrap();
    for route in ["analyze", "game", "review", "openings"] {
        assert_eq!(board.post_text(route, &json!({"position": path}).to_string()).0, 400, "{route}");
    }
    for line in ["GET /Cargo.toml", "GET /app/../../Cargo.toml", "GET /package.json", "POST /api/nothing"] {
        assert_eq!(board.send(&[line, &board.host()], b"").0, 404, "{line}");
    }
    assert_eq!(board.send(&["GET /api/work", &board.host()], b"").0, 405);
}

#[test]
fn bad_requests_get_their_cause_and_the_server_goes_on() {
    let board = Board::start();
    let game = json!({"color": "black", "level": 1, "start": "standard"});
    let cases = [
        ("analyze", json!({"position": "f5a1"}), "illegal move a1"),
        ("analyze", json!({"position": "f5", "dept": 3}), "unknown field `dept`"),
        ("analyze", json!({"position": "f5", "depth": 0}), "nonzero"),
        ("analyze", json!({"position": "f5", "move_time": 1e9}), "from 0 to 30"),
        ("analyze", json!({"position": "f5", "level": 3, "moves": 2}), "one move"),
        ("analyze", json!({}), "missing field `position`"),
        ("scores", json!({"position": "f5", "seconds": 601}), "at most 600"),
        ("play/new", json!({"level": 21, "start": "standard"}), "level"),
        ("play/new", json!({"level": 1, "start": {"handicap": 5}}), "1 to 4"),
        ("play", json!({"game": game, "action": "move", "move": "a1"}), "illegal move a1"),
        ("play", json!({"game": game, "action": "move", "move": "f5", "seconds": -1}), "negative"),
        ("play", json!({"game": game, "action": "undo"}), "no move of yours"),
        ("drill", json!({"source": "fresh", "empties": 40}), "from 3 to 20"),
        ("drill/check", json!({"position": "f5", "move": "d6"}), "at most 20"),
        ("openings", json!({"position": "f5", "year": "soon"}), "expected a year"),
        ("export", json!({"position": "f5", "format": "doc"}), "doc"),
    ];
    for (route, request, cause) in cases {
        let (status, answer) = board.post_text(route, &request.to_string());
        assert!(status == 400 && answer["error"].as_str().unwrap().contains(cause), "{request}: {answer}");
    }
    assert_eq!(board.post_text("analyze", "{").0, 400);
    assert_eq!(board.post_text("analyze", &" ".repeat((1 << 20) + 1)).0, 413);
    // This is more than a socket holds, so the refusal comes while the client is still sending.
    assert_eq!(board.post_text("analyze", &" ".repeat(32 << 20)).0, 413);
    // A length that is only claimed takes no memory.
    let claim = ["POST /api/open", &board.host(), "Content-Length: 999999999999999", "Expect: 100-continue"];
    assert_eq!(board.send(&claim, b"").0, 413);
    assert_eq!(board.post("analyze", json!({"position": "f5", "depth": 1}))["depth"], 1);
}

#[test]
fn a_taken_port_and_a_missing_file_are_errors() {
    let (board, folder) = (Board::start(), tempfile::tempdir().unwrap());
    let (port, work) = (board.port.to_string(), folder.path().join("work.json"));
    for (arguments, cause) in
        [(["--port", &port], "cannot listen on port"), (["--port=0", "absent.pgn"], "absent.pgn")]
    {
        let run =
            flank(&[&["board", "--no-open", "--work", work.to_str().unwrap()], &arguments[..]].concat(), "");
        assert!(run.code == Some(1) && run.stdout.is_empty() && run.stderr.contains(cause), "{}", run.stderr);
    }
}
