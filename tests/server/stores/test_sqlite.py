import asyncio
import sqlite3
import stat
import threading
from contextlib import closing
from types import SimpleNamespace

import pytest

from shorewalk_server.runtime.documents.kind import Lifetime, Listing
from shorewalk_server.stores import open_store
from shorewalk_server.stores.interface import CannotOpen, Stored, Unavailable, Write
from shorewalk_server.stores.sqlite import apple, writing
from tests.support.wire import eventually

from .test_every_store import make


@pytest.fixture
def place(tmp_path):
    return str(tmp_path / "new folder" / "rooms?.sqlite")


async def test_the_file_is_private_and_every_commit_is_synced(store, tmp_path):
    await make(store, "a")
    settings = await store._thread.run(
        lambda db: [db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("journal_mode", "synchronous")]
    )
    assert settings == ["wal", 2]
    files = [file for file in (tmp_path / "new folder").iterdir() if file.suffix != ".lock"]
    assert {stat.S_IMODE(file.stat().st_mode) for file in files} == {0o600}


async def commits_of(store):
    """A list that gets, for each commit from now on, whether the event loop made it."""
    on_loop, loop = [], threading.get_ident()

    def trace(sql):
        if sql == "COMMIT":
            on_loop.append(threading.get_ident() == loop)

    await store._thread.run(lambda db: db.set_trace_callback(trace))
    return on_loop


async def test_the_writes_of_one_turn_share_a_commit_on_the_event_loop(store):
    on_loop = await commits_of(store)
    await asyncio.gather(*(make(store, f"room{number}") for number in range(100)))
    assert on_loop == [True]


async def test_while_another_process_has_the_lock_the_loop_goes_on_and_the_write_waits(store, place):
    on_loop = await commits_of(store)
    with closing(sqlite3.connect(place, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        swapped = store.swap(Write("a", None, 1, b"first"))
        # Only the loop can give the lock back, so a loop that waited for it would fail the write.
        await eventually(lambda: not store._thread.is_free, "the thread to take over")
        other.execute("ROLLBACK")
    assert (await swapped, on_loop) == (True, [False])


async def test_a_slow_disk_is_left_to_the_thread_until_it_is_quick_again(store, monkeypatch):
    on_loop, disk = await commits_of(store), SimpleNamespace(now=0, sync=0.5)

    def slow_swap(db, writes, swap_all=writing.swap_all):
        disk.now += disk.sync
        return swap_all(db, writes)

    monkeypatch.setattr(writing, "monotonic", lambda: disk.now)
    monkeypatch.setattr(writing, "swap_all", slow_swap)
    for number in range(50):
        await make(store, f"slow{number}")
    assert on_loop == [True] + [False] * 49
    disk.now, disk.sync = disk.now + 60, 0
    await make(store, "quick")
    assert on_loop[-1]


async def test_a_second_server_is_refused_also_through_a_link(store, place, tmp_path):
    (tmp_path / "alias").symlink_to(place)
    for name in place, str(tmp_path / "alias"):
        with pytest.raises(CannotOpen, match="Another Shorewalk server is using"):
            await open_store(name)
    await make(store, "a")


async def test_a_command_works_beside_a_server_and_makes_no_store(store, place, tmp_path):
    await make(store, "a")
    beside = await open_store(place, serving=False)
    assert await beside.swap(Write("a", 1, 2, b"from the command"))
    await beside.close()
    assert not await store.swap(Write("a", 1, 3, b"from an old copy"))
    with pytest.raises(CannotOpen, match="There is no store"):
        await open_store(str(tmp_path / "typo.sqlite"), serving=False)
    assert not (tmp_path / "typo.sqlite").exists()


async def test_a_failed_commit_stores_none_of_its_writes_and_the_next_one_works(store, place):
    await asyncio.gather(make(store, "a"), make(store, "b"))
    with closing(sqlite3.connect(place, isolation_level=None)) as db:
        db.execute("CREATE TRIGGER fault BEFORE INSERT ON records BEGIN SELECT RAISE(FAIL, 'no room'); END")
        writes = Write("a", 1, 2, b"second"), Write("b", 1, 2, b"second", records=((1, b"one"),))
        outcomes = await asyncio.gather(*map(store.swap, writes), return_exceptions=True)
        db.execute("DROP TRIGGER fault")
    assert [type(outcome) for outcome in outcomes] == [Unavailable, Unavailable]
    assert await store.load("a") == await store.load("b") == Stored(1, b"first")
    assert await asyncio.gather(*map(store.swap, writes)) == [True, True]


async def test_with_apple_s_build_a_write_is_answered_only_after_a_full_sync_of_the_log(tmp_path, monkeypatch):
    """No Mac is at hand, so its name, its SQLite's name and its system call are stood in for."""
    synced, connect = [], sqlite3.connect

    def connect_as_apple(*arguments, **settings):
        db = connect(*arguments, **settings)
        db.create_function("sqlite_source_id", 0, lambda: "2023-10-10 13:08:14 1b37c146aapl")
        return db

    monkeypatch.setattr(sqlite3, "connect", connect_as_apple)
    monkeypatch.setattr(apple, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr("fcntl.F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr("fcntl.fcntl", lambda file, call: synced.append((call, b"the document" in file.read())))
    store = await open_store(str(tmp_path / "rooms.sqlite"))
    assert await store.swap(
        Write("room", None, 1, b"the document", None, Listing(frozenset(), frozenset(), Lifetime.LONG))
    )
    assert synced == [(51, True)]
    await store.close()
