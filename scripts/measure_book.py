#!/usr/bin/env python3
"""Measure an opening book against a second opinion.

Example: scripts/measure_book.py Egaroucid/src/web/book_const.hpp --book grown.book
The yardstick is the book of Egaroucid's web version. It is only compared with: no score or position
of it may go into a book of flank's. The program run is $FLANK, or else flank from the PATH.
"""

import argparse
import json
import os
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

Board = tuple[int, int]  # The mover's discs and the opponent's, with a1 as bit 0.
START: Board = (1 << 28 | 1 << 35, 1 << 27 | 1 << 36)
SQUARES = [column + row for row in "12345678" for column in "abcdefgh"]
STEPS = [(right, up) for right in (-1, 0, 1) for up in (-1, 0, 1) if right or up]


def images(discs: int) -> Iterator[int]:
    rows = re.findall("." * 8, f"{discs:064b}")
    for grid in (rows, ["".join(column) for column in zip(*rows, strict=True)]):
        for text in ("".join(grid), "".join(reversed(grid))):
            yield int(text, 2)
            yield int(text[::-1], 2)


def canonical(board: Board) -> Board:
    return min(zip(images(board[0]), images(board[1]), strict=True))


def play(board: Board, square: int) -> Board | None:
    """The board after a move, or None if the move is illegal."""
    mover, opponent = board
    flips = 0
    for right, up in STEPS:
        column, row, line = square % 8 + right, square // 8 + up, 0
        while 0 <= column < 8 and 0 <= row < 8 and opponent >> (8 * row + column) & 1:
            line |= 1 << (8 * row + column)
            column, row = column + right, row + up
        if 0 <= column < 8 and 0 <= row < 8 and mover >> (8 * row + column) & 1:
            flips |= line
    is_legal = flips and not (mover | opponent) >> square & 1
    return (opponent ^ flips, mover | flips | 1 << square) if is_legal else None


def read_yardstick(path: Path) -> dict[Board, int]:
    """Each position's value for the side that has just moved."""
    entries = re.findall(r"\{(\d+)ULL,(\d+)ULL,(-?\d+)\}", path.read_text(encoding="utf-8"))
    if not entries:
        raise SystemExit(f"{path} holds no positions")
    return {canonical((int(mover), int(opponent))): int(value) for mover, opponent, value in entries}


def drawn_layers(values: dict[Board, int]) -> list[dict[Board, set[Board]]]:
    """By move number, the positions that drawing moves reach, each with those after its own drawing moves."""
    layers: list[dict[Board, set[Board]]] = []
    boards = {canonical(START)}
    while boards:
        layer = {}
        for board in boards:
            children = {canonical(child) for square in range(64) if (child := play(board, square))}
            layer[board] = {child for child in children if values.get(child) == 0}
        layers.append(layer)
        boards = set().union(*layer.values())
    return layers


def read_book(book: Path | None, wanted: set[Board]) -> dict[Board, list[tuple[Board, float]]]:
    """For each wanted position in the book, the position after each scored move and its score, best first."""
    command = [os.environ.get("FLANK", "flank"), "book", "export", *(["--book", str(book)] if book else [])]
    found = {}
    for line in subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.splitlines():
        entry = json.loads(line)
        cells, side = entry["board"].split()
        mover = sum(1 << square for square, cell in enumerate(cells) if cell == side)
        board = (mover, sum(1 << square for square, cell in enumerate(cells) if cell != "-") ^ mover)
        if (key := canonical(board)) in wanted:
            found[key] = [
                (canonical(child), scored["score"])
                for scored in entry["moves"]
                if (child := play(board, SQUARES.index(scored["move"])))
            ]
    return found


def share(outcomes: list[bool]) -> str:
    return f"{sum(outcomes)} of {len(outcomes)}, {100 * sum(outcomes) / max(len(outcomes), 1):.1f} %"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("yardstick", type=Path)
    parser.add_argument("--book", type=Path, help="measure this book instead of the built-in one")
    args = parser.parse_args()
    values = read_yardstick(args.yardstick)
    layers = drawn_layers(values)
    draws = {board: children for layer in layers for board, children in layer.items()}
    book = read_book(args.book, set(draws))
    held = {board: moves for board, moves in book.items() if moves}

    print(f"the start's score: {held[canonical(START)][0][1]:+.2f}")
    for number in (16, 20, 22):
        print(f"drawn positions at move {number} that it holds: {share([b in book for b in layers[number]])}")
    # A move that either book has no score for counts in the total, and not against the book.
    loses = [values.get(moves[0][0], 0) < 0 for board, moves in held.items() if draws[board]]
    print(f"drawn positions where its first choice loses: {share(loses)}")
    is_charged = [
        moves[0][1] - dict(moves).get(child, moves[0][1]) >= 1
        for board, moves in held.items()
        for child in draws[board]
    ]
    print(f"drawing moves charged a disc or more: {share(is_charged)}")


if __name__ == "__main__":
    main()
