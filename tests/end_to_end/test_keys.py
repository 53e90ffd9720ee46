"""A key, the owner's link for a person, and a class's cards. On one node with SQLite, and across two with Redis."""

import asyncio
import json

import pytest

from tests.support.servers import restore_over, run_command
from tests.support.stored import backup_bytes
from tests.support.wire import play

from .test_people import SIGNED_OUT, device_of, link

GONE = "unknown-code", "link-gone"


async def by_key(wire, server, code):
    device = await wire(server, "Tablet")
    device.player = (await device.ok("redeem", code=code))["player"]
    return device


async def make_key(client, **fields):
    return (await client.ok("make-key", **fields))["code"]


async def command(server, *words, **settings):
    return await asyncio.to_thread(run_command, server.store, *words, **settings)


async def test_a_key_brings_everything_back_any_number_of_times_until_it_is_replaced(nodes, wire):
    one, other = nodes
    ann, ben = await wire(one, "Ann"), await wire(one, "Ben")
    room, _ = await ann.host("four-shore", ben)
    await play(room, ann, ben, "abababa")
    await ann.ok("choose-animal", animal="🐢")
    key = await make_key(ann, id="first")
    assert await make_key(await wire(other, "Ann", token=ann.token), id="first") == key
    for typed in key, key.lower().replace("-", " "):
        tablet = await wire(other, "Tablet")
        redeemed = await tablet.ok("redeem", code=typed)
        assert [redeemed[field] for field in ("player", "name", "kind", "animal")] == [ann.player, "Ann", "key", "🐢"]
        await tablet.ok("join", room=room)
        assert (await tablet.view(room))["score"]["wins"] == {ann.player: 1}
    assert await ben.refused("redeem", code=key) == ("not-allowed", "other-player")

    newer = await make_key(tablet)
    assert await make_key(ann, id="first") == key, "a late copy gets its reply, and brings no old key back"
    assert await (await wire(one)).refused("redeem", code=key) == GONE
    assert (await by_key(wire, one, newer)).player == ann.player
    held = await asyncio.to_thread(backup_bytes, one.store)
    assert not any(code.encode() in held or code in one.output + other.output for code in (key, newer))


async def test_signing_a_device_out_ends_the_key_that_it_made_unless_it_takes_itself_off(nodes, wire):
    one, other = nodes
    ann, phone = await wire(one), await wire(other)
    await link(ann, phone)
    key = await make_key(phone)
    assert [each.get("made_key", False) for each in (await ann.ok("list-devices"))["devices"]] == [False, True]
    await ann.ok("sign-out", device=await device_of(phone))
    assert await (await wire(other)).refused("redeem", code=key) == GONE

    assert await ann.refused("sign-out", device=await device_of(ann)) == ("not-allowed", "last-device")
    key = await make_key(ann)
    await ann.ok("sign-out", device=await device_of(ann))
    assert await ann.closed() == SIGNED_OUT
    assert (await wire(other, token=ann.token)).player != ann.player
    assert (await by_key(wire, other, key)).player == ann.player


async def test_devices_by_key_make_room_and_use_up_no_sign_outs(start_server, wire):
    server = start_server("--limit", "devices-per-person=2")
    ann = await wire(server)
    key = await make_key(ann)
    first, second = await by_key(wire, server, key), await by_key(wire, server, key)
    assert await first.closed() == SIGNED_OUT
    await second.ok("sign-out", device=await device_of(second))
    for _ in range(101):
        tablet = await by_key(wire, server, key)
        await ann.ok("sign-out", device=await device_of(tablet))
    await link(ann, await wire(server))
    assert await (await wire(server)).refused("redeem", code=key) == ("not-allowed", "too-many-devices")


async def test_a_late_copy_of_a_redeem_brings_no_device_back(server, wire):
    ann, tablet = await wire(server), await wire(server)
    key = await make_key(ann)
    await tablet.ok("redeem", "once", code=key)
    await ann.ok("sign-out", device=await device_of(tablet))
    tablet = await wire(server, token=tablet.token)
    assert await tablet.refused("redeem", "once", code=key) == ("not-allowed", "signed-out")
    assert (await tablet.ok("redeem", code=key))["player"] == ann.player


