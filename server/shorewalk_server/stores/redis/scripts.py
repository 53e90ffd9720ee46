"""The Lua scripts, and the names of the keys, which they share with Python.

Each key begins with `shorewalk:`. Those that say room, codes, players or played have their names from format 1, and
serve documents of every kind.

    meta          hash: `format`; `uptime` as of `ticked_at`, and as last `saved`; time `served`; `writes`; `replicas`
    room:ID       hash: `document`, `revision`, its `listing`, `timed` while in due-at, and `noted` since `noted_at`
    records:ID    sorted set: each record after its number and a space. A restore puts many under other-records:….
    unused        sorted set: keys of records that belong to no document, by the uptime from which they are deleted
    codes         hash: the id for each unique key
    players       sorted set: "TAG ID" for each tag
    rooms         sorted set: every id
    due-at        sorted set: ids by the uptime of their due work
    due           hash: only after a migration from format 1. Its type stops that format's nodes from deleting rooms.
    idle:unplayed, idle:played    sorted sets: the ids that expire by --expire-unplayed, and by --expire-idle

Redis does not undo a script that fails halfway, so each first checks the permissions and key types that it will need.
"""

import hashlib
from importlib.resources import files
from typing import Any

from .address import PREFIX, Argument
from .connection import Connection, NoScript

FORMAT = 3
META, DUE, UNUSED = PREFIX + "meta", PREFIX + "due-at", PREFIX + "unused"
RECORDS, OTHER_RECORDS = PREFIX + "records:", PREFIX + "other-records:"
# These have their names from format 1. Renaming a key needs a permission that the documented Redis user lacks.
DOCUMENT, IDS, UNIQUE_KEYS, TAGS = PREFIX + "room:", PREFIX + "rooms", PREFIX + "codes", PREFIX + "players"
SHORT_LIVED, LONG_LIVED = PREFIX + "idle:unplayed", PREFIX + "idle:played"

_CONSTANTS = f"""
local FORMAT, META, DUE, UNUSED = {FORMAT}, '{META}', '{DUE}', '{UNUSED}'
local RECORDS, OTHER_RECORDS = '{RECORDS}', '{OTHER_RECORDS}'
local DOCUMENT, IDS, UNIQUE_KEYS, TAGS = '{DOCUMENT}', '{IDS}', '{UNIQUE_KEYS}', '{TAGS}'
local SHORT_LIVED, LONG_LIVED = '{SHORT_LIVED}', '{LONG_LIVED}'
"""


def lua(name: str) -> str:
    return (files(__package__) / "lua" / f"{name}.lua").read_text("utf-8")


class Script:
    """A Lua script. It must run through a `CheckedConnection`, which strips two counts from its reply."""

    def __init__(self, body: str, *flags: str, oldest_format: int = FORMAT) -> None:
        self._source = (
            f"#!lua flags={','.join(('no-cluster', *flags))}\nlocal OLDEST_FORMAT = {oldest_format}{_CONSTANTS}"
            f"{lua('common')}local function main()\n{body}\nend\n"
            "local reply = main()\nreturn {writes, replicas, reply}"
        ).encode()
        self._digest = hashlib.sha1(self._source, usedforsecurity=False).hexdigest()

    async def run(self, connection: Connection, *arguments: Argument) -> Any:
        try:
            return await connection.call(b"EVALSHA", self._digest, b"0", *arguments)
        except NoScript:
            return await connection.call(b"EVAL", self._source, b"0", *arguments)


SWAP = Script(lua("swap"))
SET_REPLICAS = Script("set_replicas(tonumber(ARGV[1]))")
STAGE = Script(lua("stage"))
TICK = Script(lua("tick"))
# Documents still expire when Redis's memory is full.
DROP = Script(lua("drop"), "allow-oom")
ADD_TIME_SERVED = Script(lua("time_served"), "allow-oom")
FIND_IDLE = Script(lua("idle"), "allow-oom")
TIDY = Script(lua("tidy"), "allow-oom")
# A backup and the status need only these. They work on a full Redis, and on one that has not been migrated.
READ_CLOCK = Script("return {read_clock(0)}", "no-writes", oldest_format=1)
READ_RECORDS = Script(lua("records"), "no-writes", oldest_format=1)
COUNT = Script(lua("count"), "no-writes", oldest_format=1)
