"""An act with its write held back so that things can happen meanwhile."""

import asyncio

import pytest

from shorewalk_server.rooms.kind import ROOMS
from shorewalk_server.stores.interface import Unavailable
from tests.support.hubs import in_memory
from tests.support.raw import CLOSE, Raw, frame, request
from tests.support.wire import eventually


@pytest.fixture
async def table(local_server):
    """Ann, who is on turn, the room, and the writes that are held back."""
    with await Raw.websocket(local_server, "Ann") as ann, await Raw.websocket(local_server, "Ben") as ben:
        created = await ann.ask("create", game="four-shore")
        for each in ann, ben:
            await each.ask("join", code=created["codes"]["play"])
        store, held = local_server.context.service.hub.store, []
        swap_then = store.swap_then

        def hold_the_first(write, then):
            if write.id == created["room"]:
                store.swap_then = swap_then
                held.append((lambda: swap_then(write, then), then, write))
            else:
                # A server that has just started may still be writing its settings.
                swap_then(write, then)

        store.swap_then = hold_the_first
        yield ann, ben, created["room"], held


def place(room, cell, id="move"):
    return request("act", id, room=room, action={"type": "place", "cell": cell})


async def started(held):
    """How to let the write through, how to give it an outcome without the store, and the write itself."""
    await eventually(lambda: held, "a write")
    return held.pop()


async def replies(raw, count):
    found = []
    while len(found) < count:
        if "id" in (message := await raw.message()):
            found.append(message)
    return found


async def stored_moves(local_server, room):
    return list((await local_server.context.service.hub.runner.read(ROOMS, room)).table.moves)


async def test_nothing_is_said_before_the_write_and_later_requests_wait_their_turn(local_server, table):
    ann, _, room, held = table
    ann.send(place(room, "a"))
    write, *_ = await started(held)
    ann.send(place(room, "a") + place(room, "b", "early") + request("ping", "first"))
    assert [reply["id"] for reply in await replies(ann, 1)] == ["first"]
    write()
    done, again, early = await replies(ann, 3)
    assert done == again == {"type": "done", "id": "move", "version": 4}
    assert (early["id"], early["code"]) == ("early", "not-your-turn")
    assert len(await stored_moves(local_server, room)) == 1


async def test_another_player_s_act_waits_for_the_write_before_it(local_server, table):
    ann, ben, room, held = table
    ann.send(place(room, "a"))
    write, *_ = await started(held)
    ben.send(place(room, "b"))
    await ben.ask("ping")
    write()
    assert [(await replies(each, 1))[0]["version"] for each in (ann, ben)] == [4, 5]


async def test_an_act_that_loses_the_swap_is_tried_again_ahead_of_those_behind_it(local_server, table):
    ann, _, room, held = table
    ann.send(place(room, "a"))
    _, tell, _ = await started(held)
    ann.send(request("act", "next", room=room, action={"type": "resign"}))
    await ann.ask("ping")
    tell(False)
    assert [(reply["id"], reply["version"]) for reply in await replies(ann, 2)] == [("move", 4), ("next", 5)]


@pytest.mark.parametrize("landed", [False, True])
async def test_an_act_whose_write_fails_is_played_once_when_it_is_sent_again(local_server, table, landed):
    ann, _, room, held = table
    store = local_server.context.service.hub.store
    ann.send(place(room, "a"))
    _, tell, write = await started(held)
    assert not landed or await store.swap(write)
    tell(Unavailable("no answer"))
    assert (await replies(ann, 1))[0]["code"] == "unavailable"
    ann.send(place(room, "a"))
    assert (await replies(ann, 1))[0]["version"] == 4
    assert len(await stored_moves(local_server, room)) == 1


async def test_an_act_whose_receipt_is_missing_is_answered_and_holds_nothing_up(local_server, table, monkeypatch):
    ann, ben, room, _ = table
    monkeypatch.setattr(ROOMS, "step", lambda *arguments: None)
    ann.send(place(room, "a") + request("part", "next", room=room))
    fault, parted = await asyncio.wait_for(replies(ann, 2), 10)
    assert (fault["reason"], parted["id"]) == ("server-fault", "next")
    ben.drop()
    await eventually(lambda: not in_memory(local_server.context.service.hub), "the room to leave memory")


async def test_an_act_that_comes_with_the_goodbye_is_stored_and_shown(local_server, table):
    ann, ben, room, held = table
    ann.send(place(room, "a") + frame(CLOSE))
    write, *_ = await started(held)
    await ann.close_code()
    write()
    while (await ben.message()).get("version") != 4:
        pass
    ben.drop()
    await eventually(lambda: not in_memory(local_server.context.service.hub), "the room to leave memory")


async def test_a_server_that_stops_answers_the_act_that_it_has_begun(local_server, table):
    ann, ben, room, held = table
    ann.send(place(room, "a"))
    write, *_ = await started(held)
    stopping = asyncio.ensure_future(local_server.stop(0))
    await ben.close_code()
    write()
    assert (await replies(ann, 1))[0]["version"] == 4
    await ann.close_code()
    ann.drop()
    ben.drop()
    await stopping


async def test_a_rename_that_is_sent_again_is_answered_only_once_the_rooms_have_it(local_server):
    hub = local_server.context.service.hub
    update_rooms = hub.people.update_rooms

    async def store_away(*_):
        raise Unavailable("away")

    with await Raw.websocket(local_server, "Ann") as ann:
        created = await ann.ask("create", game="four-shore")
        await ann.ask("join", code=created["codes"]["play"])
        hub.people.update_rooms = store_away
        assert (await ann.ask("rename", id="once", name="Gran"))["code"] == "unavailable"
        hub.people.update_rooms = update_rooms
        assert (await ann.ask("rename", id="once", name="Gran"))["type"] == "ok"
        assert [each.name for each in (await hub.runner.read(ROOMS, created["room"])).joined] == ["Gran"]
