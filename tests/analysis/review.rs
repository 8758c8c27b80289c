//! `flank review`.

use serde_json::{Value, json};

use crate::{WIPEOUT, game_with_pass, lines, minimax, random_game, succeed};

const QUICK: &str = "review --depth 2 --exact 7 --threads 1";

fn hundredths(value: &Value) -> i64 {
    (value.as_f64().unwrap() * 100.0).round() as i64
}

#[test]
fn scores_chain_from_the_result_and_losses_add_up() {
    for game in [game_with_pass(), random_game(2, 0), random_game(3, 20)] {
        let review = &succeed(&format!("{QUICK} --json"), game.transcript()).json_lines()[0];
        let moves = review["moves"].as_array().unwrap();
        assert_eq!(moves.len(), game.moves().len());
        for (index, ply) in moves.iter().enumerate() {
            let position = game.positions()[index];
            assert_eq!(ply["move"], game.moves()[index].to_string());
            assert_eq!(ply["choices"].as_array().unwrap().len(), position.legal_moves().len());
            assert_eq!(hundredths(&ply["loss"]), hundredths(&ply["best_score"]) - hundredths(&ply["score"]));
            assert!(hundredths(&ply["loss"]) >= 0);
            if let Some(next) = moves.get(index + 1) {
                assert_eq!(hundredths(&ply["score"]), -hundredths(&next["best_score"]));
            }
            if position.empties() <= 7 {
                assert_eq!([&ply["best_score"], &ply["exact"]], [&json!(minimax(&position)), &json!(true)]);
            }
            assert!(
                ply["verdict"] != "blunder" || ply["reason"].is_string() || index + 1 == moves.len(),
                "{ply}"
            );
        }
        for side in ["black", "white"] {
            let losses =
                || moves.iter().filter(|ply| ply["side"] == side).map(|ply| hundredths(&ply["loss"]));
            assert_eq!(hundredths(&review[side]["loss"]), losses().sum::<i64>());
            assert_eq!(review[side]["blunders"], losses().filter(|&loss| loss >= 800).count());
        }
        assert_eq!(moves[0]["loss"], 0, "the four first moves are the same");
    }
}

#[test]
fn the_losing_move_is_the_last_that_threw_the_game_away() {
    let games: Vec<_> =
        (0..30).map(|seed| random_game(seed, 0)).filter(|game| game.moves().len() >= 60).collect();
    let endings = games
        .iter()
        .map(|game| json!({"start": game.positions()[54].to_string(), "moves": game.moves()[54..]}));
    let reviews = succeed("review --json --threads 1", lines(endings)).json_lines();
    let mut found = 0;
    for (game, review) in games.iter().zip(&reviews) {
        let (positions, end) = (&game.positions()[54..], game.position());
        let throws = |pair: &&[flank::Position]| {
            end.final_score(pair[0].side_to_move()) < 0 && minimax(&pair[0]) >= 0 && minimax(&pair[1]) > 0
        };
        let expected =
            positions.windows(2).rfind(throws).map(|pair| positions[0].empties() - pair[0].empties() + 1);
        assert_eq!(review["lost_at"], json!(expected));
        found += usize::from(expected.is_some());
    }
    assert!(found >= 3);
}

#[test]
fn imposed_moves_are_not_blamed() {
    let pgn = format!("[Variant \"xot\"]\n{}", random_game(1, 45).transcript());
    let imposed = |flags: &str, input: &str| {
        let review = &succeed(&format!("{QUICK} --json {flags}"), input).json_lines()[0];
        review["moves"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|ply| ply["verdict"] == "imposed" && ply["loss"] == 0)
            .count()
    };
    assert_eq!(
        [imposed("", &pgn), imposed("--skip 3", &pgn), imposed("--skip 0", &pgn), imposed("", WIPEOUT)],
        [8, 3, 0, 0]
    );
}

#[test]
fn text_and_annotated_games_name_the_wipeout() {
    let text = succeed(QUICK, WIPEOUT).stdout;
    assert!(
        text.contains("White lost the game at move") && text.contains("  8  white  f5      -64"),
        "{text}"
    );
    for (flag, annotation) in [("--sgf", ";W[f5]V[64.00]C[-64. A blunder"), ("--ggf", "W[f5/-64.00]")] {
        let annotated = succeed(&format!("{QUICK} {flag}"), WIPEOUT).stdout;
        assert!(annotated.contains(annotation), "{annotated}");
        assert_eq!(succeed("convert --to transcript", annotated).stdout.trim_end(), WIPEOUT);
    }
}
