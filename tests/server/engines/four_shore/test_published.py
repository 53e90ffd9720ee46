"""Results that John Tromp and Markus Böck have published for Connect Four on small boards."""

from collections import Counter
from itertools import islice
from math import inf

import pytest

from shorewalk_protocol.four_shore import WAVES, Position
from shorewalk_server.games.engines.budget import Budget
from shorewalk_server.games.four_shore.engine import analyse
from shorewalk_server.games.four_shore.engine.beach import Beach, Pieces
from shorewalk_server.games.four_shore.engine.search import search_for, table
from tests.support.four_shore_oracle import preference, rectangle

SLOW = [pytest.mark.slow, pytest.mark.timeout(3600)]


def layers(rules):
    """The distinct positions of no piece, of one piece, and so on."""
    layer = [Position.start(rules)]
    while layer:
        yield layer
        following = (position.play(cell) for position in layer for cell in position.legal)
        layer = list({Pieces.of(position): position for position in following}.values())


def outcome(position):
    return max(analyse(position, inf).values(), key=preference).outcome


@pytest.mark.parametrize(
    ("columns", "rows", "value"),
    [
        (4, 4, "draw"),
        (5, 4, "draw"),
        (4, 5, "draw"),
        (6, 5, "draw"),
        pytest.param(6, 4, "loss", marks=SLOW),
        pytest.param(5, 5, "draw", marks=SLOW),
    ],
)
def test_tromps_value_of_the_empty_board(columns, rows, value):
    assert outcome(Position.start(rectangle(columns, rows))) == value


@pytest.mark.slow
@pytest.mark.timeout(3600)
def test_tromps_draw_on_six_by_five_without_the_book(monkeypatch):
    monkeypatch.setattr(table, "ENTRIES", 10_000_000)
    search, empty = search_for(Beach(WAVES), Budget(inf)), Pieces(0, 0)
    assert search.reaches(empty, 0) and not search.reaches(empty, 1)


@pytest.mark.parametrize(("columns", "rows", "count"), [(4, 4, 161_029), pytest.param(4, 5, 1_706_255, marks=SLOW)])
@pytest.mark.long
def test_tromps_count_of_positions(columns, rows, count):
    assert sum(len(layer) for layer in layers(rectangle(columns, rows))) == count


def test_boecks_won_drawn_and_lost_positions():
    counts = [Counter(map(outcome, layer)) for layer in islice(layers(WAVES), 1, 7)]
    assert [count["win"] for count in counts] == [0, 20, 28, 420, 650, 5054]
    assert [count["draw"] for count in counts] == [6, 16, 96, 202, 968, 2062]
    assert [count["loss"] for count in counts] == [0, 0, 32, 29, 638, 754]
