"""The first player's winning line on a Windless Day.

Each line of the file names a position and a move that wins in it: the first player's cells, the second player's
cells, and the move, with a tab between them. A position stands for its mirror images too. The book ends where
the win is no more than `LAST_PLIES` moves away, which the search sees in a moment.
"""

from functools import cache
from pathlib import Path

from shorewalk_protocol.four_shore import WINDLESS
from shorewalk_protocol.four_shore.rules import grid_of

from ..beach import Pieces, each

LAST_PLIES = 5
FILE = Path(__file__).with_name("windless.tsv")

_GRID = grid_of(WINDLESS)


def _mirror(across: bool, along: bool) -> dict[int, int]:
    image = {}
    for cell in each(_GRID.sand):
        column, row = divmod(cell.bit_length() - 1, _GRID.stride)
        column = _GRID.columns - 1 - column if across else column
        row = _GRID.rows - 1 - row if along else row
        image[cell] = 1 << column * _GRID.stride + row
    return image


_MIRRORS = [_mirror(across, along) for across in (False, True) for along in (False, True)]


def images(pieces: Pieces) -> list[Pieces]:
    """A position in each of the beach's mirrors, the first of which changes nothing."""
    return [Pieces(*(sum(mirror[cell] for cell in each(side)) for side in pieces)) for mirror in _MIRRORS]


def winning_moves(pieces: Pieces) -> list[int]:
    """Moves with which the side on turn wins. There are none outside the book."""
    book = entries()
    return [mirror[book[image]] for mirror, image in zip(_MIRRORS, images(pieces), strict=True) if image in book]


@cache
def entries() -> dict[Pieces, int]:
    book = {}
    for line in FILE.read_text(encoding="ascii").splitlines():
        mine, theirs, move = (sum(_GRID.bits[cell] for cell in field.split()) for field in line.split("\t"))
        book[Pieces(mine, theirs)] = move
    return book
