"""After `erase_history`, no file of the store holds what was replaced or deleted."""

import asyncio
import random
import re
import shutil
import sqlite3
from contextlib import closing

import pytest

from shorewalk_server.stores.interface import Stored, Unavailable, Write
from shorewalk_server.stores.sqlite import history
from tests.compatibility.kept import SAMPLES
from tests.support.redis_pair import RedisPair
from tests.support.redis_server import RedisProcess
from tests.support.servers import PATIENCE

from .test_redis_startup import as_documented_user

NAME = b"Wilhelmina"


def holding(folder, text=NAME):
    return [file.name for file in folder.rglob("*") if file.is_file() and text in file.read_bytes()]


async def write_and_remove_the_name(store):
    """In a short document, a long one, one that is dropped, and more records than Redis deletes at once."""
    long = random.Random(0).randbytes(20_000) + NAME + random.Random(1).randbytes(20_000)
    records = tuple((number, NAME) for number in range(1, 1200))
    for id, document in ("short", NAME), ("long", long), ("dropped", long):
        assert await store.swap(Write(id, None, 1, document, records=records if id == "dropped" else ((1, document),)))
    for id in "short", "long":
        assert await store.swap(Write(id, 1, 2, b"someone", records=((1, b"someone"),)))
    assert await store.drop("dropped", 1)


async def test_nothing_is_left_and_nothing_else_is_lost(store, reopen, tmp_path):
    await write_and_remove_the_name(store)
    assert holding(tmp_path)
    await store.erase_history()
    assert holding(tmp_path) == []
    store = await reopen()
    assert (await store.load("long"), await store.records("long", 9, 9)) == (Stored(2, b"someone"), [(1, b"someone")])


async def test_a_file_that_is_too_large_to_write_anew_is_erased_too(opened, tmp_path, monkeypatch):
    monkeypatch.setattr(history, "REWRITTEN_UP_TO", 0)
    store = await opened(str(tmp_path / "rooms.sqlite"))
    await write_and_remove_the_name(store)
    await store.erase_history()
    assert holding(tmp_path) == []


async def test_no_piece_is_left_of_rows_that_sqlite_has_moved_about(opened, tmp_path):
    store, rng = await opened(str(tmp_path / "rooms.sqlite")), random.Random(1)
    for revision in range(1, 41):
        documents = (b"<%02d>" % revision * rng.randrange(50, 400) for _ in range(400))
        writes = (Write(str(id), revision - 1 or None, revision, each) for id, each in enumerate(documents))
        assert all(await asyncio.gather(*map(store.swap, writes)))
    await store.erase_history()
    assert set(re.findall(rb"<(\d\d)><", (tmp_path / "rooms.sqlite").read_bytes())) == {b"40"}


async def test_what_an_older_release_left_in_free_pages_goes_with_the_migration(opened, tmp_path, monkeypatch):
    monkeypatch.setattr(history, "REWRITTEN_UP_TO", 0)
    path = shutil.copyfile(SAMPLES / "003" / "rooms.sqlite", tmp_path / "rooms.sqlite")
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute("PRAGMA secure_delete = FAST")
        db.execute("INSERT INTO records VALUES ('gone', 1, ?)", (NAME * 50_000,))
        db.execute("DELETE FROM records WHERE id = 'gone'")
    await (await opened(str(path))).erase_history()
    assert holding(tmp_path) == ["rooms.sqlite.format-2"]


async def test_moves_go_on_while_a_reader_keeps_the_log_in_use(opened, tmp_path, monkeypatch):
    store = await opened(path := str(tmp_path / "rooms.sqlite"))
    await write_and_remove_the_name(store)
    with closing(sqlite3.connect(path, isolation_level=None)) as reader:
        reader.executescript("BEGIN; SELECT * FROM clock")
        with monkeypatch.context() as patch, pytest.raises(Unavailable, match="another program"):
            patch.setattr(history, "TRIES", 1)
            await store.erase_history()
        erasing = asyncio.ensure_future(store.erase_history())
        for revision in range(2, 12):
            assert await store.swap(Write("short", revision, revision + 1, b""))
        assert not erasing.done()
    await erasing
    assert holding(tmp_path) == []


async def test_a_burst_of_calls_shares_a_rewrite_and_one_under_way_does_not_count(redis, opened, tmp_path):
    store = await opened(as_documented_user(redis))
    assert await store.swap(Write("a", None, 1, NAME))
    redis.client.config_set("rdb-key-save-delay", 50_000)
    redis.client.bgrewriteaof()
    assert await store.swap(Write("a", 1, 2, b""))
    await asyncio.gather(*(store.erase_history() for _ in range(100)))
    assert (holding(tmp_path), redis.client.info("persistence")["aof_rewrites"]) == ([], 2)


async def test_a_snapshot_is_written_anew_too(opened, tmp_path):
    with RedisProcess(tmp_path, "--save", "3600 1") as redis:
        store = await opened(as_documented_user(redis))
        assert await store.swap(Write("a", None, 1, NAME))
        redis.client.save()
        assert await store.drop("a", 1)
        await store.erase_history()
        assert holding(tmp_path) == []


async def test_a_replica_that_the_url_names_is_erased_too(opened, tmp_path):
    with RedisPair(tmp_path) as pair:
        store = await opened(f"{pair.url}?socket_timeout={PATIENCE}")
        await write_and_remove_the_name(store)
        await store.erase_history()
        assert holding(tmp_path) == []


async def test_a_user_who_may_not_rewrite_is_told_what_to_allow(redis, opened, caplog):
    await (await opened(as_documented_user(redis, "-bgrewriteaof"))).erase_history()
    assert "+bgrewriteaof" in caplog.text