async def test_a_guessed_key_counts_as_a_wrong_code(start_server, wire):
    ann = await wire(start_server("--limit", "wrong-codes-per-minute=2", rate_limits=True))
    old, key = await make_key(ann), await make_key(ann)
    assert [(await ann.refused("redeem", code=code))[0] for code in (old, old, key)] == [GONE[0], GONE[0], "slow-down"]


async def test_a_key_is_in_a_backup_and_a_restore_brings_back_no_old_key_or_device(start_server, wire, tmp_path):
    server = start_server()
    ann = await wire(server)
    old = await make_key(ann)
    tablet = await by_key(wire, server, old)
    await command(server, "backup", tmp_path / "b.backup")
    await ann.ok("sign-out", device=await device_of(tablet))
    new = await make_key(ann)
    await asyncio.to_thread(restore_over, server, tmp_path / "b.backup")
    assert (await wire(server, token=tablet.token)).player != ann.player
    assert await (await wire(server)).refused("redeem", code=old) == GONE
    assert (await by_key(wire, server, new)).player == ann.player

    await asyncio.to_thread(run_command, tmp_path / "new.sqlite", "restore", tmp_path / "b.backup")
    assert (await by_key(wire, start_server(store=tmp_path / "new.sqlite"), old)).player == ann.player


@pytest.mark.long
async def test_the_owner_lists_people_and_gives_one_back_with_her_invitation(start_server, wire):
    server = start_server("--private")
    ann, ben, gone = await wire(server, "Ann"), await wire(server, "Ben"), await wire(server, "Gone")
    await ann.ok("redeem", code=(await command(server, "invite")).strip().partition("#")[2])
    room, _ = await ann.host("four-shore", ben, gone)
    await gone.ok("forget")
    people = json.loads(await command(server, "people", "--json"))
    assert [(each["player"], each["name"]) for each in people] == [(ann.player, "Ann"), (ben.player, "Ben")]
    assert f"{ann.player}  Ann, 1 room" in await command(server, "people")
    for nobody in gone.player, "nobody", f"invited:{ann.player}":
        assert "No player has the id" in await command(server, "device-link", nobody, fails=True)

    code = (await command(server, "device-link", ann.player.upper())).splitlines()[-1].partition("#")[2]
    tablet = await by_key(wire, server, code)
    assert [each["room"] for each in (await tablet.ok("list-rooms"))["rooms"]] == [room]
    await tablet.ok("create", game="four-shore")
    assert await (await wire(server)).refused("redeem", code=code) == GONE
    # The device that she lost can be signed out once it shows itself.
    lost = await wire(server, token=ann.token)
    await tablet.ok("sign-out", device=await device_of(lost))
    assert await lost.closed() == SIGNED_OUT


async def a_class(wire, server, *names):
    teacher = await wire(server, "Teacher")
    club, codes = await teacher.host("club")
    return teacher, club, codes, (await teacher.ok("add-members", "list", room=club, names=names))["members"]


async def test_thirty_pupils_come_to_four_lessons_on_wiped_tablets(nodes, wire):
    one, other = nodes
    names = ["Sam", " Sam ", *(f"Pupil {number}" for number in range(28))]
    teacher, club, _, cards = await a_class(wire, one, *names)
    assert [(card["name"], card.get("shown")) for card in cards[:2]] == [("Sam", None), ("Sam", "Sam 2")]
    assert (await teacher.ok("add-members", "list", room=club, names=names))["members"] == cards

    async def attend(card):
        tablet = await by_key(wire, other, card["code"])
        joined = await tablet.ok("join", room=club)
        assert (tablet.player, joined["member"], joined.get("newcomer")) == (card["player"], True, None)
        await tablet.drop()

    for _ in range(4):
        await asyncio.gather(*map(attend, cards))
    members = (await teacher.act(club, "lock"))["members"]
    assert [member["name"] for member in members] == ["Teacher", *(name.strip() for name in names)]


