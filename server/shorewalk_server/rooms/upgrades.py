"""Rooms that an earlier release stored, brought to today's format as they are read."""

from msgspec.structs import replace

from shorewalk_protocol.four_shore.position import Result

from ..games.four_shore.table import FourShoreTable
from ..games.walk_the_dog.table import WalkTheDogTable
from .document import Room
from .games import game_of, is_cared_for
from .members import DEPARTURES_KEPT


def upgraded(room: Room) -> Room:
    if room.format == 1:
        room = _to_format_2(room)
    return _to_format_3(room) if room.format == 2 else room


def _to_format_3(room: Room) -> Room:
    table, link = room.table, room.club
    if isinstance(table, WalkTheDogTable) and table.number is None and table.day is None:
        # It may have been dealt, but format 2 does not say so.
        table = replace(table, own=True)
    if isinstance(table, FourShoreTable) and table.result and link and link.shown.ruling:
        table = replace(table, result=Result(table.result.winner, link.shown.ruling))
    named = [*room.departed, *(player for player, _ in game_of(room).names(table))]
    has_revoked = (room.keys.play, room.keys.watch, room.keys.recovery) != room.first_keys or (
        "moved" in room.departed.values()
    )
    room = replace(
        room,
        format=3,
        table=table,
        former={player: "" for player in named if room.member(player) is None},
        movers=tuple(dict.fromkeys([*room.movers, *(filter(room.member, named))])),
        # No time was noted. The version is below any time of day, and tells which of two copies is the later.
        revoked_at=room.version if has_revoked and not (room.deleted or link) else 0,
    )
    return replace(room, cared_for=not room.deleted and is_cared_for(room))


def _to_format_2(room: Room) -> Room:
    """Format 1 did not say when an offer, a claim or a step was made. So only its latest view is taken to show them."""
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
