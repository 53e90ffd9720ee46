"""A server that makes its own backups."""

import asyncio
import json
import re
import urllib.request

from shorewalk_server.auto_backup.status import backup_status
from shorewalk_server.backup import Restorer
from shorewalk_server.kinds import KINDS
from shorewalk_server.server_settings.backups import ID
from shorewalk_server.stores import open_store
from shorewalk_server.stores.interface import Write
from tests.support.servers import run_command
from tests.support.wire import eventually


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
