"""A restore does only what it says, and undoes no revocation."""

import asyncio
import io
import sqlite3
from contextlib import closing

import pytest

from shorewalk_server.operating.backup.file import BackupReader, BackupWriter, Entry
from tests.support.clubs import Club
from tests.support.servers import run_command
from tests.support.stored import backup_bytes, until_stored
from tests.support.wire import play

OVERWRITE = "--existing", "overwrite"


class Host:
    """The relative who runs the server."""

    def __init__(self, server, folder):
        self.server, self.folder = server, folder

    async def run(self, *words, store=None, fails=False):
        return await asyncio.to_thread(run_command, store or self.server.store, *words, fails=fails)

    async def back_up(self, name="rooms.backup"):
        await self.run("backup", self.folder / name)
        return self.folder / name

    async def restore(self, file, *flags, fails=False):
        self.server.kill()
        said = await self.run("restore", file, *flags, fails=fails)
        await asyncio.to_thread(self.server.start)
        return said


@pytest.fixture
def host(start_server, tmp_path):
    return Host(start_server(), tmp_path)


async def again(wire, host, *people):
    return [await wire(host.server, "Someone", token=each.token) for each in people]


async def seen(member, room):
    await member.ok("join", room=room)
    return await member.view(room)


async def delete(member, room):
    await member.ok("act", room=room, action={"type": "delete"})


async def test_a_backup_s_note_of_a_deleted_room_deletes_none(host, wire):
    ann = await wire(host.server)
    rooms = [(await ann.host())[0] for _ in range(2)]
    early = await host.back_up("early")
    await delete(ann, rooms[0])
    late = await host.back_up("late")
    await host.restore(early, *OVERWRITE)
    assert "Restored 1 room" in await host.restore(late, *OVERWRITE)
    (ann,) = await again(wire, host, ann)
    assert {each["room"] for each in (await ann.ok("list-rooms"))["rooms"]} == set(rooms)


async def test_one_room_comes_back_alone_and_the_restore_says_so_first(host, wire):
    ann, ben = await wire(host.server, "Ann"), await wire(host.server, "Ben")
    (gone, codes), (other, _), (tidied, _) = [await ann.host("four-shore", ben) for _ in range(3)]
    for room in gone, tidied:
        await play(room, ann, ben, "abababa")
    file = await host.back_up()
    await delete(ann, gone)
    await ann.act(tidied, "delete-record", number=1)
    await play(other, ann, ben, "abababa")

    said = await host.run("restore", file, "--dry-run")
    assert f"bring back 1 room that someone has deleted:\n  {gone}," in said and "roll back 2 rooms" in said
    assert "Ann (host), Ben, losing 1 record" in said and "Nothing was changed" in said
    assert "has no room" in await host.restore(file, "--room", gone, "--room", "nonsense", fails=True)

    said = await host.restore(file, "--room", f"{host.server.url}#{codes['play']}", "--room", f" {tidied.upper()}")
    assert said.index("This will bring back 1 room") < said.index("Restored 2 rooms and 2 records")
    assert other not in said and "revocations" not in said
    (ben,) = await again(wire, host, ben)
    for room in gone, tidied, other:
        assert len((await ben.ok("list-records", room=room))["records"]) == 1
    assert (await ben.ok("join", code=codes["play"]))["room"] == gone


async def test_a_person_s_revocations_hold(host, wire):
    ann, ben, cy, bot = [await wire(host.server, name) for name in ("Ann", "Benedikta", "Cy", "Robo")]
    room, _ = await ann.host("four-shore", ben, cy)
    await play(room, ann, ben, "abababa")
    phone = await wire(host.server, "New")
    await phone.ok("redeem", code=(await ann.ok("link-device"))["code"])
    await cy.ok("rename", name="Cy")
    old_code = (await bot.ok("stand"))["code"]
    file = await host.back_up()

    (tablet,) = (each["device"] for each in (await phone.ok("list-devices"))["devices"] if not each["current"])
    await phone.ok("sign-out", device=tablet)
    laptop = await wire(host.server, "New")
    await laptop.ok("redeem", code=(await phone.ok("link-device"))["code"])
    await ben.ok("forget")
    await host.run("shut-out", cy.player)
    new_code = (await bot.ok("stand", replace=True))["code"]
    host.server.kill()
    await host.run("restore", file, *OVERWRITE)
    assert b"Benedikta" not in await asyncio.to_thread(backup_bytes, host.server.store)
    await asyncio.to_thread(host.server.start)

    was_tablet, phone, laptop, was_ben = await again(wire, host, ann, phone, laptop, ben)
    assert was_tablet.player != ann.player == phone.player == laptop.player and was_ben.player != ben.player
    assert await (await wire(host.server, None)).refused("hello", name="Cy", token=cy.token) == (
        "not-allowed",
        "shut-out",
    )
    assert (await phone.refused("list-bots", code=old_code))[0] == "unknown-code"
    await phone.ok("list-bots", code=new_code)


