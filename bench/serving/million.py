"""A store that already holds very many rooms."""

import asyncio
import sqlite3
from contextlib import closing
from pathlib import Path
from random import Random

from msgspec.structs import replace

from shorewalk_protocol.four_shore.wire import Place
from shorewalk_server.limits import Limits
from shorewalk_server.people.identity import room_made_by
from shorewalk_server.rooms.admission import Join
from shorewalk_server.rooms.commands import Act, Create
from shorewalk_server.rooms.document import Room
from shorewalk_server.rooms.events import Command
from shorewalk_server.rooms.keys import new_door
from shorewalk_server.rooms.kind import listing
from shorewalk_server.rooms.step import step
from shorewalk_server.rooms.storing import encode_room
from shorewalk_server.runtime.documents.world import World
from shorewalk_server.stores import open_store
from shorewalk_server.stores.interface import Write
from shorewalk_server.stores.sqlite.writing import swap_all

_AT_ONCE = 50_000


def fill(path: Path, rooms: int) -> None:
    """Store `rooms` rooms, each with two players, a game under way, and its own id, codes and index entries."""
    world = asyncio.run(make_store(path))
    model = _game_under_way(world)
    with closing(sqlite3.connect(path)) as db:
        db.executescript("PRAGMA synchronous = OFF; PRAGMA cache_size = -2000000")
        for start in range(0, rooms, _AT_ONCE):
            writes = []
            for number in range(start, min(rooms, start + _AT_ONCE)):
                id = room_made_by("filler", str(number))
                room = replace(model, id=id, door=new_door(world))
                listed = replace(listing(room), tags=frozenset({id + "a", id + "b"}))
                writes.append(Write(id, None, number, encode_room(room), listing=listed))
            with db:
                if not all(swap_all(db, writes)):
                    raise RuntimeError("a room was not stored")


async def make_store(path: Path) -> World:
    store = await open_store(str(path))
    time = await store.tick()
    await store.close()
    return World(time.now, time.uptime, Random(0).randrange, {}, Limits())


def _game_under_way(world: World) -> Room:
    def after(room: Room | None, command: Command | Act) -> Room:
        stepped = step(room, command, world)
        assert stepped is not None
        return stepped.value

    players = [room_made_by("player", name) for name in "ab"]
    room = after(None, Create("model", players[0], "four-shore", None))
    for player in players:
        room = after(room, Join(player, "Player", False, room.door.play))
    for ply, column in enumerate("cdcddcbeeb"):
        room = after(room, Act(players[ply % 2], f"request-{ply:08}", Place(column)))
    return room
