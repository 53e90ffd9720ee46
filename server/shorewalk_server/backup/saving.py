"""Copying a store while it is played in."""

import asyncio
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass
from typing import IO

from ..documents.kind import Unreadable
from ..rooms.document import Room
from ..stores.interface import Store
from .file import BackupWriter, RoomEntry, Start, restorable

ROOMS_AT_ONCE = 64
PAGE = 1000
RECORDS_A_PAGE = 250

# Called with the rooms that are done, and all rooms.
Progress = Callable[[int, int], None]


@dataclass(frozen=True, slots=True)
class Saved:
    """`left_out` says of each room that could not be read why not.

    A deleted room is saved for its receipts' sake, and is not counted.
    """

    rooms: int
    records: int
    left_out: dict[str, str]


async def save(store: Store, file: IO[bytes], progress: Progress) -> Saved:
    """Every room that exists now, each with all that was acknowledged before this call."""
    began = await store.tick()
    names: list[str] = []
    while page := await store.ids(names[-1] if names else "", PAGE):
        names += page
    writer, rooms, left_out = BackupWriter(file, Start(began.now, began.uptime)), 0, {}
    for done in range(0, len(names), ROOMS_AT_ONCE):
        progress(done, len(names))
        some = names[done : done + ROOMS_AT_ONCE]
        with ExitStack() as entries:
            copies = await asyncio.gather(*(_copy(store, name, entries) for name in some), return_exceptions=True)
            for name, copy in zip(some, copies, strict=True):
                if isinstance(copy, Unreadable):
                    left_out[name] = str(copy)
                elif isinstance(copy, BaseException):
                    raise copy
                elif copy is not None:
                    room, entry = copy
                    writer.add(entry)
                    rooms += not room.deleted
    progress(len(names), len(names))
    return Saved(rooms, writer.finish().records, left_out)


async def _copy(store: Store, name: str, entries: ExitStack) -> tuple[Room, RoomEntry] | None:
    stored = await store.load(name)
    while stored is not None:
        room, entry = restorable(stored.document), entries.enter_context(closing(RoomEntry(stored.document)))
        # A record never changes, and the room counts them. So later games are left out, and the two agree.
        before = room.records + 1
        while entry.count < room.records and (page := await store.records(name, before, RECORDS_A_PAGE)):
            entry.add_older(page)
            before = page[-1][0]
        # Some are missing if the room was deleted meanwhile.
        if entry.count == room.records or (again := await store.load(name)) == stored:
            return room, entry
        stored = again
    return None
