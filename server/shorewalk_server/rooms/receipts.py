"""The proof that an act happened. It lives in the document, so that the two are stored together or not at all.

A player's receipts are one run of bytes, oldest first: each is the version, a space, the request's id and `_END`.
Every move copies and stores them, and one object costs much less than two dozen.
"""

from .document import Member, Room

KEPT = 8
# No text holds this byte in UTF-8.
_END = b"\xff"


def of(room: Room, player: str) -> dict[str, int]:
    """A player's last requests, and the versions that they made. The player may have left."""
    holder = room.members.get(player) or room.former.get(player)
    entries = (entry.partition(b" ") for entry in (holder.receipts.split(_END)[:-1] if holder else ()))
    return {id.decode(): int(version) for version, _, id in entries}


def added(receipts: bytes, id: bytes, version: int) -> bytes | None:
    """The receipts with one added for this request, or None if it has one already."""
    if receipts.find(id) >= 0 and any(each.partition(b" ")[2] == id for each in receipts.split(_END)[:-1]):
        return None
    if receipts.count(_END) >= KEPT:
        receipts = receipts.partition(_END)[2]
    return b"%b%d %b\xff" % (receipts, version, id)


def may_be_forgotten(room: Room, member: Member, since: int) -> bool:
    """Whether a request that was first sent at version `since` could have had a receipt that is gone by now."""
    if since < member.receipts_since:
        return True
    if room.version - since <= KEPT:
        return False
    versions = of(room, member.player).values()
    return len(versions) >= KEPT and since + 1 < min(versions)
