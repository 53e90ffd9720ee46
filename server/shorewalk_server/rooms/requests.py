"""The requests about rooms and games."""

from typing import Any

from shorewalk_protocol import actions, replies, requests
from shorewalk_protocol.club import wire as club
from shorewalk_protocol.errors import ErrorCode, Refused, not_allowed
from shorewalk_protocol.replies import Reply

from ..caller import Caller, Handler
from ..games import analysis
from ..people.bot_requests import bot_for_new_room, bot_link, note_played
from ..people.identity import room_made_by
from ..people.kind import profile_of
from ..runtime.documents.kind import kind_name
from ..runtime.documents.snapshot import Snapshot
from . import lookups, receipts
from .commands import Act, Join, Knock, Seen
from .document import Room
from .joining import not_watch_code
from .keys import unknown_code
from .kind import ROOMS
from .returning import is_newcomer

# Reading a record's text counts as one lookup for so many characters, and as so many more for checking its challenge.
CHARACTERS_PER_LOOKUP = 32
LOOKUPS_PER_TEXT = 50
# Laying out an area finds every line in it, which takes as long as this many lookups.
LOOKUPS_PER_AREA = 30
# A tournament's results are one lookup for so many games.
GAMES_PER_LOOKUP = 10
# A position at a table without hints may be analysed if it came up in one of a room's latest so many games.
RECORDS_COMPARED = 200
_WITH_OPTIONS = actions.Switch, club.ChallengeMember, club.StartTournament
DEAR_ACTIONS = frozenset({*_WITH_OPTIONS, actions.Import})


def pay_for(caller: Caller, action: actions.Action) -> None:
    """For the few actions in `DEAR_ACTIONS`. The session gives every act to the runner itself, with no task."""
    if isinstance(action, _WITH_OPTIONS):
        _pay_for_options(caller, action.options)
    elif isinstance(action, actions.Import):
        _pay_for_text(caller, action.text)
        caller.rate_limits.imports.take(caller.address)


def acted(caller: Caller, command: Act, outcome: Snapshot[Room] | Exception) -> Reply | Exception:
    """The answer to an act that stored nothing: it was refused, or had been carried out before."""
    if isinstance(outcome, Exception):
        if isinstance(outcome, Refused) and isinstance(command.action, actions.Import):
            caller.rate_limits.imports.spend(caller.address, -1)
        return outcome
    version = None if outcome.value is None else receipts.find(outcome.value, command.player, command.id)
    if version is None:
        return RuntimeError("an act that was not refused left no receipt")
    caller.hub.settings.metrics.acted(command.action)
    return replies.Done(command.id, version)


async def create(caller: Caller, request: requests.Create) -> Reply:
    hub, player, profile = caller.hub, caller.player, profile_of(caller.need_login().online.person)
    _pay_for_options(caller, request.options)
    code, bot = await bot_for_new_room(caller, request) or (None, None)
    uninvited = not await hub.access.may_create(player)
    allowed = not uninvited or (bot is not None and request.game != club.GAME and await hub.bots.is_invited(bot.player))
    # A `create` that was answered before an invitation was withdrawn still gets its reply again.
    if not allowed and not await hub.runner.read(ROOMS, room_made_by(player, request.id)):
        raise hub.access.not_invited()
    # Taken beforehand, so that connections cannot race for the last one, and given back if nothing was stored.
    caller.rate_limits.new_rooms.take(caller.address)
    try:
        room = await hub.rooms.create(
            player, request.id, request.game, request.options, profile, caller, bot, uninvited, request.trial
        )
    except Refused:
        caller.rate_limits.new_rooms.spend(caller.address, -1)
        raise
    hub.tasks.start(hub.people.entered(room.id, player, profile))
    if code:
        await note_played(caller, code)
    play, watch, recovery = room.first_keys
    return replies.Created(request.id, room.id, replies.Codes(play, watch), recovery)


async def join(caller: Caller, request: requests.Join) -> Reply:
    if request.code is not None:
        async with caller.trying_code(request.code) as (code, id):
            if request.watch_code_only and id is not None and kind_name(id) != ROOMS.name:
                raise not_watch_code()
            if not await caller.hub.bots.find(code, id):
                return await _join(caller, request, _room_id(id), code)
        raise bot_link()
    if request.room is None:
        raise Refused(ErrorCode.BAD_MESSAGE, 'A join needs a "code" or, from a member, a "room".')
    return await _join(caller, request, request.room, None)


async def _join(caller: Caller, request: requests.Join, id: str, code: str | None) -> Reply:
    hub, player, joined = caller.hub, caller.player, caller.listener.rooms
    if id not in joined and len(joined) >= hub.settings.limits.rooms_per_connection:
        raise not_allowed("too-many-joined", f"This connection is in {len(joined)} rooms. Part from one first.")
    person = caller.need_login().online.person
    profile, is_bot = profile_of(person), caller.bot or person.bot is not None
    command = Join(
        player,
        caller.name,
        is_bot,
        code,
        request.watch,
        request.merge,
        profile,
        request.watch_code_only,
        frozenset(joined if request.watch else ()),
    )
    room, visit = await hub.rooms.join(caller.listener, id, command, caller)
    member = visit.watch_code is None
    if member:
        hub.tasks.start(hub.people.entered(id, player, profile))
    newcomer = member and code in (None, room.keys.play) and is_newcomer(room, player)
    return replies.Joined(request.id, id, "player" if member and room.seat_of(player) else "watcher", member, newcomer)


