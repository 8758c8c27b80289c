import copy
import errno
import pickle

import pytest

import flank
from flank import Game, Position


def test_playing_and_taking_back():
    game = Game.parse("f5d6")
    game.play("c3")
    with pytest.raises(ValueError, match="illegal move a1"):
        game.play("a1")
    assert (game.moves, game.transcript, game.score, game.winner) == (
        ["f5", "d6", "c3"],
        "f5d6c3",
        None,
        None,
    )
    assert game.positions == [Position.parse("f5d6c3"[:end]) for end in (0, 2, 4, 6)]
    assert [game.undo() for _ in range(3)] == ["c3", "d6", "f5"]
    assert game == Game()
    with pytest.raises(ValueError, match="no move to take back"):
        game.undo()


def test_a_forced_pass_is_filled_in():
    game = Game(Position.from_bitboards(2, 1, "white"))
    game.play("c1")
    assert (game.moves, game.winner, game.score) == (["pass", "c1"], "black", 64)
    assert eval(repr(game)) == game


def test_a_stated_result_ends_when_the_moves_change():
    game = Game.parse('{"black": "one", "moves": "f5d6", "score": 10, "reason": "resignation"}')
    assert (game.winner, game.score) == ("black", 10)
    game.play("c3")
    assert (game.winner, game.score, game.black) == (None, None, "one")


@pytest.mark.parametrize(
    "duplicate", [Game.copy, copy.copy, copy.deepcopy, lambda g: pickle.loads(pickle.dumps(g))]
)
def test_a_copy_is_whole_and_separate(duplicate):
    game = Game(Position.from_bitboards(2, 1, "white"))
    game.play("pass")
    game.white = "黒"
    other = duplicate(game)
    assert (other, other.white) == (game, "黒")
    other.play("c1")
    assert game.moves == ["pass"]


STUDY = '[Round "3"]\n\n{A study} 1. f5 d6 {Perpendicular} (1... f6 {Diagonal} 2. e6 (2. c4)) 2. c3 *'


@pytest.mark.parametrize("route", ["sgf", "pgn", "json", "pickle"])
def test_a_record_is_the_whole_record(route):
    game = Game.parse(STUDY)
    game.annotate(-1, score=-0.5, time=12)
    game.set_tag("Annotator", "Ann")
    game.add_variation(Game.parse("f5f4"))
    game = pickle.loads(pickle.dumps(game)) if route == "pickle" else Game.parse(game.to_text(route))
    assert (game.comment, dict(game.tags)) == ("A study", {"Round": "3", "Annotator": "Ann"})
    notes = [(note.score, note.time, note.comment) for note in game.notes]
    assert notes == [(None, None, ""), (None, None, "Perpendicular"), (-0.5, 12, "")]
    assert [line.transcript for line in game.variations] == ["f5f6e6", "f5f6c4", "f5f4"]
    assert game.variations[0].notes[1].comment == "Diagonal"


def test_playing_on_keeps_the_notes_and_taking_back_drops_only_its_own():
    game = Game.parse(STUDY)
    game.play("d3")
    assert (game.comment, game.tags, len(game.variations)) == ("A study", [("Round", "3")], 2)
    assert game.notes[1].comment == "Perpendicular"
    while game.moves:
        game.undo()
    assert (game.comment, game.notes, game.variations) == ("A study", [], [])


def test_bad_annotations_change_nothing():
    game = Game.parse("f5")
    with pytest.raises(IndexError):
        game.annotate(1, comment="x")
    with pytest.raises(ValueError, match="time"):
        game.annotate(0, comment="x", time=-1)
    with pytest.raises(ValueError, match="same start"):
        game.add_variation(Game(game.position))
    assert repr(game.notes) == "[Note(score=None, time=None, comment='', tags=[])]"


def test_a_stored_pickle_opens():
    stored = b'cflank\nGame\n)R(V{"format":"flank-game/1","black":"one","moves":"f5d6"}\nI00\ntb.'
    game = pickle.loads(stored)
    assert (game.black, game.moves) == ("one", ["f5", "d6"])


def test_boards_and_move_indices_replay_the_game(games):
    for game in games:
        boards, moves = game.boards(), game.move_indices()
        assert (boards == flank.to_boards(game.positions)).all()
        assert (flank.step(boards, moves)[:-1] == boards[1:]).all()


@pytest.mark.parametrize("name", ["transcript", "ggf", "sgf", "pgn", "json"])
def test_what_is_written_is_read(name, games, tmp_path):
    path = tmp_path / "games"
    path.write_text("".join(game.to_text(name) for game in games))
    assert list(flank.read(path)) == games == list(flank.read(str(path), format=name))


def test_names_and_ids_are_read(tmp_path):
    path = tmp_path / "games.jsonl"
    path.write_text('{"id": 7, "black": "é", "moves": "f5"}\n{"id": "x", "moves": "f5"}\n', "utf-16")
    assert [(game.id, game.black) for game in flank.read(path)] == [(7, "é"), ("x", "")]


def test_a_bad_record_raises_or_warns_with_its_line(tmp_path):
    path = tmp_path / "games.txt"
    path.write_text("f5d6\nf5a1\nf5f6\n")
    with pytest.raises(ValueError, match=r"games.txt:2: .*illegal move a1"):
        list(flank.read(path))
    with pytest.warns(UserWarning, match=r"games.txt:2: "):
        assert [game.transcript for game in flank.read(path, skip_bad=True)] == ["f5d6", "f5f6"]


def test_a_bad_file_or_name_raises_the_usual_exception(tmp_path):
    for reader in (flank.read, flank.read_self_play, flank.Book):
        with pytest.raises(FileNotFoundError, match="missing.ggf") as raised:
            reader(tmp_path / "missing.ggf")
        assert (raised.value.errno, raised.value.filename) == (errno.ENOENT, str(tmp_path / "missing.ggf"))
    with pytest.raises(OSError, match=tmp_path.name):
        list(flank.read(tmp_path, skip_bad=True))
    with pytest.raises(ValueError, match="ggf"):
        flank.read(tmp_path, format="doc")
    with pytest.raises(ValueError, match="ggf"):
        Game().to_text("doc")
