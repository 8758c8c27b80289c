import dataclasses
import json
import pickle
from xml.etree import ElementTree

import numpy as np
import pytest

import flank
from flank import PASS, Engine, Position

WIPEOUT = "e6f4e3f6g5d6e7f5c5"


def minimax(position):
    scores = [-minimax(position.play(move)) for move in position.legal_moves()]
    return max(scores, default=position.final_score())


def assert_agrees(result, printed):
    """Each field of `result` is as in the command's JSON, but for those that JSON lacks or spells otherwise."""
    if isinstance(result, list):
        for pair in zip(result, printed, strict=True):
            assert_agrees(*pair)
    elif dataclasses.is_dataclass(result):
        for name in vars(result).keys() - {"position", "seconds", "text", "sgf", "svg"}:
            assert_agrees(getattr(result, name), printed[name])
    else:
        assert result == printed


@pytest.fixture
def endings(positions):
    return [position for position in positions if position.empties <= 6]


def test_solves_agree_with_minimax(engine, endings):
    batch = engine.solve_batch(endings, all_moves=True)
    assert (batch.scores.dtype, batch.moves.dtype) == (np.float32, np.uint8)
    for position, score, move, move_scores in zip(endings, batch.scores, batch.moves, batch.move_scores):
        expected = {move: -minimax(position.play(move)) for move in position.legal_moves()}
        solution = engine.solve(position, all_moves=True)
        assert {solved.move: solved.score for solved in solution.moves} == expected
        assert score == solution.score == max(expected.values(), default=position.final_score())
        assert solution.position == position

        expected.pop("pass", None)
        legal = np.flatnonzero(~np.isnan(move_scores))
        assert {flank.move_name(square): move_scores[square] for square in legal} == expected
        assert move_scores[move] == score if expected else move == PASS
    assert any(position.must_pass() for position in endings)


def test_wld_gives_the_sign(engine, positions):
    endings = [position for position in positions if position.empties == 10]
    exact, signs = (engine.solve_batch(endings, all_moves=True, wld=wld) for wld in (False, True))
    assert np.array_equal(signs.scores, np.sign(exact.scores))
    assert np.array_equal(signs.move_scores, np.sign(exact.move_scores), equal_nan=True)
    assert [engine.solve(position, wld=True).score for position in endings] == signs.scores.tolist()
    assert engine.solve_batch(endings[:1]).scores == exact.scores[:1]


def test_a_batch_is_its_single_searches_in_any_order(engine, positions):
    chosen, single = positions[::13], Engine(threads=1, hash_mb=8)
    batch = engine.analyze_batch(chosen, depth=3)
    assert batch.move_scores is None
    for position, score, move in zip(chosen, batch.scores, batch.moves):
        analysis = single.analyze(position, depth=3)
        assert analysis.score == pytest.approx(score, abs=0.0051)
        assert (analysis.move or "pass") == flank.move_name(move)
    assert np.array_equal(engine.analyze_batch(chosen[::-1], depth=3).scores[::-1], batch.scores)


def test_results_are_those_of_the_commands(command, games):
    engine, game = Engine(threads=1), games[0]
    middle, ending = str(game.positions[20]), str(game.positions[-11])
    for result, given, flags in [
        (engine.analyze(middle, depth=4, all_moves=True), middle, "analyze --depth=4 --all-moves"),
        (engine.solve(ending, all_moves=True), ending, "solve --all-moves"),
        (engine.explain(middle, depth=3), middle, "explain --depth=3"),
        (engine.review(game, depth=2, exact=8, skip=4), game, "review --depth=2 --exact=8 --skip=4"),
    ]:
        arguments = [*flags.split(), "--threads=1", "-"]
        assert_agrees(result, json.loads(command(*arguments, "--json", stdin=f"{given}\n").stdout))
        assert pickle.loads(pickle.dumps(result)) == result
        if hasattr(result, "text"):
            assert str(result).strip() in command(*arguments, stdin=f"{given}\n").stdout


def test_a_review_and_an_explanation_carry_positions_and_other_forms(engine):
    game = flank.Game.parse(WIPEOUT)
    review = engine.review(WIPEOUT, depth=2)
    assert [ply.position for ply in review.moves] == game.positions[:-1]
    assert flank.Game.parse(review.sgf) == game
    explanation = engine.explain("f5d6c3d3c4", depth=1)
    assert (explanation.opening, explanation.position.side) == ("Tiger", "white")
    assert ElementTree.fromstring(explanation._repr_svg_()).tag.endswith("svg")


def test_each_limit_ends_a_search(engine):
    assert engine.analyze(Position(), depth=5).depth == 5
    assert not engine.analyze(Position(), nodes=1000).exact
    assert not engine.analyze(Position(), time=0.01).exact
    assert engine.analyze(WIPEOUT).move is None


def test_a_seed_repeats_a_level_and_a_low_level_varies(engine):
    def moves(level):
        return [engine.choose("f5d6c3d3c4", level, seed=seed, depth=4) for seed in range(30)]

    assert moves(1) == moves(1)
    assert len(set(moves(1))) > 2
    assert engine.choose(Position.from_bitboards(2, 1), level=3) == "pass"
    with pytest.raises(ValueError, match="the game is over"):
        engine.choose(WIPEOUT)


