"""The engine's public functions."""

from random import Random

import pytest

from shorewalk_protocol import Illegal, Malformed
from shorewalk_protocol.four_shore import BOT_LEVELS, Position
from shorewalk_server import engine


async def test_its_values_are_those_of_the_request(server, player):
    moves = ["c1", "c2", "d1"]
    assert engine.analyse(Position.start(moves=moves)) == await (await player(server)).analyse(moves)


@pytest.mark.parametrize("level", BOT_LEVELS)
def test_a_seed_repeats_a_levels_choices(level):
    def choices():
        random = Random(1)
        return [engine.choose(Position.start(), level, seconds=60, random=random) for _ in range(6)]

    first = choices()
    assert first == choices() and len(set(first)) > 1 and set(first) <= set(Position.start().legal)


def test_an_unknown_level_and_a_finished_game_are_refused():
    with pytest.raises(Malformed, match="beginner, easy"):
        engine.choose(Position.start(), "expert")
    with pytest.raises(Illegal, match="over"):
        engine.choose(Position.start(moves="4545454"), "easy")
