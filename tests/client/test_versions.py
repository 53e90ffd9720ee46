"""The library sends an act with the version of the view that its caller was given."""

import pytest

from shorewalk_client import Refused


@pytest.fixture
async def table(server, player):
    ann = await (await player(server, "Ann")).create("four-shore")
    ben = await (await player(server, "Ben")).join((await ann.links()).play)
    await ann.until(lambda view: view.phase == "playing")
    await ann.place("a")
    await ben.until(lambda view: view.moves)
    await ben.place("b")
    return ann, ben


async def is_stale(act):
    with pytest.raises(Refused) as refusal:
        await act
    return refusal.value.code == "stale"


async def test_a_yes_is_for_the_offer_that_the_caller_saw(table):
    ann, ben = table
    await ben.act("ask", what="takeback")
    await ann.until(lambda view: view.offer)
    await ben.act("resign")
    await ben.act("ask", what="rematch")
    assert await is_stale(ann.act("answer", yes=True))


async def test_a_resignation_is_for_the_game_that_the_caller_saw(table):
    ann, ben = table
    await ben.act("resign")
    await ben.act("arrange")
    assert await is_stale(ann.act("resign"))


async def test_a_draw_is_offered_on_the_position_where_the_caller_was_on_turn(table):
    ann, ben = table
    await ann.until(lambda _: ann.my_turn)
    await ben.act("resign")
    await ben.act("arrange")
    assert await is_stale(ann.act("ask", what="draw"))
