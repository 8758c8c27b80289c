//! What scripts ask for: many positions of a game, results that say what they are for, and filters.

use flank::{Game, Move, Position};
use serde_json::{Value, json};

use crate::{WIPEOUT, attempt, game_with_pass, lines, random_game, succeed};

fn position_of(row: &Value) -> Position {
    let side = match row["side"].as_str().unwrap() {
        "black" => 'X',
        other => (other == "white").then_some('O').unwrap(),
    };
    format!("{} {side}", row["board"].as_str().unwrap()).parse().unwrap()
}

fn positions_of(command: &str, game: &Game) -> Vec<Position> {
    succeed(command, game.transcript()).json_lines().iter().map(position_of).collect()
}

#[test]
fn a_range_gives_one_position_for_each_number_of_empties_in_the_order_of_play() {
    let game = game_with_pass();
    let between = |range: std::ops::RangeInclusive<u32>| {
        let is_wanted = |position: &Position| range.contains(&position.empties()) && !position.must_pass();
        game.positions().iter().copied().filter(is_wanted).collect::<Vec<_>>()
    };
    for command in ["convert --to json", "analyze --json --depth 1 --threads 2"] {
        assert_eq!(positions_of(&format!("{command} --all-positions"), &game), between(0..=64));
        assert_eq!(positions_of(&format!("{command} --empties 20-40"), &game), between(20..=40));
    }
    assert_eq!(positions_of("solve --json --empties 6-3 --threads 1", &game), between(3..=6));
    let run = succeed("convert --to obf --empties 20-40", WIPEOUT);
    assert!(run.stdout.is_empty() && run.stderr.contains("no position with 20-40 empties"), "{}", run.stderr);
    for flags in
        ["--empties 20-65", "--empties 20-", "--empties 3 --all-positions", "--from doc", "--encoding x"]
    {
        assert_eq!(attempt(&format!("solve {flags}"), "").code, Some(2), "{flags}");
    }
}

#[test]
fn an_id_is_passed_through() {
    let game = random_game(1, 6);
    let ids = [json!(7), json!("a,\"b\""), json!("=1+1")];
    let input =
        lines(ids.iter().map(|id| json!({"id": id, "moves": game.transcript()}))) + &game.transcript();
    for command in ["solve", "analyze", "explain", "review --depth 1 --exact 2"] {
        let rows = succeed(&format!("{command} --json --threads 1"), &input).json_lines();
        assert_eq!(
            rows.iter().filter_map(|row| row.get("id").cloned()).collect::<Vec<_>>(),
            ids,
            "{command}"
        );
    }
    let review = &succeed("review --json --depth 1 --exact 2 --threads 1", &input).json_lines()[0];
    let plies = review["moves"].as_array().unwrap();
    assert!(plies.iter().map(position_of).eq(game.positions()[..game.moves().len()].iter().copied()));
    assert!(plies.iter().all(|ply| ply["id"] == 7));

    let text = succeed("analyze --csv --with-board --threads 1", &input).stdout;
    let rows: Vec<Value> = (csv::Reader::from_reader(text.as_bytes()).deserialize())
        .map(|row: Result<std::collections::BTreeMap<String, String>, _>| json!(row.unwrap()))
        .collect();
    assert!(rows.iter().all(|row| position_of(row) == game.position()));
    assert_eq!(rows.iter().map(|row| &row["id"]).collect::<Vec<_>>(), ["7", "a,\"b\"", "'=1+1", ""]);
}

#[test]
fn a_level_plays_its_own_moves_and_the_same_ones_again() {
    let game = random_game(1, 0);
    let moves = |flags: &str| -> Vec<Option<Move>> {
        let rows =
            succeed(&format!("analyze --json --all-positions {flags}"), game.transcript()).json_lines();
        let checked = |row: &Value| {
            let played: Move = row["move"].as_str()?.parse().unwrap();
            assert!(position_of(row).legal_moves().contains(&played) && row["pv"][0] == row["move"], "{row}");
            Some(played)
        };
        rows.iter().map(checked).collect()
    };
    let beginner = moves("--level 1 --depth 2 --threads 1");
    assert_eq!(beginner, moves("--level 1 --depth 2 --threads 2"));
    assert_ne!(beginner, moves("--level 1 --depth 2 --threads 1 --seed 1"));
    assert_ne!(beginner, moves("--depth 2 --threads 1"));
}

#[test]
fn filters_choose_games_and_keep_their_numbers() {
    let games = lines([
        json!({"black": "Ann Lee", "white": "Bob", "date": "2020-01-02", "event": "Cup", "moves": "f5d6c3"}),
        json!({"black": "Bob", "white": "Ann Lee", "date": "2021-01-02", "moves": "f5f6"}),
        json!({"black": "Bob", "white": "Cy", "moves": "c4e3f6"}),
    ]);
    for (flags, expected) in [
        ("--player lee", &[1, 2][..]),
        ("--player lee --color white", &[2]),
        ("--after f5d6", &[1, 3]),
        ("--event cup", &[1]),
        ("--year 2021", &[2]),
    ] {
        let reviews = succeed(&format!("review --json --depth 1 --threads 1 {flags}"), &games).json_lines();
        assert_eq!(
            reviews.iter().map(|review| review["index"].as_u64().unwrap()).collect::<Vec<_>>(),
            expected
        );
        let transcripts = lines(reviews.iter().map(|review| review["transcript"].as_str().unwrap()));
        assert_eq!(succeed(&format!("convert --to transcript {flags}"), &games).stdout, transcripts);
    }
    assert!(succeed("convert --to sgf --player nobody", &games).stderr.contains("match no game"));
}

#[test]
fn a_bad_request_gets_a_line_with_its_id() {
    let requests = lines([
        json!({"id": "a", "moves": "f5a1"}).to_string(),
        "hello".into(),
        json!({"id": 3, "moves": WIPEOUT, "depth": 4}).to_string(),
        json!({"id": 4, "moves": WIPEOUT}).to_string(),
    ]);
    for command in ["analyze", "solve", "explain", "review --depth 1"] {
        let run = attempt(&format!("{command} --json --threads 1"), &requests);
        let rows: Vec<Value> = run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        let summary = rows.iter().map(|row| json!([row["index"], row["id"], row["error"].is_string()]));
        let expected = json!([[1, "a", true], [2, null, true], [3, 3, true], [4, 4, false]]);
        assert_eq!((summary.collect::<Value>(), run.code), (expected, Some(1)), "{command}");
        assert!(rows[2]["error"].as_str().unwrap().contains("\"depth\""));
    }
}
