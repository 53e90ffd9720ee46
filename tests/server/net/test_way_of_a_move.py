"""docs/architecture.md names the files that a move passes through. This watches some moves pass."""

import re
import sys
from pathlib import Path

from shorewalk_server.stores.sqlite import writing
from tests.support.raw import Raw

ROOT = Path(__file__).parents[3]
PACKAGES = ROOT / "server" / "shorewalk_server", ROOT / "protocol" / "shorewalk_protocol"


async def files_called(work):
    files = set()
    sys.setprofile(lambda frame, event, _: event == "call" and files.add(frame.f_code.co_filename))
    try:
        await work
    finally:
        sys.setprofile(None)
    return {
        Path(file).relative_to(root).as_posix() for file in files for root in PACKAGES if file.startswith(str(root))
    }


async def test_the_manual_names_every_file_that_a_move_passes_through(local_server, monkeypatch):
    # Whatever this disk is like, it counts as quick.
    monkeypatch.setattr(writing, "monotonic", lambda: 1e9)
    with await Raw.websocket(local_server, "Ann") as ann, await Raw.websocket(local_server, "Ben") as ben:
        created = await ann.ask("create", game="four-shore")
        for each in ann, ben:
            await each.ask("join", code=created["codes"]["play"])
        moves = []
        for number, cell in enumerate(f"{column}{row}" for row in (1, 2) for column in "abcdef"):
            move = {"room": created["room"], "action": {"type": "place", "cell": cell}}
            moves.append(await files_called((ann, ben)[number % 2].ask("act", str(number), **move)))
    section = (ROOT / "docs" / "architecture.md").read_text("utf-8").split("## The way of a move")[1].split("\n## ")[0]
    # Timers, and limits that are charged in batches, add their files to only some of the moves.
    assert min(moves, key=len) == set(re.findall(r"^\| \d+ \| `(.+?)`", section, re.MULTILINE))
