"""Messages to bytes and back, in msgpack or JSON."""

from collections.abc import Callable
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, get_args

import msgpack
import msgspec

from .errors import ErrorCode, Refused
from .pushes import Push
from .replies import Reply
from .requests import ID_LENGTH, Request
from .text import printable, quoted

NESTING = 16
# The most values in one request. One byte of msgpack can stand for an empty map, which takes 70 bytes of memory.
MOST_VALUES = 1000

_REQUESTS = {kind.__struct_config__.tag: kind for kind in get_args(Request)}
_FROM_SERVER = {kind.__struct_config__.tag: kind for kind in get_args(Reply | Push)}


class BadMessage(Refused):
    """A frame that is not a valid message. `id` is the request's id, if that could be read."""

    def __init__(self, message: str, id: str | None = None, reason: str | None = None) -> None:
        super().__init__(ErrorCode.BAD_MESSAGE, message, reason)
        self.id = id


@dataclass(frozen=True, slots=True, eq=False)
class Codec:
    name: str
    subprotocol: str
    binary: bool
    encode: Callable[[Any], bytes]
    _parse: Callable[[bytes | bytearray], Any]
    # Reads a request in one pass, but cannot say whose request it was when it fails.
    _read_request: Callable[[bytes | bytearray], Request]
    # Walks through a frame without building anything.
    _skim: Callable[[bytes | bytearray], object]
    # For `bytes.translate`: 1 for each byte that can open a list or a map, and 0 for the others.
    _openers: bytes

    def decode_request(self, frame: bytes | bytearray, nesting: int = NESTING) -> Request:
        # A short frame with so few lists and maps cannot hold too much or nest too deep. Others are checked.
        plain = len(frame) <= MOST_VALUES and frame.translate(self._openers).count(1) <= nesting
        if plain:
            try:
                return self._read_request(frame)
            except (msgspec.DecodeError, ValueError):
                pass  # The slower path below finds the request's id, and words the error.
        fields = self._fields(frame, nesting, skim=not plain)
        if not plain:
            _check_shape(fields, nesting)
        kind = fields.get("type")
        if not isinstance(kind, str):
            raise BadMessage('A message needs a "type", which is a string.', _readable_id(fields))
        if kind not in _REQUESTS:
            nearest = ", ".join(get_close_matches(kind[:ID_LENGTH], _REQUESTS, cutoff=0))
            message = f"There is no request {quoted(kind)}. The nearest are {nearest}."
            raise BadMessage(message, _readable_id(fields))
        try:
            request: Request = msgspec.convert(fields, _REQUESTS[kind])
        except msgspec.ValidationError as error:
            raise BadMessage(f"This {kind} request is wrong: {explain(error)}.", _readable_id(fields)) from None
        return request

    def decode_from_server(self, frame: bytes | bytearray) -> Reply | Push | None:
        """A reply or a push, or None for a message that only a later release knows."""
        fields = self._fields(frame, NESTING, skim=False)
        tag = fields.get("type")
        kind = _FROM_SERVER.get(tag) if isinstance(tag, str) else None
        if kind is None:
            return None
        try:
            message: Reply | Push = msgspec.convert(fields, kind)
        except msgspec.ValidationError as error:
            raise BadMessage(f"The server's message is wrong: {explain(error)}.", _readable_id(fields)) from None
        except RecursionError:
            raise _too_deep(NESTING, _readable_id(fields)) from None
        return message

    def _fields(self, frame: bytes | bytearray, nesting: int, *, skim: bool) -> dict[str, Any]:
        try:
            if skim:
                self._skim(frame)
            fields = self._parse(frame)
        except (RecursionError, msgpack.StackError):
            raise _too_deep(nesting, None) from None
        except (ValueError, TypeError, OverflowError, msgspec.DecodeError) as error:
            detail = printable(str(error))[:120] or "it is cut short or garbled"
            raise BadMessage(f"This frame is not valid {self.name}: {detail}.") from None
        if not isinstance(fields, dict):
            raise BadMessage('A message is a map with a "type" and an "id".')
        return fields


def explain(error: msgspec.ValidationError) -> str:
    """Say what msgspec found wrong. Its message quotes the input, so it is shortened and made printable."""
    what, at, where = printable(str(error)).rpartition(" - at ")
    if not at:
        what, where = where, ""
    what = what[:1].lower() + what[1:160].replace("enum value", "value").replace("object missing", "missing")
    return f"{what}, at {where[:80].replace('$.', '')}" if where else what


def _readable_id(fields: dict[str, Any]) -> str | None:
    id = fields.get("id")
    return id if isinstance(id, str) and len(id) <= ID_LENGTH else None


def _check_shape(fields: dict[str, Any], most: int) -> None:
    layer: list[Any] = [fields]
    values = 0
    for _ in range(most):
        values += sum(map(len, layer))
        if values > MOST_VALUES:
            raise BadMessage(f"A request holds at most {MOST_VALUES} values.", _readable_id(fields), "too-many-values")
        inside = (item for each in layer for item in (each.values() if isinstance(each, dict) else each))
        layer = [item for item in inside if isinstance(item, dict | list)]
        if not layer:
            return
    raise _too_deep(most, _readable_id(fields))


def _too_deep(most: int, id: str | None) -> BadMessage:
    return BadMessage(f"A message nests at most {most} deep.", id, "too-deep")


def _marking(*openers: int) -> bytes:
    return bytes(byte in openers for byte in range(256))


# msgpack refuses a length that the frame cannot hold before it allocates for it. But it allows that length to each
# of a thousand nested lists, so such a frame is first skimmed, to see that it is whole.
MSGPACK = Codec(
    "msgpack",
    "shorewalk.v1.msgpack",
    True,
    msgspec.msgpack.Encoder().encode,
    msgpack.unpackb,
    msgspec.msgpack.Decoder(Request).decode,
    msgspec.msgpack.Decoder(msgspec.Raw).decode,
    _marking(*range(0x80, 0xA0), *range(0xDC, 0xE0)),
)
# msgspec refuses lone surrogates, which the standard library's JSON lets in and msgpack cannot write.
JSON = Codec(
    "JSON",
    "shorewalk.v1.json",
    False,
    msgspec.json.Encoder().encode,
    msgspec.json.Decoder().decode,
    msgspec.json.Decoder(Request).decode,
    msgspec.json.Decoder(msgspec.Raw).decode,
    _marking(*b"[{"),
)
CODECS = {codec.subprotocol: codec for codec in (MSGPACK, JSON)}
