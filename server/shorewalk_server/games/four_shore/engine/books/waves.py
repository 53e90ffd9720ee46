"""The score of every position of the standard game, up to `DEPTH` pieces.

The file is xz-compressed, with one signed byte for each position and no keys. Positions are grouped by shape, which
is how many pieces each column holds, in the order of `shapes`. Within a shape they follow `colourings`.
"""

import lzma
from collections.abc import Iterator
from functools import cache
from itertools import product
from pathlib import Path

from shorewalk_protocol.four_shore import WAVES
from shorewalk_protocol.four_shore.rules import grid_of

from ..beach import Pieces

DEPTH = 12
FILE = Path(__file__).with_name("waves.xz")

Shape = tuple[int, ...]
_GRID = grid_of(WAVES)


def shapes() -> Iterator[Shape]:
    """The book's shapes, fewest pieces first. Of a shape and its mirror image, only the one that sorts first."""
    every = product(range(_GRID.rows + 1), repeat=_GRID.columns)
    return iter(sorted((shape for shape in every if sum(shape) <= DEPTH and shape <= shape[::-1]), key=sum))


@cache
def colourings(count: int) -> dict[int, int]:
    """Numbers the ways in which the side on turn can own its half of `count` pieces.

    A colouring has one bit for each piece, by column and then by row, lowest bit first.
    """
    halves = (colouring for colouring in range(1 << count) if colouring.bit_count() == count // 2)
    return {colouring: number for number, colouring in enumerate(halves)}


def score(pieces: Pieces) -> int | None:
    """The score of the side on turn in an unfinished game, or None beyond the book."""
    count = pieces.taken.bit_count()
    if count > DEPTH:
        return None
    shape, owned = tuple(column.bit_count() for column in _columns(pieces.taken)), _columns(pieces.mine)
    if shape > shape[::-1]:
        shape, owned = shape[::-1], owned[::-1]
    colouring = 0
    for height, column in zip(reversed(shape), reversed(owned), strict=True):
        colouring = colouring << height | column
    return _scores_by_shape()[shape][colourings(count)[colouring]]


def _columns(cells: int) -> list[int]:
    return [cells >> column * _GRID.stride & (1 << _GRID.rows) - 1 for column in range(_GRID.columns)]


@cache
def _scores_by_shape() -> dict[Shape, memoryview]:
    rest = memoryview(lzma.decompress(FILE.read_bytes())).cast("b")
    by_shape = {}
    for shape in shapes():
        size = len(colourings(sum(shape)))
        by_shape[shape], rest = rest[:size], rest[size:]
    return by_shape
