"""The requests that read rooms and change none."""

from contextlib import suppress

from shorewalk_protocol.errors import ErrorCode, Refused
from shorewalk_protocol.four_shore.wire import FourShoreRecord
from shorewalk_protocol.games import Record
from shorewalk_protocol.records import write_record
from shorewalk_protocol.replies import Codes, Invitation, NumberedRecord, Records, Replayed, Rooms, RoomSummary
from shorewalk_protocol.requests import Invite, ListRecords, ListRooms, Replay

from ..caller import Caller, Handler
from ..clubs.requests import records_of, rulings_in, with_ruling
from ..news.concerns import waiting_for
from ..runtime.documents.kind import Unreadable
from ..runtime.documents.world import World
from . import held
from .document import Member, Room
from .held import GAME_AT, contents_of, policy_of, view_of
from .keys import watch_code_for
from .kind import ROOMS
from .records import StoredRecord, checked_record, decode_record, decode_stored_record, no_such_record
from .returning import former_host

# A page of rooms ends once it has cost so many lookups: one for each room, and one for each member that it lists.
# Pages are large, since each takes a round trip, and a client needs them all to know which rooms come first.
LOOKUPS_A_PAGE = 1000
# A page of records is filled up past deleted ones, with so many reads at most.
MOST_RECORD_READS = 10


async def invite(caller: Caller, request: Invite) -> Invitation:
    room, player, world = await caller.read_room(request.room), caller.player, caller.hub.runner.world()
    recovery = room.door.recovery if player == room.host and not former_host(room, world) else None
    return Invitation(request.id, Codes(room.door.play, watch_code_for(room, player)), recovery)


async def list_rooms(caller: Caller, request: ListRooms) -> Rooms:
    hub, player, summaries = caller.hub, caller.player, []
    caller.look_up()
    ids = [request.room] if request.room else await hub.store.tagged(player, request.after or "", LOOKUPS_A_PAGE + 1)
    lookups, after = 0, None
    for place, id in enumerate(ids):
        if lookups >= LOOKUPS_A_PAGE:
            after = ids[place - 1]
            break
        lookups += 1
        # The player may have left since the index was read, and one damaged room must not hide the others.
        with suppress(Refused, Unreadable):
            room, world = await hub.runner.read(ROOMS, id), hub.runner.world()
            if room is None or room.deleted or (room.trial and not request.room):
                continue
            is_wanted = request.clubs or type(room.table) in GAME_AT
            if is_wanted and (player in room.members or player == former_host(room, world)):
                summaries.append(_summary(room, player, world, request.views))
                lookups += len(summaries[-1].members)
    caller.looked_up(lookups)
    return Rooms(request.id, tuple(summaries), after)


def _summary(room: Room, player: str, world: World, with_view: bool) -> RoomSummary:
    view, policy, mine = view_of(room, world), policy_of(room), room.members.get(player, Member(player))
    return RoomSummary(
        room.id,
        room.door.play,
        contents_of(room).definition.name,
        view.phase,
        view.members,
        room.host,
        view.waits_for(mine.seat),
        room.active_at,
        # A former host has to open the room to take their place back.
        waiting_for(room, player) if player in room.members else ("claim",),
        mine.label,
        mine.archived,
        mine.muted,
        view if with_view else None,
        policy.title(room),
        policy.part_of(room),
        room.version if with_view else None,
    )


async def list_records(caller: Caller, request: ListRecords) -> Records:
    caller.look_up()
    room = await caller.read_room(request.room, or_joined=True)
    wanted = None if request.tournament is None else records_of(room, request.tournament)
    rulings = rulings_in(room)
    page: list[NumberedRecord] = []
    before: int | None = 2**53 if request.before is None else request.before
    for _ in range(MOST_RECORD_READS):
        if wanted is not None and before is not None:
            before = max((number + 1 for number in wanted if number < before), default=None)
        if before is None or len(page) == request.limit:
            break
        found, before = await caller.hub.store.records(request.room, before, request.limit + 1), None
        for place, (number, document) in enumerate(found[: request.limit]):
            with suppress(Unreadable):
                stored = decode_stored_record(document)
                if (wanted is None or number in wanted) and (not request.mine or _is_mine(room, caller.player, stored)):
                    record = with_ruling(stored.record, rulings.get(number))
                    page.append(NumberedRecord(number, record, write_record(record) if request.texts else None))
            before = number if place + 1 < len(found) else None
            if len(page) == request.limit:
                break
    caller.looked_up(request.limit if before else len(page))
    return Records(request.id, tuple(page), before)


def _is_mine(room: Room, player: str, stored: StoredRecord) -> bool:
    """Whether the player played this game. An imported one is everyone's, as is an old one in a room of two."""
    is_everyones = len(room.people()) <= 2 if stored.players is None else not stored.players
    return is_everyones or any(places_in(room, player, stored))


def places_in(room: Room, player: str, stored: StoredRecord) -> list[bool]:
    """For each name in a record, whether it is this player. An imported or old record is matched by name."""
    if stored.players:
        earlier = {old for old, leaver in room.former.items() if leaver.successor == player}
        return [each == player or each in earlier for each in stored.players]
    record, me = stored.record, room.members.get(player, Member(player))
    names = (record.starfish, record.crab) if isinstance(record, FourShoreRecord) else record.solvers
    return [name in (me.name, me.shown) for name in names]


async def replay(caller: Caller, request: Replay) -> Replayed:
    record: Record
    if request.text is not None and request.room is None and request.number is None:
        caller.pay_for_text(request.text)
        record = checked_record(request.text)
    elif request.text is None and request.room is not None and request.number is not None:
        caller.look_up()
        room = await caller.read_room(request.room, or_joined=True)
        found = await caller.hub.store.records(request.room, request.number + 1, 1)
        if not found or found[0][0] != request.number or not found[0][1]:
            raise no_such_record(request.number)
        record = with_ruling(decode_record(found[0][1]), rulings_in(room).get(request.number))
    else:
        raise Refused(ErrorCode.BAD_MESSAGE, 'A replay needs either a "room" and a "number", or a "text".')
    views = held.replay(record)
    caller.looked_up(len(views))
    return Replayed(request.id, record, write_record(record), views)


HANDLERS: dict[type, Handler] = {Invite: invite, ListRooms: list_rooms, ListRecords: list_records, Replay: replay}
