"""The way from the release's stores to today's, and what the release itself does with the result."""

import asyncio
import base64
import io
import logging
import os
import shutil
import sqlite3
import stat
import subprocess
import sys
import tarfile
from contextlib import asynccontextmanager, closing, contextmanager
from itertools import count
from pathlib import Path
from typing import NamedTuple

import pytest

from shorewalk_server.operating.backup import file as backup_file
from shorewalk_server.runtime.documents.kind import Lifetime
from shorewalk_server.stores import open_store
from shorewalk_server.stores.interface import CannotOpen, Unavailable
from shorewalk_server.stores.redis import migrations as redis_migrations
from shorewalk_server.stores.sqlite import migrations as sqlite_migrations
from tests.end_to_end.test_backup_commands import command
from tests.server.stores.test_every_store import listed_as
from tests.server.stores.test_redis_startup import as_documented_user
from tests.support.redis_server import RedisProcess
from tests.support.servers import PATIENCE, clean_environment

from .kept import RELEASE, SAMPLES, fill_redis, read_json, redis_commands

FORMAT = sqlite_migrations.FORMAT


class Release(NamedTuple):
    format: int
    sample: Path
    commit: str

    def file(self, folder):
        folder.mkdir(exist_ok=True)
        return shutil.copyfile(self.sample / "rooms.sqlite", folder / "rooms.sqlite")

    def fill(self, redis):
        redis.client.flushdb()
        fill_redis(redis.client, read_json(self.sample / "redis.json"))


@pytest.fixture(
    scope="module",
    params=[Release(1, SAMPLES / "001", RELEASE), Release(2, SAMPLES / "003", "867a274")],
    ids=lambda old: f"format {old.format}",
)
def old(request):
    """The last release of each older format."""
    return request.param


def dump(path):
    with closing(sqlite3.connect(path)) as db:
        return sqlite_migrations.format_of(db), [line for line in db.iterdump() if 'INTO "home"' not in line]


def data_in(redis):
    """The format, and all keys but `meta`, whose clock a node advances when it starts."""
    others = [words for words in redis_commands(redis.client) if words[1] != "shorewalk:meta"]
    return int(redis.client.hget("shorewalk:meta", "format")), others


async def open_once(place):
    await (await open_store(str(place))).close()


@pytest.fixture
def redis(old, tmp_path):
    with RedisProcess(tmp_path) as running:
        old.fill(running)
        yield running


@pytest.fixture(params=["sqlite", "redis"])
def place(old, request, tmp_path):
    """The release's store. A Redis is reached as the user that the docs describe."""
    if request.param == "sqlite":
        return str(old.file(tmp_path))
    return as_documented_user(request.getfixturevalue("redis"))


