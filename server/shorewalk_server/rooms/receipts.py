"""The proof that an act happened. It lives in the document, so that the two are stored together or not at all.

A player's receipts are one run of bytes, oldest first: each is the version, a space, the request's id and `_END`.
Every move copies and stores them all, and one object costs much less than two dozen.
"""

from .document import Room

KEPT = 8
# No text holds this byte in UTF-8.
_END = b"\xff"


def of(room: Room, player: str) -> dict[str, int]:
    """A player's last requests, and the versions that they made."""
    entries = (entry.partition(b" ") for entry in room.receipts.get(player, b"").split(_END)[:-1])
    return {id.decode(): int(version) for version, _, id in entries}


def find(room: Room, player: str, id: str) -> int | None:
    """The version that this request made, if it was carried out."""
    # Nearly every request is new. `find` is faster than `in`, which first tries to read its argument as an integer.
    return None if room.receipts.get(player, b"").find(id.encode()) < 0 else of(room, player).get(id)


def with_receipt(room: Room, player: str, id: str, version: int) -> dict[str, bytes]:
    kept = room.receipts.get(player, b"")
    if kept.count(_END) >= KEPT:
        kept = kept.partition(_END)[2]
    return {**room.receipts, player: b"%b%d %b%b" % (kept, version, id.encode(), _END)}


def may_be_forgotten(room: Room, player: str, since: int) -> bool:
    """Whether a request that was first sent at version `since` could have had a receipt that is gone by now."""
    if room.receipts_since and since < room.receipts_since.get(player, 0):
        return True
    if room.version - since <= KEPT:
        return False
    versions = of(room, player).values()
    return len(versions) >= KEPT and since + 1 < min(versions)