@pytest.mark.parametrize("deleted", [False, True])
async def test_a_room_s_revocations_hold(host, wire, deleted):
    lost, ben, cy, found = [await wire(host.server, name) for name in ("Ann", "Ben", "Cy", "Someone")]
    room, old = await lost.host("four-shore", ben, cy)
    await play(room, lost, ben, "abababa")
    file = await host.back_up()

    await found.ok("join", code=old["recovery"])
    await found.act(room, "remove", player=cy.player)
    await found.act(room, "replace-codes", recovery=True)
    new = await found.ok("invite", room=room)
    # The room remembers why only its last few left.
    for _ in range(17):
        guest = await wire(host.server, "Guest")
        await guest.ok("join", code=new["codes"]["play"])
        await guest.ok("act", room=room, action={"type": "leave"})
    if deleted:
        await delete(found, room)
    for _ in range(2):
        await host.restore(file, "--room", room)

    lost, ben, cy, found = await again(wire, host, lost, ben, cy, found)
    for outsider in lost, cy:
        assert (await outsider.refused("join", room=room))[1] == "not-a-member"
        for code in old.values():
            assert (await outsider.refused("join", code=code))[0] == "unknown-code"
    view = await seen(found, room)
    assert (view["host"], view["score"]["wins"]) == (found.player, {found.player: 1})
    assert {each["player"]: each["seat"] for each in view["members"]} == {found.player: "starfish", ben.player: "crab"}
    assert (await found.ok("invite", room=room))["codes"] == new["codes"]
    await ben.ok("join", code=old["play"])


async def test_a_room_with_a_revocation_leaves_its_note_when_it_expires(start_server, wire, tmp_path):
    host = Host(start_server("--expire-idle", "2s"), tmp_path)
    ann, ben = await wire(host.server, "Ann"), await wire(host.server, "Ben")
    room, _ = await ann.host("four-shore", ben)
    await play(room, ann, ben, "abababa")
    file = await host.back_up()
    await ann.act(room, "remove", player=ben.player)
    await until_stored(host.server.store, room, lambda stored: stored.deleted)
    with closing(sqlite3.connect(host.server.store)) as db:
        assert db.execute("SELECT * FROM records").fetchall() == []
    await host.restore(file, "--room", room)
    (ben,) = await again(wire, host, ben)
    assert (await ben.refused("join", room=room))[1] == "not-a-member"


async def test_a_new_store_says_what_it_cannot_know_and_has_a_new_owner_s_link(host, wire, start_server, tmp_path):
    ann, link = await wire(host.server), await host.run("owner")
    await ann.ok("redeem", code=link.partition("#")[2])
    room, codes = await ann.host()
    early = await host.back_up("early")
    await ann.act(room, "replace-codes")
    late = await host.back_up("late")
    assert "revocations" not in await host.restore(early, *OVERWRITE)
    assert await host.run("owner") == link

    new = tmp_path / "new.sqlite"
    said = await host.run("restore", early, store=new)
    assert "revocations since 20" in said and "new owner's link" in said and "#" not in said
    assert await host.run("owner", store=new) != link
    # A later backup knows more than the store does.
    await host.run("restore", late, *OVERWRITE, store=new)
    ann = await wire(start_server(store=new), token=ann.token)
    assert (await ann.refused("owner-status"))[1] == "not-owner"
    assert (await ann.refused("redeem", code=link.partition("#")[2]))[0] == "unknown-code"
    assert (await ann.ok("invite", room=room))["codes"]["play"] != codes["play"]


def mixed(early, late, id):
    """A backup that read one document early, and all the others late."""
    file, readers = io.BytesIO(), [BackupReader(io.BytesIO(each.read_bytes())) for each in (early, late)]
    writer = BackupWriter(file, readers[1].start)
    for reader in readers:
        for saved in reader.documents():
            if (saved.id == id) == (reader is readers[0]):
                with closing(Entry(saved.id, saved.document)) as entry:
                    entry.add_older(list(saved.records)[::-1])
                    writer.add(entry)
    writer.finish()
    late.write_bytes(file.getvalue())
    return late


async def test_a_table_that_was_saved_before_its_club_is_closed_with_its_result(host, wire):
    club = await Club.of(wire, host.server, "Ann", "Ben", "Cy")
    (table,) = await club.start("round-robin")
    starfish, crab = await club.seated(table)
    await play(table["room"], starfish, crab, "ab")
    early = await host.back_up("early")
    await play(table["room"], starfish, crab, "ababa")
    await club.round(2)
    await host.restore(mixed(early, await host.back_up("late"), table["room"]), *OVERWRITE)

    (starfish,) = await again(wire, host, starfish)
    await starfish.ok("join", room=table["room"])
    view = await starfish.view(table["room"], lambda view: view["club"].get("closed"))
    assert (view["phase"], view["result"]) == ("over", {"winner": "starfish", "reason": "line"})
    assert table["room"] not in [each["room"] for each in (await starfish.ok("list-rooms"))["rooms"]]


async def test_a_club_comes_back_with_its_tables_and_closes_those_that_it_does_not_know(host, wire):
    club = await Club.of(wire, host.server, "Ann", "Ben", "Cy")
    ann, ben, cy = club.pupils
    kept = await club.challenge(ann, ben)
    await club.challenge(ben, cy)
    file = await host.back_up()
    later = await club.challenge(ann, ben, game="walk-the-dog", options={"number": 1})
    await club.act("remove", player=cy.player)
    assert "Restore that" in await host.restore(file, "--room", kept, fails=True)
    assert "Restored 3 rooms" in await host.restore(file, "--room", club.id)
    await until_stored(host.server.store, later, lambda room: room.club.shown.closed)

    teacher, ann, cy = await again(wire, host, club.host, ann, cy)
    await teacher.ok("join", room=club.id)
    await teacher.view(club.id, lambda view: [each["room"] for each in view["tables"]] == [kept])
    await until_stored(host.server.store, kept, lambda room: room.club.sequence > 0)
    await delete(teacher, club.id)
    await until_stored(host.server.store, kept, lambda room: room.deleted)
    await host.restore(file, "--room", club.id)
    (ann,) = await again(wire, host, ann)
    assert (await seen(ann, kept))["phase"] == "playing"
