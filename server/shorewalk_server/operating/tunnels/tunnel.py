"""What the server needs from a tunnel program."""

import asyncio
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass
from typing import NoReturn, Protocol

from shorewalk_protocol.text import printable


class TunnelDown(Exception):
    """The tunnel did not come up, or has ended. The message is for the owner."""


@dataclass(frozen=True, slots=True)
class Wanted:
    """`local` is the server's own URL. Unless `last_resort`, another program can be tried, so nobody is waited for."""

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
    """Those that are not blank, cut to a length that suits a log."""
    while not output.at_eof():
        try:
            line = (await output.readline()).decode(errors="replace").strip()
        except ValueError:  # Longer than the stream's buffer.
            continue
        if line:
            yield printable(line)[:400]
