"""`step`: from a room and a command to the next room, and the events that led to it."""

from collections.abc import Callable
from typing import Any

import msgspec
from msgspec.structs import replace

from shorewalk_protocol import actions
from shorewalk_protocol.errors import ErrorCode, Illegal, Malformed, Refused, not_allowed
from shorewalk_protocol.wire import Depends

from ..news import notices
from ..news.concerns import person_on_turn
from ..people.achievements import Achieved, Achievements
from ..runtime.documents.effects import Revoked
from ..runtime.documents.kind import Change, Due
from ..runtime.documents.world import World
from . import host_actions, profiles, receipts, returning, standing_bots, table_actions
from .admission import refusal
from .commands import Act
from .document import Room
from .events import Command, Step, draft
from .following import follow_members
from .held import CONTENTS, contents_of, is_cared_for, policy_of, table_due_at
from .storing import is_amendment

MEMBER_BYTES = 1000
# The charge for a room covers this many members, since a player who has lost their token comes in as a new one.
MEMBERS_INCLUDED = 10
_ROOM_ACTIONS: dict[type, Callable[[Step, str, Any], None]] = {
    actions.Switch: table_actions.switch,
    actions.Sit: table_actions.sit,
    actions.FreeSeat: table_actions.vacate_seat,
    actions.Leave: table_actions.leave,
    actions.Import: table_actions.import_record,
    actions.ClaimSeat: returning.claim_seat,
    actions.Vouch: returning.vouch,
    actions.Admit: returning.admit,
    actions.TurnAway: returning.turn_away,
    actions.Decline: standing_bots.decline,
    actions.Prefer: profiles.prefer,
    actions.DeleteRecord: host_actions.delete_record,
    actions.Lock: host_actions.lock,
    actions.Remove: host_actions.remove,
    actions.ReplaceCodes: host_actions.new_codes,
    actions.HandOver: host_actions.hand_over,
    actions.Delete: host_actions.delete,
}
# Looked up once here, since reading an enum's attribute is slow enough to show in the cost of a move.
_ON_THE_POSITION = Depends.POSITION, Depends.NOTHING
_encode = msgspec.msgpack.Encoder().encode


def step(before: Room | None, command: Act | Command | Due, world: World) -> Change[Room] | None:
    """What to store, or None where the room already is as the command would have it.

    Raises `Refused`, or `Unanswered` where an engine has to be asked first.
    """
    made = _act(before, command, world) if type(command) is Act else _other(before, command, world)  # type: ignore[arg-type]
    if made is None:
        return None
    room, events = made.room, made.events
    if before is None or len(events) != 1 or events[0][0] != "moved":
        return _follow_up(before, made)
    # From here on this is a plain move, which skips `_follow_up`.
    if (on_turn := events[0][1]) and (room.members[on_turn].profile.devices or room.members[on_turn].archived):
        notices.give(made, on_turn, "turn")
    if room.club:
        policy_of(room).follow_up(before, made)
        if made.effects:
            return Change(room, events, effects=made.effects, same_listing=True)
    return Change(room, events, _amendment(made))


def _amendment(made: Step) -> bytes:
    """The fields of `Amendment`, in storing.py."""
    room = made.room
    table, seated = made.moving_part or room.table, [*map(room.members.get, room.seats.values())]
    return _encode((room.version, room.active_at, room.moved_at, table, seated, room.round, room.score, room.records))


def _act(before: Room | None, command: Act, world: World) -> Step | None:
    player, action = command.player, command.action
    if before is None or before.deleted or (member := before.members.get(player)) is None:
        if before is not None and command.id in receipts.of(before, player):
            return None
        raise refusal("not-a-member")
    kept = receipts.added(member.receipts, command.id.encode(), before.version + 1)
    if kept is None:
        return None
    if command.since is not None and receipts.may_be_forgotten(before, member, command.since):
        message = "Too much has happened since this was first sent to tell whether it was carried out. Look again."
        raise Refused(ErrorCode.STALE, message, "receipt-gone")
    if command.version is not None:
        since = before.moved_at if action.depends_on in _ON_THE_POSITION else _shown_since(before, player, action)
        if since is None or not since <= command.version <= before.version:
            raise Refused(ErrorCode.STALE, "The table has changed since the view that you acted on. Look again.")
    play = CONTENTS[type(before.table)].actions.get(type(action))
    if before.club or play is None:
        policy_of(before).check_action(before, action)
    room = replace(before, version=before.version + 1, members=before.members.copy())
    # An act clears the notice. A join does not, since a sleeping tablet joins again by itself.
    room.members[player] = replace(member, receipts=kept, notice=None)
    # Everyone sees `active_at`, so changing one's private preferences must not move it.
    if type(action) is not actions.Prefer:
        room.active_at = world.now
    made = Step(room, world, player)
    try:
        if play is not None:
            play(made, room.table, player, action)
        else:
            _room_action(made, command)
    except Malformed as error:
        raise Refused(ErrorCode.BAD_MESSAGE, str(error), error.reason) from None
    except Illegal as error:
        raise Refused(ErrorCode.ILLEGAL_MOVE, str(error), error.reason) from None
    if not made.events:
        made.note("changed")
    return made


