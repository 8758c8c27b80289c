#!/usr/bin/env python3
"""Races flank's solver against Edax and against other flank builds or flags.

    scripts/race.py PROBLEMS.obf --flank target/release/flank --edax EDAX/bin/lEdax-x86-64-v4

All run with the same threads and table memory and clear the table for each position. The order
alternates between rounds. Every score is checked against the file's, or else against the first
entrant's. Ratios are to the first entrant: above 1 means that it needed less.
"""

from __future__ import annotations

import argparse
import json
import re
import shlex
import statistics
import subprocess
import sys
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


@dataclass(frozen=True)
class Entrant:
    name: str
    command: list[str]
    # Edax finds its data relative to the folder that it runs in.
    edax_folder: Path | None = None

    def run(self) -> Result:
        began = time.perf_counter()
        done = subprocess.run(
            self.command, cwd=self.edax_folder, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False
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
    problems, threads = str(args.problems.resolve()), str(args.threads)
    found = []
    for command in args.flank:
        program, *flags = shlex.split(command)
        if "--threads" not in flags:
            flags += ["--threads", threads]
        solve = ["solve", "--json", "--one-at-a-time", "--hash", str(args.hash)]
        found.append(Entrant(command, [program, *solve, *flags, problems]))
    bits = args.edax_bits or (args.hash * 2**20 // EDAX_BYTES_PER_ENTRY).bit_length() - 1
    for path in args.edax:
        flags = ["-n", threads, "-l", "60", "-h", str(bits), "-solve", problems]
        found.append(Entrant(path.name, [str(path.resolve()), *flags], path.parent))
    return found


def listed_scores(problems: Path) -> list[int | None]:
    lines = [line for line in problems.read_text().splitlines() if re.match(r"[XO-]{64} [XO]", line)]
    return [max(map(int, re.findall(r"[A-Ha-h][1-8]:([+-]?\d+)", line)), default=None) for line in lines]


def spread(values: list[float]) -> str:
    return f"{statistics.median(values):.2f} ({min(values):.2f}-{max(values):.2f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("problems", type=Path)
    parser.add_argument("--flank", action="append", required=True, help="a flank binary, with any flags of its own")
    parser.add_argument("--edax", action="append", type=Path, default=[], help="an Edax binary, beside its data folder")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--hash", type=int, default=256, help="megabytes")
    parser.add_argument("--edax-bits", type=int, help="Edax's -h, where a smaller table suits it better")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()

    field, expected = entrants(args), listed_scores(args.problems)
    results: list[list[Result]] = [[] for _ in field]
    for number in range(args.rounds):
        for place in sorted(range(len(field)), reverse=number % 2 == 1):
            name, result = field[place].name, field[place].run()
            print(f"round {number + 1}: {name}: {result.seconds:.2f} s", file=sys.stderr)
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
