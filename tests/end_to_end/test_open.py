"""`open` says what a code is, and changes nothing."""

import pytest

from shorewalk_protocol import Refused
from tests.support.servers import run_command

WRONG = "2222-2222-2222"


async def opened(client, code):
    reply = await client.ok("open", code=code)
    return reply["kind"], reply.get("room"), reply.get("member", False)


async def test_a_room_s_codes_say_their_room_and_who_is_in_it_and_let_nobody_in(server, wire):
    ann, ben = await wire(server), await wire(server, "Ben")
    room, codes = await ann.host()
    version = (await ann.latest("update", room))["version"]
    for kind in "play", "watch", "recovery":
        assert await opened(ann, codes[kind]) == (kind, room, True)
        assert await opened(ben, codes[kind].lower().replace("-", " ")) == (kind, room, False)

    assert (await ben.ok("list-rooms"))["rooms"] == []
    assert (await ann.ok("act", room=room, action={"type": "lock"}))["version"] == version + 1
    assert await opened(ben, codes["play"]) == ("play", room, False)
    assert not ben.pushes("update", room)
    await ben.ok("join", code=codes["recovery"])
    assert await opened(ben, codes["play"]) == ("play", room, True)


async def test_a_replaced_code_and_a_deleted_room_s_are_refused_as_by_join(server, wire):
    ann, ben = await wire(server), await wire(server, "Ben")
    room, old = await ann.host()
    await ann.act(room, "replace-codes")
    assert await ben.refused("open", code=old["play"]) == ("unknown-code", "code-replaced")
    new = (await ann.ok("invite", room=room))["codes"]
    await ann.ok("act", room=room, action={"type": "delete"})
    for code in *old.values(), *new.values(), WRONG, "not a code":
        assert await ben.refused("open", code=code) == await ben.refused("join", code=code)


async def test_the_codes_that_are_no_room_s_are_not_used_up(start_server, wire):
    server = start_server("--private")
    ann, ben, bot = await wire(server), await wire(server, "Ben"), await wire(server, "Robo")
    codes = {
        "device": (await ann.ok("link-device"))["code"],
        "invitation": run_command(server.store, "invite", "--people", "1").strip().partition("#")[2],
        "owner": server.owner_link.partition("#")[2],
        "key": (await bot.ok("make-key"))["code"],
        "bot": (await bot.ok("stand"))["code"],
    }
    for kind, code in codes.items():
        assert await opened(ben, code) == (kind, None, False)
    again = await wire(server, "Ben", token=ben.token)
    assert again.player == ben.player and again.heard[0]["uninvited"] and "owner" not in again.heard[0]

    for kind, reason in ("device", "link-gone"), ("invitation", "invitation-gone"):
        await (await wire(server, "Cy")).ok("redeem", code=codes[kind])
        assert await ben.refused("open", code=codes[kind]) == ("unknown-code", reason)


async def test_wrong_codes_count_against_the_same_limit_as_join_s_and_right_ones_do_not(start_server, wire):
    ann = await wire(start_server("--limit", "wrong-codes-per-minute=4", rate_limits=True))
    _, codes = await ann.host()
    for code in [*codes.values(), (await ann.ok("link-device"))["code"], (await ann.ok("stand"))["code"]] * 2:
        await ann.ok("open", code=code)
    # The first two are one guess.
    for request in "open", "join", "join", "open", "open":
        assert await ann.refused(request, code=WRONG) == ("unknown-code", None)
    for request in "open", "join":
        assert await ann.refused(request, code=codes["play"]) == ("slow-down", "too-many-codes")


async def test_the_library_opens_a_link_as_it_is_pasted(server, player):
    ann, ben = await player(server), await player(server, "Ben")
    room = await ann.create("four-shore")
    found = await ben.open(f"Come and play: {(await room.links()).play}.")
    assert (found.kind, found.room, found.member) == ("play", room.id, False)
    assert (await ben.open(await ann.device_link())).kind == "device"
    with pytest.raises(Refused) as refusal:
        await ben.open(WRONG)
    assert refusal.value.code == "unknown-code"
