"""One person on several devices. Each test runs on one node with SQLite, and across two nodes with Redis."""

import asyncio

import pytest

from tests.support.stored import effects_done
from tests.support.wire import play

SIGNED_OUT = 4004


async def link(old, new):
    code = (await old.ok("link-device"))["code"]
    redeemed = await new.ok("redeem", code=code.lower().replace("-", " "))
    new.player = redeemed["player"]
    return code


async def device_of(client):
    (mine,) = [each["device"] for each in (await client.ok("list-devices"))["devices"] if each["current"]]
    return mine


async def summary(client, room):
    (found,) = (await client.ok("list-rooms", room=room, views=True))["rooms"]
    return found


def names(view):
    return [member["name"] for member in view["members"]]


@pytest.mark.parametrize("use", ["move", "guest", "prefer"])
async def test_a_trial_room_is_listed_once_it_is_used(server, wire, use):
    ann, ben = await wire(server), await wire(server, "Ben")
    created = await ann.ok("create", game="four-shore", trial=True)
    room, code = created["room"], created["codes"]["play"]
    await ann.ok("join", code=code)
    await ann.act(room, "add-bot", level="beginner")
    assert (await ann.ok("list-rooms"))["rooms"] == []
    assert (await summary(ann, room))["code"] == code
    if use == "move":
        await ann.act(room, "place", cell="a")
    elif use == "guest":
        await ben.ok("join", code=code)
    else:
        await ann.act(room, "prefer")
    assert [each["room"] for each in (await ann.ok("list-rooms"))["rooms"]] == [room]


async def test_a_new_device_has_my_rooms_and_the_old_one_goes_on(nodes, wire):
    tablet, phone, ben = await wire(nodes[0]), await wire(nodes[1]), await wire(nodes[1], "Ben")
    room, _ = await tablet.host("four-shore", ben)
    await link(tablet, phone)
    assert phone.player == tablet.player
    await phone.ok("join", room=room)
    await play(room, phone, ben, "ab")
    await play(room, tablet, ben, "ab")
    later = await wire(nodes[0], token=phone.token)
    assert later.player == tablet.player
    assert (await summary(later, room))["view"]["moves"] == ["a1", "b1", "a2", "b2"]
    assert [each["current"] for each in (await later.ok("list-devices"))["devices"]] == [False, True]


async def test_a_code_works_for_one_token_and_requests_are_safe_to_repeat(nodes, wire):
    ann = await wire(nodes[0])
    code = (await ann.ok("link-device", "once"))["code"]
    racing = [await wire(node, "New") for node in (*nodes, *nodes)]
    assert (await racing[0].ok("redeem", code=code, preview=True))["name"] == "Ann"
    assert await racing[0].refused("join", code=code) == ("unknown-code", "redeem-instead")
    answers = await asyncio.gather(*(each.ask("redeem", code=code) for each in racing))
    assert sorted(answer.get("code", "ok") for answer in answers) == ["ok", *["unknown-code"] * 3]
    (winner,) = [each for each, answer in zip(racing, answers, strict=True) if "code" not in answer]
    assert (await (await wire(nodes[1], token=winner.token)).ok("redeem", code=code))["player"] == ann.player
    assert (await ann.ok("link-device", "once"))["code"] == code
    assert len((await ann.ok("list-devices"))["devices"]) == 2


async def test_two_people_are_never_merged(nodes, wire):
    ann, ben = await wire(nodes[0]), await wire(nodes[1], "Ben")
    room, codes = await ben.host()
    code = (await ann.ok("link-device"))["code"]
    assert await ben.refused("redeem", code=code) == ("not-allowed", "other-player")
    assert await ann.refused("redeem", code=codes["play"]) == ("unknown-code", "link-gone")
    assert (await summary(ben, room))["host"] == ben.player
    assert (await (await wire(nodes[1])).ok("redeem", code=code))["player"] == ann.player


async def test_a_device_of_someone_without_rooms_can_move_and_come_back(nodes, wire):
    ann, spare, ben = await wire(nodes[0]), await wire(nodes[1]), await wire(nodes[1], "Ben")
    await link(ann, spare)
    await link(ben, ann)
    assert (await wire(nodes[1], token=ann.token)).player == ben.player
    assert len((await spare.ok("list-devices"))["devices"]) == 1
    await ben.ok("sign-out", device=await device_of(ann))
    again = await wire(nodes[0], token=ann.token)
    assert again.player not in (ben.player, spare.player)
    await link(spare, again)
    assert (await wire(nodes[1], token=ann.token)).player == spare.player


