"""Copying a store while it is in use."""

import asyncio
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass
from typing import IO

from ...runtime.documents.kind import Unreadable
from ...stores.interface import Store, pages
from .decoding import Decoded, Kinds, decode
from .file import BackupWriter, Entry, Start

DOCUMENTS_AT_ONCE = 64
PAGE = 1000
RECORDS_PER_PAGE = 250

# Called with how many documents are done, and how many there are.
Progress = Callable[[int, int], None]


@dataclass(frozen=True, slots=True)
class Saved:
    """What a backup holds. `documents` counts by kind, and `left_out` says why each unreadable id is missing."""

    documents: Counter[str]
    records: int
    left_out: dict[str, str]


async def save(store: Store, file: IO[bytes], kinds: Kinds, progress: Progress) -> Saved:
    """Back up every document that exists now, each with all that was acknowledged before this call."""
    began = await store.tick()
    ids = [id async for page in pages(store.ids, PAGE) for id in page]
    writer, counts, left_out = BackupWriter(file, Start(began.now, began.uptime)), Counter[str](), {}
    for done in range(0, len(ids), DOCUMENTS_AT_ONCE):
        progress(done, len(ids))
        some = ids[done : done + DOCUMENTS_AT_ONCE]
        with ExitStack() as entries:
            copies = await asyncio.gather(*(_copy(store, kinds, id, entries) for id in some), return_exceptions=True)
            for id, copy in zip(some, copies, strict=True):
                if isinstance(copy, Unreadable):
                    left_out[id] = str(copy)
                elif isinstance(copy, BaseException):
                    raise copy
                elif copy is not None:
                    decoded, entry = copy
                    writer.add(entry)
                    counts[decoded.kind.name] += decoded.is_counted
    progress(len(ids), len(ids))
    return Saved(counts, writer.finish().records, left_out)


async def _copy(store: Store, kinds: Kinds, id: str, entries: ExitStack) -> tuple[Decoded, Entry] | None:
    stored = await store.load(id)
    while stored is not None:
        decoded = decode(kinds, id, stored.document, stored.base)
        whole = decoded.kind.encode(decoded.value) if stored.base else stored.document
        entry = entries.enter_context(closing(Entry(id, whole)))
        # Reading only as many as this revision counts leaves out those added since.
        count = decoded.kind.record_count(decoded.value)
        before = count + 1
        while entry.count < count and (page := await store.records(id, before, RECORDS_PER_PAGE)):
            entry.add_older(page)
            before = page[-1][0]
        # Records are missing if the document was deleted meanwhile. Then it is read again.
        if entry.count == count or (again := await store.load(id)) == stored:
            return decoded, entry
        stored = again
    return None
