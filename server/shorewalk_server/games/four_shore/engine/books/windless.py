"""The Windless Day books. In both, a position stands for its mirror images too.

`OUTCOMES` has every position of up to `DEPTH` pieces. It is xz-compressed, with a signed byte at each one's `place`.

`FILE` has the first player's winning line. Each line of it names a position and a move that wins in it: the first
player's cells, the second player's cells, and the move, with a tab between them. It ends where the win is no more than
`LAST_PLIES` moves away, which the search sees in a moment.
"""

import lzma
from functools import cache
from pathlib import Path

from shorewalk_protocol.four_shore import WINDLESS
from shorewalk_protocol.four_shore.rules import grid_of

from ..beach import Pieces, each

DEPTH, LAST_PLIES = 4, 5
OUTCOMES, FILE = Path(__file__).with_name("windless.xz"), Path(__file__).with_name("windless.tsv")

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


def place(pieces: Pieces) -> int:
    """A position's index in `OUTCOMES`: the cells of its smallest mirror image, as the digits of one number."""
    number = 0
    for side in min(images(pieces)):
        for cell in each(side):
            number = number * _GRID.sand.bit_length() + cell.bit_length()
    return number


def outcome(pieces: Pieces) -> int | None:
    """1, 0 or -1 as the side on turn wins, draws or loses. None beyond the book."""
    return _outcomes()[place(pieces)] if pieces.taken.bit_count() <= DEPTH else None


@cache
def _outcomes() -> memoryview:
    return memoryview(lzma.decompress(OUTCOMES.read_bytes())).cast("b")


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
