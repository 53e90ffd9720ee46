"""After "Forget me", the name is nowhere in the store."""

import asyncio
import shutil
from pathlib import Path

import pytest

from shorewalk_protocol.walk_the_dog import BOOKLET, Challenge, solutions
from tests.compatibility.kept import SAMPLES, read_json
from tests.support.clubs import Club
from tests.support.redis_server import RedisProcess
from tests.support.servers import run_command
from tests.support.stored import backup_bytes, until_no_backup_holds
from tests.support.wire import eventually, play


@pytest.fixture(params=["sqlite", "redis"])
def place(request, tmp_path):
    if request.param == "sqlite":
        yield tmp_path / "rooms.sqlite"
    else:
        with RedisProcess(tmp_path) as redis:
            yield redis.patient_url


async def names_in_records(member, room):
    records = [each["record"] for each in (await member.ok("list-records", room=room))["records"]]
    return [each.get("solvers") or [each["starfish"], each["crab"]] for each in reversed(records)]


async def test_the_name_goes_from_records_a_club_that_she_left_and_its_closed_tables(start_server, wire, place):
    server = start_server(store=place)
    club = await Club.of(wire, server, "Philippa", "Ben")
    philippa, ben = club.pupils
    await club.act("rename-member", player=philippa.player, name="Pippa Longname")
    for _ in range(2):
        await club.play(*await club.start("round-robin"))
        await club.view(lambda view: view["tournament"]["over"])
    await philippa.ok("act", room=club.id, action={"type": "leave"})

    game, _ = await ben.host("four-shore", philippa)
    await play(game, ben, philippa, "abababa")
    await philippa.ok("rename", name="Philomena")
    park, _ = await ben.host("walk-the-dog", philippa, number=1)
    for piece, at in solutions(Challenge.parse(BOOKLET[1][1]))[0].placed.items():
        await (philippa if piece == "red" else ben).act(park, "put", piece=piece, walker=at.walker, dog=at.dog)
    await philippa.ok("act", room=park, action={"type": "leave"})
    await philippa.act(game, "prefer", label="Philomena's")
    assert b"Philippa" in await asyncio.to_thread(backup_bytes, place)

    await philippa.ok("forget")
    held = await until_no_backup_holds(place, "Philippa", "Pippa", "Philomena")
    assert b"Ben" in held
    assert await names_in_records(ben, game) == [["Ben", "?"]]
    assert await names_in_records(ben, park) == [["Ben", "?"]]
    assert [sorted(names) for names in await names_in_records(ben, club.id)] == [["?", "Ben"]] * 2
    assert "Ben" in (await ben.ok("get-results", room=club.id, tournament=1))["csv"]
    if isinstance(place, Path):
        files = list(place.parent.glob("rooms.sqlite*"))
        await eventually(lambda: not any(b"Pippa" in file.read_bytes() for file in files), "the file to lose it")


async def test_a_namesake_and_imported_text_keep_the_name(server, wire):
    sam, other = await wire(server, "Sam"), await wire(server, "Sam")
    room, _ = await other.host("four-shore", sam)
    await play(room, other, sam, "abababa")
    await other.act(room, "import", text=(await other.ok("replay", room=room, number=1))["text"])
    await sam.ok("forget")
    async with asyncio.timeout(30):
        while (names := await names_in_records(other, room))[0] != ["Sam", "?"]:
            pass
    assert names[1] == ["Sam", "Sam 2"]


async def test_the_games_of_a_place_that_she_took_back_are_hers(start_server, wire):
    server = start_server()
    lost, ben, found = [await wire(server, name) for name in ("Philippa", "Ben", "Someone")]
    room, codes = await lost.host("four-shore", ben)
    await play(room, lost, ben, "abababa")
    await found.ok("join", code=codes["recovery"])
    await found.ok("forget")
    await until_no_backup_holds(server.store, "Philippa")


async def test_calling_oneself_a_question_mark_is_not_being_forgotten(server, wire):
    ann, ben = await wire(server, "Ann"), await wire(server, "Ben")
    room, _ = await ann.host("four-shore", ben)
    await play(room, ann, ben, "abababa")
    await ben.ok("rename", name="?")
    await ben.ok("rename", name="Benny")
    assert await names_in_records(ann, room) == [["Ann", "Ben"]]
    assert (await ann.view(room, lambda view: view["members"][1]["name"] == "Benny"))["records"] == 1


async def test_in_a_release_s_records_it_goes_by_the_name(start_server, wire, tmp_path):
    sample = SAMPLES / "003"
    path = shutil.copyfile(sample / "rooms.sqlite", tmp_path / "old.sqlite")
    tokens = {each["name"]: each["token"] for each in read_json(sample / "players.json")["players"]}
    assert b"Fay" in await asyncio.to_thread(backup_bytes, path)
    server = start_server(store=path)
    # She was forgotten under that release, which left her name in her club.
    await until_no_backup_holds(path, "Fay")

    await (await wire(server, "Cy", token=tokens["Cy"])).ok("forget")
    held = await until_no_backup_holds(path, "Cyril")
    ann, (room,) = await wire(server, "Oma Zoë", token=tokens["Oma Zoë"]), _rooms_with_an_import(sample)
    async with asyncio.timeout(30):
        while await names_in_records(ann, room) != [["Oma Zoë", "?"], ["Oma Zoë", "Cy"]]:
            pass
    assert "はると".encode() in held

    # A backup from before brings neither back.
    server.kill()
    await asyncio.to_thread(run_command, path, "restore", sample / "rooms.backup", "--existing", "overwrite")
    held = await asyncio.to_thread(backup_bytes, path)
    assert (b"Fay" in held, b"Cyril" in held, held.count(b"\xa2Cy")) == (False, False, 1)


def _rooms_with_an_import(sample):
    for turn in read_json(sample / "conversation.json"):
        if any(each["record"]["finished"] % 60_000 == 0 for each in turn["reply"].get("records", ())):
            yield turn["request"]["room"]
