"""The `flank` command of the wheel."""

import json
import os
import signal
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest
import tomllib

import flank

on_unix = pytest.mark.skipif(os.name != "posix", reason="it needs Unix signals")


def test_it_solves_and_speaks_gtp(command, engine, games):
    ending = games[0].positions[-12]
    solved = json.loads(command("solve", "--json", "-", stdin=f"{ending}\n").stdout)
    assert solved["score"] == engine.solve(ending).score
    replies = command("--depth=2", stdin="play black f5\ngenmove white\n").stdout.lower().split()
    assert replies[-1] in ["d6", "f4", "f6"]


def test_exit_codes_and_messages_are_the_programs(command):
    missing, misused = command("solve", "missing.obf", check=False), command("--no-such-flag", check=False)
    assert (missing.returncode, misused.returncode) == (1, 2)
    assert missing.stderr.startswith("flank: missing.obf")
    assert "Usage: flank" in misused.stderr


def test_it_starts_without_numpy():
    line = [sys.executable, "-X", "importtime", "-m", "flank", "--version"]
    run = subprocess.run(line, capture_output=True, text=True, check=True)
    assert run.stdout.startswith(f"flank {flank.__version__} ")
    assert "flank._native" in run.stderr
    assert "numpy" not in run.stderr


def test_it_plays_a_match_against_itself(command, program, tmp_path):
    path = {"PATH": f"{Path(program).parent}{os.pathsep}{os.environ['PATH']}"}
    engines, records = ["--engine", "flank", "--engine", "flank --level 1"], tmp_path / "games.jsonl"
    command("match", *engines, "--depth=1", "--games=2", "--out", records, env=os.environ | path)
    assert [game.position.is_over() for game in flank.read(records)] == [True, True]


@on_unix
def test_a_file_name_need_not_be_unicode(command, tmp_path):
    path = tmp_path / os.fsdecode(b"\xff.txt")
    try:
        path.write_text("f5d6\n")
    except OSError:
        pytest.skip("this file system takes only Unicode names")
    assert command("convert", path, "--to=transcript").stdout == "f5d6\n"


@on_unix
@pytest.mark.parametrize(("inherited", "code"), [(signal.SIG_DFL, -signal.SIGINT), (signal.SIG_IGN, 0)])
def test_ctrl_c_ends_it_unless_it_was_ignored(program, inherited, code):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    before = signal.signal(signal.SIGINT, inherited)
    try:
        process = subprocess.Popen([program], **pipes)
    finally:
        signal.signal(signal.SIGINT, before)
    with process:
        print("name", file=process.stdin, flush=True)
        assert "flank" in process.stdout.readline()
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=60)
    assert process.returncode == code


def test_a_closed_pipe_ends_it_quietly(program, tmp_path):
    path = tmp_path / "games.txt"
    path.write_text("f5d6c3\n" * 100_000)
    line = [program, "convert", path, "--to=json"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert b"f5d6c3" in process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait(60)) == (b"", 0)


def test_the_wheel_has_the_weights_once_and_needs_only_numpy(checkout):
    weights = (checkout / "crates/weights/weights.bin").read_bytes()
    sample = weights[len(weights) // 2 :][:65_536]
    assert sum(file.read_binary().count(sample) for file in metadata.files("flank-othello")) == 1
    assert [need for need in metadata.requires("flank-othello") if "extra" not in need] == ["numpy>=1.23"]


def test_the_package_has_flanks_version(checkout):
    manifest = tomllib.loads((checkout / "Cargo.toml").read_text())
    assert manifest["workspace"]["package"]["version"] == flank.__version__
