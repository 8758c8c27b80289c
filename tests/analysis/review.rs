//! `flank review`.

use std::collections::BTreeSet;

use flank::{Move, Position};
use serde_json::{Value, json};

use crate::{WIPEOUT, game_with_pass, lines, minimax, path_text, random_game, succeed};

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
                ply["verdict"] != "blunder" || ply["punishment"][0].is_string() || index + 1 == moves.len(),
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

fn review_of(flags: &str, input: &str) -> Value {
    succeed(&format!("{QUICK} --json {flags}"), input).json_lines().remove(0)
}

fn moves_in(line: &Value) -> Vec<Move> {
    line.as_array().unwrap().iter().map(|played| played.as_str().unwrap().parse().unwrap()).collect()
}

fn after(position: Position, line: &[Move]) -> Position {
    line.iter().fold(position, |position, &played| position.play(played).unwrap())
}

#[test]
fn each_mistake_has_its_punishment_and_a_better_line() {
    let game = random_game(2, 0);
    let (review, text) = (review_of("", &game.transcript()), succeed(QUICK, game.transcript()).stdout);
    let sgf = succeed(&format!("{QUICK} --sgf"), game.transcript()).stdout;
    let mut mistakes = 0;
    for (index, ply) in review["moves"].as_array().unwrap().iter().enumerate() {
        if hundredths(&ply["loss"]) < 400 {
            continue;
        }
        mistakes += 1;
        let (position, side) = (game.positions()[index], game.positions()[index].side_to_move());
        let (better, punishment) = (moves_in(&ply["best_line"]), moves_in(&ply["punishment"]));
        assert_eq!(
            [&ply["best_line"][0], &ply["punishment"][0]],
            [&ply["best"], &review["moves"][index + 1]["best"]]
        );
        let ends = [after(position, &better), after(game.positions()[index + 1], &punishment)];
        if ply["exact"] == true {
            assert_eq!(
                json!(ends.map(|end| end.final_score(side))),
                json!([ply["best_score"], ply["score"]])
            );
        }
        for line in
            [better, punishment].map(|line| line.iter().map(Move::to_string).collect::<Vec<_>>().join(" "))
        {
            assert!(text.contains(&format!(" {line}.")) && sgf.contains(&format!(" {line}.")), "{line}");
        }
    }
    assert!(mistakes > 5 && sgf.matches('(').count() > mistakes);
    assert_eq!(succeed("convert --to transcript", sgf).stdout.trim_end(), game.transcript());
}

#[test]
fn variations_never_lengthen_an_unfinished_game() {
    let cut = &WIPEOUT[..WIPEOUT.len() - 2];
    let sgf = succeed(&format!("{QUICK} --sgf"), cut).stdout;
    assert!(sgf.contains("It is punished by c5."), "{sgf}");
    assert_eq!(succeed("convert --to transcript", sgf).stdout.trim_end(), cut);
}

#[test]
fn a_reason_tells_the_move_from_the_best() {
    let mut seen = [0; 3];
    for game in (0..6).map(|seed| random_game(seed, 0)) {
        let review = review_of("", &game.transcript());
        for (ply, &position) in review["moves"].as_array().unwrap().iter().zip(game.positions()) {
            let Some(reason) = ply["reason"].as_str() else { continue };
            let [played, best] =
                [&ply["move"], &ply["best"]].map(|name| after(position, &moves_in(&json!([name]))));
            assert!(!reason.contains("can answer"), "{reason}");
            for (count, words) in seen.iter_mut().zip(["gives up corner ", "leaves corner ", " play "]) {
                let Some(reply) = reason.split_once(words).and_then(|(_, rest)| rest[..2].parse().ok())
                else {
                    continue;
                };
                assert!(played.play(reply).is_ok() && best.play(reply).is_err(), "{position}: {reason}");
                *count += 1;
            }
        }
    }
    assert!(seen.iter().all(|&count| count > 0), "{seen:?}");
}

