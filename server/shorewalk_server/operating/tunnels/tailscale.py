"""Tailscale Funnel: it needs an account, and its address stays."""

import asyncio
import json
import logging
import os
import re
import shutil
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn, TypeVar
from urllib.parse import urlsplit

import msgspec
from msgspec import Struct

from shorewalk_protocol.text import printable

from ..children.process import child_process
from .tunnel import TunnelDown, Wanted, lines_of

log = logging.getLogger(__name__)

T = TypeVar("T")
ANSWER_SECONDS = 30
WATCH_SECONDS = 15
# Funnel serves only on these ports.
PORTS = 443, 8443, 10000
_MAC_APP = "/Applications/Tailscale.app/Contents/MacOS/Tailscale"
_NOT_CONNECTED = "It is not connected yet. Is this machine online?"
_STATES = {
    "NeedsLogin": "It is not logged in, or its key has expired. Log in from its app, or run: tailscale up",
    "Stopped": "It is switched off. Connect from its app, or run: tailscale up",
    "NeedsMachineAuth": "This machine has yet to be approved in Tailscale's admin console.",
}


class _Node(Struct):
    DNSName: str = ""
    Online: bool = True
    CapMap: dict[str, object] | None = None


class _Status(Struct):
    BackendState: str
    Self: _Node | None = None


class _Handler(Struct):
    Proxy: str = ""


class _Site(Struct):
    Handlers: dict[str, _Handler] = {}


class _Served(Struct):
    """What this machine serves already: for good, or in `Foreground` for as long as some command runs."""

    TCP: dict[str, object] = {}
    Web: dict[str, _Site] = {}
    AllowFunnel: dict[str, bool] = {}
    Foreground: dict[str, "_Served"] = {}


class Tailscale:
    name = "Tailscale"
    address_header = "X-Forwarded-For"
    remark = "This address stays the same. The first time, other networks may need ten minutes to find it."

    def __init__(self, program: str) -> None:
        self._program = program
        # Without a terminal, the Mac's app would otherwise open its window.
        self._environment = os.environ | {"TAILSCALE_BE_CLI": "1"}

    @staticmethod
    def find() -> str | None:
        return shutil.which("tailscale") or shutil.which(_MAC_APP)

    def has_lasting(self, url: str) -> bool:
        return ".ts.net" in (urlsplit(url).hostname or "")

    async def run(self, wanted: Wanted, opened: Callable[[str], None]) -> NoReturn:
        name, local = await self._own_name(wanted), wanted.local.rstrip("/")
        served = await self._ask(_Served, "funnel", "status", "--json")
        for port in PORTS:
            site = served.Web.get(f"{name}:{port}", _Site())
            if served.AllowFunnel.get(f"{name}:{port}") and site.Handlers.get("/") == _Handler(local):
                # The owner has set this one up for good, so it is theirs to take down.
                opened(_url(name, port))
                await self._watch(name)
        taken = {port for each in [served, *served.Foreground.values()] for port in each.TCP}
        free = [port for port in PORTS if str(port) not in taken]
        if not free:
            raise TunnelDown("Your other tunnels have all three of Funnel's ports. See: tailscale funnel status")
        port = next((port for port in free if _url(name, port) == wanted.last_url), free[0])

        # In the foreground, a funnel ends with its command, and leaves the machine's settings as they were.
        url = _url(name, port)
        async with child_process([self._program, "funnel", f"--https={port}", local], self._environment) as output:
            await _until_open(output, url)
            opened(url)
            await self._watch(name, output)

    async def _watch(self, name: str, output: asyncio.StreamReader | None = None) -> NoReturn:
        """Poll until the funnel is down. Its command runs on in silence after `tailscale down` or an expired key."""
        was_online = True
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(output.read() if output else asyncio.Future(), WATCH_SECONDS)
                raise TunnelDown("The funnel has ended.")
            node = await self._node()
            if node.DNSName.rstrip(".") != name:
                raise TunnelDown("This machine has another name now.")
            # The funnel is left up: it may still work, and otherwise does again once the network is back.
            if was_online and not node.Online:
                log.warning("Tailscale has lost its network, so others may not reach the server.")
            elif node.Online and not was_online:
                log.info("Tailscale has its network again.")
            was_online = node.Online

    async def _node(self) -> _Node:
        status = await self._ask(_Status, "status", "--json", "--peers=false")
        if status.BackendState != "Running" or status.Self is None:
            raise TunnelDown(_STATES.get(status.BackendState, _NOT_CONNECTED))
        return status.Self

    async def _own_name(self, wanted: Wanted) -> str:
        node = await self._node()
        if not node.Online or not node.DNSName:
            raise TunnelDown(_NOT_CONNECTED)
        if not wanted.last_resort and not {"funnel", "https"} <= set(node.CapMap or ()):
            raise TunnelDown("Funnel is not enabled. To be shown how, add --tunnel tailscale.")
        return node.DNSName.rstrip(".")

    async def _ask(self, answer: type[T], *question: str) -> T:
        command = [self._program, *question]
        try:
            async with child_process(command, self._environment) as output, asyncio.timeout(ANSWER_SECONDS):
                text = (await output.read()).decode(errors="replace")
        except TimeoutError:
            raise TunnelDown(f"It has not answered in {ANSWER_SECONDS} seconds.") from None
        # A warning may come before the answer, or after it.
        start = re.search(r"^(\{|null)", text, re.MULTILINE)
        try:
            return msgspec.convert(json.JSONDecoder().raw_decode(text, start.start() if start else 0)[0] or {}, answer)
        except (ValueError, msgspec.ValidationError):
            raise TunnelDown(f"It said: {printable(' '.join(text.split()))[:400] or 'nothing'}") from None


async def _until_open(output: asyncio.StreamReader, url: str) -> None:
    said: list[str] = []
    async for line in lines_of(output):
        if line == url:
            return
        if "Access denied" in line:
            raise TunnelDown("It does not let this user open a funnel. Run once: sudo tailscale set --operator=$USER")
        if line.startswith("https://"):
            # The command waits until the owner has opened this link.
            log.warning("Tailscale says: %s %s", " ".join(said), line)
            said = ["Funnel is not enabled yet."]
        else:
            said = [*said[-3:], line]
    raise TunnelDown(f"It opened no funnel. {' '.join(said)}")


def _url(name: str, port: int) -> str:
    return f"https://{name}/" if port == 443 else f"https://{name}:{port}/"
