"""What an engine returns. Fields have the names that they have in the commands' JSON.

A score is the final lead in discs that the side to move can expect.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass, field, is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

from ._native import Position

Result = TypeVar("Result")


@dataclass(frozen=True)
class ScoredLine:
    """A move with its score, and in `pv` the play that is expected from that move on."""

    move: str
    score: float
    pv: list[str]
    depth: int
    exact: bool


@dataclass(frozen=True)
class Analysis:
    """The result of `Engine.analyze`.

    `move` is None if the game is over, and `exact` says whether the score is proved. `moves` has
    every legal move, best first, if `all_moves` was set.
    """

    position: Position
    move: str | None
    score: float
    pv: list[str]
    depth: int
    exact: bool
    nodes: int
    seconds: float
    moves: list[ScoredLine] | None


@dataclass(frozen=True)
class SolvedMove:
    """A move, and the result that it leads to with perfect play."""

    move: str
    score: int


@dataclass(frozen=True)
class Solution:
    """The result of `Engine.solve`.

    `move` is None if the game is over. `moves` has every legal move, best first, if `all_moves`
    was set.
    """

    position: Position
    move: str | None
    score: int
    pv: list[str]
    nodes: int
    seconds: float
    moves: list[SolvedMove] | None


@dataclass(frozen=True, eq=False)
class BatchResult:
    """The results of a batch, with one row for each board.

    `scores` is float32[N]. `moves` is uint8[N]: the best square, or PASS if there is none to
    play. `move_scores` is float32[N, 64] with NaN for an illegal move, if `all_moves` was set.
    """

    scores: NDArray[np.float32]
    moves: NDArray[np.uint8]
    move_scores: NDArray[np.float32] | None


@dataclass(frozen=True)
class Scored:
    """A move and its score. `exact` says whether the score is proved."""

    move: str
    score: float
    exact: bool


@dataclass(frozen=True)
class Ply:
    """One move of a reviewed game, made from `position`. A pass has no `number`.

    `verdict` is "best", "good", "inaccuracy", "mistake", "blunder", "forced" or "imposed", and
    `loss` is the discs that the move gave away. If it gave any, `best_line` is what should have
    been played and `punishment` is the best play after it. `choices` has every legal move.

    `chances` and `best_chances` are the mover's winning chances in per cent after the move and
    after the best, and `changed_result` says whether the move gave away a win or a draw.
    """

    number: int | None
    position: Position
    side: str
    move: str
    score: float
    best: str
    best_score: float
    loss: float
    exact: bool
    book: bool
    verdict: str
    reason: str | None
    punishment: list[str]
    best_line: list[str]
    choices: list[Scored]
    chances: float
    best_chances: float
    changed_result: bool


@dataclass(frozen=True)
class SideSummary:
    """How one side played. `accuracy` is the percentage of its choices that lost less than a disc."""

    name: str | None
    loss: float
    accuracy: float | None
    mistakes: int
    blunders: int


@dataclass(frozen=True)
class Review:
    """The result of `Engine.review`. It prints as `flank review` does.

    `final_score` and `final_chances` are Black's, in the last position. `lost_at` is the number of
    the move at which the `loser` went behind for good, and `listed` has the numbers of the moves
    worth a look, those that changed the result first. `left_book_at` is the number of the move that
    left the book, whose own choice there is `book_move`. `sgf` is the game with comments and variations.
    """

    black: SideSummary
    white: SideSummary
    transcript: str
    opening: str | None
    finished: bool
    final_score: float
    loser: str | None
    lost_at: int | None
    moves: list[Ply] = field(repr=False)
    text: str = field(repr=False)
    sgf: str = field(repr=False)
    final_chances: float
    listed: list[int]
    left_book_at: int | None
    book_move: str | None

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class SideFacts:
    """What can be counted of one side.

    `mobility` is its number of moves, `frontier` its discs that touch an empty square, and
    `stable` those that can be shown never to flip. The X-squares and C-squares are its discs next
    to an empty corner, diagonally and along an edge.
    """

    discs: int
    mobility: int
    frontier: int
    stable: int
    corners: list[str]
    x_squares: list[str]
    c_squares: list[str]


@dataclass(frozen=True)
class Region:
    """Empty squares that touch. `parity` is "odd" or "even", as their number is."""

    squares: list[str]
    size: int
    parity: str
    black_can_play: bool
    white_can_play: bool


@dataclass(frozen=True)
class MoveFacts:
    """A move's score, and what the move does. `replies` is the opponent's number of moves after it."""

    move: str
    score: float
    book: bool
    flips: int
    replies: int
    frontier_change: int
    stable_change: int
    effects: list[str]
    description: str


@dataclass(frozen=True)
class Explanation:
    """The result of `Engine.explain`. It prints as `flank explain` does, and a notebook draws it."""

    position: Position
    opening: str | None
    score: float
    depth: int
    exact: bool
    black: SideFacts
    white: SideFacts
    regions: list[Region]
    moves: list[MoveFacts]
    text: str = field(repr=False)
    svg: str = field(repr=False)

    def __str__(self) -> str:
        return self.text

    def _repr_svg_(self) -> str:
        return self.svg


def from_json(kind: type[Result], line: str, **more: str) -> Result:
    """The result of this type that a line of the command's JSON and `more` fields describe."""
    result: Result = _converter(cast(Any, kind))(json.loads(line) | more)
    return result


@cache
def _converter(kind: Any) -> Callable[[Any], Any]:
    """A function that turns parsed JSON into a value of the annotated type."""
    if get_origin(kind) is list:
        item = _converter(*get_args(kind))
        return lambda values: [item(value) for value in values]
    if isinstance(kind, UnionType):
        present = _converter(*(option for option in get_args(kind) if option is not NoneType))
        return lambda value: None if value is None else present(value)
    if not (isinstance(kind, type) and is_dataclass(kind)):
        return kind if kind in (float, Position) else lambda value: value
    fields = {name: _converter(hint) for name, hint in get_type_hints(kind).items()}

    def convert(found: dict[str, Any]) -> object:
        if "board" in found:
            found["position"] = f"{found['board']} {'X' if found['side'] == 'black' else 'O'}"
        return kind(**{name: to_field(found.get(name)) for name, to_field in fields.items()})

    return convert
