"""Erasing what the file and its log still hold of earlier revisions."""

import asyncio
from contextlib import suppress
from sqlite3 import Connection, OperationalError

from ..interface import Unavailable
from .thread import DatabaseThread

# `secure_delete` zeroes whatever is deleted, but now and then SQLite has left a piece of a row where it was before it
# moved. Only writing the file anew removes those. No move is stored meanwhile, so that is for stores up to this size.
REWRITTEN_UP_TO = 8 * 2**20
# The log cannot be emptied while another process reads from it. In seconds.
TRIES, BETWEEN_TRIES = 50, 0.1


async def erase(thread: DatabaseThread, size: int) -> None:
    if size <= REWRITTEN_UP_TO:
        await thread.run(lambda db: db.execute("VACUUM").fetchall())
    for _ in range(TRIES):
        if await thread.run(_empty_log):
            return
        await asyncio.sleep(BETWEEN_TRIES)
    raise Unavailable("another program keeps the store's log in use")


def _empty_log(db: Connection) -> bool:
    (patience,) = db.execute("PRAGMA busy_timeout").fetchone()
    # Moves wait for as long as this does.
    db.execute("PRAGMA busy_timeout = 20")
    try:
        with suppress(OperationalError):
            # Before SQLite 3.51.3, a checkpoint of a log that has nothing new can lose another process's commit.
            # So this first commits something, which changes nothing.
            db.execute(f"PRAGMA user_version = {db.execute('PRAGMA user_version').fetchone()[0]}")
            return not db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
        return False
    finally:
        db.execute(f"PRAGMA busy_timeout = {patience}")
