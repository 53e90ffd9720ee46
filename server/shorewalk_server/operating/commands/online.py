"""`--online`: giving the server its tunnel's address, checking that, and telling the owner."""

import asyncio
import itertools
import logging
import os
import sys
import time
from collections.abc import Callable

import click

from ...hub import Hub
from ...owner import service as owner
from ...stores.interface import Unavailable
from ..children.process import child_process
from ..tunnels.cloudflared import Cloudflared
from ..tunnels.tailscale import Tailscale
from ..tunnels.tunnel import Supervisor, Tunnel, lines_of
from .owner import ASK_FOR_LINK, owner_line

log = logging.getLogger(__name__)

# In seconds: how long the link waits for a check that passes, and how long the checks go on afterwards.
CHECK_BEFORE_TELLING, CHECK_FOR, CHECK_EVERY = 10, 900, 20

_CLOUDFLARED = {
    "win32": "winget install --id Cloudflare.cloudflared, and then open a new terminal",
    "darwin": "brew install cloudflared",
}.get(sys.platform, "the .deb, the .rpm or the program from https://github.com/cloudflare/cloudflared/releases")
_TAILSCALE = {"win32": "windows", "darwin": "mac"}.get(sys.platform, "linux")
_HOW_TO_GET = {
    "tailscale": f"Tailscale, whose address stays, and which needs an account: https://tailscale.com/download/{_TAILSCALE}",
    "cloudflared": f"cloudflared, which needs no account, and has a new address each time: {_CLOUDFLARED}",
}


def installed_tunnels(only: str | None) -> list[Tunnel]:
    """The tunnel programs that are installed, the best first."""
    kinds: dict[str, type[Tailscale | Cloudflared]] = {"tailscale": Tailscale, "cloudflared": Cloudflared}
    names = [only] if only else list(kinds)
    tunnels: list[Tunnel] = [kinds[name](program) for name in names if (program := kinds[name].find())]
    if not tunnels:
        choices = "\nor\n".join(f"  {_HOW_TO_GET[name]}" for name in names)
        raise click.ClickException(f"--online needs a tunnel program, and found none. Install\n{choices}")
    return tunnels


class Online:
    def __init__(
        self,
        hub: Hub,
        move: Callable[[str, str], None],
        announce: Callable[[str, list[str], str], None],
        may_show_codes: bool,
    ) -> None:
        """`move` takes a URL and the header that names a client. `announce` takes a first line, remarks and a URL."""
        self._hub, self._move, self._announce, self._may_show_codes = hub, move, announce, may_show_codes
        # The address that the server answers to, the last that the owner was told in this run, and the last in any run.
        self._served: str | None = None
        self._announced: str | None = None
        self._known: str | None = None

    async def run(self, tunnels: list[Tunnel], local: str) -> None:
        while True:
            try:
                self._known = await owner.address(self._hub)
                break
            except Unavailable:
                await asyncio.sleep(1)
        log.info("Opening a tunnel. That can take a minute.")
        await Supervisor(tunnels, local, self._known, self._opened).run()

    async def _opened(self, tunnel: Tunnel, url: str) -> None:
        if url != self._served:
            self._served = url
            self._move(url, tunnel.address_header)
        failure = await _check_for(url, CHECK_BEFORE_TELLING, pause=1)
        if url == self._announced:
            log.info("The tunnel is back, at the same address.")
        else:
            await self._tell(tunnel, url, failure)
        if failure is None:
            return
        log.warning("The address does not work from here yet, and is checked again. %s", failure)
        if failure := await _check_for(url, CHECK_FOR, CHECK_EVERY):
            log.error("The address still does not work from here. %s", failure)
        else:
            log.info("The address works now.")

    async def _tell(self, tunnel: Tunnel, url: str, failure: str | None) -> None:
        try:
            first, changed = await owner_line(self._hub, url, self._may_show_codes), await self._what_changed(url)
        except Unavailable:
            first, changed = ASK_FOR_LINK, []
        checked = f"The address has {'NOT yet ' * bool(failure)}passed its check."
        self._announce(first, [*changed, f"The tunnel is {tunnel.name}'s. {tunnel.remark}", checked], url)
        self._announced = self._known = url

    async def _what_changed(self, url: str) -> list[str]:
        rooms, _ = await self._hub.store.count()
        if url == self._known or not (rooms or self._known):
            return []
        return [
            f"The address has changed{f' from {self._known}' if self._known else ''}",
            "Rooms and seats are kept. But old links do not lead here, and browsers arrive as strangers.",
            "Whoever has a key types it at the new address. For the others, run shorewalk-server people,",
            "and then shorewalk-server device-link PLAYER",
        ]


async def _check_for(url: str, seconds: float, pause: float) -> str | None:
    """Check until it passes, or the time is up. Returns the last failure."""
    deadline = time.monotonic() + seconds
    while (failure := await _check(url)) and time.monotonic() < deadline:  # noqa: ASYNC110
        await asyncio.sleep(pause)
    return failure


async def _check(url: str) -> str | None:
    """Run `shorewalk check`, and return its failure. It gets a process, since the server imports no client code."""
    command = sys.executable, "-P", "-c", "from shorewalk_client.commands import main; main()", "check", url
    async with child_process(command, os.environ) as output:
        lines = [" ".join(line.split()) async for line in lines_of(output)]
    if lines[-1:] == ["Players can play here."]:
        return None
    return " ".join(itertools.dropwhile(lambda line: not line.startswith("FAIL"), lines)) or "The check broke off."
