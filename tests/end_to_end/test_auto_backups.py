"""A server that makes its own backups."""

import asyncio
import json
import re
import shutil
import signal
import urllib.request
from contextlib import ExitStack, suppress

import psutil
import pytest
from websockets.exceptions import ConnectionClosed

from shorewalk_server.kinds import KINDS
from shorewalk_server.operating.auto_backup.state import ID
from shorewalk_server.operating.auto_backup.status import backup_status
from shorewalk_server.operating.backup import Restorer
from shorewalk_server.stores import open_store
from shorewalk_server.stores.interface import Write
from tests.support.redis_server import RedisProcess
from tests.support.servers import PATIENCE, ServerProcess, run_command, wait_for
from tests.support.tunnels import has_ended
from tests.support.wire import eventually, play

# While the file `stuck` is there, a backup's process hangs with its file half written, as on a drive that has gone.
STUCK_DISK = """
import os, pathlib, time
real = os.fsync

def fsync(file):
    while "SHOREWALK_BACKUP_JOB" in os.environ and pathlib.Path(__file__).with_name("stuck").exists():
        time.sleep(0.01)
    real(file)

os.fsync = fsync
"""


@pytest.fixture
def disk(tmp_path):
    """A server's environment in which its backups can get stuck."""
    (tmp_path / "sitecustomize.py").write_text(STUCK_DISK)
    return {"PYTHONPATH": str(tmp_path)}


def backed_up(*servers, times=1):
    wait_for(lambda: sum(server.output.count("Backed up") for server in servers) >= times, "a backup")


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def latest_in(folder):
    (file,) = folder.glob("*latest*.backup")
    return file


def rooms_in(file):
    with file.open("rb") as opened:
        return Restorer(opened, KINDS, lambda done, total: None).documents["room"]


def restored(file, start_server):
    """A new server, with what the backup holds."""
    store = file.parent.with_name("new.sqlite")
    run_command(store, "restore", file)
    return start_server(store=store)


@pytest.mark.long
async def test_a_plain_start_backs_up_and_each_stop_renews_one_more_with_every_move(start_server, wire, tmp_path):
    server, folder = start_server(backups=True), tmp_path / "backups"
    backed_up(server)
    daily = contents(folder)
    await (await wire(server)).host()
    assert server.stop(signal.SIGINT) == 0 and rooms_in(latest_in(folder)) == 1

    server.command += ["--drain-seconds", "3"]
    server.start()
    ann, ben = await wire(server), await wire(server, "Ben")
    room, _ = await ann.host("four-shore", ben)
    await play(room, ann, ben, "a")
    # Of many connections, most are still open when the first has been sent on.
    bens = [await wire(server, "Ben", token=ben.token) for _ in range(5)]
    for each in bens:
        await each.ok("join", room=room)
    server.process.terminate()
    await eventually(lambda: "Stopping. Connections to send on: 7" in server.output)
    for each in bens:
        with suppress(ConnectionError, ConnectionClosed):
            await each.ask("act", "the last move", room=room, action={"type": "place", "cell": "b"})
    assert any(said["type"] == "done" for each in bens for said in each.heard)
    assert await asyncio.to_thread(server.process.wait, PATIENCE) == 0

    assert daily.items() < contents(folder).items() and len(contents(folder)) == 2
    assert {file.stat().st_mode & 0o077 for file in [folder, *folder.iterdir()]} == {0}
    ann = await wire(restored(latest_in(folder), start_server), token=ann.token)
    await ann.ok("join", room=room)
    assert (await ann.view(room))["moves"] == ["a1", "b1"]


@pytest.mark.long
@pytest.mark.parametrize("crash", ["nothing", "the server", "the backup"])
async def test_a_sign_out_renews_the_latest_whatever_crashes(start_server, wire, tmp_path, disk, crash):
    server, folder = start_server(backups=True, env=disk), tmp_path / "backups"
    backed_up(server)
    daily = contents(folder)
    phone, tablet = await wire(server), await wire(server)
    await phone.host()
    await tablet.ok("redeem", code=(await phone.ok("link-device"))["code"])
    (other,) = [each for each in (await phone.ok("list-devices"))["devices"] if not each["current"]]
    (tmp_path / "stuck").touch()
    await phone.ok("sign-out", device=other["device"])
    await eventually(lambda: list(folder.glob(".*.partial")))
    if crash == "the backup":
        children = psutil.Process(server.process.pid).children(recursive=True)
        next(each for each in children if "auto_backup" in each.cmdline()[-1] and not each.children()).kill()
        await eventually(lambda: "ended half-way" in server.output)
        assert contents(folder) == daily
    if crash != "nothing":
        await asyncio.to_thread(server.restart)
    (tmp_path / "stuck").unlink()
    backed_up(server, times=2)

    assert daily.items() < contents(folder).items() and len(contents(folder)) == 2
    new = restored(latest_in(folder), start_server)
    assert [(await wire(new, token=each.token)).player == phone.player for each in (phone, tablet)] == [True, False]


