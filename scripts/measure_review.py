#!/usr/bin/env python3
"""Compare the cost and accuracy of review settings with a much deeper review.

Example: scripts/measure_review.py target/release/flank WTH_2025.wtb "" "--depth 9"

Each setting is a string of flags for `flank review`; "" is the default. All run on one
thread with no book. The figures are over the moves that the players chose:
  CPU s        the median for a game
  loss error   mean difference from the reference in the discs that the move lost
  advice cost  mean discs that the move called best loses, by the reference's scores
  agreement    share of moves on which both agree whether it is a mistake or worse
  upheld       share of its mistakes and blunders that lose at least 2 discs by the reference

With --perfect N the games are instead played perfectly from N empties, so there is no need of a
reference, and it counts the moves of those endings that are charged a loss.
"""

import argparse
import json
import resource
import shlex
import subprocess
from statistics import fmean, median
from typing import Any

MISTAKE_DISCS = 4
UPHELD_DISCS = 2
Ply = dict[str, Any]


def child_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def review(flank: str, games: list[str], flags: str) -> tuple[list[Ply], float]:
    """The chosen moves of all the games, and the median CPU seconds of a game."""
    command = [flank, "review", "--json", "--threads", "1", "--no-book", *shlex.split(flags)]
    plies, seconds = [], []
    for game in games:
        before = child_seconds()
        found = json.loads(subprocess.check_output(command, input=game, text=True))
        seconds.append(child_seconds() - before)
        plies += [ply for ply in found["moves"] if len(ply["choices"]) > 1]
    return plies, median(seconds)


def perfect_endings(flank: str, games: list[str], empties: int) -> list[str]:
    command = [flank, "solve", "--json", "--empties", str(empties)]
    output = subprocess.check_output(command, input="\n".join(games), text=True)
    return [
        json.dumps({"start": f"{found['board']} {'X' if found['side'] == 'black' else 'O'}", "moves": found["pv"]})
        for found in map(json.loads, output.splitlines())
    ]


def advice_cost(ply: Ply, reference: Ply) -> float:
    scores = {choice["move"]: choice["score"] for choice in reference["choices"]}
    return float(reference["best_score"] - scores[ply["best"]])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("flank")
    parser.add_argument("file", help="whole games, which are sampled at even steps")
    parser.add_argument("settings", nargs="+")
    parser.add_argument("--games", type=int, default=24)
    parser.add_argument("--reference", default="--depth 18 --exact 22")
    parser.add_argument("--perfect", type=int, metavar="EMPTIES")
    args = parser.parse_args()

    convert = [args.flank, "convert", args.file, "--to", "transcript"]
    games = subprocess.check_output(convert, text=True).splitlines()
    games = games[:: max(1, len(games) // args.games)][: args.games]
    if args.perfect:
        endings = perfect_endings(args.flank, games, args.perfect)
        for flags in args.settings:
            plies, seconds = review(args.flank, endings, flags)
            charged = sum(ply["loss"] > 0 for ply in plies)
            print(f"{flags or 'default'}: {charged} of {len(plies)} perfect moves charged, {seconds:.2f} s")
        return

    reference, seconds = review(args.flank, games, args.reference)
    print(
        f"{len(games)} games, {len(reference)} moves; reference {seconds:.1f} s a game"
    )
    print(f"{'':<24}         CPU s  loss error  advice cost  agreement  upheld")
    for flags in args.settings:
        plies, seconds = review(args.flank, games, flags)
        pairs = list(zip(plies, reference, strict=True))
        error = fmean(abs(ply["loss"] - deep["loss"]) for ply, deep in pairs)
        cost = fmean(advice_cost(ply, deep) for ply, deep in pairs)
        agreement = fmean(
            (ply["loss"] >= MISTAKE_DISCS) == (deep["loss"] >= MISTAKE_DISCS)
            for ply, deep in pairs
        )
        blamed = [deep["loss"] >= UPHELD_DISCS for ply, deep in pairs if ply["loss"] >= MISTAKE_DISCS]
        figures = f"{seconds:>14.2f}{error:>12.3f}{cost:>13.3f}{agreement:>11.1%}{fmean(blamed or [1]):>8.1%}"
        print(f"{flags or 'default':<24}{figures}", flush=True)


if __name__ == "__main__":
    main()
