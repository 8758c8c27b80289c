"""flank: an Othello engine, endgame solver and analyser.

`Position`, `Game` and `read` are the rules and the files, `Book` is an opening book, and `Engine`
searches. `step`, `legal_masks` and their kin work on numpy arrays of many boards. `rate` measures
an agent against flank's levels, and `flank.env` has a Gymnasium environment.

>>> import flank
>>> flank.Position.parse("f5d6").legal_moves()
['c3', 'c4', 'c5', 'c6', 'c7']
"""

import os

from ._native import PASS, Book, Game, Note, Position, read
from ._native import VERSION as _VERSION
from ._native import prepare_for_fork as _prepare_for_fork

__version__: str = _VERSION

if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_prepare_for_fork)

__all__ = [
    "PASS",
    "Analysis",
    "BatchResult",
    "Book",
    "Engine",
    "Explanation",
    "Game",
    "MoveFacts",
    "Note",
    "Ply",
    "Position",
    "Rating",
    "Region",
    "Review",
    "Scored",
    "ScoredLine",
    "SelfPlay",
    "SideFacts",
    "SideSummary",
    "Solution",
    "SolvedMove",
    "Tally",
    "final_scores",
    "from_planes",
    "is_over",
    "legal_bitboards",
    "legal_masks",
    "move_index",
    "move_name",
    "random_moves",
    "rate",
    "read",
    "read_self_play",
    "start_boards",
    "step",
    "to_boards",
    "to_planes",
    "transform",
    "transform_moves",
]

# The `flank` command starts by importing this package, and must not wait for numpy or even
# for `typing`. So the rest is imported when it is first used.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._boards import (
        final_scores,
        from_planes,
        is_over,
        legal_bitboards,
        legal_masks,
        move_index,
        move_name,
        random_moves,
        start_boards,
        step,
        to_boards,
        to_planes,
        transform,
        transform_moves,
    )
    from ._engine import Engine
    from ._rating import Rating, Tally, rate
    from ._results import (
        Analysis,
        BatchResult,
        Explanation,
        MoveFacts,
        Ply,
        Region,
        Review,
        Scored,
        ScoredLine,
        SideFacts,
        SideSummary,
        Solution,
        SolvedMove,
    )
    from ._self_play import SelfPlay, read_self_play
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'flank' has no attribute {name!r}")
        from . import _boards, _engine, _rating, _results, _self_play

        for module in (_boards, _engine, _rating, _results, _self_play):
            globals().update(item for item in vars(module).items() if item[0] in __all__)
        return globals()[name]

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
