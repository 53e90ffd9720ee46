"""The requests that make, enter and change rooms."""

from collections.abc import Awaitable
from typing import Any

from shorewalk_protocol import actions, replies, requests
from shorewalk_protocol.errors import ErrorCode, Refused, not_allowed
from shorewalk_protocol.replies import Done, Reply

from ..caller import Caller, Handler
from ..people.bot_requests import LOOKUPS_PER_BOT, bot_for_new_room, bot_link, note_played
from ..people.identity import room_made_by
from ..people.kind import profile_of
from ..runtime.documents.kind import kind_name
from ..runtime.documents.snapshot import Snapshot
from ..runtime.jobs import Job
from . import receipts
from .admission import Join, refusal
from .commands import Act, Create
from .document import Room
from .held import GAMES
from .keys import unknown_code
from .kind import ROOMS
from .returning import Knock, comeback_of, is_newcomer
from .standing_bots import InvitedBot

_WITH_OPTIONS = frozenset(each for each in actions.Action.__args__ if "options" in each.__struct_fields__)  # type: ignore[attr-defined]
_COSTLY = _WITH_OPTIONS | {actions.Import, actions.InviteBot}


def act(caller: Caller, request: requests.Act) -> Awaitable[Reply] | None:
    action, login = request.action, caller.login or caller.need_login()
    if type(action) in _COSTLY:
        if type(action) not in _WITH_OPTIONS:
            return _costly_act(caller, request)
        caller.pay_for_options(action.options)  # type: ignore[attr-defined]
    command = Act(login.online.player, request.id, action, request.version, request.since)
    caller.hub.runner.submit(ROOMS, request.room, Job(command, _acted, caller))
    return None


def _acted(job: Job, outcome: Snapshot[Room] | Exception) -> None:
    caller: Any = job.sender
    if isinstance(outcome, Exception):
        caller.answer(outcome)
    elif job.stored and not caller.hub.settings.metrics.are_kept:
        caller.answer(Done(job.command.id, outcome.value.version))  # type: ignore[union-attr]
    else:
        caller.answer(_done(caller, job.command, outcome.value))


def _done(caller: Caller, command: Act, room: Room | None) -> Done | RuntimeError:
    """The reply to an act, made from its receipt, so that it also suits an act that was carried out before."""
    if room is None or (version := receipts.of(room, command.player).get(command.id)) is None:
        return RuntimeError("an act that was not refused left no receipt")
    caller.hub.settings.metrics.acted(command.action)
    return Done(command.id, version)


async def _costly_act(caller: Caller, request: requests.Act) -> Reply:
    """Handle an act that has a charge of its own: an import, or an invitation to a bot, whose code is looked up."""
    action: Any = request.action
    if isinstance(action, actions.InviteBot):
        caller.look_up(LOOKUPS_PER_BOT)
        async with caller.trying_code(action.code) as (code, id):
            bot = await caller.hub.bots.find(code, id)
            done = await _run(caller, request, bot)
        if bot:
            await note_played(caller, code)
        return done
    caller.pay_for_text(action.text)
    with caller.rate_limits.imports.taken_unless_refused(caller.address):
        return await _run(caller, request)


async def _run(caller: Caller, request: requests.Act, bot: InvitedBot | None = None) -> Done:
    command = Act(caller.player, request.id, request.action, request.version, request.since, bot)
    done = _done(caller, command, (await caller.hub.runner.run(ROOMS, request.room, command, caller)).value)
    if isinstance(done, Exception):
        raise done
    return done


async def create(caller: Caller, request: requests.Create) -> Reply:
    hub, player, profile = caller.hub, caller.player, profile_of(caller.need_login().online.person)
    caller.pay_for_options(request.options)
    code, bot = await bot_for_new_room(caller, request) or (None, None)
    id, uninvited = room_made_by(player, request.id), not await hub.access.may_create(player)
    allowed = not uninvited or (bot is not None and request.game in GAMES and await hub.bots.is_invited(bot.player))
    # A `create` that was answered before an invitation was withdrawn still gets its reply again.
    if not allowed and not await hub.runner.read(ROOMS, id):
        raise hub.access.not_invited()
    command = Create(id, player, request.game, request.options, profile, bot, uninvited, request.trial)
    with caller.rate_limits.new_rooms.taken_unless_refused(caller.address):
        room = (await hub.runner.run(ROOMS, id, command, caller)).value
    assert room is not None
    hub.tasks.start(hub.people.entered(id, player, profile))
    if code:
        await note_played(caller, code)
    play, watch, recovery = room.door.first
    return replies.Created(request.id, id, replies.Codes(play, watch), recovery)


async def join(caller: Caller, request: requests.Join) -> Reply:
    if request.code is not None:
        async with caller.trying_code(request.code) as (code, id):
            if request.watch_code_only and id is not None and kind_name(id) != ROOMS.name:
                raise refusal("not-watch-code")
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
    profile, watched = profile_of(caller.need_login().online.person), frozenset(joined if request.watch else ())
    command = Join(
        player,
        caller.name,
        caller.is_bot,
        code,
        request.watch,
        profile,
        request.watch_code_only,
        watched,
    )
    room, visit = await hub.rooms.join(caller.listener, id, command, caller)
    member = visit.watch_code is None
    if member:
        hub.tasks.start(hub.people.entered(id, player, profile))
    newcomer = member and code in (None, room.door.play) and is_newcomer(room, player, hub.runner.world())
    return replies.Joined(request.id, id, "player" if member and room.seat_of(player) else "watcher", member, newcomer)


async def knock(caller: Caller, request: requests.Knock) -> Reply:
    async with caller.trying_code(request.code) as (code, id):
        room = (await caller.hub.runner.run(ROOMS, _room_id(id), Knock(caller.player, code))).value
    assert room is not None
    # A knock is a write that anyone with an old link can cause, so it counts like a wrong code.
    caller.rate_limits.wrong_codes.spend(caller.address)
    comeback = comeback_of(room, caller.player)
    return replies.Knocked(request.id, room.id, comeback.number if comeback else None)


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


HANDLERS: dict[type, Handler] = {
    requests.Act: act,
    requests.Create: create,
    requests.Join: join,
    requests.Knock: knock,
    requests.Part: part,
    requests.Signal: signal,
}
