"""A later server may have games that this client does not know. A relay makes one, by renaming Walk the Dog."""

import asyncio

import pytest

from shorewalk_client import Closed, Refused
from tests.support.puzzles import EXAMPLE, SOLUTION, park_with
from tests.support.relay import Relay
from tests.support.servers import PATIENCE
from tests.support.terminal import shorewalk

UNKNOWN = 'does not know the game "walk-the-cat"'


@pytest.fixture
async def later(server):
    async with Relay(server, lambda data: data.replace(b"walk-the-dog", b"walk-the-cat")) as relay:
        yield relay.url


@pytest.mark.parametrize("encoding", ["msgpack", "json"])
async def test_joining_is_an_error_and_the_other_rooms_go_on(later, player, encoding):
    ann = await player(later, "Ann", encoding=encoding, tokens=False)
    known = await ann.create("four-shore")
    with pytest.raises(Closed, match=UNKNOWN) as error:
        await asyncio.wait_for(ann.create("walk-the-dog"), PATIENCE)
    assert error.value.reason == "unknown-game"
    assert {summary.game for summary in await ann.rooms()} == {"four-shore", "walk-the-cat"}
    assert (await known.act("lock")).locked


async def test_a_switch_ends_the_views_and_its_records_are_left_out(server, later, player):
    anns = await (await player(server, "Ann")).create("four-shore")
    link, ben = (await anns.links()).play, await player(later, "Ben")
    bens = await ben.join(link)
    await bens.act("resign")
    await anns.act("switch", game="walk-the-dog", options={"challenge": EXAMPLE}, version=bens.version)
    with pytest.raises(Closed, match=UNKNOWN):
        await asyncio.wait_for(bens.until(lambda _: False), PATIENCE)
    for piece, at in park_with(SOLUTION).placed.items():
        await anns.put(piece, dog=at.dog, walker=at.walker)
    assert (await anns.act("switch", game="four-shore")).records == 2

    bens = await ben.join(link)
    assert [each.number for each in (await bens.records()).records] == [1]
    with pytest.raises(Refused, match=UNKNOWN):
        await bens.replay(2)


async def test_the_terminal_says_to_upgrade_and_still_lists_the_room(later):
    made = await asyncio.to_thread(shorewalk, "new", "walk-the-dog", "--name=Ann", "--server", later)
    assert made.returncode == 1 and UNKNOWN in made.stderr
    assert "Ann: walk-the-cat" in (await asyncio.to_thread(shorewalk, "rooms")).stdout
    assert "Ann: walk-the-cat" in (await asyncio.to_thread(shorewalk)).stdout
