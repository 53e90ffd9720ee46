"""The backup file: the line `Shorewalk backup 3`, and then one gzip stream of msgpack maps.

Each map follows its length in 4 bytes, big-endian, and begins with its `type`. A `start` (`now`, `uptime`) comes first.
Then each `document` has `id`, `document` and `records` in that order, with the records as pairs of number and bytes, by
rising number. The `end` has the counts of `documents` and `records`. Format 1 has `room` entries with no `id`, and
counts `rooms`.
"""

import gzip
import re
import zlib
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from tempfile import SpooledTemporaryFile
from typing import IO, Annotated

import msgpack
import msgspec
from msgspec import Meta, Struct

from shorewalk_protocol.errors import ShorewalkError

from ...runtime.documents.kind import Unreadable

FORMAT = 3
SIGNATURE = b"Shorewalk backup "
# The most bytes in a document or a record, and in all of one document's records, since an entry's length has 4 bytes.
LARGEST_DOCUMENT, LARGEST_RECORDS = 16 * 2**20, 4 * 10**9
LONGEST_ID = 200

# Numbers below this fit every store and, as times, are valid dates.
_NUMBER_LIMIT = 2**47
_Count = Annotated[int, Meta(ge=0, lt=_NUMBER_LIMIT)]
_encode = msgspec.msgpack.encode


class BadBackup(ShorewalkError):
    """The file is no backup, is damaged, or comes from a newer release."""


class Start(Struct, frozen=True, tag="start"):
    """The store's clock when the backup began."""

    now: _Count
    uptime: _Count


class End(Struct, frozen=True, tag="end"):
    """The file's last entry, which shows that it is complete. Its counts include deleted documents."""

    documents: int
    records: int


class SavedDocument(Struct, frozen=True):
    """A document in a backup. `records` reads from the file, oldest first, and works only until the next document."""

    id: str
    document: bytes
    records: Iterable[tuple[int, bytes]]


class _Format1Document(Struct):
    """Format 1 has an id only inside the document."""

    id: str


class Entry:
    """A document to be written. An entry begins with its length, so its records are collected in a temporary file."""

    def __init__(self, id: str, document: bytes) -> None:
        if len(id) > LONGEST_ID:
            raise Unreadable("its id is too long for a backup")
        self._id = id
        self.count = 0
        self._document = _not_too_large(document)
        self._spool = SpooledTemporaryFile(2**20)  # noqa: SIM115
        self._pages: list[tuple[int, int]] = []

    def add_older(self, newest_first: Sequence[tuple[int, bytes]]) -> None:
        page = b"".join(_encode((number, _not_too_large(record))) for number, record in reversed(newest_first))
        self._pages.append((self._spool.tell(), len(page)))
        self._spool.write(page)
        self.count += len(newest_first)
        if self._spool.tell() > LARGEST_RECORDS:
            raise Unreadable("its records are too large for a backup")

    def write_to(self, file: gzip.GzipFile) -> None:
        packer = msgpack.Packer()
        words = "type", "document", "id", self._id, "document", self._document, "records"
        head = packer.pack_map_header(4) + b"".join(map(_encode, words)) + packer.pack_array_header(self.count)
        file.write((len(head) + self._spool.tell()).to_bytes(4) + head)
        for start, length in reversed(self._pages):
            self._spool.seek(start)
            file.write(self._spool.read(length))

    def close(self) -> None:
        self._spool.close()


class BackupWriter:
    def __init__(self, file: IO[bytes], start: Start) -> None:
        file.write(b"%b%d\n" % (SIGNATURE, FORMAT))
        self._zipped = gzip.GzipFile("", "wb", 3, file, mtime=0)
        self._documents = self._records = 0
        self._write(start)

    def add(self, entry: Entry) -> None:
        self._documents += 1
        self._records += entry.count
        entry.write_to(self._zipped)

    def finish(self) -> End:
        """Write the last entry, without which the file is refused as cut short."""
        end = End(self._documents, self._records)
        self._write(end)
        self._zipped.close()
        return end

    def _write(self, entry: Start | End) -> None:
        data = _encode(entry)
        self._zipped.write(len(data).to_bytes(4) + data)


