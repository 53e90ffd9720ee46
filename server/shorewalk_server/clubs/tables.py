"""A room that is one of a club's tables: it obeys the club's orders, reports to it, and allows little but play."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from shorewalk_protocol import actions, wire
from shorewalk_protocol.club.wire import ListedGame, ListedPuzzle
from shorewalk_protocol.errors import not_allowed
from shorewalk_protocol.four_shore import wire as four_shore
from shorewalk_protocol.four_shore.position import Result
from shorewalk_protocol.walk_the_dog import wire as walk_the_dog

from ..games.four_shore import play
from ..games.four_shore.game import GAME as FOUR_SHORE
from ..games.four_shore.table import FourShoreTable
from ..games.walk_the_dog.game import GAME as WALK_THE_DOG
from ..games.walk_the_dog.table import WalkTheDogTable
from ..rooms.contents import Policy
from ..rooms.document import ClubLink, Room, named_tag
from ..rooms.events import Command, Step
from ..rooms.game import note_play
from ..rooms.keys import new_door
from ..rooms.members import add_member, remove_member, set_seats
from ..rooms.profiles import set_profile
from ..rooms.returning import replace_member
from ..runtime.documents.kind import Lifetime
from ..runtime.documents.world import World
from .document import TABLE_BYTES, Listed, club_tag
from .messages import AlignTable, Order, Report, SendReport
from .tournament import CANCELLED

_MOVES = frozenset(
    {four_shore.Place, four_shore.Resign, four_shore.Answer, walk_the_dog.Put, walk_the_dog.Lift, walk_the_dog.Undo}
)


class TableRules(Policy):
    def part_of(self, room: Room) -> str:
        return _link(room).shown.room

    def title(self, room: Room) -> str | None:
        return _link(room).shown.name

    def check_action(self, room: Room, action: actions.Action) -> None:
        club = _link(room).shown
        if type(action) in _MOVES and not club.closed:
            return
        is_challenge = club.kind == "challenge"
        match action:
            case actions.Prefer():
                return
            case wire.Hint() if not club.hints:
                raise not_allowed("no-hints", "This club plays without hints.")
            case _ if club.closed:
                raise not_allowed("table-closed", "This table is closed. Go back to the club.")
            case wire.Hint() | actions.Decline() | four_shore.WithdrawOffer():
                allowed = True
            case four_shore.Ask(what):
                allowed = is_challenge or what != "rematch"
            case walk_the_dog.Reset():
                allowed = is_challenge or not (isinstance(room.table, WalkTheDogTable) and room.table.park.solved)
            case _:
                allowed = is_challenge and isinstance(action, actions.Switch | four_shore.Arrange)
        if not allowed:
            raise not_allowed("club-table", "That cannot be done at this table, which belongs to a club.")

    def follow_up(self, before: Room, step: Step) -> None:
        """Report a change that the club's list of tables would show. In 4 Shore, only a game's last move is one."""
        room, link = step.room, _link(before)
        if room.deleted or (type(room.table) is FourShoreTable and len(step.events) == 1 and step.has("moved")):
            return
        if link.shown.kind == "tournament":
            # The end of a game is charged for a table of the next round, since that opens with no client there to
            # charge.
            step.cost, step.optional = TABLE_BYTES * bool(step.record), False
        if step.record is not None:
            # A puzzle's record stays at its table, since it gives the solution away.
            shared = step.record if isinstance(step.record, four_shore.FourShoreRecord) else None
            room.club = replace(link, record=shared, played_by=step.played_by)
        # After an order no effect is needed, since the service that delivered it takes the report back.
        was_ordered = _link(room).sequence != link.sequence
        if not was_ordered and (_listed(room), room.declined) != (_listed(before), before.declined):
            step.add_effect(SendReport(link.shown.room, report_of(room)))

    def listed(self, room: Room, tags: list[str], lifetime: Lifetime) -> tuple[list[str], Lifetime]:
        club = _link(room).shown
        if club.closed:
            # A closed table leaves its players' lists of rooms and expires soon, since its club has the result.
            tags, lifetime = list(map(named_tag, tags)), Lifetime.SHORT
        return [*tags, club_tag(club.room)], lifetime

    def restored(self, step: Step) -> None:
        if not _link(step.room).shown.closed:
            step.add_effect(AlignTable())

    def change_record(self, room: Room, change: Callable[[Any, tuple[str, ...] | None], Any]) -> None:
        if (link := _link(room)).record is not None:
            room.club = replace(link, record=change(link.record, link.played_by))


CLUBS_TABLE = TableRules()


class Obey(Command, frozen=True):
    sequence: int
    order: Order

    def new_room(self, world: World) -> Room:
        """A new table has its club's id as its host, so that no player has a host's powers there."""
        order, door = self.order, replace(new_door(world), locked=True)
        return Room(order.id, 0, order.club.room, door, order.start, world.now, club=ClubLink(order.club, 0, ()))

    def apply(self, step: Step) -> None:
        room, order, link = step.room, self.order, step.room.club
        if link is None or self.sequence <= link.sequence:
            return
        players = tuple(member.player if member else None for member in order.members)
        if step.has("created"):
            _seat_players(step, order)
        played_by = _players_at_close(step, order) if order.club.closed else ()
        for old, member in zip(link.players or players, order.members, strict=True):
            if old is None or old not in room.members:
                continue
            if member is not None:
                add_member(step, member.player, member.name, bot=member.bot)
                replace_member(step, old, member.player)
                _name(step, member, order)
            elif old not in players:
                remove_member(step, old, "removed")
        room.club = replace(link, shown=order.club, sequence=self.sequence, players=players)
        if order.club.closed:
            _close(step, order, played_by)
        step.note("changed")


def _seat_players(step: Step, order: Order) -> None:
    game = FOUR_SHORE if isinstance(order.start, FourShoreTable) else WALK_THE_DOG
    for place, (member, seat) in enumerate(zip(order.members, game.seats, strict=False)):
        if member is None:
            continue
        add_member(step, member.player, member.name, bot=member.bot)
        set_seats(step, {member.player: seat})
        # Invite the players, except the first at a challenge, who made it and so knows.
        if not order.club.closed and (place or order.club.kind != "challenge"):
            step.room.update(member.player, invited=True)
            step.note("invited", member.player)


def _name(step: Step, member: wire.Member, order: Order) -> None:
    """Give a player the name that they have in the club."""
    room, player = step.room, member.player
    set_profile(step, player, order.profiles.get(player))
    known = room.members[player]
    # The order may have been made before they were forgotten.
    if not known.forgotten:
        room.update(player, name=member.name, given=member.name, shown=member.shown, bot=member.bot)
        if (known.name, known.shown) != (member.name, member.shown):
            step.note("renamed", player)


def _players_at_close(step: Step, order: Order) -> tuple[wire.Member, ...]:
    """Who played a game that this order ends. It is noted first, since the same order may remove a player."""
    room = step.room
    if not isinstance(room.table, FourShoreTable) or room.table.played_by:
        return ()
    seated = {seat: room.members[player].in_view for seat, player in room.seats.items()}
    # Note that they played, so that their name is found here if they ask to be forgotten.
    note_play(step, *room.seats.values())
    # A bot that has declined is gone already.
    sitting = {each.player for each in seated.values()}
    gone = (each for each in order.members if each and each.player not in sitting and room.declined)
    free = (seat for seat in FOUR_SHORE.seats if seat not in seated)
    return *seated.values(), *(replace(each, seat=seat) for each, seat in zip(gone, free, strict=False))


def _close(step: Step, order: Order, played_by: tuple[wire.Member, ...]) -> None:
    room, table = step.room, step.room.table
    for player in list(room.members):
        room.update(player, invited=False)
    if isinstance(table, FourShoreTable):
        if order.result is None and table.result is None:
            room.club = replace(_link(room), shown=replace(order.club, ruling=CANCELLED))
        if (result := order.result or table.result or Result(None, CANCELLED)) != table.result:
            room.table, room.moved_at = (
                play.ended(table, result, step.world, table.played_by or played_by),
                room.version,
            )
            if table.result is None:
                step.note("over")


def report_of(room: Room) -> Report:
    link = _link(room)
    declined = next((player for player in link.players if player and player not in room.members), None)
    return Report(room.version, _listed(room), room.records, link.record, declined, link.played_by)


def _listed(room: Room) -> Listed:
    table, kind = room.table, _link(room).shown.kind
    if isinstance(table, FourShoreTable):
        return ListedGame(room.id, kind, room.seats.get("starfish", ""), room.seats.get("crab", ""), table.result)
    return ListedPuzzle(room.id, kind, tuple(room.members), len(table.pieces), table.park.solved)


def _link(room: Room) -> ClubLink:
    assert room.club is not None, "these rules are only for a club's table"
    return room.club
