//! `flank games`, through the real binary.

mod common;

use common::flank;
use flank::{Color, Game, Move, Position, Symmetry};
use serde_json::{Value, json};

/// The first three pass through the Tiger: as it is named, turned round, and by another order of moves.
const GAMES: &str = r#"{"black":"Ann Lee","white":"Bo","event":"Club night","date":"2024-03-01","moves":"f5d6c3d3c4f4","result":"1-0"}
{"black":"Bo","white":"Lee, Ann","event":"Spring Open","date":"2025","moves":"c4e3f6e6f5c5","result":"0-1"}
{"black":"Anna","white":"Bo","event":"Spring Open","date":"2025","moves":"f5d6c4d3c3b3","result":"1/2-1/2"}
{"black":"Ann Lee","white":"Anna","moves":"d3c3"}
"#;

fn tree(flags: &[&str], games: &str) -> Vec<Value> {
    let run = flank(&[&["games", "--json"], flags].concat(), games);
    assert_eq!(run.code, Some(0), "{}", run.stderr);
    let fields = |row: &Value| json!([row["move"], row["games"], row["wins"], row["draws"], row["losses"]]);
    run.json_lines().iter().map(fields).collect()
}

#[test]
fn moves_are_counted_across_symmetries_and_transpositions() {
    assert_eq!(tree(&[], GAMES), [json!(["f5", 4, 1, 1, 1])]);
    assert_eq!(tree(&["--after", "f5"], GAMES), [json!(["d6", 3, 1, 1, 1]), json!(["f6", 1, 0, 0, 0])]);
    for tiger in ["f5d6c3d3c4", "F5 D6 C4 D3 C3", "tiger"] {
        assert_eq!(tree(&["--after", tiger], GAMES), [json!(["f4", 2, 1, 0, 1]), json!(["b3", 1, 0, 1, 0])]);
    }
    assert_eq!(tree(&["--after", "c4e3f6e6f5"], GAMES)[0], json!(["c5", 2, 1, 0, 1]));
}

#[test]
fn filters_choose_the_same_games_here_and_in_convert() {
    let cases: [(&[&str], u64); 8] = [
        (&["--player", "ann lee"], 3),
        (&["--player", "Ann", "--color", "white"], 1),
        (&["--player", "anna"], 2),
        (&["--player", "An"], 0),
        (&["--event", "open"], 2),
        (&["--year", "2024"], 1),
        (&["--year", "2020-2025", "--player", "bo", "--color", "white"], 2),
        (&["--after", "Tiger"], 3),
    ];
    for (flags, games) in cases {
        assert_eq!(
            tree(flags, GAMES).iter().map(|row| row[1].as_u64().unwrap()).sum::<u64>(),
            games,
            "{flags:?}"
        );
        let converted = flank(&[&["convert", "--to", "transcript"], flags].concat(), GAMES);
        assert_eq!(converted.stdout.lines().count() as u64, games, "{flags:?}");
    }
    for flags in [["--color", "black"], ["--year", "2025-2020"], ["--after", "f5a1"], ["--player", " "]] {
        assert_eq!(flank(&[&["games"], &flags[..]].concat(), GAMES).code, Some(2), "{flags:?}");
    }
}

#[test]
fn a_name_is_found_whatever_its_accents() {
    let games = ["Rössler", "Ro\u{308}ssler", "Rossler", "Rassler"]
        .map(|name| json!({"black": name, "moves": "f5"}).to_string() + "\n");
    for typed in ["RÖSSLER", "rossler"] {
        assert_eq!(tree(&["--player", typed], &games.concat())[0][1], 3);
    }
}

