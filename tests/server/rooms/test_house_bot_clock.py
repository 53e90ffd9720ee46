"""What a house bot's clock is charged for."""

import pytest

from shorewalk_protocol.four_shore import Position
from shorewalk_server.runtime.documents.kind import Due
from tests.support.tables import Table


def two_bots(seconds, asked):
    def engine(question):
        asked.append(question)
        return Position.start(question.rules, question.moves).legal[0]

    long_game = {"rules": "flotsam", "area": "/".join(["." * 10] * 10), "line": 6, "diagonals": False}
    table = Table(players=["ann"], engine=engine, clock={"seconds": seconds}, **long_game)
    table.act("ann", "free-seat")
    for _ in range(2):
        table.act("ann", "add-bot", level="perfect")
    for _ in range(2):
        table.run(Due())
    return table


@pytest.mark.parametrize(("waited", "left"), [(0.3, 9700), (1, 9000), (9.999, 9000)])
def test_a_bot_is_charged_no_more_than_the_time_that_it_may_think(waited, left):
    table = two_bots(10, asked := [])
    table.wait(waited)
    assert table.run(Due()).clock.starfish == left
    assert asked[-1].seconds == 1


def test_a_turn_that_outlasts_the_clock_starts_again_with_the_same_question():
    table = two_bots(10, asked := [])
    table.wait(60)
    view = table.run(Due())
    assert (view.result, len(view.moves), view.clock.starfish, view.clock.since) == (None, 2, 10_000, table.now)
    assert len(table.run(Due()).moves) == 3 and asked[-1].seconds == 1


@pytest.mark.parametrize("wait", [0.2, 0.499])
def test_a_bot_that_waits_at_every_move_of_a_long_game_never_runs_out(wait):
    table = two_bots(1, [])
    for _ in range(100):
        table.wait(wait)
        view = table.run(Due())
    assert view.result.reason != "time" and len(view.moves) > 40
    assert min(view.clock.starfish, view.clock.crab) == 500
