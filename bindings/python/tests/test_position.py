import pickle
from xml.etree import ElementTree

import numpy as np
import pytest

import flank
from flank import Position


def test_the_start():
    start = Position()
    assert start.legal_moves() == ["d3", "c4", "f5", "e6"]
    assert start.bitboards == (1 << 28 | 1 << 35, 1 << 27 | 1 << 36)
    assert (start.side, start.empties, start.count("white")) == ("black", 60, 2)
    assert start == Position.parse("start") == Position.parse("")


def test_a_move_is_a_name_or_an_index():
    after = Position.parse("f5")
    assert [Position().play(move) for move in ["f5", "F5", " f5\n", 37, np.uint8(37)]] == [after] * 5


@pytest.mark.parametrize(
    ("move", "kind", "message"),
    [
        ("a1", ValueError, "legal moves are d3 c4 f5 e6"),
        ("pass", ValueError, "illegal move pass"),
        ("z9", ValueError, "not a square"),
        (65, ValueError, "65 is not a move"),
        (-1, ValueError, "-1 is not a move"),
        (2**70, ValueError, "is not a move"),
        (37.0, TypeError, "37.0 is not a move"),
        (None, TypeError, "None is not a move"),
    ],
)
def test_a_bad_move_names_its_cause(move, kind, message):
    with pytest.raises(kind, match=message):
        Position().play(move)


def test_bad_text_and_bitboards_are_value_errors():
    with pytest.raises(ValueError, match="illegal move a1"):
        Position.parse("f5a1")
    with pytest.raises(ValueError, match="both sides have a disc on b1"):
        Position.from_bitboards(3, 2)
    with pytest.raises(ValueError, match="-1 is not a bitboard"):
        Position.from_bitboards(-1, 0)
    with pytest.raises(ValueError, match="not a side"):
        Position().count("red")


def test_every_way_of_writing_a_position_reads_back(positions):
    for position in positions[::7]:
        assert Position.parse(str(position)) == position
        assert Position.parse(position.diagram()) == position
        assert eval(repr(position)) == position
        assert Position.from_bitboards(*position.bitboards, position.side) == position
        assert pickle.loads(pickle.dumps(position)) == position


def test_a_stored_pickle_opens():
    stored = b"cflank\nPosition\n(V" + b"-" * 27 + b"OX------XXX" + b"-" * 26 + b" O\ntR."
    assert pickle.loads(stored) == Position.parse("f5")


def test_it_is_immutable_and_hashes_by_value():
    assert len({Position.parse("f5d6c3d3c4"), Position.parse("f5d6c4d3c3"), Position()}) == 2
    assert Position.from_bitboards(1, 2, "black") != Position.from_bitboards(1, 2, "white")
    with pytest.raises(AttributeError):
        Position().side = "white"


def test_passes_and_the_end():
    stuck = Position.from_bitboards(2, 1, "white")
    assert (stuck.must_pass(), stuck.is_over(), stuck.legal_moves()) == (True, False, ["pass"])
    end = stuck.play(flank.PASS).play("c1")
    assert (end.must_pass(), end.is_over(), end.legal_moves()) == (False, True, [])
    assert (end.final_score(), end.final_score("black")) == (-64, 64)


def test_the_four_first_moves_are_one_position_under_symmetry():
    images = {Position().play(move) for move in Position().legal_moves()}
    assert len({image.canonical() for image in images}) == 1
    assert images < {Position.parse("f5").transformed(symmetry) for symmetry in range(8)}


def test_a_notebook_gets_a_disc_for_each_disc_and_a_dot_for_each_move():
    picture = ElementTree.fromstring(Position.parse("f5")._repr_svg_())
    fills = [circle.get("fill") for circle in picture.iter("{http://www.w3.org/2000/svg}circle")]
    assert (fills.count("#15181a"), fills.count("#f4f4ef"), len(fills)) == (4, 1, 8)
