import copy
import os
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import flank
from flank.env import OthelloEnv


def play(env, seed, policy):
    observation, info = env.reset(seed=seed)
    terminated = False
    while not terminated:
        position = env.game.position
        assert position.side == info["side"]
        assert (observation == flank.to_planes([position])[0]).all()
        assert [flank.move_name(at) for at in np.flatnonzero(info["action_mask"])] == position.legal_moves()
        observation, reward, terminated, truncated, info = env.step(flank.move_index(policy(position)))
        assert not truncated
        assert terminated or reward == 0
    end = env.game.position
    assert end.is_over()
    assert observation[0].sum() == end.count(info["side"])
    assert (info["score"], reward) == (end.final_score(info["side"]), np.sign(info["score"]))
    return reward


def first_move(position):
    return position.legal_moves()[0]


@pytest.mark.parametrize(
    "options",
    [
        {"render_mode": "rgb_array"},
        {"level": 20, "side": "white"},
        {"level": 9, "start": "balanced", "render_mode": "ansi"},
    ],
)
def test_gymnasiums_checker_passes(options):
    check_env(gymnasium.make("flank.env:flank/Othello-v0", **options).unwrapped)


def test_the_stronger_side_wins(engine):
    assert sum(play(OthelloEnv(level=15), seed, first_move) for seed in range(10)) <= -8
    weak = OthelloEnv(level=1, start="balanced")
    assert sum(play(weak, seed, lambda at: engine.analyze(at, depth=3).move) for seed in range(10)) >= 8


def test_a_seed_repeats_a_game_and_others_vary_it():
    env, transcripts = OthelloEnv(level=2), []
    for seed in (1, 2, 1):
        play(env, seed, first_move)
        transcripts.append(env.game.transcript)
    assert transcripts[0] == transcripts[2] != transcripts[1]
    assert {env.reset(seed=seed)[1]["side"] for seed in range(20)} == {"black", "white"}


def test_an_illegal_action_loses():
    env = OthelloEnv(side="black")
    env.reset(seed=1)
    with pytest.raises(ValueError, match="64 is not an action"):
        env.step(64)
    _, reward, terminated, _, info = env.step(0)
    assert (reward, terminated, info["illegal"], info["action_mask"].all()) == (-1, True, True, True)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(37)


def test_a_copy_plays_on_alone():
    env = OthelloEnv(side="black")
    env.reset(seed=1)
    other = copy.deepcopy(env)
    observation = other.step(37)[0]
    assert env.game.moves == []
    assert (env.step(37)[0] == observation).all()


@pytest.mark.parametrize("mode", ["sync", "async"])
@pytest.mark.filterwarnings("ignore:.*multi-threaded.*:DeprecationWarning")
def test_a_vector_always_has_an_action_to_draw(mode):
    envs = gymnasium.make_vec("flank.env:flank/Othello-v0", 3, vectorization_mode=mode)
    _, info = envs.reset(seed=1)
    rng, ended = np.random.default_rng(1), 0
    for _ in range(70):
        actions = [rng.choice(np.flatnonzero(mask)) for mask in info["action_mask"]]
        _, _, terminated, _, info = envs.step(actions)
        assert "illegal" not in info
        ended += terminated.sum()
    envs.close()
    assert ended >= 3


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a limit on address space")
def test_64_environments_fit_in_a_gigabyte_of_address_space():
    script = """if True:
        import resource
        resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))
        import gymnasium
        envs = gymnasium.make_vec("flank.env:flank/Othello-v0", 64, vectorization_mode="sync", level=20)
        envs.step(envs.reset(seed=1)[1]["action_mask"].argmax(axis=1))
    """
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    subprocess.run([sys.executable, "-c", script], env=environment, check=True, timeout=300)


def test_the_image_shows_each_disc_in_its_colour():
    for side in ("black", "white"):
        env = OthelloEnv(side=side, render_mode="rgb_array")
        env.reset(seed=1)
        centres = env.render()[16::32, 16::32].reshape(64, 3)
        board = "".join("X" if max(pixel) < 50 else "O" if min(pixel) > 200 else "-" for pixel in centres)
        assert board == str(env.game.position)[:64]


def test_a_function_can_be_the_opponent():
    def opponent(position):
        assert not position.must_pass()
        return flank.move_index(first_move(position))

    env = gymnasium.make("flank.env:flank/Othello-v0", opponent=opponent).unwrapped
    play(env, 1, first_move)
    assert "pass" in env.game.moves
    assert env.game.moves == [first_move(position) for position in env.game.positions[:-1]]

    env = OthelloEnv(side="black", opponent=lambda _: "a1")
    env.reset(seed=1)
    with pytest.raises(ValueError, match="the opponent played 'a1'"):
        env.step(37)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(37)


@pytest.mark.parametrize("options", [{"level": 0}, {"side": "red"}, {"start": "x"}, {"nodes": 0}])
def test_bad_options_are_refused_at_once(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        OthelloEnv(**options)
