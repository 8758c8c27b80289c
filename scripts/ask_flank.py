#!/usr/bin/env python3
"""Keep one flank process and ask it about many positions.

Example: scripts/ask_flank.py f5d6c3 f5f6e6
The program run is $FLANK, or else flank from the PATH.
"""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from typing import Self


@dataclass(frozen=True)
class Answer:
    move: str | None  # None when the game is over
    score: float  # final disc difference for the side to move
    exact: bool
    line: list[str]


class Flank:
    def __init__(self, depth: int = 8) -> None:
        program = os.environ.get("FLANK", "flank")
        # On one pipe, each question gets one line: its result, or what is wrong.
        self._process = subprocess.Popen(
            [program, "analyze", "--json", "--depth", str(depth)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )

    def ask(self, moves: str = "", board: str | None = None) -> Answer:
        """Analyse the position after `moves`, played from `board` or from the start."""
        questions, replies = self._process.stdin, self._process.stdout
        assert questions is not None and replies is not None
        # As JSON, no text can be taken for a comment or for a second question.
        print(json.dumps({"start": board, "moves": moves}), file=questions, flush=True)
        reply = replies.readline()
        if not reply.startswith("{"):
            raise ValueError(reply.strip() or "flank has ended")
        result = json.loads(reply)
        return Answer(result["move"], result["score"], result["exact"], result["pv"])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.communicate()


def main(games: list[str]) -> int:
    status = 0
    with Flank() as flank:
        for moves in games:
            try:
                answer = flank.ask(moves)
                print(f"{moves}: {answer.move} {answer.score:+}")
            except ValueError as error:
                print(error, file=sys.stderr)
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
