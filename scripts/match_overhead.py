#!/usr/bin/env python3
"""Measures what `flank match` itself costs: CPU time a move, and memory over a long event.

Linux only: the figures come from /proc, which keeps the runner's use apart from its engines'.
Example: scripts/match_overhead.py target/release/flank
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

MOST_MS_A_MOVE = 0.2
MOST_GROWTH_KB = 512
# One move before a wipe-out, so that very many games fit into a minute.
SHORT_OPENING = "d3c3b3d2e1d6d7e3"


@dataclass
class Usage:
    cpu_seconds: float
    moves: int
    resident_kb: list[tuple[int, int]]  # after so many games


def resident_kb(pid: int) -> int:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") // 1024


def play(flank: str, protocol: str, games: int, flags: list[str], out: Path) -> Usage:
    engine = f"{protocol}:{shlex.quote(flank)} {protocol} --threads 1 --hash 1 --depth 1"
    command = [flank, "match", "--engine", engine, "--engine", engine, "--games", str(games), "--out", str(out)]
    out.write_bytes(b"")
    samples, played = [], 0
    with subprocess.Popen([*command, *flags], stdout=subprocess.DEVNULL) as runner, out.open("rb") as records:
        # WNOWAIT leaves the finished runner in /proc, where its CPU time can still be read.
        while not os.waitid(os.P_PID, runner.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
            played += records.read().count(b"\n")
            if played and (resident := resident_kb(runner.pid)):
                samples.append((played, resident))
            time.sleep(0.1)
        user, system = Path(f"/proc/{runner.pid}/stat").read_text().rsplit(")", 1)[1].split()[11:13]
    moves = finished = 0
    with out.open() as lines:
        for record in map(json.loads, lines):
            moves += len(record["times"])
            finished += record["reason"] == "finished"
    if runner.returncode != 0 or finished != games:
        sys.exit(f"only {finished} of {games} games were played to the end")
    return Usage((int(user) + int(system)) / os.sysconf("SC_CLK_TCK"), moves, samples)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("flank", help="a release build")
    parser.add_argument("--games", type=int, default=1000, help="whole games for the cost of a move")
    parser.add_argument("--long", type=int, default=100_000, help="short games for the memory")
    args = parser.parse_args()
    is_fine = True
    with tempfile.TemporaryDirectory() as folder:
        out, openings = Path(folder, "games.jsonl"), Path(folder, "openings.txt")
        for protocol in ("gtp", "nboard"):
            usage = play(args.flank, protocol, args.games, [], out)
            cost = 1000 * usage.cpu_seconds / usage.moves
            print(f"{protocol}: {cost:.3f} ms of CPU time a move, over {usage.moves} moves")
            is_fine &= cost < MOST_MS_A_MOVE

        openings.write_text(SHORT_OPENING)
        samples = play(args.flank, "nboard", args.long, ["--openings", str(openings)], out).resident_kb
        (games, first), most = samples[0], max(resident for _, resident in samples)
        print(f"memory: {first} kB after {games} games, at most {most} kB up to game {samples[-1][0]}")
        is_fine &= most - first < MOST_GROWTH_KB
    return 0 if is_fine else 1


if __name__ == "__main__":
    sys.exit(main())
