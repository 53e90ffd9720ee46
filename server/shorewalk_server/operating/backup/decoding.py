"""Reading a document whose kind is known only from its id."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from shorewalk_protocol.text import quoted

from ...runtime.documents.effects import Pending
from ...runtime.documents.kind import Kind, Unreadable, kind_name
from ...runtime.documents.snapshot import decode_document

Kinds = Sequence[Kind[Any]]


class Decoded(NamedTuple):
    id: str
    kind: Kind[Any]
    value: Any
    effects: Pending

    @property
    def is_counted(self) -> bool:
        """Whether the counts that a user sees include it. A deleted document is saved only for its receipts."""
        return not (self.kind.in_every_store or self.kind.is_deleted(self.value))


def decode(kinds: Kinds, id: str, data: bytes, base: bytes = b"") -> Decoded:
    """Decode a document by the kind that its id names. Raises `Unreadable`."""
    name = kind_name(id)
    for kind in kinds:
        if kind.name == name:
            return Decoded(id, kind, *decode_document(kind, id, data, base))
    raise Unreadable(f"this Shorewalk does not know the kind {quoted(name, 40)}, which a newer one may")