#[test]
fn openings_have_their_names_and_the_books_scores() {
    let game = flank::parse_game("f5d6c3d3c4f4c5b3c2b4e3").unwrap().game;
    let (review, book) = (review_of("", &game.transcript()), flank::Book::built_in());
    assert_eq!(review["opening"], flank::opening_name(&game).unwrap());
    let mut compared = 0;
    for (ply, position) in review["moves"].as_array().unwrap().iter().zip(game.positions()) {
        let explanation =
            succeed("explain --json --depth 2 --threads 1", position.to_string()).json_lines().remove(0);
        for (rank, (played, score)) in book.moves(position).into_iter().enumerate() {
            let expected = hundredths(&json!(score.discs()));
            for choices in [&ply["choices"], &explanation["moves"]] {
                let found =
                    choices.as_array().unwrap().iter().find(|choice| choice["move"] == played.to_string());
                assert_eq!(hundredths(&found.unwrap()["score"]), expected);
            }
            assert!(rank > 0 || (hundredths(&ply["best_score"]) == expected && ply["book"] == true));
            compared += 1;
        }
    }
    assert!(compared > 10);
    assert_eq!(review_of("--no-book", "f5")["moves"][0]["book"], false);
    assert!(succeed("explain f5d6c3d3c4 --depth 1 --threads 1", "").stdout.contains("Opening: Tiger"));
}

#[test]
fn nobody_falls_behind_in_a_level_game() {
    let level = "f5d6c3d3c4f4c5b3c2";
    let review = review_of("", level);
    assert!(hundredths(&review["final_score"]).abs() < 200, "{review}");
    assert_eq!([&review["loser"], &review["lost_at"]], [&Value::Null; 2]);
    assert!(!succeed(QUICK, level).stdout.contains("behind"));
    assert!(succeed(QUICK, &WIPEOUT[..16]).stdout.contains("White fell behind"));
}

#[test]
fn the_opening_of_a_match_is_not_blamed() {
    let records = include_str!("../fixtures/match/records-1.jsonl");
    for (record, review) in records.lines().zip(succeed(&format!("{QUICK} --json"), records).json_lines()) {
        let imposed =
            review["moves"].as_array().unwrap().iter().filter(|ply| ply["verdict"] == "imposed").count();
        assert!(imposed > 0 && serde_json::from_str::<Value>(record).unwrap()["opening_moves"] == imposed);
    }
}

#[test]
fn several_games_end_with_totals_and_the_mistakes_that_recur() {
    let mirrored = flank::parse_game(WIPEOUT).unwrap().game.transformed(flank::Symmetry::from_index(4));
    let games = lines([
        json!({"black": "Ann", "white": "Bob", "moves": WIPEOUT}),
        json!({"black": "Bob", "white": "Ann", "moves": random_game(2, 0).transcript()}),
        json!({"black": "Cy", "white": "Bob", "moves": mirrored.transcript()}),
    ]);
    assert_eq!(succeed(&format!("{QUICK} --json"), &games).json_lines().len(), 3);
    let rows = succeed(&format!("{QUICK} --json --totals"), &games).json_lines();
    let (totals, bob) = (&rows[3]["totals"], &rows[3]["totals"]["players"][0]);
    assert_eq!([&totals["games"], &bob["name"], &bob["games"]], [&json!(3), &json!("Bob"), &json!(3)]);
    for (phase, numbers) in [("opening", 1..=20), ("midgame", 21..=40), ("endgame", 41..=60), ("all", 1..=60)]
    {
        let plies = rows.iter().zip(["white", "black", "white"]).flat_map(|(review, side)| {
            review["moves"].as_array().unwrap().iter().filter(move |ply| ply["side"] == side)
        });
        let in_phase =
            plies.filter(|ply| ply["number"].as_u64().is_some_and(|number| numbers.contains(&number)));
        assert_eq!(
            hundredths(&bob[phase]["loss"]),
            in_phase.map(|ply| hundredths(&ply["loss"])).sum::<i64>()
        );
    }
    let worst = &totals["recurring"][0];
    let found = json!([worst["after"], worst["move"], worst["games"], worst["players"]]);
    assert_eq!(found, json!([&WIPEOUT[..14], "f5", [1, 3], ["Bob"]]));

    let text = succeed(QUICK, &games).stdout;
    assert!(text.contains("Bob, 3 games") && text.contains("2 times, f5 after e6f4e3f6g5d6e7"), "{text}");
    assert!(!succeed(QUICK, WIPEOUT).stdout.contains("Totals"));
}

