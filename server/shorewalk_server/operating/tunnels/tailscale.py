"""Tailscale Funnel: it needs an account, and its address stays."""

import asyncio
import json
import logging
import os
import re
import shutil
from collections.abc import Callable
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
# The only ones that Funnel serves.
PORTS = 443, 8443, 10000
_MAC_APP = "/Applications/Tailscale.app/Contents/MacOS/Tailscale"
_STATES = {
    "NeedsLogin": "It is not logged in. Log in from its app, or run: tailscale up",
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
                await asyncio.Future()
        taken = {port for each in [served, *served.Foreground.values()] for port in each.TCP}
        free = [port for port in PORTS if str(port) not in taken]
        if not free:
            raise TunnelDown("Your other tunnels have all three of Funnel's ports. See: tailscale funnel status")
        port = next((port for port in free if _url(name, port) == wanted.last_url), free[0])

        # In the foreground, a funnel ends with its command, and leaves the machine's settings as they were.
        said: list[str] = []
        up = False
        async with child_process([self._program, "funnel", f"--https={port}", local], self._environment) as output:
            async for line in lines_of(output):
                if line == _url(name, port):
                    up = True
                    opened(line)
                elif line.startswith("https://") and not up:
                    # The command waits until the owner has been there.
                    log.warning("Tailscale says: %s %s", " ".join(said), line)
                    said = ["Funnel is not enabled yet."]
                else:
                    said = [*said[-3:], line]
        raise TunnelDown("The funnel has ended." if up else f"It opened no funnel. {' '.join(said)}")

    async def _own_name(self, wanted: Wanted) -> str:
        status = await self._ask(_Status, "status", "--json", "--peers=false")
        node = status.Self or _Node()
        if status.BackendState in _STATES:
            raise TunnelDown(_STATES[status.BackendState])
        if status.BackendState != "Running" or not node.Online or not node.DNSName:
            raise TunnelDown("It is not connected yet. Is this machine online?")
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


def _url(name: str, port: int) -> str:
    return f"https://{name}/" if port == 443 else f"https://{name}:{port}/"
