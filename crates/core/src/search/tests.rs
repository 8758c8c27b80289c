//! The search against plain minimax, and against itself on other instruction sets, threads and tables.

use std::time::Duration;

use fastrand::Rng;
use itertools::Itertools;

use super::*;
use crate::board::kernels::Isa;
use crate::board::naive::{self, random_board, random_game};
use crate::board::{Board, Color, Cpu, Move, Position, Score};
use crate::eval::general::{FORMAT_1_ROWS, PHASES};
use crate::eval::{ProbCutModel, Weights};

/// With the smallest table, so that entries are replaced all the time.
fn searcher_on(isa: Isa, threads: usize) -> Searcher {
    Searcher::new(isa, Weights::built_in().unwrap(), Tuning::default(), threads, 1).unwrap()
}

fn searcher(threads: usize) -> Searcher {
    searcher_on(Isa::select(Cpu::Auto).unwrap(), threads)
}

fn tuned(isa: Isa, settings: &[(&str, &str)]) -> Searcher {
    let mut tuning = Tuning::default();
    settings.iter().for_each(|(name, value)| tuning.set(name, value).unwrap());
    Searcher::new(isa, Weights::built_in().unwrap(), tuning, 1, 1).unwrap()
}

fn played_board(rng: &mut Rng, empties: u32) -> Board {
    random_game(rng, empties).position().board()
}

/// Checks that `line` is exact, has the score `expected`, and ends the game with that score.
fn assert_solves(board: Board, line: &Line, expected: i32) {
    assert_eq!((line.score, line.certainty), (Score::from_discs(expected), Certainty::Exact), "{board:?}");
    let start = Position::from_board(board, Color::Black);
    let end = line.moves.iter().fold(start, |position, &played| position.play(played).unwrap());
    assert!(end.is_over(), "{board:?}");
    assert_eq!(end.final_score(Color::Black), expected, "{board:?}");
}

#[test]
fn solves_agree_with_minimax_on_every_isa_and_thread_count() {
    let mut rng = Rng::with_seed(1);
    let mut boards: Vec<_> = (0..600).map(|index| random_board(&mut rng, index % 12)).collect();
    boards.extend((0..120).map(|index| played_board(&mut rng, index % 12)));
    // Large enough for split points and selective iterations.
    boards.extend((0..8).map(|_| played_board(&mut rng, 14)));
    boards.extend((0..4).map(|_| random_board(&mut rng, 14)));
    let scores: Vec<_> = boards.iter().map(|&board| naive::solve(board)).collect();
    assert!(boards.iter().any(|board| board.legal_squares().is_empty() && !board.is_over()), "no pass");
    assert!(boards.iter().any(|board| board.is_over() && board.empties() > 0), "no early end");
    assert!(scores.contains(&64) && scores.contains(&-64) && scores.contains(&0), "no wipeout or draw");

    for isa in Isa::available() {
        for threads in [1, 2, 8] {
            let mut searcher = searcher_on(isa, threads);
            for (&board, &score) in boards.iter().zip(&scores) {
                assert_solves(board, searcher.search(board, &Limits::default()).best(), score);
            }
        }
    }
}

/// Too large for minimax, but large enough for every kind of ordering and cut-off, lopsided ones too.
#[test]
fn a_larger_solve_agrees_with_the_solves_of_its_children() {
    let mut rng = Rng::with_seed(8);
    let (mut whole, mut parts) = (searcher(8), searcher(1));
    let mut boards: Vec<_> = (0..12).map(|index| played_board(&mut rng, 16 + index % 4)).collect();
    boards.extend((0..12).map(|_| random_board(&mut rng, 15)));
    for board in boards.into_iter().filter(|board| !board.legal_squares().is_empty()) {
        let score_of =
            |square| -parts.search(board.play(square), &Limits::default()).best().score.discs() as i32;
        let expected = board.legal_squares().into_iter().map(score_of).max().unwrap();
        assert_solves(board, whole.search(board, &Limits::default()).best(), expected);
    }
}

