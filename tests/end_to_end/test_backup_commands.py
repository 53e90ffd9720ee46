"""`shorewalk-server backup` and `restore`, as the relative who hosts meets them."""

import asyncio
import re
import sqlite3
import stat
import subprocess
from contextlib import closing

import pytest
from click.testing import CliRunner

from shorewalk_server.operating.commands import main
from tests.support.puzzles import EXAMPLE
from tests.support.redis_server import RedisProcess
from tests.support.servers import BIN, PATIENCE, clean_environment
from tests.support.wire import play


async def command(*words, fails=False):
    """All that it prints."""
    result = await asyncio.to_thread(CliRunner().invoke, main, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == fails, result.output
    return result.output


@pytest.fixture
async def backup(server, wire, tmp_path):
    await (await wire(server)).host()
    await command("backup", tmp_path / "rooms.backup", "--store", server.store)
    return tmp_path / "rooms.backup"


async def test_from_sqlite_to_redis_and_back_rooms_seats_records_and_clocks_are_the_same(start_server, wire, tmp_path):
    async def all_that_is_seen(server):
        seen = []
        for token in ann.token, ben.token:
            client = await wire(server, "Ann" if token == ann.token else "Ben", token=token)
            for summary in (await client.ok("list-rooms"))["rooms"]:
                room = summary["room"]
                joined = await client.ok("join", "join", code=summary["code"])
                view = dict(await client.view(room))
                if clock := view.get("clock"):
                    view["clock"] = clock["starfish"], clock["crab"], clock["running"]
                    assert 0 <= (await client.ok("ping"))["now"] - clock["since"] < 600_000
                asked = [await client.ok(kind, kind, room=room) for kind in ("list-records", "invite")]
                seen.append((summary, joined, view, asked))
        return seen

    # A server that has run for a year, where the new stores begin at 0.
    start_server().stop()
    with closing(sqlite3.connect(tmp_path / "rooms.sqlite")) as db, db:
        db.execute("UPDATE clock SET uptime = 31e9")
    first = start_server()
    ann, ben = await wire(first, "Ann"), await wire(first, "Ben")
    played, _ = await ann.host("four-shore", ben)
    await play(played, ann, ben, "cdcdcdc")
    puzzle, _ = await ben.host("walk-the-dog", ann, challenge=EXAMPLE)
    put = {"room": puzzle, "action": {"type": "put", "piece": "loose", "dog": "d1"}}
    receipt = await ann.ok("act", "put", **put)
    timed, _ = await ann.host("four-shore", ben, clock={"seconds": 3600})
    await play(timed, ann, ben, "cd")
    before = await all_that_is_seen(first)
    assert len(before) == 6

    said = await command("backup", tmp_path / "one", "--store", first.store)
    assert re.search(r"Saving: (\d) of \1 items", said) and "Saved 3 rooms and 1 record in" in said
    with RedisProcess(tmp_path) as redis:
        said = await command("restore", tmp_path / "one", "--store", redis.patient_url)
        assert (
            re.search(r"Restoring: (\d) of \1 items", said)
            and f"Restored 3 rooms and 1 record to {redis.url}\n" in said
        )
        assert await all_that_is_seen(start_server(store=redis.patient_url)) == before
        await command("--store", redis.patient_url, "backup", tmp_path / "two")
    await command("restore", tmp_path / "two", "--store", tmp_path / "new.sqlite")
    last = start_server(store=tmp_path / "new.sqlite")
    assert await all_that_is_seen(last) == before

    ann = await wire(last, token=ann.token)
    assert await ann.ok("act", "put", **put) == receipt
    await ann.ok("join", room=timed)
    assert 3_000_000 < (await ann.act(timed, "place", cell="c"))["clock"]["starfish"] < 3_600_000


async def test_a_damaged_backup_makes_no_store(backup, tmp_path):
    assert "is sound" in await command("restore", backup, "--check-only", "--store", tmp_path / "new.sqlite")
    backup.write_bytes(backup.read_bytes()[:-1])
    assert "cut short" in await command("restore", backup, "--store", tmp_path / "new.sqlite", fails=True)
    assert not list(tmp_path.glob("new*"))


async def test_a_restore_overwrites_nothing_unasked(backup, server, tmp_path):
    def rooms():
        with closing(sqlite3.connect(tmp_path / "new.sqlite")) as db:
            return db.execute("SELECT * FROM documents WHERE id NOT LIKE '%:%'").fetchall()

    restore = "restore", backup, "--store", tmp_path / "new.sqlite"
    await command(*restore)
    before = rooms()
    assert "nothing was restored" in await command(*restore, fails=True)
    assert "Restored 0 rooms" in await command(*restore, "--existing", "keep")
    assert rooms() == before
    await command(*restore, "--existing", "overwrite")
    assert rooms() != before
    assert "Another Shorewalk server is using" in await command(*restore[:3], server.store, fails=True)


async def test_a_backup_is_private_and_overwrites_only_a_backup_and_only_if_asked(backup, server, tmp_path):
    store, before = ("--store", server.store), backup.read_bytes()
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    assert "--replace" in await command("backup", backup, *store, fails=True)
    assert "not a backup" in await command("backup", server.store, *store, "--replace", fails=True)
    assert "no store" in await command("backup", backup, "--replace", "--store", tmp_path / "none", fails=True)
    assert "No such file" in await command("backup", tmp_path / "none" / "x", *store, fails=True)
    assert (backup.read_bytes(), list(tmp_path.iterdir())) == (before, [backup])
    await command("backup", backup, *store, "--replace")
    assert backup.read_bytes() != before
    await command("backup", tmp_path, *store)
    assert len(list(tmp_path.glob("shorewalk-20*.backup"))) == 1


async def test_damaged_rooms_are_spoken_of_and_deleted_ones_are_not_counted(start_server, wire, tmp_path):
    server = start_server()
    ann = await wire(server)
    _, (deleted, _), (spoilt, _) = await ann.host(), await ann.host(), await ann.host()
    await ann.ok("act", room=deleted, action={"type": "delete"})
    server.kill()
    with closing(sqlite3.connect(server.store)) as db, db:
        db.execute("UPDATE documents SET document = x'c1' WHERE id = ?", (spoilt,))
    said = await command("backup", tmp_path / "b", "--store", server.store, fails=True)
    assert f"Room {spoilt} cannot be read" in said and "Saved 1 room" in said
    said = await command("restore", tmp_path / "b", "--store", tmp_path / "new.sqlite")
    assert "It has 1 room" in said and "Restored 1 room" in said


def test_a_backup_goes_through_a_pipe(backup, server, tmp_path):
    def run(*words, **settings):
        words = [BIN / "shorewalk-server", *words]
        return subprocess.run(
            words, capture_output=True, check=True, timeout=PATIENCE, env=clean_environment(), **settings
        )

    piped = run("backup", "-", "--store", server.store).stdout
    assert b"Restored" in run("restore", "-", "--store", tmp_path / "new.sqlite", input=piped).stdout


async def test_a_name_that_ends_with_a_slash_is_a_folder_even_the_first_time(server, backup, tmp_path):
    await command("backup", f"{tmp_path}/nightly/", "--store", server.store)
    (written,) = (tmp_path / "nightly").iterdir()
    assert "is sound" in await command("restore", written, "--check-only")
    said = await command("backup", f"{tmp_path}/unplugged/nightly/", "--store", server.store, fails=True)
    assert "No such file or directory" in said
