"""A server that lasts as long as one command, in a temporary folder."""

import asyncio
import os
import re
import sys
import tempfile
from asyncio.subprocess import PIPE, STDOUT, Process
from collections import deque
from collections.abc import Callable, Coroutine
from contextlib import suppress
from pathlib import Path
from typing import Any

from shorewalk_protocol import ShorewalkError

from ..tasks import until_one_ends

# The server stops when its input ends, so it does not outlive this command even if that is killed.
_LAUNCH = """
import os, signal, threading
from shorewalk_server.operating.commands import main
threading.Thread(target=lambda: (os.read(0, 1), signal.raise_signal(signal.SIGINT)), daemon=True).start()
main()
"""
_ADDRESS = re.compile(r"http://127\.0\.0\.1:\d+/")
_STOP_SECONDS = 10


async def on_server(server: str | None, work: Callable[[str], Coroutine[Any, Any, None]]) -> None:
    """Do `work` with the address of `server` or, if that is None, of one that is started for it."""
    if server is not None:
        await work(server)
        return
    # Leave out the SHOREWALK_ variables: someone who also hosts has set them for their real server.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("SHOREWALK_")}
    with tempfile.TemporaryDirectory(prefix="shorewalk-", ignore_cleanup_errors=True) as folder:
        flags = "--port", "0", "--store", str(Path(folder, "rooms.sqlite")), "--no-rate-limits"
        command = sys.executable, "-P", "-c", _LAUNCH, *flags, "--backup-every", "never"
        process = await asyncio.create_subprocess_exec(
            *command, stdin=PIPE, stdout=PIPE, stderr=STDOUT, env=environment, start_new_session=True
        )
        address: asyncio.Future[str] = asyncio.get_running_loop().create_future()

        async def work_when_up() -> None:
            await work(await address)

        try:
            await until_one_ends(work_when_up(), _watch(process, address))
        finally:
            await _stop(process)


async def _watch(process: Process, address: asyncio.Future[str]) -> None:
    assert process.stdout is not None
    last: deque[str] = deque(maxlen=5)
    async for line in process.stdout:
        last.append(line.decode(errors="replace"))
        if not address.done() and (found := _ADDRESS.search(last[-1])):
            address.set_result(found.group())
    raise ShorewalkError(f"The server that was started for this has stopped. It last said:\n{''.join(last).rstrip()}")


async def _stop(process: Process) -> None:
    assert process.stdin is not None
    process.stdin.close()
    try:
        await asyncio.wait_for(process.wait(), _STOP_SECONDS)
    except TimeoutError:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()
