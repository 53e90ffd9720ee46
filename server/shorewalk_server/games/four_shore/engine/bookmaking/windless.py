"""Builds the Windless Day book: from c3 on, the quickest win against every defence."""

import math

from shorewalk_protocol.four_shore import WINDLESS
from shorewalk_protocol.four_shore.rules import grid_of

from ..beach import Pieces, each
from ..books import windless as book
from ..heuristic import heuristic_value
from ..prover import Prover, best_moves, best_of

OPENING = "c3"


def winning_line() -> dict[Pieces, int]:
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


def main() -> None:
    line = winning_line()
    book.FILE.write_bytes(text_of(line).encode())
    print(f"{book.FILE.name}: {len(line):,} positions in {book.FILE.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
