"""A store that cannot be trusted is refused by name, and left byte for byte as it was."""

import asyncio
import random
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import msgpack
import pytest

from shorewalk_client import connect
from shorewalk_server.runtime.documents.kind import Unreadable
from shorewalk_server.stores import open_store
from shorewalk_server.stores.interface import CannotOpen, ids_of_kind
from shorewalk_server.stores.sqlite import connect as sqlite_connect
from shorewalk_server.stores.sqlite import expiry
from shorewalk_server.stores.sqlite.migrations import FORMAT
from tests.support.redis_server import RedisProcess
from tests.support.servers import BIN, PATIENCE, ServerProcess, clean_environment
from tests.support.wire import eventually

PAGE = 4096


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    """A store as a stopped server left it, and as a killed one did."""

    async def fill(server):
        async with connect(server.url, name="Ann", tokens=False) as ann:
            for _ in range(30):
                await ann.create("four-shore")

    stopped, killed = tmp_path_factory.mktemp("stopped"), tmp_path_factory.mktemp("killed")
    with ServerProcess(stopped / "rooms.sqlite") as server:
        asyncio.run(fill(server))
        shutil.copytree(stopped, killed, dirs_exist_ok=True)
        server.stop()
    return {"stopped": stopped, "killed": killed}


def copy_of(folder, tmp_path):
    return shutil.copytree(folder, tmp_path / "store", dirs_exist_ok=True) / "rooms.sqlite"


def data_of(store):
    """The file and its log. The lock and the shared memory beside them hold no data."""
    return [path.read_bytes() if path.exists() else b"" for path in (store, Path(f"{store}-wal"))]


def sql(store, script):
    with closing(sqlite3.connect(store, isolation_level=None)) as db:
        db.executescript(script)


def overwrite(store, at, data):
    with store.open("r+b") as file:
        file.seek(at)
        file.write(data)


