"""The Lua scripts, and the keys that they share with Python."""

import hashlib
from importlib.resources import files
from typing import Any

from .link import Link, NoScript, Word

FORMAT = 1
PREFIX = "shorewalk:"
META, CODES, PLAYERS, ROOMS, DUE = (PREFIX + name for name in ("meta", "codes", "players", "rooms", "due"))
IDLE = {True: PREFIX + "idle:played", False: PREFIX + "idle:unplayed"}
ROOM, RECORDS = PREFIX + "room:", PREFIX + "records:"


class Script:
    """Run it through a `CheckedLink`: its own reply comes after the count of writes."""

    def __init__(self, name: str, flags: str = "no-cluster") -> None:
        folder = files(__package__) / "lua"
        self._source = (
            b"#!lua flags=%b\n%blocal function main()\n%bend\nlocal reply = main()\nreturn {writes, reply}"
            % (
                flags.encode(),
                (folder / "common.lua").read_bytes(),
                (folder / f"{name}.lua").read_bytes(),
            )
        )
        self._digest = hashlib.sha1(self._source, usedforsecurity=False).hexdigest()

    async def run(self, link: Link, *arguments: Word) -> Any:
        try:
            return await link.call(b"EVALSHA", self._digest, b"0", *arguments)
        except NoScript:
            return await link.call(b"EVAL", self._source, b"0", *arguments)


SWAP = Script("swap")
STAGE = Script("stage")
TICK = Script("tick")
# A Redis that is full can still be backed up, and can still lose rooms.
READ_CLOCK = Script("tick", "no-cluster,no-writes")
DROP = Script("drop", "no-cluster,allow-oom")
SERVE = Script("serve", "no-cluster,allow-oom")
NOTE = Script("note", "no-cluster,allow-oom")
TIDY = Script("tidy", "no-cluster,allow-oom")
READ_RECORDS = Script("records", "no-cluster,no-writes")
