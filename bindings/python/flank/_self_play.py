"""The files of `flank train play` as arrays."""

import os
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ._boards import Boards
from ._native import self_play_columns


@dataclass(frozen=True, eq=False)
class SelfPlay:
    """The scored positions of self-play games, one row for each, in the order of play.

    `boards` is uint64[N, 2], and `labels` is float32[N], in discs for the mover. `moves` is
    uint8[N]: the search's best square, or PASS where an old file does not have it. `games` is
    uint32[N], the number of each row's game from 0. `held_out` is bool[N], and marks the games
    that `flank train` checks on and never trains on.
    """

    boards: Boards
    labels: NDArray[np.float32]
    moves: NDArray[np.uint8]
    games: NDArray[np.uint32]
    held_out: NDArray[np.bool_]


def read_self_play(path: str | os.PathLike[str], *, td_lambda: float = 0.7) -> SelfPlay:
    """Reads a file that `flank train play` wrote. A row takes 26 bytes of memory.

    A label is the search's score blended with a share `td_lambda` of the next position's label, as
    in `flank train fit`; 0 gives the scores themselves. A file that cannot be read raises OSError,
    and a damaged one ValueError. An unfinished last block is left out with a warning.
    """
    if not 0 <= td_lambda <= 1:
        raise ValueError(f"td_lambda must be from 0 to 1, not {td_lambda}")
    discs, labels, moves, games, held_out = self_play_columns(path, td_lambda)
    return SelfPlay(discs.reshape(-1, 2), labels, moves, games, held_out)
