"""The two kinds of player that the environment and `rate` put at the board: flank's levels, and functions."""

import threading
from collections.abc import Callable
from typing import SupportsIndex, TypeAlias

import numpy as np

from ._engine import Engine
from ._native import Position

Agent: TypeAlias = Callable[[Position], str | SupportsIndex]

# The table grows only as far as a search fills it, and a search of this many nodes stays within the small size.
_SMALL_SEARCH_NODES = 100_000
_SMALL_TABLE_MB, _LARGE_TABLE_MB = 16, 256


class _Engines(threading.local):
    def __init__(self) -> None:
        self.by_size: dict[int, Engine] = {}


# No search depends on an earlier one, so all the games of a thread can share one engine and its memory.
_engines = _Engines()


def level_move(position: Position, level: int, nodes: int, rng: np.random.Generator) -> str:
    """A level's move as it was played when the levels were rated: on one thread, with no book."""
    size = _SMALL_TABLE_MB if nodes <= _SMALL_SEARCH_NODES else _LARGE_TABLE_MB
    if size not in _engines.by_size:
        _engines.by_size[size] = Engine(threads=1, hash_mb=size, book=False)
    return _engines.by_size[size].choose(position, level, seed=rng, nodes=nodes)


def agent_move(position: Position, agent: Agent, role: str) -> str | SupportsIndex:
    """The move of `agent`, which is not asked to pass. An illegal one raises ValueError."""
    if position.must_pass():
        return "pass"
    move = agent(position)
    try:
        position.play(move)
    except (TypeError, ValueError) as error:
        raise ValueError(f"the {role} played {move!r} in {position!r}: {error}") from None
    return move
