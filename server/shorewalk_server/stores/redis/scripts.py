"""The Lua scripts, and the names of the keys, which they share with Python. docs/cluster.md describes the keys."""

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
