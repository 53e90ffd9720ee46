"""Builds the Windless Day books. Its one argument is the program compiled from solve_windless.c."""

import lzma
import math
import subprocess
import sys

from shorewalk_protocol.four_shore import WINDLESS
from shorewalk_protocol.four_shore.rules import grid_of

from ..beach import Pieces, each
from ..books import windless as book
from ..heuristic import heuristic_value
from ..prover import Prover, best_moves, best_of

OPENING = "c3"


def outcomes(solver: str) -> bytearray:
    sand, latest, positions = grid_of(WINDLESS).sand, {Pieces(0, 0)}, [Pieces(0, 0)]
    for _ in range(book.DEPTH):
        latest = {min(book.images(pieces.after(move))) for pieces in latest for move in each(sand ^ pieces.taken)}
        # The fullest go first: they are the easiest, and their proofs help with the others.
        positions[:0] = sorted(latest)
    asked = "".join(f"{mine} {theirs}\n" for mine, theirs in positions).encode()
    answers = subprocess.run([solver], input=asked, stdout=subprocess.PIPE, check=True).stdout
    by_place = dict(zip(map(book.place, positions), answers, strict=True))
    return bytearray(by_place.get(place, 0) for place in range(max(by_place) + 1))


def winning_line() -> dict[Pieces, int]:
    """From c3 on, the quickest win against every defence."""
    prover = Prover(WINDLESS, math.inf)
    beach, empty = prover.beach, Pieces(0, 0)
    line = {empty: beach.grid.bits[OPENING]}
    unanswered = [empty.after(line[empty])]
    while unanswered:
        defending = unanswered.pop()
        for defence in each(beach.open_cells(defending.taken)):
            pieces = min(book.images(defending.after(defence)))
            if pieces in line:
                continue
            move_bounds = prover.initial_bounds(pieces)
            prover.look_ahead(pieces, move_bounds, beach.free(pieces))
            score = best_of(move_bounds.values()).low
            if score <= 0:
                raise SystemExit(f"There is no win after {OPENING} in the position {_spelled(*pieces)}.")
            if beach.plies(pieces, score) > book.LAST_PLIES:
                line[pieces] = max(best_moves(move_bounds), key=lambda move: heuristic_value(beach, pieces, move))
                unanswered.append(pieces.after(line[pieces]))
    return line


def text_of(line: dict[Pieces, int]) -> str:
    rows = [_spelled(*pieces, move) for pieces, move in line.items()]
    return "".join(f"{row}\n" for row in sorted(rows, key=lambda row: (len(row), row)))


def _spelled(*fields: int) -> str:
    names = grid_of(WINDLESS).cells
    return "\t".join(" ".join(names[cell] for cell in each(field)) for field in fields)


def main(solver: str) -> None:
    book.OUTCOMES.write_bytes(lzma.compress(outcomes(solver), preset=6 | lzma.PRESET_EXTREME))
    print(f"{book.OUTCOMES.name}: {book.OUTCOMES.stat().st_size:,} bytes")
    line = winning_line()
    book.FILE.write_bytes(text_of(line).encode())
    print(f"{book.FILE.name}: {len(line):,} positions in {book.FILE.stat().st_size:,} bytes")


if __name__ == "__main__":
    main(sys.argv[1])
