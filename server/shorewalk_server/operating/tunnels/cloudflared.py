"""A quick tunnel of Cloudflare's: no account, and a new address each time."""

import asyncio
import logging
import os
import re
import shutil
from collections.abc import Callable
from contextlib import AsyncExitStack
from typing import NoReturn

from ..children.process import child_process
from .tunnel import TunnelDown, Wanted, lines_of

log = logging.getLogger(__name__)

START_SECONDS = 90
# The name is published up to some seconds after the tunnel has connected. A router that is asked before that remembers
# "no such name" for 30 minutes, for the whole home. So no look-up can tell when it is time: it would cause the harm.
NAME_SECONDS = 20
# cloudflared prints the address in a box of "|". Other lines have other URLs, such as one that could not be reached.
_ADDRESS = re.compile(r"\|\s+(https://[A-Za-z0-9.:-]+)/?\s+\|")


class Cloudflared:
    name = "cloudflared"
    address_header = "CF-Connecting-IP"
    remark = (
        "This address lasts only while the server runs, and carries at most 200 connections. "
        "With Tailscale installed, you get one that stays."
    )

    def __init__(self, program: str) -> None:
        self._program = program

    @staticmethod
    def find() -> str | None:
        return shutil.which("cloudflared")

    def has_lasting(self, url: str) -> bool:
        return False

    async def run(self, wanted: Wanted, opened: Callable[[str], None]) -> NoReturn:
        # The owner's own file and variables would make this another tunnel, and theirs may need the usual metrics port.
        environment = {name: value for name, value in os.environ.items() if not name.startswith("TUNNEL_")}
        command = [self._program, "tunnel", "--config", "", "--metrics", "127.0.0.1:0", "--no-autoupdate"]
        # Over TCP. Some networks block QUIC's UDP, and `auto` takes over two minutes to give that up.
        command += ["--protocol", "http2", "--url", wanted.local.rstrip("/")]
        url, connected, said = None, False, "nothing"
        try:
            async with (
                child_process(command, environment) as output,
                asyncio.timeout(START_SECONDS) as deadline,
                AsyncExitStack() as at_end,
            ):
                async for line in lines_of(output):
                    if found := _ADDRESS.search(line):
                        url = f"{found[1]}/"
                    elif url and not connected and "Registered tunnel connection" in line:
                        connected = True
                        deadline.reschedule(None)
                        log.info("The tunnel has connected. Its new name takes %d seconds to be known.", NAME_SECONDS)
                        at_end.callback(asyncio.get_running_loop().call_later(NAME_SECONDS, opened, url).cancel)
                    elif connected and "Unauthorized" in line:
                        # This happens after a long sleep, for example. The program would go on asking for ever.
                        raise TunnelDown("Cloudflare has given the address up.")
                    elif not re.match(r"\S+ (INF|WRN) ", line):
                        said = re.sub(r"^\S+ ERR ", "", line)
        except TimeoutError:
            raise TunnelDown(f"It has not connected in {START_SECONDS} seconds. Its last error: {said}") from None
        raise TunnelDown("It has ended." if connected else f"It got no tunnel. Is this machine online? It said: {said}")
