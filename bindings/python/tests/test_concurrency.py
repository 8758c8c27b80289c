"""Ctrl-C, threads and forks. Each runs in a process of its own, so that a hang is a failure."""

import os
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor

import pytest


def run(script):
    line = [sys.executable, "-c", textwrap.dedent(script)]
    return subprocess.run(line, stdout=subprocess.PIPE, text=True, timeout=120, check=True).stdout


@pytest.mark.parametrize(
    "endless",
    [
        "solve(start)",
        "analyze(start, depth=60)",
        "choose(start, depth=60)",
        "explain(start, depth=60)",
        "review('f5d6', depth=60)",
        "choose_batch([start] * 9, depth=60)",
        "solve_batch([start])",
        "solve_batch([start] * 9)",
        "analyze_batch(flank.start_boards(1_000_000), depth=8)",
    ],
)
def test_a_search_releases_the_gil_and_stops_on_ctrl_c(endless):
    # The timer is Python code, so it can raise the signal only if the search has let go of the GIL.
    assert "stopped 2" in run(f"""
        import flank, signal, threading
        signal.signal(signal.SIGINT, signal.default_int_handler)
        engine, start = flank.Engine(threads=2, hash_mb=16, book=False), flank.Position()
        try:
            threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
            engine.{endless}
        except KeyboardInterrupt:
            engine.analyze_batch([start] * 4, depth=2)
            print("stopped", engine.analyze(start, depth=2).depth)
    """)


def test_waiting_for_another_thread_stops_on_ctrl_c_and_python_can_exit():
    assert "stopped" in run("""
        import flank, signal, threading
        signal.signal(signal.SIGINT, signal.default_int_handler)
        engine = flank.Engine(threads=1, hash_mb=16)
        threading.Thread(target=engine.solve, args=["start"], daemon=True).start()
        try:
            threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
            while True:
                engine.analyze("f5", depth=1)
        except KeyboardInterrupt:
            print("stopped")
    """)


def test_threads_share_an_engine(engine, positions):
    endings = [position for position in positions if position.empties == 13][:20]
    with ThreadPoolExecutor(4) as threads:
        scores = [solution.score for solution in threads.map(engine.solve, endings)]
    assert scores == engine.solve_batch(endings).scores.tolist()


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system has no fork")
def test_an_engine_works_after_a_fork():
    assert "child 0" in run("""
        import flank, os, signal
        engine = flank.Engine(threads=2, hash_mb=16)
        def work():
            engine.analyze("f5d6c3d3c4", nodes=500_000)
            engine.analyze_batch(flank.start_boards(8), depth=2)
        work()
        if os.fork() == 0:
            signal.alarm(60)
            work()
        else:
            print("child", os.wait()[1])
    """)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system has no fork")
@pytest.mark.parametrize(
    "endless", ["solve('start')", "solve_batch([flank.Position()] * 9)", "review('f5', depth=60)"]
)
def test_an_engine_works_after_a_fork_in_the_middle_of_a_search(endless):
    assert "children [0, 0, 0]" in run(f"""
        import flank, os, signal, threading, time
        engine, statuses = flank.Engine(threads=2, hash_mb=16), []
        threading.Thread(target=lambda: engine.{endless}, daemon=True).start()
        for delay in (0, 0.01, 0.3):
            time.sleep(delay)
            if os.fork() == 0:
                signal.alarm(60)
                engine.explain("f5d6c3d3c4", depth=12)
                engine.analyze_batch(flank.start_boards(8), depth=2)
                del engine
                os._exit(0)
            statuses.append(os.wait()[1])
        print("children", statuses, flush=True)
        os._exit(0)
    """)
