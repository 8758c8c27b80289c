#!/usr/bin/env python3
"""Fits the solver's constants, by the time that solves take.

    for empties in 16 20 24; do flank train positions first.games --empties $empties --count 40; done > own.obf
    scripts/fit_ordering.py target/release/flank own.obf proofs

Each constant in turn is moved up and down, and a step is kept if it saves time on half of the positions. Every number
of empties counts the same, so give more positions of the small ones. The time is virtual, which is free of noise.
The other half of the positions then shows how much of the gain is real, by the clock too.
Never fit to a benchmark's positions.
"""

import argparse
import statistics
import sys
from dataclasses import dataclass
from pathlib import Path

from bench_runs import bench, output_of

GROUPS = {
    "replies": ("late_pass", "late_corner", "late_isolated", "late_even", "late_no_", "late_x_", "late_exp", "late_fr"),
    "proofs": ("cost_", "saving_", "early_reply_discount", "safe_lead"),
    "thresholds": ("replies_only", "static_only", "close_", "proof_search", "empties_per_round", "rival_", "abandon_"),
    "sweep": ("sweep_",),
    "iterations": ("guess_", "least_guess", "one_sel", "two_sel", "three_sel", "estimate_slack", "solve_margin"),
    "table": ("proof_table",),
}
# Shares of a value. Smaller steps would be lost in the differences between positions.
STEPS = (0.4, 0.2, 0.1)
LEAST_GAIN = 0.002


@dataclass(frozen=True)
class Constant:
    name: str
    value: int
    least: int
    most: int


@dataclass(frozen=True)
class Problems:
    flank: str
    positions: list[str]
    virtual: bool

    def seconds(self, values: dict[str, int]) -> float:
        """The geometric mean over the numbers of empties."""
        by_empties: dict[int, list[str]] = {}
        for position in self.positions:
            by_empties.setdefault(position[:64].count("-"), []).append(position)
        flags = [f"--set={name}={value}" for name, value in values.items()] + ["--virtual-time"] * self.virtual
        return statistics.geometric_mean(bench(self.flank, group, *flags).seconds for group in by_empties.values())


def constants(flank: str, group: str) -> list[Constant]:
    rows = (line.split(", ") for line in output_of(flank, "bench", "--constants").splitlines())
    return [Constant(row[0], *map(int, row[2:])) for row in rows if row[0].startswith(GROUPS[group])]


def fit(problems: Problems, fitted: list[Constant]) -> dict[str, int]:
    values = {constant.name: constant.value for constant in fitted}
    best = problems.seconds(values)
    for share in STEPS:
        for constant in fitted:
            name = constant.name
            step = max(1, round(share * values[name]))
            for value in (values[name] + step, values[name] - step):
                if not constant.least <= value <= constant.most:
                    continue
                seconds = problems.seconds({**values, name: value})
                print(f"{name} = {value}: {seconds / best - 1:+.2%}", file=sys.stderr)
                if seconds < best * (1 - LEAST_GAIN):
                    best, values[name] = seconds, value
                    break
    return values


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("flank")
    parser.add_argument("positions", type=Path, help="one a line")
    parser.add_argument("group", choices=GROUPS)
    args = parser.parse_args()

    positions = args.positions.read_text().splitlines()
    if len(positions) < 2:
        sys.exit(f"{args.positions} has too few positions to hold half of them out")
    # Virtual time knows nothing of caches, so only the clock can judge the table.
    values = fit(Problems(args.flank, positions[::2], args.group != "table"), constants(args.flank, args.group))
    for name, value in values.items():
        print(f"{name} = {value}")
    for kind, virtual in (("virtual", True), ("real", False)):
        held_out = Problems(args.flank, positions[1::2], virtual)
        print(f"{kind} time on the held-out half: {held_out.seconds(values) / held_out.seconds({}) - 1:+.2%}")


if __name__ == "__main__":
    main()
