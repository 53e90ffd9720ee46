"""What the 4 Shore engine is checked against: the reference tables, and a minimax that knows only the rules."""

import csv
import random
from pathlib import Path

from hypothesis import HealthCheck, assume, reject, settings
from hypothesis import strategies as st

from shorewalk_protocol.errors import Illegal
from shorewalk_protocol.four_shore import MoveValue, Position, Rules

OUTCOMES = {"W": "win", "D": "draw", "L": "loss"}
OPPOSITE = {"win": "loss", "draw": "draw", "loss": "win"}
RANK = {"loss": 0, "draw": 1, "win": 2}


def seeded(examples):
    return settings(max_examples=examples, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))


def rectangle(columns, rows, **house_rules):
    return Rules("/".join(["." * columns] * rows), **house_rules)


def reference(name, rules):
    """Each position of a table in tests/data, with the value of each legal cell."""
    with (Path(__file__).parents[1] / "data" / name).open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    table = []
    for row in rows:
        position, values = Position.start(rules, row["moves"].split()), {}
        for item in row["values"].split():
            move, value = item.split("=")
            values[position.play(move).moves[-1]] = MoveValue(OUTCOMES[value[0]], int(value[1:]) if value[1:] else None)
        table.append((position, values))
    return table


def key_of(position):
    return frozenset(position.moves[::2]), frozenset(position.moves[1::2])


def preference(value):
    """Sorts values from the worst to the best for the player who moves."""
    return RANK[value.outcome], {"win": -1, "draw": 0, "loss": 1}[value.outcome] * (value.plies or 0)


def minimax(position, known=None):
    """Each legal cell's value, by trying every game to its end."""
    known = {} if known is None else known
    key = key_of(position)
    if key not in known:
        known[key] = {cell: _value(position.turn, position.play(cell), known) for cell in position.legal}
    return known[key]


def _value(mover, after, known):
    if after.result is None:
        reply = max(minimax(after, known).values(), key=preference)
        return MoveValue(OPPOSITE[reply.outcome], reply.plies and reply.plies + 1)
    if after.result.winner is None:
        return MoveValue("draw", None)
    return MoveValue("win" if after.result.winner == mover else "loss", 1)


def wins_within(position, creature, plies):
    """Whether this side has won, or can force that within so many moves of both sides."""
    if position.result or not plies:
        return bool(position.result) and position.result.winner == creature
    each = (wins_within(position.play(cell), creature, plies - 1) for cell in position.legal)
    return any(each) if position.turn == creature else all(each)


def played_out(rules, pieces, rng):
    """A random unfinished position of so many pieces, or of fewer if every move would end the game."""
    position = Position.start(rules)
    while len(position.moves) < pieces:
        going_on = (
            after for cell in rng.sample(position.legal, len(position.legal)) if (after := position.play(cell)).turn
        )
        if (following := next(going_on, None)) is None:
            break
        position = following
    return position


@st.composite
def flotsam_endings(draw):
    """Any house rules on an area with gaps in it, near enough to the end for `minimax`."""
    rng = random.Random(draw(st.integers(0, 2**32)))
    line = rng.choice([3, 3, 4, 4, 5, 6])
    columns, rows = rng.randint(1, line + 2), rng.randint(1, line + 2)
    gaps = rng.choice([0, 0.1, 0.25])
    area = "/".join("".join("#" if rng.random() < gaps else "." for _ in range(columns)) for _ in range(rows))
    try:
        rules = Rules(area, line, waves=rng.random() < 0.5, diagonals=rng.random() < 0.7, line_loses=rng.random() < 0.3)
    except Illegal:
        reject()
    free = rng.randint(1, 11 if rules.waves else 7)
    position = played_out(rules, len(rules.cells) - free, rng)
    assume(len(rules.cells) - len(position.moves) <= 11)
    return position