/// The default constants sweep only where it nearly always works, which would leave the mending untested.
#[test]
fn sweeping_every_small_node_changes_no_score() {
    let mut plain = tuned(Isa::select(Cpu::Auto).unwrap(), &[("sweep_least_empties", "17")]);
    let everywhere = [
        ("sweep_least_empties", "6"),
        ("sweep_most_empties", "16"),
        ("sweep_deficit", "-1000"),
        ("sweep_deficit_per_empty", "0"),
        ("close_empties", "7"),
    ];
    let mut rng = Rng::with_seed(12);
    for isa in Isa::available() {
        let (mut sweeping, mut swept) = (tuned(isa, &everywhere), 0);
        for index in 0..40 {
            let board = if index % 3 == 0 {
                random_board(&mut rng, 14)
            } else {
                played_board(&mut rng, 13 + index % 5)
            };
            let expected = plain.search(board, &Limits::default());
            let found = sweeping.search(board, &Limits::default());
            assert_solves(board, found.best(), expected.best().score.discs() as i32);
            assert!(expected.efforts.iter().all(|effort| effort.swept_nodes == 0));
            swept += found.efforts.iter().map(|effort| effort.swept_nodes).sum::<u64>();
        }
        assert!(swept > 500_000, "{swept}");
    }
}

#[test]
fn threads_that_share_a_midgame_give_each_wanted_move_one_line_close_to_a_single_threads() {
    let mut rng = Rng::with_seed(13);
    let (mut one, mut errors) = (searcher(1), Vec::new());
    for (threads, time_source) in [(3, TimeSource::System), (8, TimeSource::Virtual)] {
        let mut many = searcher(threads).with_time_source(time_source);
        for (empties, wanted) in itertools::iproduct!([18, 30, 44], [1, 3, usize::MAX]) {
            let (board, limits) = (played_board(&mut rng, empties), Limits::default().depth(12));
            let all = one.search(board, &limits.clone().lines(usize::MAX)).lines;
            let lines = many.search(board, &limits.lines(wanted)).lines;
            assert_eq!(lines.len(), wanted.min(all.len()));
            assert!(lines.iter().map(|line| line.moves[0]).all_unique());
            for line in lines {
                let start = Position::from_board(board, Color::Black);
                assert!(line.moves.iter().try_fold(start, |position, &played| position.play(played)).is_ok());
                let alone = all.iter().find(|other| other.moves[0] == line.moves[0]).unwrap();
                errors.push((line.score.discs() - alone.score.discs()).abs());
            }
        }
    }
    assert!(errors.iter().sum::<f64>() < errors.len() as f64, "{errors:?}");
}

#[test]
fn eight_simulated_threads_reach_a_depth_much_sooner_than_one() {
    let time = |threads| {
        let (mut rng, mut searcher) =
            (Rng::with_seed(15), searcher(threads).with_time_source(TimeSource::Virtual));
        let searches = (40..44)
            .map(|empties| searcher.search(played_board(&mut rng, empties), &Limits::default().depth(17)));
        searches.map(|report| report.elapsed).sum::<Duration>()
    };
    let (one, eight) = (time(1), time(8));
    assert!(2 * eight < one && one < 8 * eight, "{one:?} {eight:?}");
}

#[test]
fn several_lines_are_the_true_best_ones() {
    let mut rng = Rng::with_seed(2);
    let mut searcher = searcher(2);
    for board in (0..40).map(|_| played_board(&mut rng, 10)).filter(|board| !board.legal_squares().is_empty())
    {
        let score_of = |square| -naive::solve(board.play(square));
        let mut scores: Vec<_> = board.legal_squares().into_iter().map(score_of).collect();
        scores.sort_by_key(|score| -score);
        for wanted in [2, 3, usize::MAX] {
            let lines = searcher.search(board, &Limits::default().lines(wanted)).lines;
            assert_eq!(lines.len(), wanted.min(scores.len()));
            for (line, &score) in lines.iter().zip(&scores) {
                assert_solves(board, line, score);
                assert_eq!(score_of(line.moves[0].square().unwrap()), score);
            }
        }
        let only = board.legal_squares().into_iter().last().unwrap();
        let report = searcher.search(board, &Limits::default().among(&[only.into()]));
        assert_eq!(report.best_move(), Some(Move::Place(only)));
        assert_solves(board, report.best(), score_of(only));
    }
}