@pytest.mark.parametrize("lost", ["first", "second"])
async def test_a_device_that_is_signed_out_is_closed_and_never_me_again(nodes, wire, lost):
    first, second = await wire(nodes[0]), await wire(nodes[1])
    room, _ = await first.host()
    await link(first, second)
    gone, kept = (first, second) if lost == "first" else (second, first)
    device, its_code = await device_of(gone), (await gone.ok("link-device"))["code"]
    await kept.ok("sign-out", device=device)
    assert await gone.closed() == SIGNED_OUT
    await kept.ok("sign-out", device=device)
    again = await wire(nodes[0], token=gone.token)
    assert again.player != kept.player
    assert await again.refused("join", room=room) == ("not-allowed", "not-a-member")
    assert await (await wire(nodes[0])).refused("redeem", code=its_code) == ("unknown-code", "link-gone")
    assert await again.refused("redeem", code=(await kept.ok("link-device"))["code"]) == ("not-allowed", "signed-out")
    assert await kept.refused("sign-out", device=await device_of(kept)) == ("not-allowed", "last-device")


async def test_my_name_reaches_all_my_rooms_and_outlasts_hello_and_late_copies(nodes, wire):
    ann, ben = await wire(nodes[0]), await wire(nodes[1], "Ben")
    rooms = [(await ben.host(game, ann))[0] for game in ("four-shore", "walk-the-dog")]
    await ann.ok("rename", "first", name="Granny")
    await ann.ok("rename", name=" Grandma ")
    await ann.ok("rename", "first", name="Granny")
    for room in rooms:
        await ben.view(room, lambda view: names(view) == ["Ben", "Grandma"])
    again = await wire(nodes[1], None)
    welcome = await again.ok("hello", name="Fox", token=ann.token)
    assert (welcome["name"], welcome["renamed"]) == ("Grandma", True)
    await again.ok("join", room=rooms[0])
    assert names(await again.view(rooms[0])) == ["Ben", "Grandma"]
    assert await ann.refused("rename", name="\n") == ("bad-message", "name-empty")
    versions = [push["version"] for push in ben.pushes("update", rooms[0])]
    assert versions == sorted(set(versions))


@pytest.mark.parametrize("has_rooms", [False, True])
async def test_a_seat_keeps_its_name_which_only_someone_new_takes_into_other_rooms(nodes, wire, has_rooms):
    ann, ben, stranger = await wire(nodes[0]), await wire(nodes[1], "Ben"), await wire(nodes[1], "Fox")
    await ben.ok("rename", name="Grandpa")
    room, codes = await ann.host("four-shore", ben)
    await ann.view(room, lambda view: "Grandpa" in names(view))
    if has_rooms:
        await stranger.host()
    await stranger.ok("join", code=codes["play"])
    await stranger.act(room, "claim", player=ben.player)
    assert names(await ann.act(room, "vouch", player=stranger.player, yes=True)) == ["Ann", "Grandpa"]
    await effects_done(nodes[0], room)
    welcome = await (await wire(nodes[1], None)).ok("hello", name="Fox", token=stranger.token)
    assert welcome.get("name", "Fox") == ("Fox" if has_rooms else "Grandpa")


async def test_news_reaches_a_listener_who_has_joined_nothing(nodes, wire):
    ann, ben, cy = await wire(nodes[0]), await wire(nodes[0], "Ben"), await wire(nodes[0], "Cy")
    listener = await wire(nodes[1], token=ann.token)
    await listener.ok("listen")
    room, codes = await ann.host(starts="crab")
    expected = []

    async def brings(what, doing):
        since = len(listener.heard)
        await doing
        expected.append(what)
        await listener.hears(lambda message: message == {"type": "news", "room": room, "what": what}, since)

    await brings("arrived", ben.ok("join", code=codes["play"]))
    await brings("turn", ben.act(room, "place", cell="a"))
    await brings("offer", ben.act(room, "ask", what="draw"))
    await brings("arrived", cy.ok("join", code=codes["play"]))
    await brings("claim", cy.act(room, "claim", player=ben.player))
    assert (await summary(listener, room))["waiting"] == ["turn", "offer", "claim"]
    await ann.act(room, "place", cell="a")
    await brings("over", ben.act(room, "resign"))
    assert [message.get("what") for message in listener.heard if "room" in message] == expected


