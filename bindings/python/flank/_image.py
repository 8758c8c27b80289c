"""A position as pixels, for the videos that reinforcement-learning libraries record."""

import numpy as np
from numpy.typing import NDArray

from ._boards import to_planes
from ._native import Position

_CELL = 32
_FELT, _GRID, _BLACK, _WHITE = (35, 120, 77), (29, 43, 36), (21, 24, 26), (244, 244, 239)


def rgb_image(position: Position) -> NDArray[np.uint8]:
    """uint8[256, 256, 3], with a1 at the top left."""
    offsets = np.arange(_CELL) - (_CELL - 1) / 2
    disc = np.hypot(*np.meshgrid(offsets, offsets)) < 0.42 * _CELL
    image = np.full((8 * _CELL, 8 * _CELL, 3), _FELT, np.uint8)
    image[::_CELL] = image[:, ::_CELL] = _GRID
    colours = (_BLACK, _WHITE) if position.side == "black" else (_WHITE, _BLACK)
    for plane, colour in zip(to_planes([position])[0], colours, strict=True):
        image[np.kron(plane, disc).astype(np.bool_)] = colour
    return image
