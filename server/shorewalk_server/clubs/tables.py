"""A room that is one of a club's tables: it obeys the club's orders, reports to it, and allows little but play."""

from msgspec.structs import replace

from shorewalk_protocol import actions
from shorewalk_protocol.club.wire import ListedGame, ListedPuzzle
from shorewalk_protocol.errors import not_allowed
from shorewalk_protocol.four_shore import wire as four_shore
from shorewalk_protocol.four_shore.position import Result
from shorewalk_protocol.walk_the_dog import wire as walk_the_dog
from shorewalk_protocol.wire import Hint, Member, Score

from ..games.four_shore import clock
from ..games.four_shore.table import FourShoreTable
from ..rooms.document import FORMAT, NO_PROFILE, ClubLink, Room, Stepped
from ..rooms.games import game_at, game_of
from ..rooms.keys import new_keys
from ..rooms.members import with_member, without_member
from ..rooms.profiles import with_profile
from ..rooms.returning import replace_member
from ..runtime.documents.world import World
from .messages import Obey, Order, Report, SendReport
from .table import Listed
from .tournament import CANCELLED

_MOVES = frozenset(
    {four_shore.Place, four_shore.Resign, four_shore.Answer, walk_the_dog.Put, walk_the_dog.Lift, walk_the_dog.Undo}
)


def check_action(room: Room, link: ClubLink, action: actions.Action) -> None:
    club, is_challenge = link.shown, link.shown.kind == "challenge"
    if type(action) in _MOVES and not club.closed:
        return
    match action:
        case actions.Prefer():
            return
        case Hint() if not club.hints:
            raise not_allowed("no-hints", "This club plays without hints.")
        case _ if club.closed:
            raise not_allowed("table-closed", "This table is closed. Go back to the club.")
        case Hint() | actions.Decline() | four_shore.WithdrawOffer():
            allowed = True
        case four_shore.Ask(what):
            allowed = is_challenge or what != "rematch"
        case walk_the_dog.Reset():
            allowed = is_challenge or not game_of(room).status(room, room.table)[0]
        case _:
            allowed = is_challenge and isinstance(action, actions.Switch | four_shore.Arrange)
    if not allowed:
        raise not_allowed("club-table", "That cannot be done at this table, which belongs to a club.")


def reporting(before: Room, link: ClubLink, stepped: Stepped) -> Stepped:
    """The change, with a report if the club's list of tables would show it. In 4 Shore only the last move does."""
    room, record = stepped.room, stepped.record
    is_same_game = room.round == before.round and room.members is before.members
    if record is None and is_same_game and type(room.table) is FourShoreTable:
        return stepped
    if room.deleted or (_listed(room, link) == _listed(before, link) and room.declined == before.declined):
        return stepped
    if record is not None:
        # A puzzle's record stays at its table, since it gives the solution away.
        shared = record if isinstance(record, four_shore.FourShoreRecord) else None
        link = replace(link, record=shared, played_by=stepped.played_by)
    room = replace(room, club=link)
    return replace(stepped, room=room, effects=(*stepped.effects, SendReport(link.shown.room, report_of(room, link))))


def report_of(room: Room, link: ClubLink) -> Report:
    declined = next((player for player in link.players if player and room.member(player) is None), None)
    return Report(room.version, _listed(room, link), room.records, link.record, declined, link.played_by)


def _listed(room: Room, link: ClubLink) -> Listed:
    table, kind = room.table, link.shown.kind
    if isinstance(table, FourShoreTable):
        starfish, crab = room.seated("starfish"), room.seated("crab")
        return ListedGame(room.id, kind, starfish.player if starfish else "", crab.player if crab else "", table.result)
    return ListedPuzzle(
        room.id, kind, tuple(each.player for each in room.members), len(table.pieces), table.park.solved
    )


def obey(room: Room | None, command: Obey, world: World) -> Stepped | None:
    order = command.order
    if room is None:
        room = _opened(order, world)
    elif room.club is None or command.sequence <= room.club.sequence:
        return None
    assert room.club is not None
    link, players = room.club, tuple(member.player if member else None for member in order.members)
    room = replace(room, version=room.version + 1)
    for old, member in zip(link.players, order.members, strict=True):
        if old is None or room.member(old) is None:
            continue
        if member is not None:
            room = _named(replace_member(room, old, member), member, order)
        elif old not in players:
            room = without_member(room, old, "removed")
    shown = order.club
    if shown.closed:
        room = replace(room, invited=())
    if shown.closed and isinstance(room.table, FourShoreTable):
        if order.result is None and room.table.result is None:
            shown = replace(shown, ruling=CANCELLED)
        room = _ended(room, room.table, order.result or room.table.result or Result(None, CANCELLED), world)
    return Stepped(replace(room, club=replace(link, shown=shown, sequence=command.sequence, players=players)))


def _opened(order: Order, world: World) -> Room:
    """The club's id stands for its host, so that nobody has a host's powers here."""
    keys, seats = new_keys(world), game_at(order.start).seats
    members = tuple(replace(each, seat=seat) for each, seat in zip(order.members, seats, strict=False) if each)
    players = tuple(member.player if member else None for member in order.members)
    # Whoever made a challenge needs no telling.
    invited = tuple(filter(None, players[order.club.kind == "challenge" :]))
    first_keys = keys.play, keys.watch, keys.recovery
    room = Room(FORMAT, order.id, 0, order.club.room, keys, first_keys, order.start, Score({}, 0, ()), world.now)
    return replace(room, members=members, locked=True, invited=invited, club=ClubLink(order.club, 0, players))


def _named(room: Room, member: Member, order: Order) -> Room:
    """A player is called what the club calls them."""
    player, seated = member.player, replace(member, seat=room.seat_of(member.player))
    room = with_profile(room, player, order.profiles.get(player))
    if room.profiles.get(player, NO_PROFILE).forgotten:
        return room  # The order may be older than that.
    profile = replace(room.profiles.get(player, NO_PROFILE), given=member.name, inherited=False)
    room = replace(room, profiles={**room.profiles, player: profile})
    if room.member(player) == seated:
        return room
    return replace(with_member(room, seated), table=game_of(room).renamed(room.table, player, seated))


def _ended(room: Room, table: FourShoreTable, result: Result, world: World) -> Room:
    if result == table.result:
        return room
    table = table.at(table.position, result, clock.charged(table, world, None), world.uptime, table.played_by)
    return replace(room, table=table, moved_at=room.version)
