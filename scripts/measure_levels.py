#!/usr/bin/env python3
"""Measure each level against the one below with `flank match`, and print the table in docs/playing.md.

Exits with 1 if a score is outside its range. The ladder itself is in src/protocol/player/level.rs.
"""

import argparse
import itertools
import json
import math
import random
import shlex
import subprocess
import sys

FIRST_SLOW_LEVEL = 16


def move_at_random(flank: str) -> None:
    """Be a GTP engine that plays any legal move, and leaves the rules to flank."""
    rules = subprocess.Popen([flank, "gtp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    choices = random.Random(1)

    def ask(command: str) -> str:
        assert rules.stdin and rules.stdout
        print(command, file=rules.stdin, flush=True)
        return "".join(itertools.takewhile(str.strip, rules.stdout))

    for line in sys.stdin:
        name, *arguments = line.split()
        if name != "genmove":
            print(ask(line.strip()), flush=True)
            if name == "quit":
                return
            continue
        mover = ask("gogui-rules_side_to_move").split()[1]
        if mover[0] != arguments[0][0].lower():
            ask(f"play {mover} pass")
        move = choices.choice(ask("legal_moves").split()[1:] or ["pass"])
        ask(f"play {arguments[0]} {move}")
        print(f"= {move}\n", flush=True)


def measure(args: argparse.Namespace, level: int) -> bool:
    def engine(level: int) -> str:
        if level == 0:
            return shlex.join([sys.executable, __file__, args.flank, "--random-mover"])
        flags = f"--level {level} --seed {level} --threads 1 --hash 16 --no-book --nodes {args.nodes}"
        return f"{shlex.quote(args.flank)} {flags}"

    games = args.slow_games if level >= FIRST_SLOW_LEVEL else args.games
    command = [args.flank, "match", "--engine", engine(level), "--engine", engine(level - 1)]
    # The engines' own flag limits each move; this clock is only there to be out of the way.
    command += ["--move-time", "60", "--games", str(games), "--concurrency", str(args.concurrency), "--json"]
    result = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    score, pairs = result["score"], result["pentanomial"]
    variance = sum(count * (points / 4 - score) ** 2 for points, count in enumerate(pairs)) / sum(pairs)
    error = 1.96 * math.sqrt(variance / sum(pairs))
    opponent = f"level {level - 1}" if level > 1 else "random moves"
    figures = f"{100 * score:.0f} ± {100 * error:.0f} % | {result['disc_difference']:+.1f}"
    print(f"| {level} | {opponent} | {result['games']} | {figures} |", flush=True)
    low, high = (0.55, 0.75) if level == 1 else (0.60, 0.85)
    return bool(low <= score <= high and result["forfeits"] == 0)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("flank", help="a release build")
    parser.add_argument("--levels", type=int, nargs="+", default=range(1, 21), choices=range(1, 21), metavar="N")
    parser.add_argument("--games", type=int, default=300, help=f"for each level below {FIRST_SLOW_LEVEL}")
    parser.add_argument("--slow-games", type=int, default=200, help="for each of the other levels")
    parser.add_argument("--nodes", type=int, default=30_000, help="the most nodes for a move")
    parser.add_argument("--concurrency", type=int, default=1)
    parser.add_argument("--random-mover", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.random_mover:
        move_at_random(args.flank)
        return 0
    print("| Level | Against | Games | Score | Mean lead in discs |\n|---|---|---|---|---|")
    in_range = [measure(args, level) for level in args.levels]
    return 0 if all(in_range) else 1


if __name__ == "__main__":
    sys.exit(main())