@pytest.fixture(scope="module")
def release(old, tmp_path_factory):
    """`release(code, *arguments)` starts Python with the released packages."""
    archive = subprocess.run(
        ["git", "archive", old.commit, "protocol", "server"], cwd=SAMPLES.parents[2], capture_output=True
    )
    if archive.returncode:
        pytest.skip(f"this copy of the project lacks its history, and so commit {old.commit}")
    folder = tmp_path_factory.mktemp("release")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    path = os.pathsep.join(str(folder / package) for package in ("server", "protocol"))

    def start(code, *arguments):
        return subprocess.Popen(
            [sys.executable, "-c", code, *map(str, arguments)],
            env=clean_environment(PYTHONPATH=path),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    return start


@contextmanager
def killer():
    """Gives a function that opens a store until a step, and says whether it was killed: see killed_migration.py."""
    program = [sys.executable, Path(__file__).with_name("killed_migration.py")]
    with subprocess.Popen(program, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def killed_at(step, place):
            print(step, place, file=process.stdin, flush=True)
            return {"killed\n": True, "finished\n": False}[process.stdout.readline()]

        yield killed_at


async def test_every_document_index_entry_and_record_is_kept_and_the_log_says_what_was_done(old, place, caplog):
    with closing(sqlite3.connect(f"{(old.sample / 'rooms.sqlite').as_uri()}?immutable=1", uri=True)) as db:
        db.executescript(sqlite_migrations.VIEWS[old.format])
        rooms, codes, players, records = (
            db.execute(f"SELECT * FROM {table} ORDER BY 1, 2").fetchall()
            for table in ("documents", "unique_keys", "tags", "records")
        )
    due = [id for id, _, due_at, *_ in rooms if due_at is not None]
    if place.startswith("redis"):
        # Its sample was taken at another moment, when other work was waiting.
        (entries,) = (words[2:] for words in read_json(old.sample / "redis.json") if "shorewalk:due" in words[1])
        due = [base64.b64decode(id).decode() for id in entries[1::2]]
    caplog.set_level(logging.INFO)
    await open_once(place)
    async with opened(place) as store:
        assert await store.ids("", 99) == [room[0] for room in rooms]
        assert sorted(await store.due(2**53, 99)) == sorted(due) != []
        for lifetime in Lifetime.SHORT, Lifetime.LONG:
            assert await listed_as(store, lifetime) == [id for id, _, _, played, *_ in rooms if played == lifetime]
        assert [(code, await store.find(code)) for code, _ in codes] == codes
        assert all([id in await store.tagged(player, "", 99) for player, id in players])
        assert all([await store.records(id, number + 1, 1) == [(number, data)] for id, number, data in records])
    assert caplog.text.count(f"to format {FORMAT}") == 1
    assert "hunter2" not in caplog.text


@asynccontextmanager
async def opened(place):
    store = await open_store(place)
    try:
        yield store
    finally:
        await store.close()


async def test_a_new_store_is_the_same_as_a_migrated_one_and_needs_no_copy(old, tmp_path):
    migrated, new = old.file(tmp_path / "old"), tmp_path / "new" / "rooms.sqlite"
    await asyncio.gather(open_once(migrated), open_once(new))
    tables = [[line for line in dump(path)[1] if not line.startswith("INSERT")] for path in (migrated, new)]
    assert tables[0] == tables[1]
    assert list(new.parent.glob("*format*")) == []


@pytest.mark.long
async def test_a_sqlite_migration_survives_kill_9_at_every_step(old, tmp_path):
    before = dump(old.file(tmp_path))
    await open_once(tmp_path / "rooms.sqlite")
    after, seen = dump(tmp_path / "rooms.sqlite"), set()
    with killer() as killed_at:
        for step in count():
            path = old.file(tmp_path / str(step))
            if not killed_at(step, path):
                break
            # Reading would finish the crash recovery, which the next start has to do itself.
            crashed = shutil.copytree(path.parent, tmp_path / "crashed")
            state, copy = dump(crashed / "rooms.sqlite"), crashed / f"rooms.sqlite.format-{old.format}"
            assert state in (before, after) or before[0] < state[0] < after[0]
            assert dump(copy) == before if copy.exists() else state == before
            seen.add((state[0], copy.exists(), Path(f"{copy}.partial").exists()))
            shutil.rmtree(crashed)

            await open_once(path)
            # A start that finds the file between two steps copies that too.
            copy, *later = sorted(path.parent.glob("*format*"))
            assert len(later) == (old.format < state[0] < FORMAT)
            assert (dump(path), dump(copy), stat.S_IMODE(copy.stat().st_mode)) == (after, before, 0o600)
    assert step > 50
    copied = {(format, True, False) for format in range(old.format, FORMAT + 1)}
    assert seen == {(old.format, False, False), (old.format, False, True), *copied}


async def test_the_copy_has_what_a_killed_server_left_in_its_log(old, tmp_path):
    with closing(sqlite3.connect(old.file(tmp_path / "running"), isolation_level=None)) as db:
        db.execute("UPDATE clock SET uptime = 12345")
        killed = shutil.copytree(tmp_path / "running", tmp_path / "killed")
    await open_once(killed / "rooms.sqlite")
    assert dump(killed / f"rooms.sqlite.format-{old.format}") == dump(tmp_path / "running" / "rooms.sqlite")


@pytest.mark.long
async def test_a_redis_migration_survives_kill_9_of_the_node_at_every_step(old, redis):
    before = data_in(redis)
    await open_once(redis.patient_url)
    after, formats = data_in(redis), set()
    with killer() as killed_at:
        for step in count():
            old.fill(redis)
            if not killed_at(step, redis.patient_url):
                break
            assert data_in(redis) in (before, (2, after[1]), after)
            formats.add(data_in(redis)[0])
            await open_once(redis.patient_url)
            assert data_in(redis) == after
    assert formats == set(range(old.format, FORMAT + 1))


async def test_a_redis_migration_survives_kill_9_of_redis_with_any_part_of_it_on_disk(old, redis):
    (log,) = redis.folder.glob("appendonlydir/*.incr.aof")
    before, start = data_in(redis), log.stat().st_size
    await open_once(redis.patient_url)
    after, whole, formats = data_in(redis), log.read_bytes(), set()
    for end in [*range(start, len(whole), 37), len(whole)]:
        redis.kill()
        log.write_bytes(whole[:end])
        redis.start()
        assert data_in(redis) in (before, (2, after[1]), after)
        formats.add(data_in(redis)[0])
        await open_once(redis.patient_url)
        assert data_in(redis) == after
    assert formats == set(range(old.format, FORMAT + 1))


def test_sqlite_steps_run_in_order_and_one_that_fails_is_undone_alone(old, tmp_path):
    path = old.file(tmp_path)
    steps = *sqlite_migrations.MIGRATIONS, "ALTER TABLE tags RENAME TO labels", "DROP TABLE labels; DROP TABLE missing"
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        with pytest.raises(CannotOpen, match=f"from format {len(steps) - 1}: no such table: missing"):
            sqlite_migrations.migrate(db, path, steps)
        assert db.execute("SELECT tag FROM labels").fetchall()
        sqlite_migrations.migrate(db, path, (*steps[:-1], "DROP TABLE labels"))
    formats = [dump(file)[0] for file in (f"{path}.format-{old.format}", f"{path}.format-{len(steps) - 1}", path)]
    assert formats == [old.format, len(steps) - 1, len(steps)]


async def test_redis_steps_run_in_order(redis):
    last = max(redis_migrations.MIGRATIONS) + 1
    steps = {last: "call('HSET', META, 'timed', #call('ZRANGE', DUE, 0, -1))", **redis_migrations.MIGRATIONS}
    store = await open_store(redis.patient_url, serving=False, if_older="read")
    await redis_migrations.migrate(store._checked, "", steps)
    await store.close()
    assert redis.client.hmget("shorewalk:meta", "format", "timed") == [
        b"%d" % last,
        b"%d" % redis.client.zcard("shorewalk:due-at"),
    ]


async def test_nodes_that_start_together_migrate_once(redis, caplog):
    caplog.set_level(logging.INFO)
    await asyncio.gather(*(open_once(redis.patient_url) for _ in range(5)))
    assert caplog.text.count(f"to format {FORMAT}") == 1


@pytest.mark.parametrize("lacking", ["-del", "-hset", "-zadd", "-subscribe"])
async def test_a_node_that_may_not_do_its_work_does_not_migrate(redis, lacking):
    before = redis.contents()
    with pytest.raises(CannotOpen):
        await open_once(as_documented_user(redis, lacking))
    assert redis.contents() == before


async def test_commands_read_an_older_store_and_never_migrate_it(old, place, tmp_path):
    said = await command("backup", tmp_path / "backup", "--store", place)
    original = await command("restore", old.sample / "rooms.backup", "--check-only")
    assert original.partition("It has ")[2].rstrip(".\n") in said
    listed = await command("recover", "--store", place)
    assert f"older format {old.format}" in await command(
        "recover", listed.partition(",")[0], "--store", place, fails=True
    )
    if place.startswith("redis"):
        assert f"older format {old.format}" in await command(
            "restore", tmp_path / "backup", "--store", place, fails=True
        )

    store = await open_store(place, serving=False, if_older="read")
    with pytest.raises(Unavailable):
        await store.add_time_served(None, 1)
    await store.close()
    with pytest.raises(CannotOpen, match=f"older format {old.format}"):
        await open_store(place, serving=False)


RELEASED_COMMAND = "from shorewalk_server.commands import main; main()"


async def test_the_release_refuses_a_migrated_store_and_a_new_backup_by_name(old, place, release, tmp_path):
    await open_once(place)
    await command("backup", tmp_path / "backup", "--store", place)
    refused = [("--port", 0, "--store", place), ("restore", tmp_path / "backup", "--check-only")]
    for words in refused[: 1 + (old.format < backup_file.FORMAT)]:
        with release(RELEASED_COMMAND, *words) as process:
            try:
                assert "comes from a newer Shorewalk (format" in process.communicate(timeout=PATIENCE)[0]
            finally:
                process.kill()


async def test_the_release_opens_the_copy(old, release, tmp_path):
    await open_once(path := old.file(tmp_path))
    with release(RELEASED_COMMAND, "backup", tmp_path / "backup", "--store", f"{path}.format-{old.format}") as process:
        assert "Saved" in process.communicate(timeout=PATIENCE)[0]


RELEASED_NODE = """
import asyncio, sys
from shorewalk_server.stores import open_store
from shorewalk_server.stores.interface import Unavailable, Write

async def main():
    store = await open_store(sys.argv[1])
    (room,) = await (getattr(store, "ids", None) or store.rooms)("", 1)
    revision = (await store.load(room)).revision
    input("open\\n")
    for call in store.tick(), store.swap(Write(room, revision, 1, b"")), store.drop(room, revision):
        try:
            print(await call)
        except Unavailable:
            print("refused")
    await store.close()

asyncio.run(main())
"""


async def test_a_running_released_node_neither_writes_nor_deletes_once_another_has_migrated(redis, release):
    with release(RELEASED_NODE, redis.patient_url) as node:
        assert node.stdout.readline() == "open\n"
        await open_once(redis.patient_url)
        before = redis.contents()
        assert node.communicate("\n", PATIENCE)[0].split() == ["refused"] * 3
    assert redis.contents() == before


async def test_a_file_is_not_migrated_under_a_running_released_server(old, release, tmp_path):
    with release(RELEASED_NODE, path := old.file(tmp_path)) as node:
        assert node.stdout.readline() == "open\n"
        with pytest.raises(CannotOpen, match="Another Shorewalk server"):
            await open_once(path)
        await command("backup", tmp_path / "backup", "--store", path)
        assert node.communicate("\n", PATIENCE)[0].split()[-2:] == ["True", "False"]
    assert dump(path)[0] == old.format
