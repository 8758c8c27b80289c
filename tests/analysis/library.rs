//! The pool, reviews and explanations through the public API.

use std::sync::atomic::{AtomicUsize, Ordering};

use flank::{
    Cancel, Cancelled, Engine, EnginePool, GameRecord, Limits, Options, PoolError, Position, Solution,
    StudyOptions,
};

use crate::{minimax, random_game, random_positions, succeed};

fn options(threads: usize) -> Options {
    Options::default().threads(threads).hash_mb(4)
}

#[test]
fn a_pool_solves_in_order_again_and_again() {
    let (mut pool, positions) = (EnginePool::new(&options(3)).unwrap(), random_positions(200, 6));
    for count in [200, 0, 1] {
        let reports = pool.solve(&positions[..count], &Cancel::new()).unwrap();
        let scores = reports.iter().map(|report| report.best().score.discs() as i64);
        assert!(scores.eq(positions[..count].iter().map(minimax)));
    }
    assert!(EnginePool::new(&options(0)).is_err() && EnginePool::new(&options(2).hash_mb(0)).is_err());
}

#[test]
fn a_cancel_ends_endless_work() {
    let (mut pool, cancel, done) =
        (EnginePool::new(&options(2)).unwrap(), Cancel::new(), AtomicUsize::new(0));
    let count = |_: &mut Engine, _| {
        if done.fetch_add(1, Ordering::Relaxed) == 1000 {
            cancel.cancel();
        }
    };
    assert_eq!(pool.for_each(0_u64.., &cancel, count), Err(Cancelled));
    assert_eq!(pool.solve(&[Position::START], &cancel), Err(PoolError::Cancelled));
}

#[test]
fn a_review_comes_move_by_move_and_can_be_cancelled() {
    let (mut engine, record) = (Engine::new(&options(1)).unwrap(), GameRecord::from(random_game(1, 30)));
    let study = StudyOptions::default().limits(Limits::default().depth(2)).book(None);
    let mut seen = Vec::new();
    let review = engine
        .review_with(&record, &study, &Cancel::new(), |index, ply| seen.push((index, ply.played.played)));
    assert!(review.unwrap().plies.iter().map(|ply| ply.played.played).enumerate().rev().eq(seen));

    let (cancel, mut calls) = (Cancel::new(), 0);
    let stop = |_, _: &_| {
        calls += 1;
        cancel.cancel();
    };
    assert_eq!(engine.review_with(&record, &study, &cancel, stop), Err(Cancelled));
    assert!(calls <= 2);
}

#[test]
fn results_serialise_as_their_commands_print_them() {
    let (mut engine, game) = (Engine::new(&options(1)).unwrap(), random_game(2, 6));
    let (position, study) =
        (game.position(), StudyOptions::default().limits(Limits::default().depth(2)).exact(6));
    let review = engine.review(&game.clone().into(), &study, &Cancel::new()).unwrap();
    engine.clear();
    let explanation = engine.explain(&position, &study, &Cancel::new()).unwrap();
    engine.clear();
    let solution = Solution::new(&position, &engine.search(&position, &Limits::default()));
    for (command, input, mut expected) in [
        ("review --depth 2 --exact 6", game.transcript(), serde_json::json!(review)),
        ("explain", position.to_string(), serde_json::json!(explanation)),
        ("solve", position.to_string(), serde_json::json!(solution)),
    ] {
        let mut printed =
            succeed(&format!("{command} --json --threads 1 --hash 4"), input).json_lines().remove(0);
        (expected["index"], expected["seconds"], printed["seconds"]) = (1.into(), 0.into(), 0.into());
        assert_eq!(printed, expected, "{command}");
    }
}
