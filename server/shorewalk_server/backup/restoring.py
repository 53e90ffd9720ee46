"""Putting a backup's rooms into a store, which may be of another kind and may have rooms of its own."""

import asyncio
import secrets
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain
from typing import IO

from msgspec.structs import replace

from ..documents.kind import Records, Unreadable
from ..rooms.document import Room
from ..rooms.games import due_at, game_of
from ..rooms.kind import listing
from ..rooms.storing import decode_room, encode_room
from ..stores.interface import Store, Stored, Write
from .file import BackupReader, BadBackup, SavedRoom, restorable
from .saving import PAGE, Progress

# The most that memory holds, and that the store is given in one command, give or take one room or record.
ROOMS_AT_ONCE, RECORDS_AT_ONCE, BYTES_AT_ONCE = 200, 1000, 2**20


@dataclass(slots=True)
class Restored:
    """`refused` names the rooms that were written to meanwhile, or one of whose codes another room has."""

    rooms: int = 0
    records: int = 0
    kept: int = 0
    refused: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class _Incoming:
    """`pages` reads its records from the file, if they are too many for `records`."""

    room: Room
    records: Records
    pages: Iterator[Records] | None = None


class Restorer:
    """Making one checks all of the file, and raises `BadBackup`. Deleted rooms are restored too, and never counted."""

    def __init__(self, file: IO[bytes], progress: Progress) -> None:
        self._reader = BackupReader(file)
        self._names: set[str] = set()
        self._any_timed = False
        for done, saved in enumerate(self._reader.rooms(), 1):
            try:
                room = restorable(saved.document)
            except Unreadable as error:
                raise BadBackup(f"A room in that backup cannot be read: {error}. Nothing was restored.") from None
            if not room.deleted:
                self._names.add(room.id)
            self._any_timed |= due_at(room) is not None
            progress(done, self._reader.end.rooms)
        self.made_at, self.rooms, self.records = self._reader.start.now, len(self._names), self._reader.end.records

    async def already_in(self, store: Store) -> int:
        """How many of the backup's rooms the store has."""
        count, after = 0, ""
        while page := await store.ids(after, PAGE):
            count, after = count + len(self._names.intersection(page)), page[-1]
        return count

    async def restore(self, store: Store, progress: Progress, *, overwrite: bool) -> Restored:
        """Each room goes in whole or not at all, so a restore that was interrupted can be run again."""
        restored = Restored()
        for group in _groups(self._clocks_last()):
            progress(restored.rooms + restored.kept + len(restored.refused), self.rooms)
            uptime = (await store.tick()).uptime
            present = await asyncio.gather(*(store.load(each.room.id) for each in group))
            wanted = []
            for each, stored in zip(group, present, strict=True):
                if stored is None or overwrite:
                    wanted.append((each, stored))
                else:
                    restored.kept += not each.room.deleted
            counts = await asyncio.gather(*(self._put(store, each, stored, uptime) for each, stored in wanted))
            for (each, _), count in zip(wanted, counts, strict=True):
                if count is None:
                    restored.refused.append(each.room.id)
                else:
                    restored.rooms += not each.room.deleted
                    restored.records += count
        await store.tidy()
        progress(self.rooms, self.rooms)
        return restored

    async def _put(self, store: Store, incoming: _Incoming, stored: Stored | None, uptime: int) -> int | None:
        """How many records went in with the room, or None if it was refused."""
        if incoming.pages is None:
            write = replace(self._write(incoming.room, stored, uptime), records=incoming.records)
            return len(write.records) if await store.swap(write) else None
        count = 0

        def counted(page: Records) -> Records:
            nonlocal count
            count += len(page)
            return page

        async def write_now() -> Write:
            # Its clock must not have run while its records went in.
            return self._write(incoming.room, stored, (await store.tick()).uptime)

        swapped = await store.swap_with_records(map(counted, incoming.pages), write_now)
        return count if swapped else None

    def _write(self, room: Room, stored: Stored | None, uptime: int) -> Write:
        if due_at(room) is not None:
            room = replace(room, table=game_of(room).resumed(room.table, self._reader.start.uptime, uptime))
        if stored is not None:
            room = _following(room, stored.document)
        expected, revision = stored.revision if stored else None, secrets.randbits(62)
        return Write(room.id, expected, revision, encode_room(room), due_at(room), listing(room), (), bool(stored))

    def _clocks_last(self) -> Iterator[tuple[Room, SavedRoom]]:
        """Or they would run for as long as the other rooms take."""
        for timed in (False, True) if self._any_timed else (False,):
            for saved in self._reader.rooms():
                room = decode_room(saved.document)
                if (due_at(room) is not None) == timed:
                    yield room, saved


def _following(room: Room, replaced: bytes) -> Room:
    """Versions only rise for whoever is in the room, and an act on the position that is being replaced is stale."""
    with suppress(Unreadable):
        version = max(room.version, decode_room(replaced).version) + 1
        return replace(room, version=version, began_at=version, moved_at=version)
    return room


def _groups(rooms: Iterable[tuple[Room, SavedRoom]]) -> Iterator[list[_Incoming]]:
    """A room whose records are still in the file ends its group, since the next room lies behind them."""
    group, records, size = [], 0, 0
    for room, saved in rooms:
        pages = _pages(saved.records)
        first, second = next(pages, ()), next(pages, ())
        group.append(_Incoming(room, (), chain((first, second), pages)) if second else _Incoming(room, first))
        records += len(first)
        size += len(saved.document) + sum(len(record) for _, record in first)
        if second or len(group) >= ROOMS_AT_ONCE or records >= RECORDS_AT_ONCE or size >= BYTES_AT_ONCE:
            yield group
            group, records, size = [], 0, 0
    if group:
        yield group


def _pages(records: Iterable[tuple[int, bytes]]) -> Iterator[Records]:
    page, size = [], 0
    for number, record in records:
        page.append((number, record))
        size += len(record)
        if len(page) >= RECORDS_AT_ONCE or size >= BYTES_AT_ONCE:
            yield tuple(page)
            page, size = [], 0
    if page:
        yield tuple(page)
