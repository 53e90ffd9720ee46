"""Automatic backups: when one is due, which ones stay, and what a failure leaves behind."""

import io
import shutil
from types import SimpleNamespace

import msgspec
import pytest
from msgspec.structs import replace

from shorewalk_server.kinds import KINDS
from shorewalk_server.limits import Limits
from shorewalk_server.operating.auto_backup import folder as folders
from shorewalk_server.operating.auto_backup import state as backups
from shorewalk_server.operating.auto_backup import worker
from shorewalk_server.operating.auto_backup.state import (
    BACKUP_STATE,
    FORMAT,
    Backup,
    BackupState,
    ClaimIfDue,
    Finish,
    NoteOutdated,
    Renew,
)
from shorewalk_server.operating.auto_backup.status import backup_status
from shorewalk_server.operating.backup import Restorer, save
from shorewalk_server.runtime.documents.world import World
from shorewalk_server.stores import open_store
from shorewalk_server.stores.interface import Write

MINUTE, DAY = 60_000, 86_400_000


class Nodes:
    """The document, with a time of day that a test sets. The uptime stands still, as on a laptop that sleeps."""

    def __init__(self):
        self.state, self.now = None, 20_000 * DAY

    def run(self, command, after=0):
        self.now += after
        change = BACKUP_STATE.step(self.state, command, World(self.now, 0, lambda below: 7, {}, Limits()))
        self.state = change.value if change else self.state
        return change is not None

    def claims(self, node, after=0, **more):
        return self.run(ClaimIfDue(node, DAY, **more), after)

    def finishes(self, node, after=0, why=None):
        return self.run(Finish(node, Backup(self.now, 1, "file", 1), why), after)

    def revokes(self):
        return self.run(NoteOutdated())


def test_one_node_claims_a_backup_and_another_takes_over_from_a_dead_one():
    nodes = Nodes()
    assert nodes.claims(1) and not nodes.claims(2)
    assert nodes.run(Renew(1), after=20_000) and not nodes.claims(2, after=20_000)
    assert nodes.claims(2, after=10_000)
    assert not nodes.run(Renew(1)) and not nodes.finishes(1) and nodes.finishes(2)
    assert not nodes.claims(1, after=DAY - 1) and nodes.claims(1, after=1)
    assert nodes.claims(3, restarted=True)


@pytest.mark.parametrize("jump", [9 * DAY, -3650 * DAY])
def test_a_sleep_or_a_wrong_clock_brings_just_one_backup(jump):
    nodes = Nodes()
    assert nodes.claims(1) and nodes.finishes(1)
    assert nodes.claims(1, after=jump) and nodes.finishes(1)
    assert not nodes.claims(1, after=MINUTE) and not nodes.claims(2, restarted=True)
    assert nodes.claims(2, restarted=True, daily_is_missing=True)


def test_a_failure_is_tried_again_soon_and_shows_until_a_success():
    nodes = Nodes()
    assert nodes.claims(1) and nodes.run(Finish(1, None, "No disk."))
    assert not nodes.claims(2, after=9 * MINUTE) and nodes.claims(2, after=MINUTE)
    assert nodes.state.failure.why == "No disk."
    assert nodes.finishes(2) and nodes.state.failure is None


def test_a_revocation_brings_the_latest_whatever_crashes_and_leaves_the_daily_one_s_time_alone():
    nodes = Nodes()
    assert not nodes.revokes(), "a store without backups is not written to"
    assert nodes.claims(1) and nodes.finishes(1)
    assert nodes.revokes() and not nodes.revokes()
    assert nodes.claims(1, after=DAY / 2) and not nodes.state.claim.daily
    # Node 1 dies, and then node 2's worker does.
    assert nodes.claims(2, after=30_000) and nodes.run(Finish(2, None, "It ended half-way."))
    assert not nodes.claims(2, after=29_000) and nodes.claims(2, after=1000) and nodes.finishes(2)
    assert not nodes.claims(2, after=DAY / 4) and nodes.claims(2, after=DAY / 4) and nodes.state.claim.daily


@pytest.mark.parametrize(("takes", "rests"), [(1000, 4000), (3 * MINUTE, 3 * MINUTE)])
def test_a_revocation_during_a_backup_needs_another_after_a_rest(takes, rests):
    nodes = Nodes()
    for _ in range(3):
        assert nodes.claims(1, after=1) and nodes.revokes() and not nodes.revokes() and nodes.finishes(1, after=takes)
        assert not nodes.claims(1, after=rests - 1)
    assert nodes.claims(1, stopping=True) and nodes.finishes(1) and not nodes.claims(1, after=10 * MINUTE)


def test_revocations_in_a_damaged_store_do_not_put_the_daily_backup_off():
    nodes = Nodes()
    assert nodes.claims(1) and nodes.finishes(1)
    assert nodes.revokes() and nodes.claims(1, after=DAY - MINUTE) and nodes.finishes(1, why="It lacks a document.")
    assert nodes.revokes() and nodes.claims(1, after=MINUTE) and nodes.state.claim.daily


