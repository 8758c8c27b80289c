#!/usr/bin/env python3
"""Fits the prices of work in virtual time to the times that this machine takes.

    flank train positions first.games --empties 20 --max-lead 10 --count 60 > endgames.obf
    flank train positions first.games --empties 42 --max-lead 10 --count 20 > midgames.obf
    scripts/fit_prices.py target/release/flank endgames.obf midgames.obf

It times searches with very different mixes of work, and finds the prices by least squares. They belong in
crates/core/src/search/parallel/lockstep.rs. Run it on an idle machine.
"""

import argparse
import statistics
from pathlib import Path

from bench_runs import Run, bench

NAMES = ("NODE_NANOS", "SWEPT_NODE_NANOS", "FRINGE_NODE_NANOS", "EVALUATION_NANOS")
SOLVES: tuple[list[str], ...] = (
    [],
    ["--set=sweep_least_empties=17"],
    ["--set=sweep_most_empties=16", "--set=sweep_deficit=1200", "--set=sweep_deficit_per_empty=100"],
    ["--set=proof_search_empties=14"],
)
MIDGAMES = (["--depth=22"],)
ROUNDS = 5


def work(run: Run) -> list[float]:
    return [run.nodes - run.swept_nodes - run.fringe_nodes, run.swept_nodes, run.fringe_nodes, run.evaluations]


def least_squares(rows: list[list[float]]) -> list[float]:
    """The weights that bring each row's sum closest to 1."""
    columns = range(len(rows[0]))
    equations = [
        [*(sum(row[i] * row[j] for row in rows) for j in columns), sum(row[i] for row in rows)] for i in columns
    ]
    for pivot in columns:
        for other in set(columns) - {pivot}:
            factor = equations[other][pivot] / equations[pivot][pivot]
            equations[other] = [a - factor * b for a, b in zip(equations[other], equations[pivot], strict=True)]
    return [equations[i][-1] / equations[i][i] for i in columns]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("flank")
    parser.add_argument("endgames", type=Path)
    parser.add_argument("midgames", type=Path)
    args = parser.parse_args()

    kinds = ((args.endgames, SOLVES), (args.midgames, MIDGAMES))
    jobs = [(file.read_text().splitlines(), flags) for file, mixes in kinds for flags in mixes]
    rounds = [[bench(args.flank, positions, *flags) for positions, flags in jobs] for _ in range(ROUNDS)]
    rows = []
    for runs in zip(*rounds, strict=True):
        nanos = 1e9 * statistics.median(run.seconds for run in runs)
        rows.append([count / nanos for count in work(runs[0])])
    prices = least_squares(rows)
    for name, price in zip(NAMES, prices, strict=True):
        print(f"{name} = {price:.1f}")
    for (_, flags), row in zip(jobs, rows, strict=True):
        predicted = sum(count * price for count, price in zip(row, prices, strict=True))
        print(f"predicted over measured: {predicted:.3f}", *flags)


if __name__ == "__main__":
    main()