async def knock(caller: Caller, request: requests.Knock) -> Reply:
    async with caller.trying_code(request.code) as (code, id):
        room = (await caller.hub.runner.run(ROOMS, _room_id(id), Knock(caller.player, code))).value
        if room is None or room.deleted:
            raise unknown_code()
    # A knock is a write that anyone with an old link can cause, so it counts like a wrong code.
    caller.rate_limits.wrong_codes.spend(caller.address)
    number = next((each.number for each in room.knocks if each.player == caller.player), None)
    return replies.Knocked(request.id, room.id, number)


def _room_id(id: str | None) -> str:
    if id is None:
        raise unknown_code()
    if kind_name(id) != ROOMS.name:
        message = "This code is not a room's. It adds a device, or is an invitation to the server."
        raise Refused(ErrorCode.UNKNOWN_CODE, message, "redeem-instead")
    return id


async def part(caller: Caller, request: requests.Part) -> Reply:
    caller.hub.rooms.part(caller.listener, request.room)
    return replies.Ok(request.id)


async def signal(caller: Caller, request: requests.Signal) -> Reply:
    caller.hub.rooms.signal(caller.listener, request.room, request.gesture)
    return replies.Ok(request.id)


async def seen(caller: Caller, request: requests.Seen) -> Reply:
    caller.rate_limits.lookups.take(caller.address)
    await caller.hub.runner.run(ROOMS, request.room, Seen(caller.player, request.version))
    return replies.Ok(request.id)


async def invite(caller: Caller, request: requests.Invite) -> Reply:
    return await lookups.invitation(caller.hub, caller.player, request)


async def list_rooms(caller: Caller, request: requests.ListRooms) -> Reply:
    caller.rate_limits.lookups.take(caller.address)
    reply = await lookups.my_rooms(caller.hub, caller.player, request)
    caller.rate_limits.lookups.spend(caller.address, sum(1 + len(room.members) for room in reply.rooms))
    return reply


async def list_records(caller: Caller, request: requests.ListRecords) -> Reply:
    caller.rate_limits.lookups.take(caller.address)
    reply = await lookups.records(caller.hub, caller.player, caller.listener.rooms, request)
    caller.rate_limits.lookups.spend(caller.address, request.limit if reply.before else len(reply.records))
    return reply


async def get_results(caller: Caller, request: requests.GetResults) -> Reply:
    caller.rate_limits.lookups.take(caller.address)
    reply = await lookups.results(caller.hub, caller.player, caller.listener.rooms, request)
    caller.rate_limits.lookups.spend(
        caller.address, len(reply.tournament.standings) + len(reply.games) / GAMES_PER_LOOKUP
    )
    return reply


async def replay(caller: Caller, request: requests.Replay) -> Reply:
    if request.text is None:
        caller.rate_limits.lookups.take(caller.address)
    else:
        _pay_for_text(caller, request.text)
    reply = await lookups.replayed(caller.hub, caller.player, caller.listener.rooms, request)
    caller.rate_limits.lookups.spend(caller.address, len(reply.views))
    return reply


async def analyse(caller: Caller, request: analysis.EngineRequest) -> Reply:
    if not caller.listener.rooms and not await caller.hub.access.may_create(caller.player):
        raise caller.hub.access.not_invited()
    if not isinstance(request, requests.Check):
        _pay_for_options(caller, request.options)
    hub = caller.hub

    async def latest_records(room: Room) -> list[bytes]:
        caller.rate_limits.lookups.take(caller.address)
        found = await hub.store.records(room.id, room.records + 1, RECORDS_COMPARED)
        caller.rate_limits.lookups.spend(caller.address, len(found) / GAMES_PER_LOOKUP)
        return [stored for _, stored in found]

    # A bot is shown as one, and thinking with an engine is what it is there for.
    is_bot = caller.bot or caller.need_login().online.person.bot is not None
    rooms = [] if is_bot else [room for id in caller.listener.rooms if (room := hub.rooms.audiences[id].room)]
    return await analysis.analyse(hub.engines, request, caller.address, caller.player, rooms, latest_records)


def _pay_for_text(caller: Caller, text: str) -> None:
    caller.rate_limits.lookups.take(caller.address, LOOKUPS_PER_TEXT + len(text) / CHARACTERS_PER_LOOKUP)


def _pay_for_options(caller: Caller, options: dict[str, Any] | None) -> None:
    if options and "area" in options:
        caller.rate_limits.lookups.take(caller.address, LOOKUPS_PER_AREA)


HANDLERS: dict[type, Handler] = {
    requests.Create: create,
    requests.Join: join,
    requests.Knock: knock,
    requests.Part: part,
    requests.Signal: signal,
    requests.Seen: seen,
    requests.Invite: invite,
    requests.ListRooms: list_rooms,
    requests.ListRecords: list_records,
    requests.GetResults: get_results,
    requests.Replay: replay,
    requests.Analyse: analyse,
    requests.Review: analyse,
    requests.Check: analyse,
}
