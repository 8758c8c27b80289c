"""Books and self-play games, in files that the command writes."""

import json
import pickle

import numpy as np
import pytest

import flank


def test_the_built_in_book_has_the_scores_that_explain_shows(command):
    book = flank.Book()
    shown = json.loads(command("explain", "f5d6", "--depth", 1, "--json").stdout)["moves"]
    assert dict(book.moves("f5d6")) == {facts["move"]: facts["score"] for facts in shown if facts["book"]}
    assert (book.best_line("f5d6")[0], book.score("f5d6")) == book.moves(flank.Position("f5d6"))[0]
    lone = flank.Position.from_bitboards(1, 2)
    assert ("f5" in book, lone in book, book.moves(lone), book.score(lone)) == (True, False, [], None)


def test_a_book_file_is_read_pickled_and_played_from(command, tmp_path):
    path = tmp_path / "own.book"
    command("book", "build", path, "--positions", 6, "--depth", 3, "--threads", 1)
    book = pickle.loads(pickle.dumps(flank.Book(path)))
    assert (len(book), book.depth("f5")) == (6, 3)
    engine = pickle.loads(pickle.dumps(flank.Engine(threads=1, hash_mb=1, book=book)))
    assert dict(book.moves("f5"))[engine.choose("f5", depth=1)] == book.score("f5")
    path = tmp_path / "games.txt"
    path.write_text("f5d6")
    with pytest.raises(ValueError, match="games.txt"):
        flank.Book(path)


def test_self_play_games_come_as_arrays(command, engine, tmp_path):
    path = tmp_path / "own.games"
    command("train", "play", "--out", path, "--games", 6, "--depth", 2, "--exact", 8, "--threads", 1)
    data, raw = flank.read_self_play(path), flank.read_self_play(path, td_lambda=0)
    assert np.unique(data.games).tolist() == list(range(6))
    assert flank.legal_masks(data.boards)[np.arange(len(data.moves)), data.moves].all()
    discs = flank.to_planes(data.boards).sum(axis=(1, 2, 3), dtype=int)
    assert (np.diff(discs)[np.diff(data.games) == 0] > 0).all()
    solved = discs >= 58
    assert solved.any()
    assert (data.labels[solved] == engine.solve_batch(data.boards[solved]).scores).all()
    assert (data.labels != raw.labels).any()

    path.write_bytes(path.read_bytes() + b"\x09\x01")
    with pytest.warns(UserWarning, match="left out"):
        assert len(flank.read_self_play(path).labels) == len(data.labels)
    path.write_text("f5d6c3d3c4f4c5b3c2")
    with pytest.raises(ValueError, match="own.games"):
        flank.read_self_play(path)
