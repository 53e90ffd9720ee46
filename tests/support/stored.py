"""Looking into a server's store from outside."""

import asyncio
import gzip
import sqlite3
import subprocess
from contextlib import closing

from shorewalk_server.rooms.kind import ROOMS
from shorewalk_server.runtime.documents.snapshot import decode_document
from shorewalk_server.stores import open_store

from .servers import BIN, PATIENCE, clean_environment


def backup_bytes(store):
    """All that a backup of the store holds, unpacked."""
    command = [BIN / "shorewalk-server", "backup", "-", "--store", str(store)]
    made = subprocess.run(command, capture_output=True, check=True, env=clean_environment(), timeout=PATIENCE)
    return gzip.decompress(made.stdout.partition(b"\n")[2])


async def until_no_backup_holds(store, *names):
    async with asyncio.timeout(PATIENCE):
        while True:
            held = await asyncio.to_thread(backup_bytes, store)
            if not any(name.encode() in held for name in names):
                return held


async def _stored(place, id):
    store = await open_store(str(place), serving=False)
    try:
        stored = await store.load(id)
        return stored and decode_document(ROOMS, id, stored.document, stored.base)
    finally:
        await store.close()


async def stored_room(place, id):
    """None if the store has no trace of it."""
    stored = await _stored(place, id)
    return stored and stored[0]


async def effects_done(server, room):
    async with asyncio.timeout(PATIENCE):
        while (await _stored(server.store, room))[1]:  # noqa: ASYNC110
            await asyncio.sleep(0.02)


async def until_stored(place, id, wanted):
    async with asyncio.timeout(PATIENCE):
        while not wanted(room := await stored_room(place, id)):  # noqa: ASYNC110
            await asyncio.sleep(0.02)
    return room


def let_time_pass(store, *, hours):
    """As if the server of this SQLite file, which is stopped, had run for so much longer."""
    with closing(sqlite3.connect(store)) as db, db:
        db.execute("UPDATE clock SET uptime = uptime + ?", [hours * 3_600_000])
