"""Putting a backup into either store, which may have documents of its own."""

import asyncio
import secrets
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain
from typing import IO

from msgspec.structs import replace

from shorewalk_protocol.text import printable

from ..documents.kind import Records, Unreadable, kind_name
from ..documents.snapshot import encode_document, snapshot_of
from ..stores.interface import Store, Stored, Write
from .decoding import Decoded, Kinds, decode
from .file import BackupReader, BadBackup, SavedDocument
from .saving import PAGE, Progress

# The most that memory holds, and that the store is given in one command, give or take one document or record.
DOCUMENTS_AT_ONCE, RECORDS_AT_ONCE, BYTES_AT_ONCE = 200, 1000, 2**20


@dataclass(slots=True)
class Restored:
    """The counters are by kind. `refused` has the ids that were written meanwhile, or whose unique key is taken."""

    documents: Counter[str] = field(default_factory=Counter)
    kept: Counter[str] = field(default_factory=Counter)
    records: int = 0
    refused: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class _Incoming:
    """`pages` reads its records from the file, if they are too many for `records`."""

    document: Decoded
    records: Records
    pages: Iterator[Records] | None = None


class Restorer:
    """Making one checks all of the file, and raises `BadBackup`."""

    def __init__(self, file: IO[bytes], kinds: Kinds, progress: Progress) -> None:
        self._reader, self._kinds = BackupReader(file), kinds
        self._counted: set[str] = set()
        self._timed: set[str] = set()
        for done, saved in enumerate(self._reader.documents(), 1):
            try:
                document = decode(kinds, saved.id, saved.document)
            except Unreadable as error:
                what = printable(kind_name(saved.id))
                raise BadBackup(f"A {what} in that backup cannot be read: {error}. Nothing was restored.") from None
            if document.is_counted:
                self._counted.add(saved.id)
            if document.effects or document.kind.due_at(document.value) is not None:
                self._timed.add(saved.id)
            progress(done, self._reader.end.documents)
        self.made_at, self.records = self._reader.start.now, self._reader.end.records
        self.documents = Counter(map(kind_name, self._counted))

    async def already_in(self, store: Store) -> Counter[str]:
        """How many of the backup's documents the store has, by kind."""
        counts, after = Counter[str](), ""
        while page := await store.ids(after, PAGE):
            counts.update(map(kind_name, self._counted.intersection(page)))
            after = page[-1]
        return counts

    async def restore(self, store: Store, progress: Progress, *, overwrite: bool) -> Restored:
        """Each document goes in whole or not at all, so a restore that was interrupted can be run again."""
        restored, total = Restored(), len(self._counted)
        for group in _groups(self._timed_last(), self._kinds):
            progress(restored.documents.total() + restored.kept.total() + len(restored.refused), total)
            uptime = (await store.tick()).uptime
            present = await asyncio.gather(*(store.load(each.document.id) for each in group))
            wanted = []
            for each, stored in zip(group, present, strict=True):
                if stored is None or overwrite or each.document.kind.in_every_store:
                    wanted.append((each, stored))
                else:
                    restored.kept[each.document.kind.name] += each.document.is_counted
            counts = await asyncio.gather(*(self._put(store, each, stored, uptime) for each, stored in wanted))
            for (each, _), count in zip(wanted, counts, strict=True):
                if count is None:
                    restored.refused.append(each.document.id)
                else:
                    restored.documents[each.document.kind.name] += each.document.is_counted
                    restored.records += count
        await store.tidy()
        progress(total, total)
        return restored

    async def _put(self, store: Store, incoming: _Incoming, stored: Stored | None, uptime: int) -> int | None:
        """How many records went in with the document, or None if it was refused."""
        if incoming.pages is None:
            write = replace(self._write(incoming.document, stored, uptime), records=incoming.records)
            return len(write.records) if await store.swap(write) else None
        count = 0

        def counted(page: Records) -> Records:
            nonlocal count
            count += len(page)
            return page

        async def write_now() -> Write:
            # Read the uptime again, so that its timers are not charged for the time that its records took.
            return self._write(incoming.document, stored, (await store.tick()).uptime)

        swapped = await store.swap_with_records(map(counted, incoming.pages), write_now)
        return count if swapped else None

    def _write(self, document: Decoded, stored: Stored | None, uptime: int) -> Write:
        id, kind, value, effects = document
        replaced = None
        with suppress(Unreadable):
            replaced = decode(self._kinds, id, stored.document).value if stored else None
        value = kind.restored(value, replaced, self._reader.start.uptime, uptime)
        effects = tuple(replace(effect, tries=0, retry_at=uptime) for effect in effects)
        expected, revision = stored.revision if stored else None, secrets.randbits(62)
        data, due_at = encode_document(kind, value, effects), snapshot_of(kind, value, revision, effects).due_at
        return Write(id, expected, revision, data, due_at, kind.listing(None, value), (), bool(stored))

    def _timed_last(self) -> Iterator[SavedDocument]:
        """Otherwise their timers would run during the rest of the restore, and effects could miss their targets."""
        yield from (saved for saved in self._reader.documents() if saved.id not in self._timed)
        if self._timed:
            yield from (saved for saved in self._reader.documents() if saved.id in self._timed)


def _groups(documents: Iterable[SavedDocument], kinds: Kinds) -> Iterator[list[_Incoming]]:
    """A document whose records are still in the file ends its group, since the next document lies behind them."""
    group, records, size = [], 0, 0
    for saved in documents:
        document, pages = decode(kinds, saved.id, saved.document), _pages(saved.records)
        first, second = next(pages, ()), next(pages, ())
        group.append(_Incoming(document, (), chain((first, second), pages)) if second else _Incoming(document, first))
        records += len(first)
        size += len(saved.document) + sum(len(record) for _, record in first)
        if second or len(group) >= DOCUMENTS_AT_ONCE or records >= RECORDS_AT_ONCE or size >= BYTES_AT_ONCE:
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
