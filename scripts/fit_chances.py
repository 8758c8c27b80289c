#!/usr/bin/env python3
"""Fits the curve of winning chances in src/analysis/review/chances.rs to games between people.

Example: scripts/fit_chances.py target/release/flank WTH_2025.wtb --check WTH_2024.wtb WTH_1985.wtb

flank scores a dozen positions of each finished game, and the curve is fitted by maximum likelihood to the
points that the mover went on to take: 1 for a win and a half for a draw. The script prints the constants, and
for each file how the predicted points compare with the points taken. A game costs about 50 ms.

The built-in constants come from the WTHOR database of the Fédération Française d'Othello,
https://www.ffothello.org/informatique/la-base-wthor/
"""

import argparse
import json
import math
import subprocess
from collections import Counter, defaultdict
from dataclasses import astuple, dataclass, fields
from statistics import fmean

# Odd and even numbers alternate, so that both colours are the mover.
EMPTIES = [2, 5, 8, 11, 14, 19, 24, 29, 34, 39, 44, 49]
# It solves the first five, and is close to a review's depth for the others.
DEPTH = 14
SMALLEST_STEP = 1e-3


@dataclass(frozen=True)
class Sample:
    empties: int
    score: float
    points: float


@dataclass(frozen=True)
class Curve:
    widest_spread: float
    narrowing_empties: float
    narrowing_power: float

    def points(self, sample: Sample) -> float:
        narrowing = math.exp(-((sample.empties / self.narrowing_empties) ** self.narrowing_power))
        return (1 + math.tanh(sample.score / (self.widest_spread * (1 - narrowing)) / 2)) / 2

    def log_loss(self, samples: Counter[Sample]) -> float:
        def loss(sample: Sample) -> float:
            predicted = min(max(self.points(sample), 1e-9), 1 - 1e-9)
            return -sample.points * math.log(predicted) - (1 - sample.points) * math.log(1 - predicted)

        return sum(count * loss(sample) for sample, count in samples.items()) / samples.total()


def measure(flank: str, file: str) -> Counter[Sample]:
    listing = subprocess.check_output([flank, "convert", file, "--to", "json"], text=True)
    games = [game for game in map(json.loads, listing.splitlines()) if game["finished"]]
    text = "\n".join(json.dumps({"id": index, "moves": game["moves"]}) for index, game in enumerate(games))
    samples: Counter[Sample] = Counter()
    for empties in EMPTIES:
        command = [flank, "analyze", "--json", "--empties", str(empties), "--depth", str(DEPTH)]
        output = subprocess.run(command, input=text, text=True, capture_output=True, check=True).stdout
        for found in map(json.loads, output.splitlines()):
            margin = games[found["id"]]["score"] * (1 if found["side"] == "black" else -1)
            # In half discs many samples are equal, which makes the fit quick.
            score = round(2 * found["score"]) / 2
            samples[Sample(empties, score, 0.5 if margin == 0 else float(margin > 0))] += 1
    return samples


def fit(samples: Counter[Sample]) -> Curve:
    """A compass search: it moves one constant at a time, and halves the step when no move helps."""
    best, step = Curve(8, 12, 2), 0.25
    while step > SMALLEST_STEP:
        neighbours = [
            Curve(*(value * math.exp(change * (index == moved)) for index, value in enumerate(astuple(best))))
            for moved in range(len(fields(Curve)))
            for change in (step, -step)
        ]
        found = min([best, *neighbours], key=lambda curve: curve.log_loss(samples))
        best, step = found, step / 2 if found == best else step
    return best


def report(file: str, curve: Curve, samples: Counter[Sample]) -> None:
    print(f"\n{file}: {samples.total()} positions, log loss {curve.log_loss(samples):.4f}")
    print(f"The best curve for this file alone has {fit(samples).log_loss(samples):.4f}, and a coin 0.6931.")
    print("predicted  positions  mean predicted  points taken")
    tenths = defaultdict(list)
    for sample in samples.elements():
        tenths[min(int(10 * curve.points(sample)), 9)].append(sample)
    for tenth, group in sorted(tenths.items()):
        predicted, taken = fmean(map(curve.points, group)), fmean(sample.points for sample in group)
        print(f"{10 * tenth:>3}-{10 * tenth + 10:<3} %{len(group):>11}{predicted:>16.1%}{taken:>14.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("flank")
    parser.add_argument("files", nargs="+", help="the games to fit the curve to")
    parser.add_argument("--check", nargs="+", default=[], help="games that are held out of the fit")
    args = parser.parse_args()

    samples = sum((measure(args.flank, file) for file in args.files), Counter[Sample]())
    curve = fit(samples)
    for field in fields(curve):
        print(f"const {field.name.upper()}: f64 = {getattr(curve, field.name):.2f};")
    report("The fitted games", curve, samples)
    for file in args.check:
        report(file, curve, measure(args.flank, file))


if __name__ == "__main__":
    main()