def test_never_makes_no_backup_even_at_a_stop(start_server, tmp_path):
    assert start_server("--backup-every", "never").stop() == 0 and not (tmp_path / "backups").exists()


@pytest.mark.long
async def test_a_stuck_backup_holds_up_no_start_and_a_stop_gives_up_on_it(start_server, wire, tmp_path, disk):
    server, folder = start_server(backups=True, env=disk), tmp_path / "backups"
    backed_up(server)
    assert server.stop() == 0
    before = contents(folder)

    await (await wire(server.start())).host()
    (tmp_path / "stuck").touch()
    server.process.terminate()
    await eventually(lambda: list(folder.glob(".*.partial")))
    children = psutil.Process(server.process.pid).children(recursive=True)
    assert await asyncio.to_thread(server.process.wait, PATIENCE) == 0
    assert "The one before stays" in server.output and contents(folder) == before
    await eventually(lambda: all(map(has_ended, children)))

    server.start()
    await eventually(lambda: list(folder.glob(".*.partial")))
    await (await wire(server)).host()
    (tmp_path / "stuck").unlink()
    backed_up(server, times=3)
    assert rooms_in(latest_in(folder)) >= 1


@pytest.mark.long
async def test_neither_a_copy_of_a_store_nor_a_new_one_replaces_its_backups(start_server, wire, tmp_path):
    server, folder = start_server(backups=True), tmp_path / "backups"
    backed_up(server)
    await (await wire(server)).host()
    assert server.stop() == 0
    before = contents(folder)
    shutil.move(server.store, tmp_path / "copy.sqlite")
    for store in server.store, tmp_path / "copy.sqlite":
        other = start_server(backups=True, store=store)
        backed_up(other)
        assert other.stop() == 0
    assert before.items() < contents(folder).items() and len(contents(folder)) == 6


@pytest.mark.long
async def test_nodes_that_stop_together_during_a_backup_leave_one_latest_with_everything(wire, tmp_path, disk):
    folder = tmp_path / "backups"
    (tmp_path / "stuck").touch()
    with ExitStack() as stack:
        url = stack.enter_context(RedisProcess(tmp_path)).patient_url
        nodes = [stack.enter_context(ServerProcess(url, "--backups", folder, env=disk)) for _ in range(2)]
        await eventually(lambda: list(folder.glob(".*.partial")))
        for node in nodes:
            await (await wire(node)).host()
        (partial,) = folder.iterdir()
        for node in nodes:
            node.process.terminate()
        await eventually(lambda: not partial.exists())
        (tmp_path / "stuck").unlink()
        for node in nodes:
            assert await asyncio.to_thread(node.process.wait, PATIENCE) == 0
            assert "not ready" not in node.output and "failed" not in node.output
    assert list(folder.iterdir()) == [latest_in(folder)] and rooms_in(latest_in(folder)) == 2


@pytest.mark.long
def test_on_redis_a_command_s_revocation_renews_the_latest(tmp_path):
    with RedisProcess(tmp_path) as redis, ServerProcess(redis.patient_url, "--backups", tmp_path / "backups") as node:
        old = node.owner_link
        backed_up(node)
        assert run_command(node.store, "owner", "--replace").strip() != old
        wait_for(lambda: list(tmp_path.glob("backups/*latest*.backup")), "the latest")


@pytest.mark.long
async def test_a_failure_shows_everywhere_until_a_backup_succeeds(start_server, wire, tmp_path):
    folder = tmp_path / "my backups"
    folder.write_text("A file is in the way.")
    server = start_server("--backups", folder, "--backup-every", "1s", "--metrics-port", "0")
    await (await wire(server)).host()

    def metric(name):
        with urllib.request.urlopen(re.search(r"Metrics are at (\S+)", server.output)[1]) as answer:
            return float(re.search(rf"^shorewalk_backup_{name} (\S+)", answer.read().decode(), re.MULTILINE)[1])

    store = await open_store(str(server.store), serving=False)
    try:
        await eventually(lambda: metric("failing"))
        assert f"ERROR The automatic backup failed. Cannot write a backup to {folder}" in server.output
        assert str(folder) in (await backup_status(store)).failure.why
        shown = json.loads(await asyncio.to_thread(run_command, server.store, "status", "--json"))
        assert shown["problems"] == ["backup-failed"] and str(folder) in shown["backup_failure"]
        assert "automatic backup failed. Cannot write" in await asyncio.to_thread(run_command, server.store, "status")
        assert server.output.count("ERROR") == 1

        folder.unlink()
        await eventually(lambda: not metric("failing"))
        status = await backup_status(store)
        assert status.failure is None and 0 < metric("timestamp_seconds") >= status.last.at / 1000
        with open(status.last.file, "rb") as file:  # noqa: ASYNC230, PTH123
            assert Restorer(file, KINDS, print).documents["room"] == 1

        server.kill()
        assert await store.swap(Write(ID, (await store.load(ID)).revision, 1, b"damaged"))
        server.start()
        await eventually(lambda: any(status.series not in file.name for file in folder.glob("*.backup")))
    finally:
        await store.close()
