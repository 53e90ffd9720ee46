"""Starting a command under the watchdog."""

import asyncio
import subprocess
import sys
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path

# How long an ending child is waited for, in seconds. One that waits for a dead disk cannot even be killed.
PATIENCE = 5
# Ctrl-C must reach only the server, which ends its children in the right order. This flag does that on Windows, and a
# new session elsewhere.
_WINDOWS_FLAGS = getattr(subprocess, "CREATE_NO_WINDOW", 0)


@asynccontextmanager
async def child_process(command: Sequence[str], environment: Mapping[str, str]) -> AsyncIterator[asyncio.StreamReader]:
    """Run a command, and yield its standard output and error as one stream. It is killed when the block ends."""
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-I", "-S", str(Path(__file__).with_name("watchdog.py")), *command),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=dict(environment),
        start_new_session=True,
        creationflags=_WINDOWS_FLAGS,
    )
    assert process.stdin is not None and process.stdout is not None
    try:
        yield process.stdout
    finally:
        process.stdin.close()
        with suppress(TimeoutError):
            await asyncio.wait_for(process.wait(), PATIENCE)