async def test_my_other_device_hears_that_its_list_has_changed(nodes, wire):
    ann, ben = await wire(nodes[0]), await wire(nodes[0], "Ben")
    room, _ = await ben.host("four-shore", ann)
    home = await wire(nodes[1], token=ann.token)
    await home.ok("listen", changes=True)
    for action, fields in ("prefer", {"label": "With Ben"}), ("leave", {}):
        since = len(home.heard)
        await ann.ok("act", room=room, action={"type": action, **fields})
        await home.hears(lambda message: message == {"type": "changed", "room": room}, since)


async def test_someone_who_is_forgotten_leaves_no_name_and_no_device(nodes, wire):
    ann, phone, ben = await wire(nodes[0]), await wire(nodes[1]), await wire(nodes[1], "Ben")
    room, _ = await ben.host("four-shore", ann)
    await link(ann, phone)
    await ann.ok("forget")
    assert await ann.closed() == await phone.closed() == SIGNED_OUT
    await ben.view(room, lambda view: names(view) == ["Ben", "?"])
    for token in ann.token, phone.token:
        assert (await wire(nodes[0], token=token)).player != ann.player


async def test_a_host_deletes_records_and_pages_stay_full(nodes, wire):
    ann, ben = await wire(nodes[0]), await wire(nodes[1], "Ben")
    room, _ = await ann.host("four-shore", ben)
    for _ in range(6):
        await ann.act(room, "resign")
        await ann.act(room, "arrange")
    delete = {"type": "delete-record", "number": 5}
    assert await ben.refused("act", room=room, action=delete) == ("not-allowed", "not-host")
    for number in 5, 4, 3, 3:
        await ann.act(room, "delete-record", number=number)
    page = await ben.ok("list-records", room=room, limit=2)
    assert ([each["number"] for each in page["records"]], page["before"]) == ([6, 2], 2)
    assert (await ben.ok("list-records", room=room, limit=2, before=2))["before"] is None
    assert await ben.refused("replay", room=room, number=5) == ("not-allowed", "no-such-record")


async def test_the_limit_on_devices_and_wrong_codes(start_server, wire):
    server = start_server("--limit", "devices-per-person=2", "--limit", "wrong-codes-per-minute=2", rate_limits=True)
    ann, phone, third = [await wire(server) for _ in range(3)]
    early = (await ann.ok("link-device"))["code"]
    await link(ann, phone)
    assert await ann.refused("link-device") == ("not-allowed", "too-many-devices")
    assert await third.refused("redeem", code=early) == ("not-allowed", "too-many-devices")
    answers = [(await third.refused("redeem", code="2222-2222-2222"))[0] for _ in range(3)]
    assert answers == ["unknown-code", "unknown-code", "slow-down"]


async def test_a_person_with_no_room_expires_and_a_signed_out_token_stays_out(start_server, wire):
    server = start_server("--expire-idle", "0.4s", "--expire-unplayed", "1d")
    people = []
    for has_room in True, False:
        first, second = await wire(server), await wire(server)
        await first.ok("rename", name="Grandma")
        if has_room:
            await first.host()
        await link(first, second)
        await second.ok("sign-out", device=await device_of(first))
        people.append((first, second))
    (_, staying), (first, leaving) = people
    assert await leaving.closed() == SIGNED_OUT
    await asyncio.to_thread(server.restart)
    assert (await wire(server, token=first.token)).player != first.player
    assert (await wire(server, token=staying.token)).player == staying.player


async def test_the_list_of_devices_says_when_each_of_the_others_was_last_used(server, wire):
    old, new = await wire(server, "Ann"), await wire(server, "New")
    await link(old, new)
    now = (await old.ok("hello", name="Ann"))["now"]
    first, second = (await new.ok("list-devices"))["devices"]
    assert abs(first["used"] - now) < 60_000 and "used" not in second
    await old.ok("hello", name="Ann")
    assert (await new.ok("list-devices"))["devices"][0] == first