def test_the_book_can_be_the_built_in_one_none_or_a_file(checkout):
    def first_moves(book):
        engine = Engine(threads=1, book=book)
        return {engine.choose(Position(), seed=seed, depth=1) for seed in range(40)}

    assert len(first_moves(True)) == len(first_moves(checkout / "crates/book/book.bin")) == 4
    assert len(first_moves(False)) == 1


def test_weights_come_from_a_file_or_bytes_and_survive_pickling(checkout):
    path, expected = checkout / "crates/weights/weights.bin", Engine(1).analyze("f5", depth=2).score
    for weights in (path, str(path), path.read_bytes()):
        engine = pickle.loads(pickle.dumps(Engine(3, weights=weights)))
        assert (engine.threads, engine.analyze("f5", depth=2).score) == (3, expected)


@pytest.mark.parametrize(
    ("call", "kind", "message"),
    [
        (lambda _: Engine(threads=0), ValueError, "0 is not a number of threads"),
        (lambda _: Engine(threads=5000), ValueError, "threads must be from 1 to"),
        (lambda _: Engine(hash_mb=-1), ValueError, "megabytes"),
        (lambda _: Engine(weights="missing.bin"), FileNotFoundError, "missing.bin"),
        (lambda _: Engine(weights=__file__), ValueError, "cannot use the weights"),
        (lambda _: Engine(book="missing.bin"), FileNotFoundError, "missing.bin"),
        (lambda _: Engine(book=__file__), ValueError, "test_engine.py"),
        (lambda e: e.analyze("f5", depth=0), ValueError, "0 is not a depth"),
        (lambda e: e.analyze("f5", depth=2.5), TypeError, "2.5 is not a depth"),
        (lambda e: e.analyze("f5", nodes=-5), ValueError, "-5 is not a number of nodes"),
        (lambda e: e.analyze("f5", time=float("nan")), ValueError, "is not a time"),
        (lambda e: e.analyze("f5", time=1e300), ValueError, "is not a time"),
        (lambda e: e.analyze("f5f5"), ValueError, "illegal move f5"),
        (lambda e: e.solve(None), TypeError, "expected a Position"),
        (lambda e: e.review(Position()), TypeError, "expected a Game"),
        (lambda e: e.explain("f5", exact=65), ValueError, "65 is not a number of empties"),
        (lambda e: e.choose("f5", level=21), ValueError, "21 is not a level"),
        (lambda e: e.choose("f5", level=257), ValueError, "257 is not a level"),
    ],
)
def test_bad_arguments_name_their_cause(engine, call, kind, message):
    with pytest.raises(kind, match=message):
        call(engine)


def test_pruning_is_that_of_the_command(command):
    engine, moves = flank.Engine(threads=1), "f5d6c3d3c4"
    full, pruned = (engine.analyze(moves, depth=7, pruned=flag) for flag in (False, True))
    printed = json.loads(command("analyze", moves, "--depth", 7, "--pruned", "--threads", 1, "--json").stdout)
    assert (pruned.score, pruned.nodes) == (printed["score"], printed["nodes"])
    assert 3 * pruned.nodes < full.nodes
    batch = engine.analyze_batch([pruned.position], depth=7, pruned=True)
    assert batch.scores[0] == pytest.approx(pruned.score, abs=0.01)
    assert engine.analyze(moves, pruned=True).depth == 12


def test_a_search_of_one_move_is_the_best_evaluation_after_it(engine, positions):
    boards = np.tile(flank.to_boards(positions), (2, 1))
    scores = engine.evaluate_batch(boards)
    assert len(boards) > 4096
    assert scores == pytest.approx(2 * [engine.evaluate(position) for position in positions], abs=0.006)
    assert (scores == flank.final_scores(boards))[flank.is_over(boards)].all()
    start = flank.Position.parse("f5d6")
    best = max(-engine.evaluate(start.play(move)) for move in start.legal_moves())
    assert engine.analyze(start, depth=1).score == pytest.approx(best, abs=0.02)


def test_levels_play_in_batches(engine):
    boards, rng, strong_is_black = flank.start_boards(20), np.random.default_rng(1), np.arange(20) < 10
    assert len(set(engine.choose_batch(boards, 1, seed=1))) > 1
    assert (engine.choose_batch(boards, 1, seed=1) == engine.choose_batch(boards, 1, seed=1)).all()
    for turn in range(120):
        levels = np.where(strong_is_black == (turn % 2 == 0), 12, 1)
        boards = flank.step(boards, engine.choose_batch(boards, levels, seed=rng, nodes=2000))
    assert flank.is_over(boards).all()
    assert ((flank.final_scores(boards) > 0) == strong_is_black).sum() >= 18
    for bad in (0, 21, 257, 1.5, [1, 2]):
        with pytest.raises(ValueError, match="levels"):
            engine.choose_batch(boards, bad)
