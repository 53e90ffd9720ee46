"""Clients that can break the protocol: bare bytes on a socket, to a server that the test started."""

import asyncio
import json
import socket
from dataclasses import dataclass

import psutil

from .servers import PATIENCE

TEXT, BINARY, CLOSE, PING, PONG = 1, 2, 8, 9, 10
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "c2hvcmV3YWxrIHRlc3RzIQ==",
}
# With these flags, a test can come from any address by saying so.
BEHIND_A_PROXY = "--trusted-proxy", "127.0.0.1"


def coming_from(address):
    """Settings for `wire`, on a server that is `BEHIND_A_PROXY`."""
    return {"additional_headers": {"X-Forwarded-For": address}}


def cap(server, megabytes=400, cpu_seconds=120):
    """The server dies, and so fails its test, if it takes more. Only Linux can cap another process."""
    if psutil.LINUX:
        process = psutil.Process(server.process.pid)
        process.rlimit(psutil.RLIMIT_DATA, (megabytes * 2**20,) * 2)
        process.rlimit(psutil.RLIMIT_CPU, (cpu_seconds,) * 2)
    return server


def http_request(path="/", method="GET", headers=None):
    """An HTTP request. A header whose value is None is left out."""
    lines = [
        f"{name}: {value}" for name, value in {"Host": "127.0.0.1", **(headers or {})}.items() if value is not None
    ]
    return "\r\n".join([f"{method} {path} HTTP/1.1", *lines, "", ""]).encode("latin-1")


def frame(opcode, data=b"", fin=True):
    """A client's frame. Its mask is all zeros, which changes nothing."""
    if len(data) < 126:
        length = bytes([0x80 | len(data)])
    else:
        length = b"\xfe" + len(data).to_bytes(2) if len(data) < 2**16 else b"\xff" + len(data).to_bytes(8)
    return bytes([fin << 7 | opcode]) + length + bytes(4) + data


def request(kind, id="raw", **fields):
    return frame(TEXT, json.dumps({"type": kind, "id": id, **fields}).encode())


@dataclass
class Answer:
    status: int
    headers: dict
    body: bytes = b""


class Raw:
    """It reads only when told to, and answers no ping. Use it in a `with`."""

    def __init__(self, reader, writer):
        self.reader, self.writer = reader, writer

    @classmethod
    async def open(cls, server, *, narrow=False):
        """A `narrow` client buffers next to nothing, so the server soon finds out when it stops reading."""
        link = socket.socket()
        link.setblocking(False)
        link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if narrow:
            link.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        try:
            await asyncio.get_running_loop().sock_connect(link, ("127.0.0.1", server.port))
        except BaseException:
            link.close()
            raise
        return cls(*await asyncio.open_connection(sock=link, limit=4096 if narrow else 2**16))

    @classmethod
    async def websocket(cls, server, name="Raw", *, headers=None, narrow=False):
        self = await cls.open(server, narrow=narrow)
        self.send(http_request("/ws", headers=UPGRADE | (headers or {})))
        assert (await self.answer()).status == 101
        if name is not None:
            await self.ask("hello", name=name)
        return self

    def send(self, data):
        self.writer.write(data)

    async def answer(self):
        async with asyncio.timeout(PATIENCE):
            status, *lines = (await self.reader.readuntil(b"\r\n\r\n")).decode("latin-1").strip().split("\r\n")
            answer = Answer(int(status.split()[1]), dict(line.split(": ", 1) for line in lines))
            if answer.status != 101:
                answer.body = await self.reader.read()
        return answer

    async def next_frame(self):
        async with asyncio.timeout(PATIENCE):
            first, length = await self.reader.readexactly(2)
            if length >= 126:
                length = int.from_bytes(await self.reader.readexactly(2 if length == 126 else 8))
            return first & 15, await self.reader.readexactly(length)

    async def message(self):
        while True:
            opcode, data = await self.next_frame()
            assert opcode != CLOSE, data
            if opcode == TEXT:
                return json.loads(data)

    async def ask(self, kind, id="raw", **fields):
        self.send(request(kind, id, **fields))
        while (message := await self.message()).get("id") != id:
            pass
        return message

    async def close_code(self):
        while True:
            opcode, data = await self.next_frame()
            if opcode == CLOSE:
                return int.from_bytes(data[:2])

    async def hung_up(self):
        """All that came before the server ended the connection."""
        try:
            return await asyncio.wait_for(self.reader.read(), PATIENCE)
        except ConnectionError:
            return b""

    def drop(self):
        self.writer.transport.abort()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.drop()


async def fetch(server, path="/", method="GET", headers=None):
    with await Raw.open(server) as raw:
        raw.send(http_request(path, method, headers))
        return await raw.answer()


async def handshake(server, headers=None):
    """The answer to a websocket's handshake."""
    return await fetch(server, "/ws", headers=UPGRADE | (headers or {}))


async def until_status(status, ask):
    """Ask until the answer has this status."""
    async with asyncio.timeout(PATIENCE):
        while (answer := await ask()).status != status:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    return answer