#[test]
fn a_default_review_proves_every_loss_from_twenty_empties() {
    let game = random_game(4, 17);
    let first = game.positions().iter().position(|position| position.empties() == 21).unwrap();
    let ending =
        json!({"start": game.positions()[first].to_string(), "moves": game.moves()[first..]}).to_string();
    let [quick, full] = ["", "--exact 20"].map(|flags| {
        let review = succeed(&format!("review --json --threads 1 {flags}"), &ending).json_lines().remove(0);
        let plies = review["moves"].as_array().unwrap();
        plies[1..].iter().map(|ply| json!([ply["exact"], ply["best_score"], ply["loss"]])).collect::<Vec<_>>()
    });
    assert!(quick == full && quick.iter().all(|ply| ply[0] == true), "{quick:?} {full:?}");
}

#[test]
fn the_mistakes_that_recur_are_those_of_the_player_asked_for() {
    let games = lines(
        [0, 1].map(|_| json!({"black": "Ann", "white": "Bob", "moves": random_game(2, 0).transcript()})),
    );
    let culprits = |flags: &str| {
        let totals = succeed(&format!("{QUICK} --json --totals {flags}"), &games).json_lines().remove(2);
        let recurring = totals["totals"]["recurring"].as_array().unwrap().iter();
        recurring.map(|mistake| mistake["players"][0].as_str().unwrap().to_owned()).collect::<BTreeSet<_>>()
    };
    assert_eq!(json!(["", "--player bob"].map(culprits)), json!([["Ann", "Bob"], ["Bob"]]));
}

#[test]
fn the_review_says_where_the_game_left_the_book() {
    let book = flank::Book::built_in();
    let main_line = book.best_line(&Position::START);
    let (last, first_unlisted) = (main_line.position(), |position: &Position| {
        position
            .legal_moves()
            .into_iter()
            .find(|&legal| book.moves(position).iter().all(|known| known.0 != legal))
    });
    let exit = |game: &flank::Game, flags| {
        let review = review_of(flags, &game.transcript());
        json!([review["left_book_at"], review["book_move"]])
    };
    assert_eq!(exit(&main_line, ""), json!([null, null]));

    let mut game = main_line.clone();
    game.play(last.legal_moves()[0]).unwrap();
    assert_eq!(exit(&game, ""), json!([game.moves().len(), null]));
    assert_eq!(exit(&game, "--no-book"), json!([null, null]));

    game.undo();
    let unlisted =
        std::iter::from_fn(|| game.undo().map(|_| first_unlisted(&game.position()))).flatten().next();
    let best = book.moves(&game.position())[0].0;
    game.play(unlisted.unwrap()).unwrap();
    assert_eq!(exit(&game, ""), json!([game.moves().len(), best]));
    assert!(succeed(QUICK, game.transcript()).stdout.contains("The game left the book at move"));
}

#[test]
fn a_deeper_search_overrides_the_book() {
    let folder = tempfile::tempdir().unwrap();
    let book = folder.path().join("shallow.book");
    let book = path_text(&book);
    succeed(&format!("book build {book} --depth 2 --positions 5 --threads 1"), "");
    for (depth, from_book) in [(1, true), (12, false)] {
        let flags = format!("--json --threads 1 --depth {depth} --book {book}");
        let explanation = succeed(&format!("explain {flags}"), "f5").json_lines().remove(0);
        let review = succeed(&format!("review {flags}"), "f5").json_lines().remove(0);
        let any_from_book =
            explanation["moves"].as_array().unwrap().iter().any(|facts| facts["book"] == true);
        assert_eq!([json!(any_from_book), review["moves"][0]["book"].clone()], [from_book, from_book]);
    }
}

#[test]
fn an_annotated_game_keeps_its_own_comments_and_variations() {
    let study = "{Mine} 1. f5 d6 {Perpendicular} (1... f6 {Diagonal}) 2. c3 *";
    let record = flank::parse_game(&succeed(&format!("{QUICK} --sgf"), study).stdout).unwrap();
    assert!(record.comment.starts_with("Mine\n") && record.notes[1].comment.starts_with("Perpendicular\n"));
    assert!(record.lines().any(|line| line.notes.iter().any(|note| note.comment == "Diagonal")));
    assert!(succeed(&format!("{QUICK} --ggf"), study).stderr.contains("variations"));
}

#[test]
fn the_help_gives_the_depth_that_the_manual_does() {
    let help = succeed("review --help", "").stdout;
    let claim = &help[help.find("looks ").unwrap()..][.."looks 15".len()];
    assert!(
        include_str!("../../docs/analysis.md").contains(&format!("By default it {claim} moves ahead")),
        "{claim}"
    );
}
