import asyncio

import pytest

from shorewalk_client import Connection
from shorewalk_protocol.replies import Joined
from tests.support.wire import eventually


async def test_parting_just_as_the_connection_comes_back_is_for_good(start_server, player):
    server = start_server()
    ann, ben = await player(server, "Ann"), await player(server, "Ben")
    hers = await ann.create("four-shore")
    his = await ben.join((await hers.links()).play)

    async def part_once_back():
        async for event in his.events():
            if event == Connection(up=True):
                # The request to rejoin is on its way, and is answered after this.
                await his.part()

    await asyncio.gather(part_once_back(), asyncio.to_thread(server.restart))
    await asyncio.to_thread(server.restart)

    # A rejoin would go ahead of this request.
    await ben.rooms()
    cy = await player(server, "Cy")
    watched = await cy.join((await hers.links()).watch)
    await eventually(lambda: watched.presence.watchers == 1)
    assert watched.presence.here == (ann.player,)


@pytest.mark.parametrize("is_answered", [False, True], ids=["before the reply", "before the first update"])
async def test_a_join_that_was_given_up_does_not_stay_joined(server, player, monkeypatch, is_answered):
    ann, ben = await player(server, "Ann"), await player(server, "Ben")
    hers = await ann.create("four-shore")
    link = (await hers.links()).play
    joining = asyncio.create_task(ben.join(link))
    if is_answered:
        cancel_at(monkeypatch, ben, Joined, joining)
    else:
        await asyncio.sleep(0)
        joining.cancel()
    with pytest.raises(asyncio.CancelledError):
        await joining
    await hers.until(lambda view: len(view.members) == 2)
    await ben.rooms()
    assert await who_is_here(server, player, hers) == (ann.player,)

    his = await ben.join(link)
    await hers.place("a")
    assert (await his.until(lambda view: view.moves)).turn == "crab"


async def test_a_create_that_was_given_up_does_not_stay_joined(server, player, monkeypatch):
    ann = await player(server, "Ann")
    creating = asyncio.create_task(ann.create("four-shore"))
    cancel_at(monkeypatch, ann, Joined, creating)
    with pytest.raises(asyncio.CancelledError):
        await creating
    (summary,) = await ann.rooms()
    watched = await (await player(server, "Cy")).join(summary.code, watch=True)
    await eventually(lambda: watched.presence.watchers == 1)
    assert watched.presence.here == ()


async def test_giving_up_one_join_does_not_end_another_for_the_same_room(server, player):
    ann, ben = await player(server, "Ann"), await player(server, "Ben")
    hers = await ann.create("four-shore")
    link = (await hers.links()).play
    first, second = asyncio.create_task(ben.join(link)), asyncio.create_task(ben.join(link))
    await asyncio.sleep(0)
    first.cancel()
    his = await second
    await ben.rooms()
    assert set(await who_is_here(server, player, hers)) == {ann.player, ben.player}
    assert his.left is None


def cancel_at(monkeypatch, client, kind, task):
    """Cancel the task in the instant that such a message arrives."""
    heard = client._rooms.on_message
    monkeypatch.setattr(
        client._rooms, "on_message", lambda message: (heard(message), isinstance(message, kind) and task.cancel())
    )


async def who_is_here(server, player, room):
    watched = await (await player(server, "Cy")).join((await room.links()).watch)
    await eventually(lambda: watched.presence.watchers == 1)
    return watched.presence.here
