"""Accepting connections on Windows, where asyncio's own server closes its port after one failed accept.

A client that resets its connection early is enough for that: python/cpython#93821.
"""

import asyncio
import socket
from collections.abc import Callable

# So that a failure that lasts, such as a lack of memory, does not take all of a core. In seconds.
PAUSE = 0.01


async def keep_accepting(listening: socket.socket, connect: Callable[[], asyncio.BaseProtocol], backlog: int) -> None:
    loop = asyncio.get_running_loop()
    with listening:
        listening.setblocking(False)
        listening.listen(backlog)
        while True:
            try:
                accepted, _ = await loop.sock_accept(listening)
                await loop.connect_accepted_socket(connect, accepted)
            except OSError:
                await asyncio.sleep(PAUSE)
