"""A Gymnasium environment in which an agent plays Othello against flank.

Importing this module registers it, so `gymnasium.make("flank.env:flank/Othello-v0", level=5)` works.
"""

import operator
from functools import cache
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._boards import legal_masks, to_planes
from ._image import rgb_image
from ._native import RATED_NODES, Game, Position, balanced_openings
from ._opponents import Agent, agent_move, level_move

try:
    import gymnasium
except ModuleNotFoundError as error:
    error.msg += ": flank.env needs Gymnasium, so run `pip install gymnasium`"
    raise

__all__ = ["OthelloEnv"]

Observation: TypeAlias = NDArray[np.int8]

_openings = cache(balanced_openings)


class OthelloEnv(gymnasium.Env[Observation, SupportsIndex]):
    """Othello against flank at a `level` from 1 to 20.

    The agent's `side` is "black", "white" or "random". `start` is "standard", or "balanced" for
    one of the built-in balanced openings. flank looks at no more than `nodes` positions a move;
    the default is the limit at which the levels were rated. An `opponent` takes flank's place: it
    is called with a Position, returns a move as a name or an index, and is not asked to pass.

    An observation is int8[2, 8, 8]: the agent's discs and then flank's. An action is a square from
    0 (a1) to 63 (h8), and `info["action_mask"]` marks the legal ones. Passes are made for both
    sides. The reward is 1, 0 or -1 when the game ends, and `info["score"]` is then the agent's
    lead in discs. An illegal action loses the game at once, and sets `info["illegal"]`. The mask
    of a game that has ended allows every action, since vector environments ask for one and ignore it.
    """

    metadata = {"render_modes": ["ansi", "rgb_array"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        level: int = 1,
        side: str = "random",
        start: str = "standard",
        nodes: int = RATED_NODES,
        render_mode: str | None = None,
        opponent: Agent | None = None,
    ) -> None:
        _check("side", side, ["black", "white", "random"])
        _check("start", start, ["standard", "balanced"])
        _check("render_mode", render_mode, [None, "ansi", "rgb_array"])
        if opponent is not None and not callable(opponent):
            raise TypeError(f"opponent must be a function from a Position to a move, not {opponent!r}")
        # This refuses a bad level or limit, and searches nothing: the position has one legal move.
        level_move(Position.from_bitboards(1, 2), level, nodes, np.random.default_rng(0))
        self.observation_space = gymnasium.spaces.Box(0, 1, (2, 8, 8), np.int8)
        self.action_space = gymnasium.spaces.Discrete(64)
        self.render_mode = render_mode
        #: flank's level, which may be changed between steps.
        self.level = level
        #: The function that plays in flank's place, if any. It too may be changed between steps.
        self.opponent = opponent
        #: The game so far.
        self.game = Game()
        self._side_choice, self._start, self._nodes = side, start, nodes
        self._side = "black"
        self._is_running = False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Starts a game, and lets flank move if it is first. `info["side"]` is the agent's side."""
        super().reset(seed=seed)
        self._side = self._side_choice
        if self._side == "random":
            self._side = ["black", "white"][self.np_random.integers(2)]
        self._is_running = False
        # flank could win before the agent's first turn, from an opening that allows a wipeout.
        while not self._is_running:
            starts = _openings() if self._start == "balanced" else [Position()]
            self.game = Game(starts[self.np_random.integers(len(starts))])
            self._reply()
        return self._observation(), self._info()

    def step(self, action: SupportsIndex) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Plays the agent's move, and flank's until the agent has a square to play."""
        if not self._is_running:
            raise gymnasium.error.ResetNeeded("no game is under way: call reset() first")
        if not 0 <= (square := operator.index(action)) < 64:
            raise ValueError(f"{action} is not an action: expected a square from 0 to 63")
        try:
            self.game.play(square)
        except ValueError:
            self._is_running = False
            return self._observation(), -1.0, True, False, self._info() | {"illegal": True}
        self._reply()
        if self._is_running:
            return self._observation(), 0.0, False, False, self._info()
        score = self.game.position.final_score(self._side)
        return self._observation(), float(np.sign(score)), True, False, self._info() | {"score": score}

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions as bool[64], or all once the game has ended. Maskable PPO calls this method."""
        mask: NDArray[np.bool_] = legal_masks([self.game.position])[0]
        return mask | (not self._is_running)

    def render(self) -> Any:
        """The board as text, if `render_mode` is "ansi", or as uint8[256, 256, 3] if it is "rgb_array"."""
        if self.render_mode == "rgb_array":
            return rgb_image(self.game.position)
        return self.game.position.diagram() if self.render_mode == "ansi" else None

    def _reply(self) -> None:
        # If the opponent raises, the game cannot go on.
        self._is_running = False
        while not (position := self.game.position).is_over():
            if position.side == self._side and not position.must_pass():
                break
            if self.opponent is None:
                self.game.play(level_move(position, self.level, self._nodes, self.np_random))
            else:
                self.game.play(agent_move(position, self.opponent, "opponent"))
        self._is_running = not position.is_over()

    def _observation(self) -> Observation:
        position = self.game.position
        planes = to_planes([position])[0]
        return np.array(planes if position.side == self._side else planes[::-1], np.int8)

    def _info(self) -> dict[str, Any]:
        # `Discrete.sample` takes a mask only as int8.
        return {"action_mask": self.action_masks().astype(np.int8), "side": self._side}


def _check(name: str, value: object, choices: list[str | None]) -> None:
    if value not in choices:
        raise ValueError(f"{name} must be one of {choices}, not {value!r}")


gymnasium.register("flank/Othello-v0", entry_point="flank.env:OthelloEnv")
