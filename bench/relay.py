"""The baseline for comparison: `websockets` on `uvloop` passes each move on, with no rules and no store."""

import asyncio
import sys
from dataclasses import dataclass, field
from typing import Any

import msgpack
import uvloop
from websockets.asyncio.server import ServerConnection, broadcast, serve
from websockets.exceptions import ConnectionClosed
from websockets.typing import Subprotocol

# This padding stands in for the rest of a real view.
FILLER = "." * 120


@dataclass(slots=True)
class Room:
    name: str
    people: set[ServerConnection] = field(default_factory=set)
    moves: list[str] = field(default_factory=list)

    def update(self) -> Any:
        view = {"game": "four-shore", "phase": "playing", "moves": self.moves, "filler": FILLER}
        return msgpack.packb({"type": "update", "room": self.name, "version": len(self.moves), "view": view})


ROOMS: dict[str, Room] = {}


async def converse(person: ServerConnection) -> None:
    joined = None
    try:
        async for frame in person:
            request = msgpack.unpackb(frame)
            done = {"type": "done", "id": request["id"]}
            if request["type"] == "act":
                room = ROOMS[request["room"]]
                room.moves.append(request["action"]["cell"])
                await person.send(msgpack.packb({**done, "version": len(room.moves)}))
                broadcast(room.people, room.update())
            elif request["type"] == "join":
                room = joined = ROOMS[request["code"]]
                room.people.add(person)
                await person.send(msgpack.packb(done))
                await person.send(room.update())
            elif request["type"] == "create":
                name = f"room {len(ROOMS)}"
                ROOMS[name] = Room(name)
                await person.send(msgpack.packb({**done, "room": name, "codes": {"play": name, "watch": name}}))
            else:
                await person.send(msgpack.packb(done))
    except ConnectionClosed:
        pass
    if joined is not None:
        joined.people.discard(person)


async def main(port: int) -> None:
    async with serve(converse, "127.0.0.1", port, compression=None, subprotocols=[Subprotocol("shorewalk.v1.msgpack")]):
        await asyncio.Event().wait()


if __name__ == "__main__":
    uvloop.run(main(int(sys.argv[1])))
