#!/usr/bin/env python3
"""Fits the search's constants by SPSA, so that short searches agree with long ones.

A position tells far more than a game for its cost, so this finds the rough values that `flank tune`
and a match then confirm. docs/internals/training.md has the method and an example.
"""

import argparse
import csv
import json
import math
import random
import resource
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# A move that the reference did not list is taken to lose this much more than the last one that it did.
UNLISTED_LOSS = 1.0
# What an error in the score counts for, beside the discs that the move loses.
SCORE_WEIGHT = 0.5
# The error falls with about this power of the time, which turns a cost in time into one in error.
TIME_EXPONENT = 0.16
# A position tells little if one side is this many discs ahead, or one move this much better than the next.
LOPSIDED = 16
OBVIOUS = 3
# As a share of a constant's range.
DEFAULT_STEP = 0.05

SIDES = {"black": "X", "white": "O"}
Case = tuple[str, dict[str, Any]]


@dataclass
class Constant:
    name: str
    value: float
    low: float
    high: float
    step: float

    @classmethod
    def from_row(cls, row: list[str]) -> "Constant":
        value, low, high, *step = map(float, row[2:6])
        return cls(row[0], value, low, high, step[0] if step else DEFAULT_STEP * (high - low))

    def moved(self, steps: float) -> float:
        return min(self.high, max(self.low, self.value + steps * self.step))


@dataclass
class Trial:
    lost: float
    score_error: float
    seconds: float

    def cost(self) -> float:
        error = self.lost + SCORE_WEIGHT * self.score_error
        return math.log(error) + TIME_EXPONENT * math.log(self.seconds)


def is_telling(reference: dict[str, Any]) -> bool:
    scores = [each["score"] for each in reference.get("moves", [])]
    return len(scores) > 1 and abs(scores[0]) < LOPSIDED and scores[0] - scores[1] < OBVIOUS


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime


def run_trial(command: list[str], values: dict[str, float], cases: list[Case]) -> Trial:
    flags = [f"--set={name}={round(value)}" for name, value in values.items()]
    start = cpu_seconds()
    boards = "\n".join(board for board, _ in cases)
    output = subprocess.run(command + flags, input=boards, stdout=subprocess.PIPE, text=True, check=True)
    seconds = cpu_seconds() - start
    lost = score_error = 0.0
    for line, (_, reference) in zip(output.stdout.splitlines(), cases, strict=True):
        found = json.loads(line)
        scores = {each["move"]: each["score"] for each in reference["moves"]}
        lost += reference["score"] - scores.get(found["move"], min(scores.values()) - UNLISTED_LOSS)
        score_error += abs(found["score"] - reference["score"])
    return Trial(lost / len(cases), score_error / len(cases), seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reference", type=Path, help="long searches of positions, by `analyze --moves 3 --json`")
    parser.add_argument("constants", type=Path, help="lines of: name, int, start, least, most and perhaps step")
    parser.add_argument("--flank", default="flank", help="the command, with any flags after `analyze`")
    parser.add_argument("--nodes", type=int, default=15_000)
    parser.add_argument("--steps", type=int, default=1000, help="0 only measures the starting values")
    parser.add_argument("--batch", type=int, default=100, help="positions in a step")
    parser.add_argument("--rate", type=float, default=1.0)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()

    references = [json.loads(line) for line in arguments.reference.read_text().splitlines()]
    cases = [(f"{each['board']} {SIDES[each['side']]}", each) for each in references if is_telling(each)]
    rows = csv.reader(arguments.constants.read_text().splitlines())
    constants = [Constant.from_row(row) for row in rows]
    program, *flags = shlex.split(arguments.flank)
    command = [program, "analyze", "-", "--json", "--threads=1", f"--nodes={arguments.nodes}", *flags]

    rng = random.Random(arguments.seed)
    for step in range(arguments.steps):
        batch = rng.sample(cases, min(arguments.batch, len(cases)))
        signs = [rng.choice((-1, 1)) for _ in constants]
        above, below = (
            run_trial(command, {each.name: each.moved(way * sign) for each, sign in zip(constants, signs, strict=True)}, batch)
            for way in (1, -1)
        )
        gain = (below.cost() - above.cost()) * arguments.rate * (1 - 0.9 * step / arguments.steps)
        for constant, sign in zip(constants, signs, strict=True):
            constant.value = constant.moved(gain * sign)
        if step % 50 == 49:
            print(step + 1, *(f"{each.name}={each.value:.0f}" for each in constants), file=sys.stderr)

    final = run_trial(command, {each.name: each.value for each in constants}, cases)
    print(f"{final}, cost {final.cost():.4f}", file=sys.stderr)
    for each in constants:
        print(f"{each.name}, int, {each.value:.0f}, {each.low:.0f}, {each.high:.0f}, {each.step:g}")


if __name__ == "__main__":
    main()