#[test]
fn an_outcome_has_the_true_sign_and_a_move_that_keeps_it() {
    let mut rng = Rng::with_seed(3);
    let (mut asked, mut oracle) = (searcher(2), searcher(1));
    let mut exact = |board| oracle.search(board, &Limits::default()).best().score.units();
    for board in (0..60)
        .map(|index| played_board(&mut rng, 8 + index % 10))
        .filter(|board| !board.legal_squares().is_empty())
    {
        let report = asked.search(board, &Limits::default().outcome_only());
        let (bound, score) = (report.best().score.units(), exact(board));
        assert_eq!(report.best().certainty, Certainty::Outcome);
        assert!(
            bound.signum() == score.signum() && bound.abs() <= score.abs(),
            "{bound} for {score}: {board:?}"
        );
        let after = board.play(report.best_move().and_then(Move::square).unwrap());
        assert_eq!(-exact(after).signum(), score.signum(), "{board:?}");
    }
}

#[test]
fn a_shallow_search_is_the_minimax_of_the_evaluation() {
    fn minimax(searcher: &Searcher, board: Board, depth: u32) -> Score {
        if depth == 0 || board.is_over() {
            return searcher.evaluate(board);
        }
        let best = board
            .legal_squares()
            .into_iter()
            .map(|square| -minimax(searcher, board.play(square), depth - 1))
            .max();
        best.unwrap_or_else(|| -minimax(searcher, board.passed(), depth))
    }
    let mut rng = Rng::with_seed(4);
    let mut searcher = searcher(2);
    for index in 0..45 {
        let (board, depth) = if index < 40 {
            (played_board(&mut rng, 10 + index), 1 + index % 4)
        } else {
            (played_board(&mut rng, 13), 7)
        };
        searcher.clear();
        let report = searcher.search(board, &Limits::default().depth(depth));
        assert_eq!(report.best().score, minimax(&searcher, board, depth), "depth {depth}: {board:?}");
    }
}

#[test]
fn every_isa_searches_the_same_tree() {
    let mut rng = Rng::with_seed(5);
    for (empties, limits) in
        [(45, Limits::default().depth(7)), (30, Limits::default().depth(12)), (18, Limits::default())]
    {
        let board = played_board(&mut rng, empties);
        let search = |isa| {
            let mut searcher = searcher_on(isa, 1);
            let first = searcher.search(board, &limits);
            searcher.clear();
            let again = searcher.search(board, &limits);
            assert_eq!((&first.lines, first.nodes), (&again.lines, again.nodes), "after clearing, {isa:?}");
            (first.lines, first.nodes)
        };
        let results: Vec<_> = Isa::available().map(search).collect();
        assert!(results.iter().all(|result| *result == results[0]), "{results:?}");
    }
}

#[test]
fn no_earlier_search_changes_an_exact_score() {
    let mut rng = Rng::with_seed(6);
    let mut cold = searcher(1);
    for threads in [1, 2, 8] {
        let mut warm = searcher(threads);
        for _ in 0..3 {
            let game = random_game(&mut rng, 10);
            let ending: Vec<_> =
                game.positions().iter().map(Position::board).filter(|board| board.empties() <= 17).collect();
            for &board in ending.iter().chain(ending.iter().rev()) {
                let any = Limits::default();
                let mut others = [
                    any.clone().depth(rng.u32(1..13)),
                    any.clone().cut_percent(73),
                    any.clone().cut_percent(95).lines(3),
                    any.clone().nodes(rng.u64(1..50_000)),
                    any.clone().time(Duration::from_micros(rng.u64(..2000))),
                    any.clone().outcome_only(),
                ];
                rng.shuffle(&mut others);
                for limits in &others[..3] {
                    warm.search(board, limits);
                }
                cold.clear();
                let expected = cold.search(board, &any).best().score.discs() as i32;
                assert_solves(board, warm.search(board, &any).best(), expected);
            }
        }
    }
}

