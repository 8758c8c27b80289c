//! What a review blames, what it says the blame meant, and why.

use flank::{Cancel, Color, Engine, Game, Limits, Move, Options, Position, Review, StudyOptions, Verdict};

use crate::{minimax, random_game, succeed};

fn engine() -> Engine {
    Engine::new(&Options::default().threads(1).hash_mb(16)).unwrap()
}

fn review(game: &Game, options: &StudyOptions) -> Review {
    engine().review(&game.clone().into(), options, &Cancel::new()).unwrap()
}

fn quick(solved_empties: u32) -> StudyOptions {
    StudyOptions::default().limits(Limits::default().depth(1)).exact(solved_empties).book(None)
}

fn game_of(start: Position, moves: &[Move]) -> Game {
    let mut game = Game::from_position(start);
    moves.iter().for_each(|&played| game.play(played).unwrap());
    game
}

fn perfect_ending(start: Position) -> Game {
    game_of(start, &engine().search(&start, &Limits::default()).best().moves)
}

/// The last moves of a random game.
fn random_ending(seed: u64, empties: u32) -> Game {
    let (before, game) = (random_game(seed, empties), random_game(seed, 0));
    game_of(before.position(), &game.moves()[before.moves().len()..])
}

#[test]
fn no_move_of_a_perfect_ending_loses_anything_however_poor_the_survey() {
    for seed in 0..30 {
        let game = perfect_ending(random_game(seed, 14).position());
        let review = review(&game, &quick(10));
        assert!(
            review.plies.iter().all(|ply| matches!(ply.verdict, Verdict::Best | Verdict::Forced)),
            "{review}"
        );
        assert_eq!((review.losing_ply, review.listed()), (None, vec![]));
    }
}

#[test]
fn a_default_review_solves_from_24_empties_before_it_blames() {
    let start = "---O------OOO---XXOXXO--OOOOOXX-OOOOXXX-XXXXXXXX--XXOO----XXXX-- X";
    let default = |moves| {
        review(&flank::parse_game(&format!("{start} {moves}")).unwrap().game, &StudyOptions::default())
    };
    // The survey alone charges the first and the third of these perfect moves.
    let perfect = default("e1g7c1f2h8f1g1a2a1b1b2h1g8g2g3h3h2h4h5a7a8h7b7b8");
    assert!(perfect.plies.iter().all(|ply| ply.loss().to_f64() == 0.0), "{perfect}");
    let mistake = &default("g7").plies[0];
    assert!(
        mistake.verdict.is_error() && mistake.is_exact() && mistake.best().score.to_f64() == -14.0,
        "{mistake:?}"
    );
}

#[test]
fn blame_in_the_midgame_holds_at_a_far_greater_depth() {
    let (mut engine, mut blamed, mut upheld, mut cleared) = (engine(), 0, 0, 0);
    for seed in 0..150 {
        // Good moves, which a survey of one ply can take for mistakes, and among them some bad ones.
        let mut game = Game::from_position(random_game(seed, 40).position());
        while game.position().empties() > 18 && !game.position().is_over() {
            let good = engine.search(&game.position(), &Limits::default().depth(11)).best_move().unwrap();
            game.play(if game.moves().len() % 7 == 6 { game.position().legal_moves()[0] } else { good })
                .unwrap();
        }
        for ply in review(&game, &quick(0)).plies {
            let mut loss = |limits: Limits| {
                let best = engine.search(&ply.position, &limits).best().score.discs();
                best - engine.search(&ply.position, &limits.among(&[ply.played.played])).best().score.discs()
            };
            if ply.verdict.is_error() {
                blamed += 1;
                upheld += usize::from(loss(Limits::default().depth(11)) >= 2.0);
            } else {
                cleared += usize::from(loss(Limits::default().depth(1)) >= 4.0);
            }
        }
    }
    assert!(blamed >= 100 && 10 * upheld >= 9 * blamed && cleared > 0, "{upheld} of {blamed}, and {cleared}");
}