#[test]
fn a_name_that_fits_several_players_or_none_is_remarked_on() {
    let remarks = |player, games| flank(&["games", "--player", player], games).stderr;
    assert_eq!(remarks("anna", GAMES), "");
    assert!(
        remarks("lee", GAMES).contains("2 names count as the player: Ann Lee (2 games); Lee, Ann (1 game)")
    );
    assert!(remarks("annna", GAMES).contains("the nearest is Anna (2 games)"));
    assert!(remarks("anna", r##"{"black":"#7","white":"#9","moves":"f5"}"##).contains("WTHOR.JOU"));
}

#[test]
fn the_table_and_the_list_name_openings_and_a_bad_game_is_reported() {
    let run = flank(&["games", "--player", "Bo"], format!("{GAMES}f5a1\n"));
    assert!(run.code == Some(1) && run.stderr.contains("stdin:5"), "{}", run.stderr);
    assert!(run.stdout.starts_with("3 games; the player won 0, drew 1 and lost 2.\n"), "{}", run.stdout);
    let tiger = run.stdout.lines().find(|line| line.ends_with("Tiger")).expect(&run.stdout);
    assert_eq!(tiger.split_whitespace().collect::<Vec<_>>()[..4], ["5.", "c4", "black", "2"]);
    let list = flank(&["games", "--list", "--year", "2024"], GAMES).stdout;
    assert_eq!(list, "Game 1: Ann Lee vs Bo, Black won, Club night, 2024-03-01, Tiger\n");
}

#[test]
fn the_tree_agrees_with_replaying_every_game() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut games: Vec<Game> = Vec::new();
    for _ in 0..300 {
        // Each game follows an earlier one for a while, in any orientation, so that late positions recur.
        let earlier = rng.choice(&games).cloned().unwrap_or_default();
        let keeping_start =
            Symmetry::all().filter(|&turn| Position::START.transformed(turn) == Position::START);
        let mut game = earlier.transformed(rng.choice(keeping_start.collect::<Vec<_>>()).unwrap());
        (0..rng.usize(..70)).for_each(|_| _ = game.undo());
        while let Some(played) = rng.choice(game.position().legal_moves()) {
            game.play(played).unwrap();
        }
        games.push(game);
    }
    let text: String = games.iter().map(|game| game.transcript() + "\n").collect();
    let mut asked: Vec<_> = [0, 2, 3, 5, 9, 30, 50].map(|ply| games[150].positions()[ply]).into();
    asked.push(*games.iter().flat_map(Game::positions).find(|position| position.must_pass()).unwrap());
    for position in asked {
        let rows = tree(&["--after", &position.to_string()], &text);
        let reached = |game: &Game| {
            game.positions().iter().position(|seen| seen.canonical().0 == position.canonical().0)
        };
        let mut counted = 0;
        for row in &rows {
            let after =
                position.play(row[0].as_str().unwrap().parse::<Move>().unwrap()).unwrap().canonical().0;
            let went_on = |game: &&Game| {
                reached(game).is_some_and(|ply| game.positions()[ply + 1].canonical().0 == after)
            };
            let mover: Color = position.side_to_move();
            let leads: Vec<_> = games
                .iter()
                .filter(went_on)
                .map(|game| game.position().final_score(mover).signum())
                .collect();
            let [wins, draws, losses] =
                [1, 0, -1].map(|sign| leads.iter().filter(|&&lead| lead == sign).count());
            assert_eq!(*row, json!([row[0], leads.len(), wins, draws, losses]), "{position}");
            counted += leads.len();
        }
        assert_eq!(counted, games.iter().filter_map(reached).count(), "{position}");
    }
}

#[test]
fn a_game_that_two_files_have_counts_once() {
    let folder = tempfile::tempdir().unwrap();
    let first = GAMES.lines().next().unwrap();
    let turned =
        first.replace("f5d6c3d3c4f4", "c4e3f6e6f5c5").replace("Ann Lee", "LÉE, Ann").replace("-03-01", "");
    let files = [GAMES.to_owned(), turned, format!("{first}\n{first}\n{}", first.replace("Bo", "Cy"))];
    let paths: Vec<_> =
        (0..3).map(|index| folder.path().join(index.to_string()).display().to_string()).collect();
    paths.iter().zip(files).for_each(|(path, games)| std::fs::write(path, games).unwrap());
    let count =
        |files: usize| tree(&paths[..files].iter().map(String::as_str).collect::<Vec<_>>(), "")[0][1].clone();
    // The third file has the first game twice, and once more with another opponent.
    assert_eq!([count(1), count(2), count(3)], [4, 4, 6]);
}

#[test]
fn departures_are_ranked_by_games_times_loss_with_their_refutations() {
    let game =
        |moves| format!("{{\"black\":\"Bo\",\"white\":\"Ann\",\"moves\":\"{moves}\",\"result\":\"1-0\"}}\n");
    // The Parallel is played three times in two orientations, and once followed by a move to an X-square.
    let games = ["f5f4e3f6", "f5f4e3f6", "c4c5d6c3", "f5d6c3d3", "f5f6e6f4g5e7f7g7"].map(game).concat();
    let flags = ["games", "--player", "ann", "--scores", "--depth", "6", "--threads", "1", "--hash", "1"];
    let rows = flank(&[&flags[..], &["--json"]].concat(), &games).json_lines();
    assert!(rows[0]["move"] == "f5" && rows[0]["loss"] == 0.0 && rows[0]["score"].is_number());
    let departures: Vec<_> = rows.iter().filter(|row| row["departure"].is_number()).collect();
    let cost = |row: &&Value| row["games"].as_f64().unwrap() * row["loss"].as_f64().unwrap();
    assert!(departures.len() >= 2 && departures.is_sorted_by_key(|row| -cost(row)));
    let parallel = departures.iter().find(|row| row["after"] == "f5" && row["move"] == "f4").unwrap();
    assert_eq!([&parallel["games"], &parallel["reached"], &parallel["losses"]], [3, 5, 3]);
    for row in departures {
        let mut line = flank::parse_game(row["after"].as_str().unwrap()).unwrap().game;
        assert!(row["side"] == "white" && row["best"] != row["move"] && row["refutation"][0].is_string());
        for played in [&row["move"]].into_iter().chain(row["refutation"].as_array().unwrap()) {
            line.play(played.as_str().unwrap().parse().unwrap()).unwrap();
        }
    }
    let table = flank(&flags, &games).stdout;
    assert!(table.contains("engine") && table.contains("3 of 5"), "{table}");
}