#[test]
fn a_search_stopped_at_once_still_has_a_legal_move() {
    let cancelled = Cancel::new();
    cancelled.cancel();
    let mut rng = Rng::with_seed(7);
    let mut searcher = searcher(2);
    for empties in 1..=62 {
        let position = Position::from_board(random_board(&mut rng, empties), Color::White);
        let any = Limits::default();
        let reports = [
            searcher.search_with(position.board(), &any, &cancelled, &mut |_| {}),
            searcher.search(position.board(), &any.clone().nodes(1)),
            searcher.search(position.board(), &any.clone().time(Duration::ZERO)),
            searcher.search(position.board(), &any.clock(Clock::new(Duration::ZERO))),
        ];
        for report in reports {
            assert!(
                report.best_move().map_or(position.is_over(), |best| position.legal_moves().contains(&best)),
                "{position}"
            );
        }
    }
}

/// Found by fuzzing the weights: the window around such a score reached below all scores.
#[test]
fn a_search_stopped_while_it_expects_a_wipeout_still_has_a_move() {
    let weights =
        Weights::of_tables(&vec![-1000; PHASES * FORMAT_1_ROWS], ProbCutModel::UNCALIBRATED).unwrap();
    let mut searcher =
        Searcher::new(Isa::select(Cpu::Auto).unwrap(), weights.into(), Tuning::default(), 1, 1).unwrap();
    for nodes in (1..40).map(|step| step * 500) {
        searcher.clear();
        assert!(
            searcher.search(Board::START, &Limits::default().nodes(nodes)).best_move().is_some(),
            "{nodes}"
        );
    }
}

/// Harsh pruning makes a selective solve contradict its own bounds, and then fall back on its window's odd ends.
#[test]
fn a_selective_solve_finds_only_even_scores() {
    let mut searcher = tuned(Isa::select(Cpu::Auto).unwrap(), &[("solve_margin_scale", "300")]);
    let (mut rng, mut selective) = (Rng::with_seed(13), 0);
    for _ in 0..60 {
        let (board, limits) = (played_board(&mut rng, 24), Limits::default().cut_percent(87));
        searcher.search_with(board, &limits, &Cancel::new(), &mut |report| {
            if let Line { score, certainty: Certainty::Selective(_), .. } = report.best() {
                assert_eq!(score.discs() % 2.0, 0.0, "{board:?}");
                selective += 1;
            }
        });
    }
    assert!(selective > 50, "{selective}");
}

#[test]
fn a_node_limit_is_kept() {
    let nodes = searcher(1).search(Board::START, &Limits::default().nodes(100_000)).nodes;
    assert!((100_000..105_000).contains(&nodes), "{nodes}");
}

#[test]
fn a_panic_at_the_root_releases_the_other_threads() {
    let mut searcher = searcher(4);
    let search = || {
        searcher.search_with(Board::START, &Limits::default(), &Cancel::new(), &mut |report| {
            assert!(report.best().depth < 8)
        })
    };
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(search)).is_err());
    assert_eq!(searcher.search(Board::START, &Limits::default().depth(8)).best().depth, 8);
}

