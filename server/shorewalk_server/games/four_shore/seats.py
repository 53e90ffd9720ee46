"""Who plays next: the table's arrangement, and house bots."""

from shorewalk_protocol.errors import not_allowed
from shorewalk_protocol.four_shore.position import CREATURES, other
from shorewalk_protocol.four_shore.wire import AddBot, Arrange
from shorewalk_protocol.wire import Member

from ...rooms.document import Room, Stepped
from ...rooms.game import need_host, need_member, need_no_game, need_seat_or_host, next_round
from ...rooms.members import free_seat, seating, with_member, with_seats, without_member
from ...runtime.documents.world import World
from . import play
from .table import FourShoreTable


def under_way(room: Room, table: FourShoreTable) -> bool:
    """A house bot's first move does not count: it comes at once, and would leave no time to choose another game."""
    turn = play.turn(room, table)
    if turn is None or table.moves_played == 0:
        return False
    return table.moves_played > 1 or play.member_at(room, other(turn)).level is None


def arrange(room: Room, table: FourShoreTable, player: str, action: Arrange, world: World) -> Stepped:
    need_seat_or_host(room, player)
    need_no_game(under_way(room, table))
    if action.starfish is not None and action.starfish == action.crab:
        raise not_allowed("both-sides", "One member cannot play both creatures.")
    players = {seat: its_player for its_player, seat in seating(room).items()}
    for creature, chosen in zip(CREATURES, (action.starfish, action.crab), strict=True):
        if chosen is None:
            continue
        need_member(room, chosen)
        if players.get(other(creature)) == chosen:
            # Choosing the other side's player swaps the two.
            del players[other(creature)]
            if creature in players:
                players[other(creature)] = players[creature]
        players[creature] = chosen
    first = action.starts or (table.first if table.result is None else other(table.first))
    room = with_seats(room, {its_player: seat for seat, its_player in players.items()})
    return Stepped(next_round(room, play.new_table(table.options, first)))


def add_bot(room: Room, table: FourShoreTable, player: str, action: AddBot, world: World) -> Stepped:
    need_host(room, player)
    seat = free_seat(room, CREATURES)
    if seat is None:
        sitting = next((member for member in room.members if member.seat and member.level), None)
        if sitting is None:
            raise not_allowed("no-free-seat", "Both seats are taken. Free one for the bot first.")
        need_no_game(under_way(room, table))
        seat = sitting.seat
        if table.moves_played and table.result is None:
            # The new bot makes its own first move.
            room = next_round(room, play.new_table(table.options, table.first))
    # The new bot replaces any that it unseats or that stand idle, so that they do not pile up.
    for member in room.members:
        if member.level and member.seat in (None, seat):
            room = without_member(room, member.player, "removed")
    bot = Member(f"bot-{room.version}", f"House bot ({action.level})", seat, bot=True, level=action.level)
    return Stepped(with_member(room, bot))