class BackupReader:
    """Checks the whole file first, so that no entry of a damaged file is ever used."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        try:
            with self._unzipped() as unzipped:
                while unzipped.read(2**20):
                    pass
        except EOFError:
            raise _damaged("it is cut short") from None
        except (gzip.BadGzipFile, zlib.error):
            raise _damaged("its checksum is wrong") from None
        self.start, self.end = self._count_entries()

    def documents(self) -> Iterator[SavedDocument]:
        return (entry for entry in self._entries() if isinstance(entry, SavedDocument))

    def _count_entries(self) -> tuple[Start, End]:
        entries = self._entries()
        start = last = next(entries, None)
        documents = records = 0
        for last in entries:
            if isinstance(last, SavedDocument):
                documents, records = documents + 1, records + sum(1 for _ in last.records)
        if not isinstance(start, Start) or last != End(documents, records):
            raise _damaged("it was never finished")
        return start, End(documents, records)

    def _entries(self) -> Iterator[Start | SavedDocument | End]:
        """Reads one value at a time, so that a false length in the file cannot use up the memory."""
        with self._unzipped() as unzipped, _reading():
            values = msgpack.Unpacker(
                unzipped, read_size=2**16, max_buffer_size=LARGEST_DOCUMENT + 2**17, max_array_len=0, max_map_len=0
            )
            while length := values.read_bytes(4):
                ends_at = values.tell() + int.from_bytes(length)
                size = values.read_map_header()
                _expect(size in (3, 4) and values.unpack() == "type")
                type = values.unpack()
                if type in ("start", "end"):
                    fields = {values.unpack(): values.unpack() for _ in range(size - 1)}
                    if "rooms" in fields:  # Format 1's name for it.
                        fields["documents"] = fields["rooms"]
                    yield msgspec.convert({**fields, "type": type}, Start | End)
                else:
                    _expect((type, size) in (("document", 4), ("room", 3)))
                    saved = _document(values, has_id=size == 4)
                    yield saved
                    # Skip the records that the caller has not read.
                    deque(saved.records, maxlen=0)
                _expect(values.tell() == ends_at)

    def _unzipped(self) -> gzip.GzipFile:
        self._file.seek(0)
        line = self._file.readline(64)
        found = re.fullmatch(SIGNATURE + rb"([1-9]\d*)(\r?)\n", line)
        if found is None:
            hint = " It is a store: back it up with shorewalk-server backup." if line.startswith(b"SQLite") else ""
            raise BadBackup(f"That file is not a Shorewalk backup.{hint}")
        if found[2]:
            raise _damaged("it was copied as text, which changed its line ends")
        if int(found[1]) > FORMAT:
            raise BadBackup(
                f"That backup comes from a newer Shorewalk (format {int(found[1])}; this one reads up to {FORMAT}). "
                "Upgrade Shorewalk."
            )
        return gzip.GzipFile(fileobj=self._file, mode="rb")


def _document(values: msgpack.Unpacker, has_id: bool) -> SavedDocument:
    id = values.unpack() if has_id and values.unpack() == "id" else None
    _expect(values.unpack() == "document")
    _expect(isinstance(document := values.unpack(), bytes) and values.unpack() == "records")
    if not has_id:
        id = msgspec.msgpack.decode(document, type=_Format1Document).id
    if not isinstance(id, str) or not 0 < len(id) <= LONGEST_ID:
        raise ValueError
    return SavedDocument(id, document, _records(values))


def _records(values: msgpack.Unpacker) -> Iterator[tuple[int, bytes]]:
    with _reading():
        last = -1
        for _ in range(values.read_array_header()):
            _expect(values.read_array_header() == 2)
            number, record = values.unpack(), values.unpack()
            _expect(type(number) is int and last < number < _NUMBER_LIMIT and isinstance(record, bytes))
            last = number
            yield number, record


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except (ValueError, msgpack.UnpackException, msgspec.DecodeError, RecursionError):
        raise _damaged("an entry cannot be read") from None


def _expect(true: bool) -> None:
    if not true:
        raise ValueError


def _not_too_large(document: bytes) -> bytes:
    if len(document) > LARGEST_DOCUMENT:
        raise Unreadable("it is too large for a backup")
    return document


def _damaged(why: str) -> BadBackup:
    return BadBackup(f"That backup is damaged ({why}). Nothing was restored. Try another copy of it.")