def _shown_since(room: Room, player: str, action: actions.Action) -> int | None:
    """The first version whose view showed what the action `depends_on` as it is now."""
    if isinstance(action, actions.Vouch):
        claim = returning.comeback_of(room, action.player)
        return max(room.moved_at, claim.version if claim else 0)
    contents = contents_of(room)
    if action.depends_on is Depends.ROUND or type(action) not in contents.actions:
        return room.round.began_at
    since = contents.shown_since(room, room.table, player, action.depends_on)
    return None if since is None else max(room.round.began_at, since)


def _room_action(made: Step, command: Act) -> None:
    action = command.action
    if isinstance(action, actions.InviteBot):
        standing_bots.invite_bot(made, command.player, command.bot)
    elif type(action) in _ROOM_ACTIONS:
        _ROOM_ACTIONS[type(action)](made, command.player, action)
    else:
        name = contents_of(made.room).definition.name
        raise not_allowed("other-game", f'This is a {name} room, which has no "{action.__struct_config__.tag}".')


def _other(before: Room | None, command: Command | Due, world: World) -> Step | None:
    room = draft(before) if before else None if isinstance(command, Due) else command.new_room(world)
    if room is None or room.deleted:
        if isinstance(command, Command) and (refused := command.without_room()):
            raise refused
        return None
    room.version += 1
    made = Step(room, world, None, () if before else (("created", None),))
    if isinstance(command, Command):
        command.apply(made)
    elif room.owes_ticks:
        ticks = Achievements(room.score.solved, dailies=room.score.dailies)
        made.add_effect(Achieved(tuple(room.people()), ticks))
        room.owes_ticks = False
    elif (due := table_due_at(room)) is not None and due <= world.uptime:
        contents_of(room).when_due(made, room.table)
    else:
        notices.send_due(made)
    if not made.events:
        room.version -= 1
    return made if made.events or made.effects or room != before else None


def _follow_up(before: Room | None, made: Step) -> Change[Room]:
    """All that follows from a step's events, unless it was a plain move."""
    room = made.room
    if made.events and not room.deleted:
        follow_members(made)
        on_turn = None if made.has("moved") else person_on_turn(room)
        if before and on_turn and (made.has("round") or on_turn != person_on_turn(before)):
            made.note("turn", on_turn)
        notices.give_all(made)
        if made.has("revoked") and policy_of(room).part_of(room) is None:
            room.update_door(revoked_at=max(room.door.revoked_at + 1, made.world.now))
            made.add_effect(Revoked())
        if before and len(room.members) > max(len(before.members), MEMBERS_INCLUDED):
            made.cost += MEMBER_BYTES
        room.cared_for = room.cared_for or is_cared_for(room)
    if before is not None:
        policy_of(before).follow_up(before, made)
    room.check_notices()
    only_play = bool(made.events) and all(what in ("moved", "turn", "over") for what, _ in made.events)
    # The end of a game may change more than an amendment holds, such as a notice for someone with no seat.
    amendment = _amendment(made) if before and only_play and is_amendment(before, room) else None
    return Change(
        room, made.events, amendment, made.effects, made.cost, made.optional, made.records, room.deleted, only_play
    )


def due_at(room: Room) -> int | None:
    if room.owes_ticks:
        return 0
    due = None if room.deleted else CONTENTS[type(room.table)].due_at(room, room.table)
    if due is not None and (reminder := notices.reminder_at(room)) is not None:
        due = min(due, reminder)
    members = room.members
    for player in members if room.notices_beyond_seats else room.seats.values():
        if (notice := members[player].notice) is not None and (due is None or notice.due < due):
            due = notice.due
    return due


def is_overdue(room: Room | None, world: World) -> bool:
    if room is None or room.deleted:
        return False
    deadline = contents_of(room).deadline(room.table)
    return room.owes_ticks or (deadline is not None and world.uptime >= deadline)
