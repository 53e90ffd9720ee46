"""What the server needs from a tunnel program, and keeping one up."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable, Coroutine, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn, Protocol

from shorewalk_protocol.text import printable

from ...runtime.background_tasks import BackgroundTasks

log = logging.getLogger(__name__)

# In seconds. The pause doubles while tunnels fail or soon end, since Cloudflare limits how often one is asked for.
FIRST_PAUSE, LONGEST_PAUSE = 1, 60


class TunnelDown(Exception):
    """The tunnel did not come up, or has ended. The message is for the owner."""


@dataclass(frozen=True, slots=True)
class Wanted:
    """The tunnel to open, to the server's own URL `local`. Only a `last_resort` may wait for the owner to act."""

    local: str
    last_url: str | None
    last_resort: bool


class Tunnel(Protocol):
    name: str
    # The one header in which this tunnel names the client. A client can forge any other.
    address_header: str
    # What the owner should know about the address.
    remark: str

    def has_lasting(self, url: str) -> bool:
        """Whether this is an address of this tunnel's, and one that it can have again."""

    async def run(self, wanted: Wanted, opened: Callable[[str], None]) -> NoReturn:
        """Call `opened` with the public URL, and raise `TunnelDown` in the end. Cancelling takes the tunnel down."""


async def lines_of(output: asyncio.StreamReader) -> AsyncIterator[str]:
    """The lines of the output that are not blank, cut to a length that suits a log."""
    while not output.at_eof():
        try:
            line = (await output.readline()).decode(errors="replace").strip()
        except ValueError:  # Longer than the stream's buffer.
            continue
        if line:
            yield printable(line)[:400]


class Supervisor:
    """Chooses a tunnel, and starts it again whenever it ends."""

    def __init__(
        self,
        tunnels: Sequence[Tunnel],
        local: str,
        last_url: str | None,
        opened: Callable[[Tunnel, str], Coroutine[Any, Any, None]],
    ) -> None:
        """`tunnels` come best first. `opened` runs each time that one comes up, and is cancelled if that ends."""
        self._tunnels, self._local, self._last_url, self._opened = tunnels, local, last_url, opened
        self._said: dict[str, str] = {}

    async def run(self) -> None:
        pause = FIRST_PAUSE
        while True:
            began = time.monotonic()
            # The family's links and seats belong to a lasting address, so that one is waited for.
            tunnels = [each for each in self._tunnels if each.has_lasting(self._last_url or "")] or self._tunnels
            for tunnel in tunnels:
                if await self._run(tunnel, last_resort=tunnel is tunnels[-1]):
                    break
            if pause == FIRST_PAUSE and len(tunnels) < len(self._tunnels):
                log.info("Waiting for %s, which people know. For a new address, use --tunnel.", self._last_url)
            if time.monotonic() - began > LONGEST_PAUSE:
                pause = FIRST_PAUSE
            await asyncio.sleep(pause)
            pause = min(2 * pause, LONGEST_PAUSE)

    async def _run(self, tunnel: Tunnel, last_resort: bool) -> bool:
        """Run one tunnel until it ends. Returns whether it had come up."""
        tasks, was_up = BackgroundTasks(), False

        def opened(url: str) -> None:
            nonlocal was_up
            was_up, self._last_url = True, url
            self._said.pop(tunnel.name, None)
            tasks.start(self._opened(tunnel, url))

        try:
            await tunnel.run(Wanted(self._local, self._last_url, last_resort), opened)
        except (TunnelDown, OSError) as error:
            if str(error) != self._said.get(tunnel.name):
                self._said[tunnel.name] = str(error)
                log.warning("%s: %s", tunnel.name, error)
                if was_up or last_resort:
                    log.warning(
                        "The server is not online, and keeps trying. This machine reaches it at %s", self._local
                    )
        finally:
            await tasks.stop()
        return was_up
