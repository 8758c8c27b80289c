#!/usr/bin/env python3
"""Races flank's solver against Edax and against other flank builds or flags.

    scripts/race.py PROBLEMS.obf --flank target/release/flank --edax EDAX/bin/lEdax-x86-64-v4

All run with the same threads and table memory and clear the table for each position. The order
alternates between rounds, and with --interleave between positions, which evens out a machine whose
speed drifts. Every score is checked against the file's, or else against the first entrant's.
Ratios are to the first entrant: above 1 means that it needed less.
"""

from __future__ import annotations

import argparse
import json
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

# An entry takes 24 bytes, and two smaller tables add an eighth.
EDAX_BYTES_PER_ENTRY = 27
EDAX_ROW = re.compile(r"^ *\d+\| *\d+ +([+-]\d+) +[\d:.]+ +(\d+)", re.MULTILINE)


@dataclass(frozen=True)
class Result:
    scores: list[int]
    nodes: int
    seconds: float

    def __add__(self, other: Result) -> Result:
        return Result(self.scores + other.scores, self.nodes + other.nodes, self.seconds + other.seconds)


@dataclass(frozen=True)
class Entrant:
    name: str
    command: list[str]
    # Edax finds its data relative to the folder that it runs in.
    edax_folder: Path | None = None

    def run(self, problems: Path) -> Result:
        command, began = [*self.command, str(problems)], time.perf_counter()
        done = subprocess.run(
            command, cwd=self.edax_folder, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False
        )
        seconds = time.perf_counter() - began
        if done.returncode != 0:
            sys.exit(f"{self.name} ended with code {done.returncode}: {done.stderr.strip()}")
        if self.edax_folder:
            rows = [(int(score), int(nodes)) for score, nodes in EDAX_ROW.findall(done.stdout)]
        else:
            rows = [(int(row["score"]), row["nodes"]) for row in map(json.loads, done.stdout.splitlines())]
        return Result([score for score, _ in rows], sum(nodes for _, nodes in rows), seconds)


def entrants(args: argparse.Namespace) -> list[Entrant]:
    threads = str(args.threads)
    found = []
    for command in args.flank:
        program, *flags = shlex.split(command)
        if "--threads" not in flags:
            flags += ["--threads", threads]
        solve = ["solve", "--json", "--one-at-a-time", "--hash", str(args.hash)]
        found.append(Entrant(command, [program, *solve, *flags]))
    bits = args.edax_bits or (args.hash * 2**20 // EDAX_BYTES_PER_ENTRY).bit_length() - 1
    for command in args.edax:
        program, *flags = shlex.split(command)
        if "-n" not in flags:
            flags += ["-n", threads]
        path = Path(program).resolve()
        found.append(Entrant(command, [str(path), *flags, "-l", "60", "-h", str(bits), "-solve"], path.parent))
    return found


def listed_score(line: str) -> int | None:
    return max(map(int, re.findall(r"[A-Ha-h][1-8]:([+-]?\d+)", line)), default=None)


def run_round(field: list[Entrant], heats: list[list[str]], number: int) -> list[Result]:
    totals = [Result([], 0, 0.0) for _ in field]
    with tempfile.TemporaryDirectory() as folder:
        problems = Path(folder, "heat.obf")
        for turn, heat in enumerate(heats, start=number):
            problems.write_text("\n".join(heat) + "\n")
            for place in sorted(range(len(field)), reverse=turn % 2 == 1):
                result = field[place].run(problems)
                print(f"{field[place].name}: {result.seconds:.2f} s, {result.nodes} nodes", file=sys.stderr)
                totals[place] += result
    return totals


def spread(values: list[float]) -> str:
    return f"{statistics.median(values):.2f} ({min(values):.2f}-{max(values):.2f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("problems", type=Path)
    parser.add_argument("--flank", action="append", required=True, help="a flank binary, with any flags of its own")
    parser.add_argument("--edax", action="append", default=[], help="an Edax binary beside its data folder, and flags")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--hash", type=int, default=256, help="megabytes")
    parser.add_argument("--edax-bits", type=int, help="Edax's -h, where a smaller table suits it better")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--interleave", action="store_true", help="take turns at each position; for hard ones")
    args = parser.parse_args()

    lines = [line for line in args.problems.read_text().splitlines() if re.match(r"[XO-]{64} [XO]", line)]
    heats = [[line] for line in lines] if args.interleave else [lines]
    field, expected = entrants(args), [listed_score(line) for line in lines]
    results: list[list[Result]] = [[] for _ in field]
    for number in range(args.rounds):
        for place, result in enumerate(run_round(field, heats, number)):
            name = field[place].name
            if len(result.scores) != len(expected):
                sys.exit(f"{name} solved {len(result.scores)} of {len(expected)} positions")
            for index, (score, known) in enumerate(zip(result.scores, expected, strict=True)):
                if known not in (None, score):
                    sys.exit(f"{name} scored position {index + 1} as {score:+}, not {known:+}")
                expected[index] = score
            results[place].append(result)

    print("entrant | seconds | million nodes | time ratio | node ratio   (median and range)")
    for entrant, runs in zip(field, results, strict=True):
        pairs = list(zip(runs, results[0], strict=True))
        columns = [
            [run.seconds for run in runs],
            [run.nodes / 1e6 for run in runs],
            [run.seconds / first.seconds for run, first in pairs],
            [run.nodes / first.nodes for run, first in pairs],
        ]
        print(" | ".join([entrant.name, *map(spread, columns)]))


if __name__ == "__main__":
    main()
