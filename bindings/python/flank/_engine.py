"""Searching: one position, a game, or an array of boards."""

import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._boards import BoardsLike, Seed, board_array, draw_seed
from ._native import Book, Game, Limits, Position, Searcher
from ._results import Analysis, BatchResult, Explanation, Review, Solution, from_json


class Engine:
    """flank's search, with its threads, table, evaluation and opening book.

    `threads` defaults to all cores, and `hash_mb` is the most memory for a table; single
    positions and batches have one each, and use memory only as a search needs it. `weights` is a
    file written by `flank train`, or its contents. `book` is True for the built-in opening book,
    False for none, a Book, or a book's file; `choose`, `review` and `explain` use it.

    A search ends at the first of its limits: `depth` in moves, about so many `nodes`, or `time`
    in seconds. A `depth` of 10 or less looks at every line, unless `pruned` is set: that leaves out
    unlikely lines as deeper searches do, and is far faster.

    A search releases the GIL, stops on Ctrl-C, and is not affected by earlier searches. Calls from
    several threads take turns. An engine can be pickled, and used after a fork at any moment.
    """

    def __init__(
        self,
        threads: int | None = None,
        *,
        hash_mb: int = 256,
        weights: str | os.PathLike[str] | bytes | None = None,
        book: bool | Book | str | os.PathLike[str] = True,
    ) -> None:
        if weights is not None and not isinstance(weights, bytes):
            weights = Path(weights).read_bytes()
        if book is not False and not isinstance(book, Book):
            book = Book() if book is True else Book(os.fspath(book))
        self._searcher = Searcher(threads, hash_mb, weights, None if book is False else book)
        self._settings = {"threads": threads, "hash_mb": hash_mb, "weights": weights, "book": book}

    @property
    def threads(self) -> int:
        """How many threads it searches on."""
        return self._searcher.threads

    def analyze(
        self,
        position: Position | str,
        *,
        depth: int | None = None,
        nodes: int | None = None,
        time: float | None = None,
        all_moves: bool = False,
        pruned: bool = False,
    ) -> Analysis:
        """Finds the best move and its score, or with `all_moves` the score of every move.

        With no limit it looks 12 moves ahead, and solves from 20 empties.
        """
        limits = Limits(depth, nodes, time, pruned)
        return from_json(Analysis, self._searcher.analyze(_position(position), limits, all_moves))

    def solve(self, position: Position | str, *, all_moves: bool = False, wld: bool = False) -> Solution:
        """Finds the result with perfect play. Each empty square about doubles the time.

        With `wld` it proves only win, draw or loss, which is faster, and scores them 1, 0 and -1.
        """
        return from_json(Solution, self._searcher.solve(_position(position), all_moves, wld))

    def choose(
        self,
        position: Position | str,
        level: int = 20,
        *,
        seed: Seed = None,
        depth: int | None = None,
        nodes: int | None = None,
        time: float | None = None,
        pruned: bool = False,
    ) -> str:
        """The move that flank plays at a level from 1 to 20, or "pass" if it has to pass.

        Levels below 20 draw their move at random, and `seed` repeats the draw. Only level 20 uses
        the book and more than one thread. With no limit a move takes at most a second. A finished
        game raises ValueError.
        """
        limits = Limits(depth, nodes, time, pruned)
        return self._searcher.choose(_position(position), level, limits, draw_seed(seed))

    def evaluate(self, position: Position | str) -> float:
        """The evaluation's score, with no search. A finished game gets its result."""
        return self._searcher.evaluate(_position(position))

    def review(
        self,
        game: Game | str,
        *,
        depth: int | None = None,
        nodes: int | None = None,
        time: float | None = None,
        exact: int | None = None,
        skip: int | None = None,
        pruned: bool = False,
    ) -> Review:
        """Finds what each move of a game cost, as `flank review` does.

        The limits apply to each position, but those with up to `exact` empties are solved. No one
        is blamed for the first `skip` moves.
        """
        if not isinstance(game, Game | str):
            raise TypeError(f"expected a Game or its text, not {type(game).__name__}")
        game = Game.parse(game) if isinstance(game, str) else game
        found, text, sgf = self._searcher.review(game, Limits(depth, nodes, time, pruned), exact, skip)
        return from_json(Review, found, text=text, sgf=sgf)

    def explain(
        self,
        position: Position | str,
        *,
        depth: int | None = None,
        nodes: int | None = None,
        time: float | None = None,
        exact: int | None = None,
        pruned: bool = False,
    ) -> Explanation:
        """Scores every move and counts what players look at, as `flank explain` does.

        A position with up to `exact` empties is solved, whatever the limits.
        """
        found, text, svg = self._searcher.explain(
            _position(position), Limits(depth, nodes, time, pruned), exact
        )
        return from_json(Explanation, found, text=text, svg=svg)

    def analyze_batch(
        self,
        boards: BoardsLike,
        *,
        depth: int | None = None,
        nodes: int | None = None,
        time: float | None = None,
        all_moves: bool = False,
        pruned: bool = False,
    ) -> BatchResult:
        """`analyze` for each row of uint64[N, 2], on all the engine's threads.

        Each board gets one thread and the whole of the limits, so without `time` the results do
        not depend on the order of the boards. A bad row raises ValueError before any search.
        """
        array, limits = board_array(boards), Limits(depth, nodes, time, pruned)
        result = _empty_result(len(array), all_moves)
        self._searcher.analyze_batch(array, limits, (result.scores, result.moves, result.move_scores))
        return result

    def solve_batch(self, boards: BoardsLike, *, all_moves: bool = False, wld: bool = False) -> BatchResult:
        """`solve` for each row of uint64[N, 2], on all the engine's threads.

        A bad row raises ValueError before any search.
        """
        array = board_array(boards)
        result = _empty_result(len(array), all_moves)
        self._searcher.solve_batch(array, wld, (result.scores, result.moves, result.move_scores))
        for scores in (result.scores, result.move_scores):
            if wld and scores is not None:
                np.sign(scores, out=scores)
        return result

    def evaluate_batch(self, boards: BoardsLike) -> NDArray[np.float32]:
        """`evaluate` for each row of uint64[N, 2], on all the engine's threads: float32[N]."""
        array = board_array(boards)
        self._searcher.evaluate_batch(array, scores := np.empty(len(array), np.float32))
        return scores

    def choose_batch(
        self,
        boards: BoardsLike,
        level: ArrayLike = 20,
        *,
        seed: Seed = None,
        depth: int | None = None,
        nodes: int | None = None,
        time: float | None = None,
        pruned: bool = False,
    ) -> NDArray[np.uint8]:
        """`choose` for each row of uint64[N, 2], on all the engine's threads: uint8[N], ready for `step`.

        `level` is one number, or one for each board. A board with no square to play gets PASS. Each
        board has a draw of its own, and `seed` repeats them all unless a time limit cuts a search short.
        """
        array, levels, limits = board_array(boards), np.asarray(level), Limits(depth, nodes, time, pruned)
        if levels.shape not in [(), (len(array),)]:
            raise ValueError(f"there are {len(array)} boards but levels of shape {list(levels.shape)}")
        if levels.size and (levels.dtype.kind not in "iu" or levels.min() < 1 or levels.max() > 20):
            raise ValueError(f"levels must be whole numbers from 1 to 20, not {levels}")
        levels = np.full(len(array), levels, np.uint8)
        seeds = np.random.default_rng(seed).integers(2**64, size=len(array), dtype=np.uint64)
        self._searcher.choose_batch(array, levels, limits, seeds, moves := np.empty(len(array), np.uint8))
        return moves

    def __repr__(self) -> str:
        return f"Engine(threads={self.threads})"

    def __getstate__(self) -> dict[str, Any]:
        return self._settings

    def __setstate__(self, settings: dict[str, Any]) -> None:
        Engine.__init__(self, **settings)


def _position(position: Position | str) -> Position:
    if not isinstance(position, Position | str):
        raise TypeError(f"expected a Position or its text, not {type(position).__name__}")
    return Position.parse(position) if isinstance(position, str) else position


def _empty_result(count: int, all_moves: bool) -> BatchResult:
    move_scores = np.empty((count, 64), np.float32) if all_moves else None
    return BatchResult(np.empty(count, np.float32), np.empty(count, np.uint8), move_scores)
