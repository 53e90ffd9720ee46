"""Prints protocol/shorewalk_protocol/four_shore/booklet.py. The same seed gives the same booklet."""

import math
from collections.abc import Iterator
from random import Random

from shorewalk_protocol.four_shore import WAVES, Position
from shorewalk_protocol.walk_the_dog.wire import LEVELS

from ..beach import Beach, Pieces, each
from ..exercises import best_within, main_line, reason
from ..heuristic import heuristic_value
from ..prover import Prover
from ..sight import line_cells, passed

SEED = 1
# How many exercises there are with a win in so many moves. Each is picked from so many candidates.
COUNTS, CANDIDATES = {1: 16, 2: 22, 3: 20, 4: 13, 5: 9}, 6
MOST_PIECES = 20
# What makes an exercise hard to see, in points. A move that threatens nothing is the hardest to think of.
_FOR_A_MOVE = {"win": 0, "trap": 3, "block": 2, "force": 3, "prepare": 7}
_FOR_A_DIRECTION = {"column": 0, "row": 1, "diagonal": 3}
_FOR_A_GAP, _FOR_A_LURE, _FOR_A_PIECE = 1.5, 1.5, 0.25

_HEAD = '''"""4 Shore's booklet, by number. `make booklet` writes this file.

Each exercise has its level, the moves of one's own that the win takes, and the columns that lead to its position.
"""

from ..walk_the_dog.wire import Level

BOOKLET: dict[int, tuple[Level, int, str]] = {'''


def game(random: Random, beach: Beach) -> Iterator[Position]:
    """The positions of a game between two who like to build, who block more or less often, and who never win."""
    position, care = Position.start(WAVES), random.random()
    while len(position.moves) <= MOST_PIECES:
        yield position
        pieces = Pieces.of(position)
        moves = beach.open_cells(pieces.taken) & ~line_cells(beach, pieces)
        if random.random() < care:
            moves = moves & line_cells(beach, passed(pieces)) or moves
        if not moves:
            return
        (move,) = random.choices([*each(moves)], [heuristic_value(beach, pieces, move) for move in each(moves)])
        position = position.play(beach.grid.cells[move])


def difficulty(prover: Prover, pieces: Pieces, within: int) -> float:
    beach, turns = prover.beach, main_line(prover, pieces, within)
    points = _FOR_A_PIECE * pieces.taken.bit_count()
    for nth, (_, move) in enumerate(turns):
        why, lines = reason(prover, turns[nth:])
        points += _FOR_A_MOVE[why]
        for first, *middle, last in lines if why in ("win", "trap") else ():
            direction = "column" if first[0] == last[0] else "row" if first[1] == last[1] else "diagonal"
            points += _FOR_A_DIRECTION[direction] / len(lines)
            points += _FOR_A_GAP * (why == "win" and beach.grid.cells[move] in middle)
    # A wrong move is a lure if it makes a threat, or blocks one.
    for move in each(beach.open_cells(pieces.taken) ^ turns[0][1]):
        makes = line_cells(beach, passed(pieces.after(move))) & ~line_cells(beach, pieces)
        points += _FOR_A_LURE * bool(makes or move & line_cells(beach, passed(pieces)))
    return points


def candidates(random: Random) -> dict[int, list[tuple[float, str]]]:
    """For each length, the difficulty and columns of positions with one winning move, each from another game."""
    prover, found, seen = Prover(WAVES, math.inf), {within: list[tuple[float, str]]() for within in COUNTS}, set()
    while wanted := [within for within, count in COUNTS.items() if len(found[within]) < count * CANDIDATES]:
        # The short exercises are for young children, so they begin on barer beaches.
        within = random.choice(wanted)
        least_pieces = random.randint(4, 6 + 2 * within)
        for position in game(random, prover.beach):
            pieces = Pieces.of(position)
            picture = tuple(
                tuple(cell and 1 + (cell + len(position.moves)) % 2 for cell in row) for row in position.rows
            )
            picture = min(picture, tuple(row[::-1] for row in picture))
            if len(position.moves) < least_pieces or picture in seen:
                continue
            moves, plies = best_within(prover, pieces, 2 * within - 1)
            if plies == 2 * within - 1 and len(moves) == 1:
                seen.add(picture)
                found[within].append((difficulty(prover, pieces, within), "".join(cell[0] for cell in position.moves)))
                break
    return found


def booklet() -> list[tuple[int, str]]:
    """The exercises, the easiest first. Each length of win ranges from easy to hard, so the lengths overlap."""
    found = candidates(Random(SEED))
    picked = [(points, within, moves) for within in COUNTS for points, moves in sorted(found[within])[::CANDIDATES]]
    return [(within, moves) for _, within, moves in sorted(picked)]


def main() -> None:
    exercises = booklet()
    print(_HEAD)
    for place, (within, moves) in enumerate(exercises):
        print(f'    {place + 1}: ("{LEVELS[place * len(LEVELS) // len(exercises)]}", {within}, "{moves}"),')
    print("}")


if __name__ == "__main__":
    main()