#[test]
fn a_solve_within_a_window_gives_the_score_or_a_true_bound() {
    let mut rng = Rng::with_seed(9);
    let (mut asked, mut oracle) = (searcher(2), searcher(1));
    for index in 0..120 {
        let board = played_board(&mut rng, 3 + index % 15);
        let exact = oracle.search(board, &Limits::default()).best().score.discs() as i32;
        let lower = exact + rng.i32(-9..6);
        let upper = lower + rng.i32(1..6);
        let found = asked.search(board, &Limits::default().window(lower, upper)).best().score.discs() as i32;
        let right = match found {
            _ if found <= lower => exact <= found,
            _ if found >= upper => exact >= found,
            _ => exact == found,
        };
        assert!(right, "{found} for {exact} in {lower}..{upper}: {board:?}");
    }
}

#[test]
fn a_whole_game_uses_most_of_its_clock_and_no_more() {
    let mut searcher = searcher(1).with_time_source(TimeSource::Nodes { per_second: 1_000_000 });
    let (mut position, mut left) = (Position::START, [Duration::from_secs(1); 2]);
    while !position.is_over() {
        let left = &mut left[position.side_to_move() as usize];
        let report = searcher.search(position.board(), &Limits::default().clock(Clock::new(*left)));
        *left = left.checked_sub(report.elapsed).expect("lost on time");
        position = position.play(report.best_move().unwrap()).unwrap();
    }
    assert!(left.iter().all(|&left| left < Duration::from_millis(400)), "{left:?}");
}

#[test]
fn pruning_saves_most_nodes_and_loses_little() {
    let mut rng = Rng::with_seed(10);
    let mut searcher = searcher(1);
    let mut search = |board, limits: &Limits| {
        searcher.clear();
        searcher.search(board, limits)
    };
    let (full, mut nodes, mut lost) = (Limits::default().depth(7), [0; 2], 0.0);
    for index in 0..30 {
        let board = played_board(&mut rng, 22 + index);
        let (best, pruned) = (search(board, &full), search(board, &full.clone().pruned()));
        let chosen = search(board, &full.clone().among(pruned.best_move().as_slice()));
        lost += (best.best().score.discs() - chosen.best().score.discs()) / 30.0;
        nodes = [nodes[0] + best.nodes, nodes[1] + pruned.nodes];
    }
    assert!(lost < 0.5 && 3 * nodes[1] < nodes[0], "{lost} discs a move, {nodes:?} nodes");
}

#[test]
fn a_pruned_search_that_nears_the_end_is_nearly_exact() {
    let (mut rng, mut searcher) = (Rng::with_seed(14), searcher(1));
    let boards: Vec<_> = (0..60).map(|_| played_board(&mut rng, 13)).collect();
    let mut mean_error = |limits: Limits| {
        let errors = boards.iter().map(|&board| {
            searcher.clear();
            let estimate = searcher.search(board, &limits).best().score.discs();
            (estimate - searcher.search(board, &Limits::default()).best().score.discs()).abs()
        });
        errors.sum::<f64>() / boards.len() as f64
    };
    // Both leave four empties, but only the pruned search hands the last few to the solver.
    let (solved, evaluated) =
        (mean_error(Limits::default().depth(9).pruned()), mean_error(Limits::default().depth(9)));
    assert!(solved < 1.0 && solved < evaluated, "{solved} {evaluated}");
}

#[test]
fn every_constant_at_either_end_of_its_range_still_solves_right() {
    let mut rng = Rng::with_seed(11);
    let (midgame, ending) = (played_board(&mut rng, 40), played_board(&mut rng, 16));
    let exact = searcher(1).search(ending, &Limits::default()).best().score.discs() as i32;
    for constant in Tuning::CONSTANTS {
        for value in [constant.range.start(), constant.range.end()] {
            let mut searcher = tuned(Isa::select(Cpu::Auto).unwrap(), &[(constant.name, &value.to_string())]);
            assert!(searcher.search(midgame, &Limits::default().nodes(5000)).best_move().is_some());
            assert_solves(ending, searcher.search(ending, &Limits::default()).best(), exact);
        }
    }
}
