"""The backup file. docs/hosting.md describes its format."""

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

from ..documents.kind import Unreadable
from ..rooms.document import Room
from ..rooms.games import due_at
from ..rooms.storing import decode_room

FORMAT = 1
SIGNATURE = b"Shorewalk backup "
# In bytes: a room's or a record's document, and all the records of one room, whose entry has 4 bytes for its length.
LARGEST_DOCUMENT, LARGEST_RECORDS = 16 * 2**20, 4 * 10**9
LONGEST_ID = 200

# Any less is small enough for any store's numbers and, as a time, for a date.
_TOO_MANY = 2**47
_Count = Annotated[int, Meta(ge=0, lt=_TOO_MANY)]
_encode = msgspec.msgpack.encode


class BadBackup(ShorewalkError):
    """The file is no backup, is damaged, or comes from a newer release."""


class Start(Struct, frozen=True, tag="start"):
    """The store's clock when the backup began."""

    now: _Count
    uptime: _Count


class End(Struct, frozen=True, tag="end"):
    """Deleted rooms are counted too."""

    rooms: int
    records: int


class SavedRoom(Struct, frozen=True):
    """A room and its records, oldest first. They come from the file, and so only until the next room is asked for."""

    document: bytes
    records: Iterable[tuple[int, bytes]]


class RoomEntry:
    """A room on its way into a backup. An entry begins with its length, so all of it has to be read first."""

    def __init__(self, document: bytes) -> None:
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
        words = "type", "room", "document", self._document, "records"
        head = packer.pack_map_header(3) + b"".join(map(_encode, words)) + packer.pack_array_header(self.count)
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
        self._rooms = self._records = 0
        self._write(start)

    def add(self, room: RoomEntry) -> None:
        self._rooms += 1
        self._records += room.count
        room.write_to(self._zipped)

    def finish(self) -> End:
        """Without this the file is refused as cut short."""
        end = End(self._rooms, self._records)
        self._write(end)
        self._zipped.close()
        return end

    def _write(self, entry: Start | End) -> None:
        data = _encode(entry)
        self._zipped.write(len(data).to_bytes(4) + data)


class BackupReader:
    """Reads the file through once when it is made, so that no entry of a damaged file is ever believed."""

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
        self.start, self.end = self._survey()

    def rooms(self) -> Iterator[SavedRoom]:
        return (entry for entry in self._entries() if isinstance(entry, SavedRoom))

    def _survey(self) -> tuple[Start, End]:
        entries = self._entries()
        start = last = next(entries, None)
        rooms = records = 0
        for last in entries:
            if isinstance(last, SavedRoom):
                rooms, records = rooms + 1, records + sum(1 for _ in last.records)
        if not isinstance(start, Start) or last != End(rooms, records):
            raise _damaged("it was never finished")
        return start, End(rooms, records)

    def _entries(self) -> Iterator[Start | SavedRoom | End]:
        """No length that the file claims is taken on trust: it is read a string or a number at a time."""
        with self._unzipped() as unzipped, _reading():
            values = msgpack.Unpacker(
                unzipped, read_size=2**16, max_buffer_size=LARGEST_DOCUMENT + 2**17, max_array_len=0, max_map_len=0
            )
            while length := values.read_bytes(4):
                ends_at = values.tell() + int.from_bytes(length)
                _expect(values.read_map_header() == 3 and values.unpack() == "type")
                if (kind := values.unpack()) == "room":
                    _expect(values.unpack() == "document")
                    _expect(isinstance(document := values.unpack(), bytes) and values.unpack() == "records")
                    records = _records(values)
                    yield SavedRoom(document, records)
                    # Whatever the caller has left unread.
                    deque(records, maxlen=0)
                else:
                    fields = {values.unpack(): values.unpack() for _ in range(2)}
                    yield msgspec.convert({"type": kind, **fields}, Start | End)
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


def restorable(document: bytes) -> Room:
    """The room, if all that a restore works out from it can be worked out. Raises `Unreadable`."""
    room = decode_room(document)
    try:
        due_at(room)
    except Exception:
        # Damage can leave a well-formed game that the rules cannot have led to.
        raise Unreadable("it is damaged") from None
    if len(room.id) > LONGEST_ID:
        raise Unreadable("it is damaged")
    return room


def _records(values: msgpack.Unpacker) -> Iterator[tuple[int, bytes]]:
    with _reading():
        last = -1
        for _ in range(values.read_array_header()):
            _expect(values.read_array_header() == 2)
            number, record = values.unpack(), values.unpack()
            _expect(type(number) is int and last < number < _TOO_MANY and isinstance(record, bytes))
            last = number
            yield number, record


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except (ValueError, msgpack.UnpackException, msgspec.ValidationError):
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