def test_the_state_of_an_older_store_goes_on_in_today_s_format():
    nodes = Nodes()
    last = {"at": nodes.now, "number": 4, "file": "file", "size": 1}
    old = {"format": 1, "series": "abc123", "last": last, "failure": None, "claim": {"node": 5, "until": 0}}
    nodes.state = BACKUP_STATE.decode(backups.ID, msgspec.msgpack.encode(old))
    nodes.claims(1, restarted=True, home="here")
    stored = msgspec.msgpack.decode(BACKUP_STATE.encode(nodes.state))
    assert (stored["format"], stored["series"], stored["daily"], stored["home"]) == (3, "abc123", last, "here")
    assert nodes.state.claim.node != 1


def test_thinning_keeps_a_few_by_number_and_nobody_else_s_files(tmp_path):
    folder = folders.Folder(tmp_path, "abc123")
    others = [tmp_path / "shorewalk-2027-01-31-030000.backup", folders.Folder(tmp_path, "def456").name_for(1, DAY)]
    others.append(tmp_path / f"{folder.name_for(1, DAY).name}.copy")
    for file in others:
        file.touch()
    for number in range(1, 101):
        folder.name_for(number, (20_000 - number) * DAY).touch()
        folder.thin()
        assert len(folder.backups()) <= 12
    assert [number for number, _ in folder.backups()] == [28, 56, 77, 84, 91, *range(94, 101)]
    assert all(file.exists() for file in others)


@pytest.fixture
async def job(tmp_path):
    await (await open_store(place := str(tmp_path / "rooms.sqlite"))).close()
    return worker.Job(place, str(tmp_path / "backups"), "abc123", 0, 20_000 * DAY)


async def test_a_nearly_full_disk_costs_old_backups_only_if_that_makes_room(job, monkeypatch, tmp_path):
    for _ in range(4):
        size = (await worker.back_up(job)).made.size
    folder = folders.Folder(tmp_path / "backups", job.series)
    folder.path.joinpath(f".{folder.name_for(5, DAY).name}.partial").write_bytes(b"left by a kill -9")

    def leave_room_for(backups):
        def usage(path):
            used = sum(file.stat().st_size for file in path.iterdir())
            return SimpleNamespace(free=folders.LEFT_FREE + backups * size - used)

        monkeypatch.setattr(shutil, "disk_usage", usage)

    leave_room_for(2)
    assert "less than 200 MB free" in (await worker.back_up(job)).why
    assert len(list(folder.path.iterdir())) == 4
    leave_room_for(3.5)
    assert (await worker.back_up(replace(job, daily=False))).why and len(folder.backups()) == 4
    assert (await worker.back_up(job)).why is None
    assert [number for number, _ in folder.backups()] == [3, 4, 5]


async def test_the_latest_outlives_damage_and_gives_way_to_a_newer_whole_backup(job, tmp_path):
    async def sorts_after(daily):
        await worker.back_up(replace(job, daily=daily))
        return sorted(file.name.split("-")[1] for file in (tmp_path / "backups").iterdir())

    assert await sorts_after(daily=False) == await sorts_after(daily=False) == ["latest"]
    whole = (tmp_path / "backups" / "shorewalk-latest-abc123.backup").read_bytes()
    store = await open_store(job.store)
    try:
        assert await store.swap(Write("room", None, 1, b"damaged", None, BACKUP_STATE.listing(None, None)))
        assert await sorts_after(daily=False) == await sorts_after(daily=False) == ["before", "latest"]
        assert await sorts_after(daily=True) == ["2024", "before"]
        assert (tmp_path / "backups" / "shorewalk-before-damage-abc123.backup").read_bytes() == whole
        assert await store.drop("room", 1)
        assert await sorts_after(daily=False) == ["2024", "latest"]
    finally:
        await store.close()


async def test_a_backup_that_does_not_read_back_is_not_kept(job, monkeypatch, tmp_path):
    async def save_and_lose_the_end(store, file, *more):
        saved = await save(store, whole := io.BytesIO(), *more)
        file.write(whole.getvalue()[:-1])
        return saved

    monkeypatch.setattr(worker, "save", save_and_lose_the_end)
    outcome = await worker.back_up(job)
    assert outcome.made is None and "damaged" in outcome.why
    assert not list((tmp_path / "backups").iterdir())


async def test_a_restore_never_brings_an_old_state_back(tmp_path):
    old, new = (BackupState(FORMAT, "abc123", Backup(DAY, number, "file", 1)) for number in (1, 2))
    store, empty = await open_store(str(tmp_path / "a")), await open_store(str(tmp_path / "b"))
    try:
        listing = BACKUP_STATE.listing(None, old)
        assert await store.swap(Write(backups.ID, None, 1, BACKUP_STATE.encode(old), None, listing))
        await save(store, file := io.BytesIO(), KINDS, print)
        assert await store.swap(Write(backups.ID, 1, 2, BACKUP_STATE.encode(new)))
        for target in store, empty:
            await Restorer(file, KINDS, print).restore(target, print, overwrite=True)
        assert (await backup_status(store), await backup_status(empty)) == (new, BackupState(FORMAT))
    finally:
        await store.close(), await empty.close()
