"""A disk that really takes no more: acts get `unavailable`, nothing is damaged, and play goes on once there is room."""

import asyncio
import os
import resource
import shutil
import sqlite3
import subprocess
import urllib.error
import urllib.request
from contextlib import closing, suppress
from pathlib import Path

import pytest

from shorewalk_server.stores import open_store
from shorewalk_server.stores.interface import CannotOpen
from tests.compatibility.kept import SAMPLES
from tests.support.redis_server import RedisProcess
from tests.support.servers import PATIENCE, wait_for


class SmallDisk:
    def __init__(self, folder):
        self.folder = folder

    def fill(self, _):
        with suppress(OSError), (self.folder / "holiday films").open("wb", buffering=0) as file:
            while True:
                file.write(bytes(4096))

    def make_room(self, _):
        (self.folder / "holiday films").unlink()


class SizeLimit:
    """For a user who may not mount a disk. The limit cuts one of the log's frames in two."""

    def __init__(self, folder):
        self.folder = folder

    def fill(self, server):
        self._limit(server, Path(f"{server.store}-wal").stat().st_size + 10_000)

    def make_room(self, server):
        self._limit(server, resource.RLIM_INFINITY)

    def _limit(self, server, size):
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


@pytest.fixture
def small_disk(tmp_path):
    folder = tmp_path / "disk"
    folder.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=4m", "tmpfs", folder], capture_output=True).returncode:
        pytest.skip("this user may not mount a tmpfs")
    yield SmallDisk(folder)
    subprocess.run(["umount", "--lazy", folder], check=True)


@pytest.fixture
def size_limit(tmp_path):
    if not hasattr(resource, "prlimit"):
        pytest.skip("only Linux can limit another process")
    return SizeLimit(tmp_path)


@pytest.fixture(params=["small_disk", "size_limit"])
def disk(request):
    return request.getfixturevalue(request.param)


def health(server):
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{server.url}healthz", None, PATIENCE):
            return 200
    except urllib.error.HTTPError as error:
        return error.code


async def act_until_refused(ann, room):
    """The last version that was acknowledged, and the act that was not. The last block may have room for a few."""
    version = (await ann.latest("update", room))["version"]
    for number in range(500):
        act = {"id": f"act-{number}", "room": room, "action": {"type": "lock", "locked": number % 2 == 0}}
        reply = await ann.ask("act", **act)
        if reply["type"] == "error":
            assert (reply["code"], reply["retry_after"] > 0) == ("unavailable", True)
            return version, act
        assert reply["version"] == version + 1
        version += 1
    pytest.fail("the disk never filled")


async def until_done(ann, act):
    async with asyncio.timeout(PATIENCE):
        while (reply := await ann.ask("act", **act))["type"] == "error":
            assert reply["code"] == "unavailable"
            await asyncio.sleep(0.05)
    return reply["version"]


@pytest.mark.parametrize("killed", [False, True], ids=["running", "killed while full"])
async def test_play_goes_on_once_there_is_room(disk, start_server, wire, killed):
    server = start_server(store=disk.folder / "rooms.sqlite")
    ann, ben = await wire(server, "Ann"), await wire(server, "Ben")
    room, _ = await ann.host("four-shore", ben)
    await ann.act(room, "place", cell="c")

    disk.fill(server)
    version, act = await act_until_refused(ann, room)
    assert (await ann.refused("act", **act))[0] == (await ben.refused("create", game="four-shore"))[0] == "unavailable"
    assert (await ben.latest("update", room, lambda update: update["version"] >= version))["version"] == version
    async with asyncio.timeout(PATIENCE):
        # The last block may have room for the health check's small write, and none for an act's.
        while await asyncio.to_thread(health, server) != 503:
            await ann.refused("act", **act)
    assert "disk" in server.output

    if killed:
        server.kill()
        if isinstance(disk, SmallDisk):
            disk.make_room(server)
        server.start()
        ann, ben = await wire(server, "Ann", token=ann.token), await wire(server, "Ben", token=ben.token)
        await ben.ok("join", room=room)
    else:
        disk.make_room(server)
    assert await until_done(ann, act) == await until_done(ann, act) == version + 1
    assert (await ben.act(room, "place", cell="d"))["moves"] == ["c1", "d1"]
    wait_for(lambda: health(server) == 200, "the health check to pass")
    server.kill()
    with closing(sqlite3.connect(server.store)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


@pytest.mark.long
async def test_the_library_waits_and_the_clock_stands_still(disk, start_server, player):
    server = start_server(store=disk.folder / "rooms.sqlite")
    ann, ben = await player(server, "Ann"), await player(server, "Ben")
    hers = await ann.create("four-shore", clock={"seconds": 600})
    his = await ben.join((await hers.links()).play)
    await hers.place("a")
    await his.until(lambda view: view.moves)
    began = asyncio.get_running_loop().time()
    await his.place("b")
    await hers.until(lambda view: len(view.moves) == 2)

    disk.fill(server)
    await asyncio.to_thread(wait_for, lambda: health(server) == 503)
    move = asyncio.create_task(hers.place("c"))
    await asyncio.sleep(3)  # The outage.
    assert not move.done()
    assert server.output.count("The store does not answer") == 1
    disk.make_room(server)

    view = await move
    assert view.moves == ("a1", "b1", "c1")
    assert 600 - view.clock.starfish / 1000 < asyncio.get_running_loop().time() - began - 2


async def test_a_migration_that_lacks_space_says_so_and_leaves_no_half_copy(small_disk):
    path = shutil.copyfile(SAMPLES / "001" / "rooms.sqlite", small_disk.folder / "rooms.sqlite")
    before = path.read_bytes()
    small_disk.fill(None)
    # Enough to open the store, and too little to copy it.
    filler = small_disk.folder / "holiday films"
    os.truncate(filler, filler.stat().st_size - 60_000)
    with pytest.raises(CannotOpen, match=r"Cannot migrate .*disk is full.* 2 MB free for a copy"):
        await open_store(str(path))
    assert (path.read_bytes(), list(small_disk.folder.glob("*format*"))) == (before, [])
    small_disk.make_room(None)
    await (await open_store(str(path))).close()


async def test_redis_stops_on_a_full_disk_and_has_lost_nothing_once_there_is_room(small_disk, start_server, wire):
    with RedisProcess(small_disk.folder) as redis:
        ann = await wire(start_server(store=redis.patient_url))
        room, _ = await ann.host()
        small_disk.fill(redis)
        version, act = await act_until_refused(ann, room)
        assert redis.process.wait(PATIENCE) != 0

        small_disk.make_room(redis)
        await asyncio.to_thread(redis.start)
        assert await until_done(ann, act) == await until_done(ann, act) == version + 1
