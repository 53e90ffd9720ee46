"""Requests that read rooms and change none."""

from contextlib import suppress

from shorewalk_protocol.club import standings_csv
from shorewalk_protocol.errors import ErrorCode, Refused, not_allowed
from shorewalk_protocol.games import Record, View
from shorewalk_protocol.records import write_record
from shorewalk_protocol.replies import Codes, Invitation, NumberedRecord, Records, Replayed, Results, Rooms, RoomSummary
from shorewalk_protocol.requests import GetResults, Invite, ListRecords, ListRooms, Replay

from ..clubs.table import ClubTable
from ..clubs.tournament import Tournament
from ..hub import Hub
from ..news.concerns import waiting_for
from ..runtime.documents.kind import Unreadable
from .document import Room
from .games import game_of, replay, view_of
from .host_actions import no_such_record
from .joining import not_a_member
from .keys import seat_codes
from .kind import ROOMS
from .profiles import NO_PREFERENCES
from .returning import former_host
from .step import checked_record
from .storing import decode_record

ROOMS_A_PAGE = 50
# A page of records is filled up past deleted ones, with so many reads at most.
MOST_RECORD_READS = 10


async def invitation(hub: Hub, player: str, request: Invite) -> Invitation:
    room = await _my_room(hub, player, request.room)
    world = hub.runner.world()
    recovery = room.keys.recovery if player == room.host and not former_host(room, world) else None
    seat = seat_codes(room, world).get(player)
    return Invitation(request.id, Codes(room.keys.play, room.keys.watch), recovery, seat)


async def my_rooms(hub: Hub, player: str, request: ListRooms) -> Rooms:
    names = [request.room] if request.room else await hub.store.tagged(player, request.after or "", ROOMS_A_PAGE + 1)
    summaries = []
    for name in names[:ROOMS_A_PAGE]:
        # The player may have left since the index was read, and one damaged room must not hide the others.
        with suppress(Refused, Unreadable):
            room, world = await hub.runner.read(ROOMS, name), hub.runner.world()
            if room is None or room.deleted or (isinstance(room.table, ClubTable) and not request.clubs):
                continue
            if room.trial and not room.played and not request.room:
                continue
            if room.knows(player) or player == former_host(room, world):
                summaries.append(_summary(room, player, view_of(room, world), request.views))
    return Rooms(request.id, tuple(summaries), names[ROOMS_A_PAGE - 1] if len(names) > ROOMS_A_PAGE else None)


async def records(hub: Hub, player: str, joined: set[str], request: ListRecords) -> Records:
    if request.room not in joined:
        await _my_room(hub, player, request.room)
    page: list[NumberedRecord] = []
    before: int | None = 2**53 if request.before is None else request.before
    wanted: set[int] | None = None
    if request.tournament is not None:
        tournament = await _tournament(hub, request.room, request.tournament)
        wanted = {game.record for round in tournament.pairings for game in round if game.record}
    for _ in range(MOST_RECORD_READS):
        if wanted is not None and before is not None:
            before = max((number + 1 for number in wanted if number < before), default=None)
        if before is None or len(page) == request.limit:
            break
        found, before = await hub.store.records(request.room, before, request.limit + 1), None
        for place, (number, document) in enumerate(found[: request.limit]):
            with suppress(Unreadable):
                if wanted is None or number in wanted:
                    record = decode_record(document)
                    page.append(NumberedRecord(number, record, write_record(record) if request.texts else None))
            before = number if place + 1 < len(found) else None
            if len(page) == request.limit:
                break
    return Records(request.id, tuple(page), before)


async def results(hub: Hub, player: str, joined: set[str], request: GetResults) -> Results:
    if request.room not in joined:
        await _my_room(hub, player, request.room)
    tournament = await _tournament(hub, request.room, request.tournament)
    return Results(request.id, tournament.shown, tuple(tournament.games()), standings_csv(tournament.shown))


async def _tournament(hub: Hub, club: str, number: int | None) -> Tournament:
    room = await hub.runner.read(ROOMS, club)
    for tournament in room.table.tournaments if room and isinstance(room.table, ClubTable) else ():
        if number in (None, tournament.number):
            return tournament
    raise not_allowed("no-tournament", "This room has no such tournament, or no longer keeps it.")


async def replayed(hub: Hub, player: str, joined: set[str], request: Replay) -> Replayed:
    record: Record
    if request.text is not None and request.room is None and request.number is None:
        record = checked_record(request.text)
    elif request.text is None and request.room is not None and request.number is not None:
        if request.room not in joined:
            await _my_room(hub, player, request.room)
        found = await hub.store.records(request.room, request.number + 1, 1)
        if not found or found[0][0] != request.number or not found[0][1]:
            raise no_such_record(request.number)
        record = decode_record(found[0][1])
    else:
        raise Refused(ErrorCode.BAD_MESSAGE, 'A replay needs either a "room" and a "number", or a "text".')
    return Replayed(request.id, record, write_record(record), replay(record))


async def _my_room(hub: Hub, player: str, name: str) -> Room:
    room = await hub.runner.read(ROOMS, name)
    if room is None or room.deleted or not room.knows(player):
        raise not_a_member()
    return room


def _summary(room: Room, player: str, view: View, with_view: bool) -> RoomSummary:
    preferred = room.preferences.get(player, NO_PREFERENCES)
    return RoomSummary(
        room.id,
        room.keys.play,
        game_of(room).definition.name,
        view.phase,
        room.members,
        room.host,
        view.waits_for(room.seat_of(player)),
        room.active_at,
        # A former host has to open the room to take their place back.
        waiting_for(room, player) if room.knows(player) else ("claim",),
        preferred.label,
        preferred.archived,
        preferred.muted,
        view if with_view else None,
        room.club.shown.name if room.club else room.table.name if isinstance(room.table, ClubTable) else None,
        room.club.shown.room if room.club else None,
    )
