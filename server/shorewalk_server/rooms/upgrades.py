"""Rooms that an earlier release stored, brought to today's format as they are read."""

from msgspec.structs import replace

from .document import Room
from .four_shore.table import FourShoreTable
from .members import DEPARTURES_KEPT


def upgraded(room: Room) -> Room:
    """Format 1 did not say when an offer, a claim or a step was made. So only its latest view is taken to show them."""
    if room.format != 1:
        return room
    table, seated = room.table, tuple(member for member in room.members if member.seat)
    movers = {member.player for member in seated if room.records and member.player in room.receipts}
    if isinstance(table, FourShoreTable):
        for ply in range(len(table.options.opening), len(table.moves)):
            movers.update(member.player for member in seated if (member.seat == table.first) == (ply % 2 == 0))
        table = replace(table, offered_at=room.version if table.offer else 0, played_by=seated if table.result else ())
    else:  # Walk the Dog. Format 1 had no other game.
        movers.update(table.solvers, (placed.by for placed in table.pieces.values()))
        table = replace(table, changed_at=room.version, undo_changed_at={"": room.version})
    dropped_at = room.version if len(room.departed) >= DEPARTURES_KEPT else 0
    return replace(
        room,
        format=2,
        table=table,
        began_at=room.moved_at,
        movers=tuple(member.player for member in room.members if member.player in movers and not member.level),
        claimed_at={claim.player: room.version for claim in room.claims},
        receipts_dropped_at=dropped_at,
    )