def page_of(store, name):
    with closing(sqlite3.connect(store)) as db:
        return (db.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", (name,)).fetchone()[0] - 1) * PAGE


def another_programs(store):
    store.unlink()
    sql(store, "PRAGMA journal_mode = WAL; CREATE TABLE rooms (name); INSERT INTO rooms VALUES ('kitchen');")


def newer_in_its_log(store):
    """A newer release upgraded it, and was killed before the log was written back."""
    with closing(sqlite3.connect(store, isolation_level=None)) as db:
        db.execute(f"PRAGMA user_version = {FORMAT + 1}")
        data = data_of(store)
    store.write_bytes(data[0])
    Path(f"{store}-wal").write_bytes(data[1])


def damage_an_index(store):
    at = page_of(store, "sqlite_autoindex_documents_1")
    overwrite(store, at + PAGE - 6, b"!")


FOREIGN, DAMAGED, NEWER = "is not a Shorewalk store", "is damaged", "comes from a newer Shorewalk"
HARMS = {
    "a letter": ("stopped", lambda store: store.write_text("Dear Ann,\n" * 500), FOREIGN),
    "one byte": ("stopped", lambda store: store.write_text("\n"), FOREIGN),
    "another program's database": ("stopped", another_programs, FOREIGN),
    "newer": ("stopped", lambda store: sql(store, f"PRAGMA user_version = {FORMAT + 1}"), NEWER),
    "newer in its log": ("stopped", newer_in_its_log, NEWER),
    "no format": ("stopped", lambda store: sql(store, "PRAGMA user_version = 0"), DAMAGED),
    "cut short": ("stopped", lambda store: store.write_bytes(store.read_bytes()[: 5 * PAGE + 7]), DAMAGED),
    "emptied, with a log": ("killed", lambda store: store.write_bytes(b""), DAMAGED),
    "a page of zeros": ("stopped", lambda store: overwrite(store, page_of(store, "unique_keys"), bytes(PAGE)), DAMAGED),
    "a damaged index": ("stopped", damage_an_index, DAMAGED),
    "a table gone": ("stopped", lambda store: sql(store, "DROP TABLE records"), DAMAGED),
    "a column gone": ("stopped", lambda store: sql(store, "ALTER TABLE documents RENAME revision TO other"), DAMAGED),
    "no clock": ("stopped", lambda store: sql(store, "DELETE FROM clock"), DAMAGED),
}


def harmed(harm, sound, tmp_path):
    state, do_harm, verdict = HARMS[harm]
    store = copy_of(sound[state], tmp_path)
    do_harm(store)
    return store, verdict


def refusal(store, *command):
    ran = subprocess.run(
        [BIN / "shorewalk-server", *(command or ("--port", "0")), "--store", store],
        env=clean_environment(),
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    assert ran.returncode != 0 and len(ran.stderr.splitlines()) == 1, ran
    return ran.stderr


@pytest.mark.parametrize("serving", [True, False], ids=["server", "command"])
@pytest.mark.parametrize("harm", HARMS)
async def test_a_file_is_refused_and_left_as_it_is(harm, serving, sound, tmp_path):
    store, verdict = harmed(harm, sound, tmp_path)
    before = data_of(store)
    with pytest.raises(CannotOpen) as refused:
        await open_store(str(store), serving=serving)
    assert str(refused.value).startswith(f"{store} {verdict}")
    assert data_of(store) == before


@pytest.mark.parametrize("harm", ["a letter", "newer", "cut short"])
def test_the_server_says_so_in_one_line(harm, sound, tmp_path):
    store, verdict = harmed(harm, sound, tmp_path)
    before = data_of(store)
    assert f"{store} {verdict}" in refusal(store)
    assert data_of(store) == before


async def test_a_folder_is_refused(tmp_path):
    with pytest.raises(CannotOpen, match="it is not a file"):
        await open_store(str(tmp_path))


async def test_an_old_sqlite_is_refused_before_it_makes_a_file(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 32, 3))
    with pytest.raises(CannotOpen, match=r"needs 3\.33 or later"):
        await open_store(str(tmp_path / "rooms.sqlite"))
    assert list(tmp_path.iterdir()) == []


async def test_a_killed_server_s_log_is_synced_before_anything_is_answered_from_it(sound, tmp_path):
    path = copy_of(sound["killed"], tmp_path)
    store = await open_store(str(path))
    # SQLite syncs the log before it writes it back, so the file alone has every room only after that.
    alone = await asyncio.to_thread(subprocess.run, ["cp", path, tmp_path / "alone.sqlite"])
    await store.close()
    with closing(sqlite3.connect(tmp_path / "alone.sqlite")) as db:
        assert (alone.returncode, db.execute("SELECT count(*) FROM documents WHERE id NOT LIKE '%:%'").fetchone()) == (
            0,
            (30,),
        )


async def test_whatever_bytes_go_bad_the_file_is_refused_or_can_be_read(sound, tmp_path):
    rng, refused = random.Random(0), 0
    whole = (sound["stopped"] / "rooms.sqlite").read_bytes()
    in_use = [at for at, byte in enumerate(whole) if byte]
    for number in range(150):
        path, data = tmp_path / f"{number}.sqlite", bytearray(whole)
        # Every other time in the first page, which describes the rest.
        data[rng.choice(in_use[:600] if number % 2 else in_use)] ^= 1 << rng.randrange(8)
        path.write_bytes(data)
        try:
            store = await open_store(str(path))
        except CannotOpen as error:
            refused += 1
            assert str(path) in str(error) and "\n" not in str(error)
            assert data_of(path) == [data, b""], error
        else:
            assert len([await store.load(room) for room in await ids_of_kind(store, "room", "", 99)]) == 30
            await store.close()
    assert refused > 50


@pytest.mark.parametrize(
    ("meta", "verdict"),
    [({"format": "99"}, NEWER), ({"owner": "someone else"}, "holds another program's data")],
)
def test_a_redis_is_refused_and_left_as_it_is(tmp_path, meta, verdict):
    with RedisProcess(tmp_path) as redis:
        redis.client.hset("shorewalk:meta", mapping=meta)
        before = redis.contents()
        assert f"{redis.port}/0 {verdict}" in refusal(redis.patient_url)
        assert redis.contents() == before


def changed(document, change):
    fields = msgpack.unpackb(document)
    change(fields)
    return msgpack.packb(fields)


ROOM_HARMS = {
    "garbled": lambda document: document[:40] + b"\xc1" * 40,
    "empty": lambda document: b"",
    "newer": lambda document: changed(document, lambda room: room.update(format=99)),
    "against the rules": lambda document: changed(document, lambda room: room["table"].update(moves=["a5"])),
    "another room's": lambda document: changed(document, lambda room: room.update(id="another")),
}


async def test_unreadable_rooms_do_not_stop_the_others(start_server, wire):
    server = start_server()
    ann = await wire(server)
    good, _ = await ann.host()
    bad = {harm: await ann.host() for harm in ROOM_HARMS}
    unused = await ann.ok("create", game="four-shore")
    await ann.act(good, "add-bot", level="beginner")
    server.kill()
    with closing(sqlite3.connect(server.store, isolation_level=None)) as db:
        documents = dict(db.execute("SELECT id, document FROM documents"))
        spoiled = {room: ROOM_HARMS[harm](documents[room]) for harm, (room, _) in bad.items()}
        # First in line for due work.
        for room, document in spoiled.items():
            db.execute("UPDATE documents SET document = ?, due_at = 0 WHERE id = ?", (document, room))
        db.execute("INSERT OR REPLACE INTO seen_revisions SELECT id, revision, 0 FROM documents")
        expiry.add_time_served(db, None, 10**12)
        db.execute("DELETE FROM seen_revisions WHERE id = ?", (good,))

    server.start()
    ann = await wire(server, token=ann.token)
    for room, codes in bad.values():
        assert await ann.refused("join", code=codes["play"]) == ("not-allowed", "unreadable")
        assert await ann.refused("act", room=room, action={"type": "delete"}) == ("not-allowed", "unreadable")
    await ann.ok("join", room=good)
    await ann.act(good, "place", cell="c")
    await ann.view(good, lambda view: len(view["moves"]) == 2)

    with closing(sqlite3.connect(server.store, isolation_level=None)) as db:
        await eventually(lambda: not db.execute("SELECT 1 FROM documents WHERE id = ?", (unused["room"],)).fetchall())
        assert [summary["room"] for summary in (await ann.ok("list-rooms"))["rooms"]] == [good]
        assert (
            dict(db.execute("SELECT id, document FROM documents WHERE id != ? AND id NOT LIKE '%:%'", (good,)))
            == spoiled
        )
        assert [server.output.count(f"Room {room} cannot be read") for room in spoiled] == [1] * len(spoiled)

        mended, codes = bad["garbled"]
        db.execute("UPDATE documents SET document = ?, due_at = NULL WHERE id = ?", (documents[mended], mended))
    await ann.ok("join", code=codes["play"])


async def test_a_bad_page_in_a_large_file_costs_only_its_own_rooms(sound, tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite_connect, "CHECKED_UP_TO", 0)
    path = copy_of(sound["stopped"], tmp_path)
    overwrite(path, path.read_bytes().rindex(b"recovery") // PAGE * PAGE, bytes(PAGE))
    store = await open_store(str(path))
    loads = await asyncio.gather(*map(store.load, await ids_of_kind(store, "room", "", 99)), return_exceptions=True)
    await store.close()
    lost = [load for load in loads if isinstance(load, Exception)]
    assert {type(load) for load in lost} == {Unreadable}
    assert len(lost) < len(loads) == 30