@pytest.mark.parametrize(
    ("names", "reason", "named"),
    [(["Mia", "\u200b"], "name-empty", "Name 2"), (["Mia"] * 99, "room-full", "room for 98")],
)
async def test_a_list_that_cannot_be_added_adds_nobody(start_server, wire, names, reason, named):
    teacher, club, *_ = await a_class(wire, server := start_server(rate_limits=True), "Leo")
    refusal = await teacher.ask("add-members", room=club, names=names)
    assert refusal["reason"] == reason and named in refusal["message"]
    assert len(json.loads(await command(server, "people", "--json"))) == 2


async def test_a_lost_card_is_replaced_and_its_devices_are_signed_out(nodes, wire):
    one, other = nodes
    teacher, club, _, (card,) = await a_class(wire, one, "Mia")
    found, linked = await by_key(wire, other, card["code"]), await wire(other)
    await link(found, linked)
    await linked.ok("sign-out", device=await device_of(found))
    found = await by_key(wire, other, card["code"])
    new = (await teacher.ok("member-key", "again", room=club, player=card["player"]))["code"]
    assert await found.closed() == await linked.closed() == SIGNED_OUT
    assert await (await wire(other)).refused("redeem", code=card["code"]) == GONE
    mia = await by_key(wire, other, new)
    assert (await teacher.ok("member-key", "again", room=club, player=card["player"]))["code"] == new
    await mia.ok("join", room=club)


async def test_a_host_can_hand_out_only_a_present_pupil_of_their_own_making(start_server, wire):
    server = start_server("--private")
    teacher, ben = await wire(server, "Teacher"), await wire(server, "Ben")
    await teacher.ok("redeem", code=server.owner_link.partition("#")[2])
    (club, _), (other_club, other_codes) = await teacher.host("club", ben), await teacher.host("club")
    cards = (await teacher.ok("add-members", room=club, names=["Own key", "Owner", "Left", "Visitor"]))["members"]
    own_key, owner, left, visitor = [await by_key(wire, server, card["code"]) for card in cards]
    await make_key(own_key)
    await owner.ok("redeem", code=server.owner_link.partition("#")[2])
    await left.ok("act", room=club, action={"type": "leave"})
    await visitor.ok("join", code=other_codes["play"])
    for room, pupil, reason in [
        (club, ben, "not-a-card"),
        (club, own_key, "not-a-card"),
        (club, owner, "is-owner"),
        (club, left, "no-such-member"),
        (other_club, visitor, "not-a-card"),
    ]:
        assert await teacher.refused("member-key", room=room, player=pupil.player) == ("not-allowed", reason)

    # Whoever takes a pupil's place in the club has not become a pupil that the club made.
    await ben.ok("act", room=club, action={"type": "claim", "player": visitor.player})
    await teacher.act(club, "vouch", player=ben.player, yes=True)
    assert await teacher.refused("member-key", room=club, player=ben.player) == ("not-allowed", "not-a-card")


async def test_removing_a_stray_member_ends_all_that_they_know_and_leaves_the_wall_on(nodes, wire):
    one, other = nodes
    teacher, club, codes, _ = await a_class(wire, one, "Mia")
    stray, wall, friend = [await wire(other, name) for name in ("Stray", "Wall", "Friend")]
    await stray.ok("join", code=codes["play"])
    known = (await stray.ok("invite", room=club))["codes"]
    await wall.ok("join", code=codes["watch"])
    await friend.ok("join", code=known["watch"])
    await teacher.act(club, "remove", player=stray.player)
    assert (await friend.latest("left", club))["reason"] == "codes-replaced"
    await wall.view(club, lambda view: len(view["members"]) == 2)
    await (await wire(other, "Wall, reloaded")).ok("join", code=codes["watch"])
    for code in *known.values(), codes["watch"]:
        assert (await stray.refused("join", code=code))[0] == "unknown-code"
    await teacher.act(club, "replace-codes")
    assert (await wall.latest("left", club))["reason"] == "codes-replaced"