#[test]
fn the_moves_that_changed_the_result_come_first_with_their_chances() {
    let (mut changes, mut small_changes, mut reordered) = (0, 0, 0);
    for seed in 0..60 {
        let game = random_ending(seed, 8);
        let review = review(&game, &quick(8));
        for (ply, after) in review.plies.iter().zip(&game.positions()[1..]) {
            let (best, played) = (minimax(&ply.position), -minimax(after));
            assert_eq!(ply.changed_result(), played.signum() < best.signum());
            assert_eq!(ply.chances().total_cmp(&50.0), played.cmp(&0));
            assert!((ply.chances()..=100.0).contains(&ply.best_chances()));
            changes += usize::from(ply.changed_result());
            small_changes += usize::from(ply.changed_result() && !ply.verdict.is_error());
        }
        let (listed, changed) = (review.listed(), |index: &usize| review.plies[*index].changed_result());
        let turning_points: Vec<_> = (0..review.plies.len()).filter(changed).collect();
        assert!(listed.starts_with(&turning_points));
        reordered += usize::from(!listed.is_sorted());
        let margin = game.position().final_score(Color::Black);
        assert_eq!(review.final_chances(), f64::from(50 + 50 * margin.signum()));
    }
    assert!(changes > 10 && small_changes > 0 && reordered > 0, "{changes} {small_changes} {reordered}");
}

#[test]
fn the_text_and_the_json_say_what_a_mistake_meant() {
    let command = "review --depth 2 --threads 1 --no-book";
    let found = succeed(&format!("{command} --json"), crate::WIPEOUT).json_lines().remove(0);
    let first = &found["moves"][found["listed"][0].as_u64().unwrap() as usize - 1];
    assert_eq!(
        [&first["changed_result"], &found["final_chances"]],
        [&serde_json::json!(true), &100.0.into()]
    );
    let [before, after] =
        [&first["best_chances"], &first["chances"]].map(|share| share.as_f64().unwrap().round());
    let text = succeed(command, crate::WIPEOUT).stdout;
    assert!(text.contains(&format!("winning chances fall from {before}% to {after}%")), "{text}");
}

#[test]
fn reasons_in_a_solved_ending_are_true_of_its_two_lines() {
    let mut seen = [0; 4];
    for seed in 0..60 {
        for ply in review(&random_ending(seed, 12), &quick(12)).plies {
            let Some(reason) = &ply.reason else { continue };
            assert!(["frontier", "stable", "-square"].iter().all(|word| !reason.contains(word)), "{reason}");
            let bad = game_of(ply.position, &[&[ply.played.played], &ply.punishment[..]].concat());
            let (good, side) = (game_of(ply.position, &ply.best_line), ply.side());
            let placed = |game: &Game| -> Vec<(String, Color)> {
                let plies =
                    game.moves().iter().zip(game.positions()).filter(|(played, _)| **played != Move::Pass);
                plies.map(|(played, before)| (played.to_string(), before.side_to_move())).collect()
            };
            let last_movers = |is_counted: &dyn Fn(&str) -> bool| {
                [&bad, &good].map(|game| placed(game).iter().rfind(|disc| is_counted(&disc.0)).unwrap().1)
            };
            let after = |words| reason.split_once(words).map(|(_, rest)| rest.split(';').next().unwrap());
            if let Some(rest) = after("loses corner ") {
                assert_eq!(last_movers(&|square| rest.starts_with(square)), [side.other(), side], "{reason}");
                seen[0] += 1;
            }
            if let Some(rest) = after("last move in the region ") {
                let region = rest.split(" and ").next().unwrap();
                assert_eq!(last_movers(&|square| region.contains(square)), [side.other(), side], "{reason}");
                seen[1] += 1;
            }
            if reason.contains("last move of the game") {
                assert_eq!(last_movers(&|_| true), [side.other(), side], "{reason}");
                seen[2] += 1;
            }
            if reason.contains("tempo") {
                let [fewer, more] =
                    [&bad, &good].map(|game| placed(game).iter().filter(|disc| disc.1 == side).count());
                assert!(more > fewer && reason.contains(&format!("rather than {fewer})")), "{reason}");
                seen[3] += 1;
            }
        }
    }
    assert!(seen.iter().all(|&count| count > 0), "{seen:?}");
}
