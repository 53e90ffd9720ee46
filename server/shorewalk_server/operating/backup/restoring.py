"""Putting a backup into either store, which may have documents of its own."""

import asyncio
import secrets
from collections import Counter
from collections.abc import AsyncIterator, Callable, Container, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import IO, Any, NamedTuple

from msgspec.structs import replace

from shorewalk_protocol.text import printable

from ...limits import Limits
from ...runtime.documents.effects import first_tries
from ...runtime.documents.kind import Forgotten, Records, Unreadable, kind_name
from ...runtime.documents.snapshot import encode_document, snapshot_of
from ...runtime.documents.world import World
from ...stores.interface import Store, Write
from .decoding import Decoded, Kinds, decode
from .file import BackupReader, BadBackup, SavedDocument
from .saving import Progress

# The most that memory holds, and that the store is given in one command, give or take one document or record.
DOCUMENTS_AT_ONCE, RECORDS_AT_ONCE, BYTES_AT_ONCE = 200, 1000, 2**20


@dataclass(slots=True)
class Restored:
    """What a restore did, by kind. `refused` has the ids that were written meanwhile, or whose unique key is taken."""

    documents: Counter[str] = field(default_factory=Counter)
    kept: Counter[str] = field(default_factory=Counter)
    records: int = 0
    refused: list[str] = field(default_factory=list)


class Present(NamedTuple):
    """The store's copy of a document. `revision` is None if it has none, and `value` also if that cannot be read."""

    revision: int | None = None
    value: Any = None


@dataclass(frozen=True, slots=True)
class _Incoming:
    """A document to restore. If its records are too many for `records`, `pages` reads them from the file."""

    document: Decoded
    records: Records
    pages: Iterator[Records] | None = None


