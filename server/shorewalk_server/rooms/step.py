"""`step`: from a room and a command to the next room."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from shorewalk_protocol import actions
from shorewalk_protocol.errors import ErrorCode, Illegal, Malformed, Refused, not_allowed
from shorewalk_protocol.games import Record
from shorewalk_protocol.records import read_record
from shorewalk_protocol.wire import Score

from ..clubs import orders
from ..clubs import tables as club_tables
from ..clubs.adapter import CLUB
from ..clubs.messages import Obey, Reported
from ..clubs.table import ClubTable
from ..news import notices
from ..runtime.documents.kind import Due
from ..runtime.documents.world import World
from . import forgetting, host_actions, joining, profiles, receipts, returning, standing_bots, table_actions
from .commands import Act, Command, Create, DeleteRoom, Join, Knock, Notify, Recover, Seen, SetProfile
from .cost import record_bytes
from .document import FORMAT, Room, Stepped
from .game import need_seat_or_host, new_table, note_move
from .games import BY_TABLE, due_at, game_of, set_up
from .keys import new_keys, replace_recovery, unknown_code
from .members import seating
from .staleness import check_view

_ROOM_ACTIONS: dict[type, Callable[[Room, str, Any, World], Room]] = {
    actions.Switch: table_actions.switch,
    actions.Sit: table_actions.sit,
    actions.FreeSeat: table_actions.vacate_seat,
    actions.Leave: table_actions.leave,
    actions.MoveSeat: table_actions.move_seat,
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
_BY_A_PLAYER = Act, Join


def step(room: Room | None, command: Command, world: World) -> Stepped | None:
    """What to store, or None where the room already is as the command would have it.

    Raises `Refused`, or `Unanswered` where an engine has to be asked first.
    """
    stepped = _act(room, command, world) if type(command) is Act else _other(room, command, world)
    if stepped is None:
        return None
    if room is None:
        return Stepped(notices.with_notices(None, stepped.room, None, world)) if stepped.room.club else stepped
    if stepped.room.profiles or room.preferences:
        stepped = _telling_people(room, stepped, command, world)
    if room.club is not None:
        return stepped if type(command) is Obey else club_tables.reporting(room, room.club, stepped)
    return orders.settled(room, stepped, world) if type(room.table) is ClubTable else stepped


def _telling_people(room: Room, stepped: Stepped, command: Command, world: World) -> Stepped:
    if stepped.room.profiles is room.profiles and not notices.are_possible(room):
        return stepped
    after = notices.with_notices(
        room, stepped.room, command.player if isinstance(command, _BY_A_PLAYER) else None, world
    )
    effects = () if after.profiles is room.profiles else profiles.inherited_names(room, after)
    return replace(stepped, room=after, effects=(*stepped.effects, *effects))


def _other(room: Room | None, command: Command, world: World) -> Stepped | None:
    if isinstance(command, Create):
        return None if room else Stepped(_create(command, world))
    if isinstance(command, Join):
        return _join(room, command, world)
    if isinstance(command, Obey):
        return club_tables.obey(room, command, world)
    return None if room is None or room.deleted else _in_a_room(room, command, world)


def _in_a_room(room: Room, command: Command, world: World) -> Stepped | None:
    version = room.version + 1
    # What no view shows makes no new version.
    match command:
        case Due() if (due := due_at(room)) is not None and due <= world.uptime:
            stepped = game_of(room).when_due(replace(room, version=version), room.table, world)
            return _with_record(room, stepped.room, stepped) if stepped.record else stepped
        case Due():
            return notices.send(room, [player for player, each in room.notices.items() if each.due <= world.uptime])
        case Notify(players):
            return notices.send(room, players)
        case Seen(player, seen):
            return notices.seen(room, player, seen)
        case SetProfile(player, profile, names) if profile.forgotten:
            after, effect = forgetting.forget(room, player, names)
            after = after if after == room else replace(after, version=version)
            return Stepped(after, None, (effect,) if room.records else ()) if room.records or after != room else None
        case SetProfile(player, profile):
            after = profiles.with_profile(room, player, profile) if room.knows(player) else room
            if after.members is room.members:
                return None if after is room else Stepped(after)
        case Knock(player, code):
            if (after := returning.knock(room, player, code, world)) is room:
                return None
        case Reported(reports):
            return orders.reported(room, reports, world)
        case DeleteRoom():
            after = host_actions.deleted(room, world.now)
        case _:
            after = replace_recovery(room, world) if isinstance(command, Recover) else room
    return Stepped(replace(after, version=version))


def is_overdue(room: Room | None, world: World) -> bool:
    """Whether `Due` has to be stored before any other command is looked at."""
    if room is None or room.deleted:
        return False
    deadline = game_of(room).deadline(room.table)
    return deadline is not None and world.uptime >= deadline


def checked_record(text: str) -> Record:
    try:
        return read_record(text)
    except (Malformed, Illegal) as error:
        raise Refused(ErrorCode.BAD_RECORD, str(error), error.reason) from None


def _create(command: Create, world: World) -> Room:
    game, options = command.game, command.options
    table = new_table(CLUB, options, world) if game == CLUB.definition.name else set_up(game, options, world)
    keys = new_keys(world)
    first_keys = (keys.play, keys.watch, keys.recovery)
    room = Room(FORMAT, command.room, 1, command.player, keys, first_keys, table, Score({}, 0, ()), world.now)
    room = replace(room, by_uninvited=command.by_uninvited, trial=command.trial)
    room = profiles.with_profile(room, command.player, command.profile)
    if command.bot is None:
        return room
    return _after_reseating(room, standing_bots.invite_bot(room, command.player, command.bot, world), world)


def _join(room: Room | None, command: Join, world: World) -> Stepped | None:
    if room is None or room.deleted:
        raise joining.not_a_member() if command.code is None else unknown_code()
    joined = joining.join(room, command, world)
    if joined is room:
        return None
    after = _after_reseating(room, replace(joined, version=room.version + 1, active_at=world.now), world)
    # A bot can decline a new room before its host has joined, and the host still has to see why.
    return Stepped(replace(after, declined=room.declined) if command.player == room.host else after)


def _act(room: Room | None, command: Act, world: World) -> Stepped | None:
    player, action = command.player, command.action
    if room is not None and receipts.find(room, player, command.id) is not None:
        return None
    if room is None or room.deleted or not room.knows(player):
        raise joining.not_a_member()
    if command.since is not None and receipts.may_be_forgotten(room, player, command.since):
        message = "Too much has happened since this was first sent to tell whether it was carried out. Look again."
        raise Refused(ErrorCode.STALE, message, "receipt-gone")
    if command.version is not None:
        check_view(room, player, action, command.version)
    if room.club is not None:
        club_tables.check_action(room, room.club, action)
    version = room.version + 1
    kept = receipts.with_receipt(room, player, command.id, version)
    # Others see when a room was last used, and one's preferences are not their business.
    active_at = room.active_at if type(action) is actions.Prefer else world.now
    try:
        after, game = replace(room, version=version, active_at=active_at, receipts=kept), BY_TABLE[type(room.table)]
        if type(action) in game.definition.actions:
            stepped = game.act(after, room.table, player, action, world)
        elif isinstance(action, actions.InviteBot):
            stepped = Stepped(standing_bots.invite_bot(after, player, command.bot, world))
        else:
            stepped = _room_action(after, player, action, world)
    except Malformed as error:
        raise Refused(ErrorCode.BAD_MESSAGE, str(error), error.reason) from None
    except Illegal as error:
        raise Refused(ErrorCode.ILLEGAL_MOVE, str(error), error.reason) from None
    after = stepped.room
    if after.members is not room.members or after.round != room.round:
        after = _after_reseating(room, after, world)
    if stepped.record:
        return _with_record(room, after, stepped)
    return stepped if after is stepped.room else Stepped(after)


def _with_record(before: Room, after: Room, stepped: Stepped) -> Stepped:
    assert stepped.record is not None
    imported = after.table is before.table
    unpaid = after.unpaid_bytes if imported else record_bytes(stepped.record)
    for member in after.members:
        if member.player in (stepped.played_by or ()) and not member.level:
            after = note_move(after, member.player)
    return replace(stepped, room=replace(after, records=after.records + 1, unpaid_bytes=unpaid))


def _room_action(room: Room, player: str, action: actions.Action, world: World) -> Stepped:
    if isinstance(action, actions.Import):
        need_seat_or_host(room, player)
        return Stepped(replace(room, played=True), checked_record(action.text))
    if type(action) in _ROOM_ACTIONS:
        return Stepped(_ROOM_ACTIONS[type(action)](room, player, action, world))
    message = f'This is a {game_of(room).definition.name} room, which has no "{action.__struct_config__.tag}".'
    raise not_allowed("other-game", message)


def _after_reseating(before: Room, after: Room, world: World) -> Room:
    """Call the game's `reseated` if a seat changed hands or a new round began."""
    if after.round == before.round and seating(after) == seating(before):
        return after
    declined = None if after.declined is before.declined else after.declined
    return replace(after, table=game_of(after).reseated(after, after.table, world), declined=declined)
