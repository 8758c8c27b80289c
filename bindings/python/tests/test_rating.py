import math

import numpy as np
import pytest

import flank
from flank import _rating


def first_move(position):
    return position.legal_moves()[0]


@pytest.mark.parametrize("level", [3, 9])
def test_a_level_is_rated_as_itself(engine, level):
    rng = np.random.default_rng(1)
    rating = flank.rate(lambda position: engine.choose(position, level, seed=rng, nodes=30_000), 120, seed=2)
    low, high = rating.level_interval
    assert level - 2.5 < low < rating.level < high < level + 2.5
    assert sum(sum(vars(tally).values()) for tally in rating.results.values()) == rating.games == 120


def test_openings_are_played_with_both_colours_and_a_seed_repeats_them(monkeypatch):
    played, play = [], _rating._play
    monkeypatch.setattr(_rating, "_play", lambda *args: played.append(args[1:3]) or play(*args))
    rating = flank.rate(first_move, 6, levels=[2], seed=1)
    sides, openings = zip(*played)
    assert sides == ("black", "white") * 3
    assert openings[::2] == openings[1::2]
    assert len(set(openings)) == 3
    assert list(rating.results) == [2]
    assert flank.rate(lambda at: flank.move_index(first_move(at)), 6, levels=[2], seed=1) == rating


def test_the_interval_covers_a_simulated_agent_about_95_times_in_100(monkeypatch):
    rng, truth = np.random.default_rng(1), 1000

    def simulate(_agent, _side, _opening, level, _rng):
        return 1 if rng.random() < 1 / (1 + 10 ** ((_rating._LADDER[level] - truth) / 400)) else -1

    monkeypatch.setattr(_rating, "_play", simulate)
    monkeypatch.setattr(_rating, "balanced_openings", lambda: [None])
    intervals = [flank.rate(first_move, 30).elo_interval for _ in range(200)]
    assert 180 <= sum(low <= truth <= high for low, high in intervals) <= 198


def test_losing_every_game_gives_a_one_sided_interval():
    rating = flank.rate(first_move, 4, levels=[15], seed=1)
    assert rating.results == {15: flank.Tally(losses=4)}
    assert (rating.elo, rating.elo_interval[0], rating.level) == (-math.inf, -math.inf, 0)
    assert math.isfinite(rating.elo_interval[1])
    assert "-inf" in str(rating)


def test_a_bad_agent_or_argument_is_named():
    with pytest.raises(ValueError, match=r"the agent played 'd4' in Position\(.*illegal move d4"):
        flank.rate(lambda _: "d4")
    with pytest.raises(ZeroDivisionError):
        flank.rate(lambda _: 1 // 0)
    with pytest.raises(ValueError, match="even"):
        flank.rate(first_move, 3)
    with pytest.raises(ValueError, match="from 1 to 20"):
        flank.rate(first_move, levels=[0])
