"""Requests that read rooms and change none."""

from contextlib import suppress

from shorewalk_protocol.errors import ErrorCode, Refused, not_allowed
from shorewalk_protocol.games import Record
from shorewalk_protocol.records import write_record
from shorewalk_protocol.replies import Codes, Invitation, NumberedRecord, Records, Replayed, Rooms, RoomSummary
from shorewalk_protocol.requests import Invite, ListRecords, ListRooms, Replay

from ..documents.kind import Unreadable
from ..rooms.document import Room
from ..rooms.games import game_of, replay, view_of
from ..rooms.joining import not_a_member
from ..rooms.keys import seat_codes
from ..rooms.kind import ROOMS
from ..rooms.step import checked_record
from ..rooms.storing import decode_record
from .hub import Hub

ROOMS_A_PAGE = 50


async def invitation(hub: Hub, player: str, request: Invite) -> Invitation:
    room = await _my_room(hub, player, request.room)
    recovery = room.keys.recovery if player == room.host else None
    seat = seat_codes(room, hub.clock.read()[0]).get(player)
    return Invitation(request.id, Codes(room.keys.play, room.keys.watch), recovery, seat)


async def my_rooms(hub: Hub, player: str, request: ListRooms) -> Rooms:
    names = await hub.store.tagged(player, request.after or "", ROOMS_A_PAGE + 1)
    summaries = []
    for name in names[:ROOMS_A_PAGE]:
        # The player may have left since the index was read, and one damaged room must not hide the others.
        with suppress(Refused, Unreadable):
            summaries.append(_summary(await _my_room(hub, player, name), player))
    return Rooms(request.id, tuple(summaries), names[ROOMS_A_PAGE - 1] if len(names) > ROOMS_A_PAGE else None)


async def records(hub: Hub, player: str, joined: set[str], request: ListRecords) -> Records:
    if request.room not in joined:
        await _my_room(hub, player, request.room)
    found = await hub.store.records(
        request.room, 2**53 if request.before is None else request.before, request.limit + 1
    )
    page = []
    for number, document in found[: request.limit]:
        with suppress(Unreadable):
            page.append(NumberedRecord(number, decode_record(document)))
    return Records(request.id, tuple(page), found[request.limit - 1][0] if len(found) > request.limit else None)


async def replayed(hub: Hub, player: str, joined: set[str], request: Replay) -> Replayed:
    record: Record
    if request.text is not None and request.room is None and request.number is None:
        record = checked_record(request.text)
    elif request.text is None and request.room is not None and request.number is not None:
        if request.room not in joined:
            await _my_room(hub, player, request.room)
        found = await hub.store.records(request.room, request.number + 1, 1)
        if not found or found[0][0] != request.number:
            raise not_allowed("no-such-record", f"This room has no record {request.number}.")
        record = decode_record(found[0][1])
    else:
        raise Refused(ErrorCode.BAD_MESSAGE, 'A replay needs either a "room" and a "number", or a "text".')
    return Replayed(request.id, record, write_record(record), replay(record))


async def _my_room(hub: Hub, player: str, name: str) -> Room:
    room = await hub.runner.read(ROOMS, name)
    if room is None or room.deleted or not room.knows(player):
        raise not_a_member()
    return room


def _summary(room: Room, player: str) -> RoomSummary:
    view, game = view_of(room), game_of(room).definition.name
    my_turn = view.waits_for(room.seat_of(player))
    return RoomSummary(room.id, room.keys.play, game, view.phase, room.members, room.host, my_turn, room.active_at)
