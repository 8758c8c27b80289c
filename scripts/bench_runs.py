"""Runs `flank bench` for the scripts that fit the solver's constants."""

import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Run:
    seconds: float
    nodes: int
    swept_nodes: int
    fringe_nodes: int
    evaluations: int


def output_of(flank: str, *arguments: str) -> str:
    done = subprocess.run([flank, *arguments], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(done.stderr.strip())
    return done.stdout


def bench(flank: str, positions: list[str], *flags: str) -> Run:
    """Searches `positions` on one thread."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "positions.obf")
        file.write_text("\n".join(positions) + "\n")
        text = output_of(flank, "bench", str(file), "--threads", "1", *flags)
    totals = {name: int(count) for name, count in re.findall(r"^([a-z ]+): (\d+)$", text, re.MULTILINE)}
    (evaluations,) = re.findall(r"(\d+) evaluations", text)
    seconds = totals["nodes"] / totals["nodes a second"]
    return Run(seconds, totals["nodes"], totals["in sweeps"], totals["in the fringe"], int(evaluations))
