"""How many bytes a change is charged for, against the limits on what is stored.

A game or a tournament under way is never refused. So a finished game's record is charged to whoever begins the next
game in that room, and a room's price covers its first game and all that a game adds to the document. A tournament is
charged for round by round, and only its first can be refused.
"""

import msgspec

from shorewalk_protocol.wire import GameRecord

from ..clubs.table import ClubTable
from .document import Room, Stepped

ROOM_BYTES = 5000
MEMBER_BYTES = 1000
# A club's table gains no members.
CLUB_TABLE_BYTES = 3000
# So many members are in a room's price. A player who has lost their token comes in as a new one, to claim their seat.
MEMBERS_INCLUDED = 10
# SQLite keeps a row of up to this size in its table's pages, and gives a larger one a page of its own.
_SMALL_ROW, _PAGE = 950, 4096


def record_bytes(record: GameRecord) -> int:
    """With its key, its players' ids, and its share of the unused space in a store's pages."""
    size = len(msgspec.msgpack.encode(record)) + 105
    return size * 5 // 4 if size <= _SMALL_ROW else size + _PAGE


def cost(before: Room | None, stepped: Stepped) -> int:
    after = stepped.room
    if before is None:
        return ROOM_BYTES
    if after.deleted:
        return 0
    if stepped.record is not None and after.table is before.table:
        return record_bytes(stepped.record)
    if type(after.table) is ClubTable and (tables := _table_ids(after) - _table_ids(before)):
        return len(tables) * CLUB_TABLE_BYTES
    if stepped.record is not None and _at_tournament(after):
        return CLUB_TABLE_BYTES  # For a table of the next round, which opens with nobody there to charge.
    if after.round != before.round:
        return max(1, before.unpaid_bytes)
    if after.members is not before.members and len(after.members) > max(len(before.members), MEMBERS_INCLUDED):
        return MEMBER_BYTES
    return 0


def is_optional(before: Room | None, after: Room) -> bool:
    if before is not None and type(before.table) is ClubTable and before.table.running and not after.deleted:
        return len(after.table.tournament.pairings) == len(before.table.running.pairings)
    return not _at_tournament(after)


def _at_tournament(room: Room) -> bool:
    return room.club is not None and room.club.shown.kind == "tournament"


def _table_ids(club: Room) -> set[str]:
    return {slot.id for slot in club.table.slots}
