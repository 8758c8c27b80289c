"""Placing an agent on the ladder of flank's levels."""

import math
import operator
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ._boards import Seed
from ._native import RATED_NODES, Position, balanced_openings, level_ratings
from ._opponents import Agent, agent_move, level_move

# The rating of each level. Level 0 stands for a player of random moves, who defines the zero.
_LADDER = np.array([0.0, *level_ratings()])
# The ratings that are considered. So far beyond the ladder, all games would end the same way.
_CANDIDATES = np.arange(-1500.0, _LADDER[-1] + 1500.0)
# A 95 % interval holds the ratings whose log-likelihood is within this of the best: chi-squared / 2.
_INTERVAL_DROP = 3.841 / 2


@dataclass(frozen=True)
class Tally:
    """The agent's results against one level."""

    wins: int = 0
    draws: int = 0
    losses: int = 0


@dataclass(frozen=True)
class Rating:
    """An agent's place among flank's levels.

    `level` is the level that would be its equal, where 7.5 is halfway from 7 to 8 and 0 is a
    player of random moves. It is held to the range from 0 to 20. `elo` is the same on a scale
    where that player has 0, and is infinite if the agent won or lost every game. The intervals
    are 95 % likelihood intervals: they count each game as independent and a draw as half a win, and
    take the levels' own ratings as exact. `results` has a tally for each level that was played.
    """

    level: float
    level_interval: tuple[float, float]
    elo: float
    elo_interval: tuple[float, float]
    games: int
    results: dict[int, Tally]

    def __str__(self) -> str:
        (low, high), (low_elo, high_elo) = self.level_interval, self.elo_interval
        return (
            f"level {self.level:.1f} ({low:.1f} to {high:.1f}), "
            f"Elo {self.elo:.0f} ({low_elo:.0f} to {high_elo:.0f}), from {self.games} games"
        )


def rate(agent: Agent, games: int = 200, *, levels: Iterable[int] | None = None, seed: Seed = None) -> Rating:
    """Plays `agent` against flank's levels, and gives its place on the ladder.

    The agent is called with a Position and returns a move, as a name or an index. It is not asked
    to pass. An illegal move raises ValueError.

    The games come in pairs, one with each colour from the same balanced opening, so `games` must
    be even. Each pair is against whichever of `levels`, by default all, is nearest to the agent's
    rating so far. `seed` repeats the openings and flank's moves.
    """
    if operator.index(games) < 2 or games % 2:
        raise ValueError(
            f"games are played in pairs, so their number must be even and at least 2, not {games}"
        )
    every_level = range(1, len(_LADDER))
    opponents = list(every_level) if levels is None else [operator.index(level) for level in levels]
    if not opponents or not set(opponents) <= set(every_level):
        raise ValueError(f"levels must be one or more numbers from 1 to 20, not {opponents}")

    rng, openings = np.random.default_rng(seed), balanced_openings()
    order = rng.permutation(len(openings))
    outcomes: dict[int, list[int]] = {}
    log_likelihood = np.zeros_like(_CANDIDATES)
    for pair in range(games // 2):
        # Unlike the most likely rating, the mean is not thrown to an end by one won or lost pair.
        guess = np.average(_CANDIDATES, weights=np.exp(log_likelihood - log_likelihood.max()))
        level = opponents[np.abs(_LADDER[opponents] - guess).argmin()]
        for side in ("black", "white"):
            outcome = _play(agent, side, openings[order[pair % len(order)]], level, rng)
            outcomes.setdefault(level, []).append(outcome)
            log_likelihood += _log_likelihood(outcome, level)

    tallies = {level: Tally(*map(found.count, (1, 0, -1))) for level, found in sorted(outcomes.items())}
    return _rating(log_likelihood, games, tallies)


def _play(agent: Agent, side: str, position: Position, level: int, rng: np.random.Generator) -> int:
    """Plays one game as the levels were measured, and gives the agent 1, 0 or -1."""
    while not position.is_over():
        if position.must_pass():
            position = position.play("pass")
        elif position.side == side:
            position = position.play(agent_move(position, agent, "agent"))
        else:
            position = position.play(level_move(position, level, RATED_NODES, rng))
    return int(np.sign(position.final_score(side)))


def _log_likelihood(outcome: int, level: int) -> NDArray[np.float64]:
    """For each candidate rating, by Elo's logistic curve. A draw is half a win and half a loss."""
    log_odds, points = (_CANDIDATES - _LADDER[level]) * math.log(10) / 400, (outcome + 1) / 2
    return np.asarray(points * log_odds - np.logaddexp(0, log_odds))


def _rating(log_likelihood: NDArray[np.float64], games: int, results: dict[int, Tally]) -> Rating:
    plausible = np.flatnonzero(log_likelihood >= log_likelihood.max() - _INTERVAL_DROP)
    unbounded = np.array([-math.inf, *_CANDIDATES[1:-1], math.inf])
    ratings = unbounded[[log_likelihood.argmax(), plausible[0], plausible[-1]]]
    level, low, high = map(float, np.interp(ratings, _LADDER, range(len(_LADDER))))
    elo, low_elo, high_elo = map(float, ratings)
    return Rating(level, (low, high), elo, (low_elo, high_elo), games, results)
