"""Builds the waves book. Its one argument is the program compiled from solve_waves.c."""

import lzma
import subprocess
import sys
from collections.abc import Iterator

from shorewalk_protocol.four_shore import WAVES
from shorewalk_protocol.four_shore.rules import grid_of

from ..books import waves as book


def positions() -> Iterator[str]:
    """The solver's input, in the book's order."""
    stride = grid_of(WAVES).stride
    for shape in book.shapes():
        taken, spread = 0, [0]
        for column, height in enumerate(shape):
            taken |= (1 << height) - 1 << column * stride
            spread = [owned << column * stride | earlier for owned in range(1 << height) for earlier in spread]
        for colouring in book.colourings(sum(shape)):
            yield f"{spread[colouring]} {taken}\n"


def main(solver: str) -> None:
    scores = subprocess.run([solver], input="".join(positions()).encode(), stdout=subprocess.PIPE, check=True).stdout
    book.FILE.write_bytes(lzma.compress(scores, preset=6 | lzma.PRESET_EXTREME))
    print(f"{book.FILE.name}: {len(scores):,} positions in {book.FILE.stat().st_size:,} bytes")


if __name__ == "__main__":
    main(sys.argv[1])