class Restorer:
    """Restores one backup. The constructor checks the whole file, and raises `BadBackup`."""

    def __init__(self, file: IO[bytes], kinds: Kinds, progress: Progress) -> None:
        self._reader, self._kinds = BackupReader(file), kinds
        self._counted: set[str] = set()
        # A document with timers goes in late, or they would run during the rest of the restore, and its effects could
        # miss their targets. One that is part of another, such as a club's table, goes in last, so that the other is
        # there.
        self._stages: dict[str, int] = {}
        for done, saved in enumerate(self._reader.documents(), 1):
            try:
                document = decode(kinds, saved.id, saved.document)
            except Unreadable as error:
                what = printable(kind_name(saved.id))
                raise BadBackup(f"A {what} in that backup cannot be read: {error}. Nothing was restored.") from None
            if document.is_counted:
                self._counted.add(saved.id)
            if document.kind.part_of(document.value):
                self._stages[saved.id] = 2
            elif document.effects or document.kind.due_at(document.value) is not None:
                self._stages[saved.id] = 1
            progress(done, self._reader.end.documents)
        self.made_at, self.records = self._reader.start.now, self._reader.end.records
        self.documents = Counter(map(kind_name, self._counted))

    async def beside(self, store: Store | None) -> AsyncIterator[tuple[Decoded, Present]]:
        """Each of the backup's documents, with the store's copy of it."""
        documents = (decode(self._kinds, saved.id, saved.document) for saved in self._reader.documents())
        while group := list(islice(documents, DOCUMENTS_AT_ONCE)):
            present = await asyncio.gather(*(self.present(store, each.id) for each in group))
            for pair in zip(group, present, strict=True):
                yield pair

    async def present(self, store: Store | None, id: str) -> Present:
        if store is None or (stored := await store.load(id)) is None:
            return Present()
        with suppress(Unreadable):
            return Present(stored.revision, decode(self._kinds, id, stored.document, stored.base).value)
        return Present(stored.revision)

    async def restore(
        self,
        store: Store,
        progress: Progress,
        *,
        overwrite: bool,
        only: Container[str] | None = None,
        forgotten: Forgotten | None = None,
    ) -> Restored:
        """Write the documents. Each goes in whole or not at all, so an interrupted restore can be run again."""
        restored, done = Restored(), 0
        total = sum(only is None or id in only for id in self._counted)
        for group in _groups(self._in_stages(only), self._kinds):
            progress(done, total)
            world = await _world(store)
            outcomes = (self._put(store, each, world, overwrite, forgotten or {}, restored) for each in group)
            await asyncio.gather(*outcomes)
            done += sum(each.document.is_counted for each in group)
        await store.tidy()
        progress(total, total)
        return restored

    async def _put(
        self, store: Store, incoming: _Incoming, world: World, overwrite: bool, forgotten: Forgotten, restored: Restored
    ) -> None:
        document = incoming.document
        id, kind, value, _ = document
        present = await self.present(store, id)
        # An unreadable copy may yet be mended, so a deleted document from the backup never replaces it.
        may_replace = (overwrite or kind.in_every_store) and (present.value is not None or not kind.is_deleted(value))
        change = kind.with_revocations(value, present.value, forgotten, world)
        if change is None or not (present.revision is None or may_replace):
            restored.kept[kind.name] += document.is_counted
            return
        clean, count = kind.record_filter(value, forgotten), 0

        def filtered(page: Records) -> Records:
            nonlocal count
            count += len(page)
            return _filtered(page, clean)

        def write(uptime: int) -> Write:
            revision = secrets.randbits(62)
            value = kind.restored(change.value, present.value, self._reader.start.uptime, uptime)
            pending = document.effects + first_tries(change.effects, f"{id} {revision:x}", uptime)
            effects = tuple(replace(effect, tries=0, retry_at=uptime) for effect in pending)
            data, due_at = encode_document(kind, value, effects), snapshot_of(kind, value, revision, effects).due_at
            listing = kind.listing(None, value)
            return Write(id, present.revision, revision, data, due_at, listing, (), present.revision is not None)

        async def write_now() -> Write:
            # Read the uptime again, so that its timers are not charged for the time that its records took.
            return write((await store.tick()).uptime)

        if incoming.pages is None:
            swapped = await store.swap(replace(write(world.uptime), records=filtered(incoming.records)))
        else:
            swapped = await store.swap_with_records(map(filtered, incoming.pages), write_now)
        if swapped:
            restored.documents[kind.name] += document.is_counted
            restored.records += count
        else:
            restored.refused.append(id)

    def _in_stages(self, only: Container[str] | None) -> Iterator[SavedDocument | None]:
        """The documents in the order of their stages, with a None after each stage."""
        for stage in sorted({0, *self._stages.values()}):
            for saved in self._reader.documents():
                if self._stages.get(saved.id, 0) == stage and (only is None or saved.id in only):
                    yield saved
            yield None


async def _world(store: Store) -> World:
    time = await store.tick()
    return World(time.now, time.uptime, secrets.randbelow, {}, Limits())


def _filtered(page: Records, clean: Callable[[bytes], bytes] | None) -> Records:
    return page if clean is None else tuple((number, clean(record)) for number, record in page)


def _groups(documents: Iterable[SavedDocument | None], kinds: Kinds) -> Iterator[list[_Incoming]]:
    """Batch the documents. One whose records are still in the file ends its batch, since the next lies behind them."""
    group: list[_Incoming] = []
    records, size, second = 0, 0, Records()
    for saved in documents:
        if saved is not None:
            document, pages = decode(kinds, saved.id, saved.document), _pages(saved.records)
            first, second = next(pages, ()), next(pages, ())
            group.append(_Incoming(document, first, chain((first, second), pages) if second else None))
            records += len(first)
            size += len(saved.document) + sum(len(record) for _, record in first)
        if (
            saved is None
            or second
            or len(group) >= DOCUMENTS_AT_ONCE
            or records >= RECORDS_AT_ONCE
            or size >= BYTES_AT_ONCE
        ):
            yield group
            group, records, size = [], 0, 0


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
