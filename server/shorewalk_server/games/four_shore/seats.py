"""Who plays next: the table's arrangement, and house bots."""

from shorewalk_protocol.errors import not_allowed
from shorewalk_protocol.four_shore.position import CREATURES, Creature, other
from shorewalk_protocol.four_shore.wire import AddBot, Arrange, BotLevel

from ...rooms.document import Room
from ...rooms.events import Step
from ...rooms.game import next_round
from ...rooms.members import (
    add_member,
    free_seats,
    need_host,
    need_member,
    need_no_game,
    need_seat_or_host,
    remove_member,
    seat_only,
    set_seats,
)
from . import play
from .table import FourShoreTable


def under_way(room: Room, table: FourShoreTable) -> bool:
    """Whether a game has begun. A house bot's instant first move does not count, or nobody could choose another."""
    turn = play.turn(room, table)
    if turn is None or table.moves_played == 0 or table.exercise:
        return False
    return table.moves_played > 1 or play.level_at(room, other(turn)) is None


def next_to_start(table: FourShoreTable) -> Creature:
    return table.first if table.result is None else other(table.first)


def arrange(step: Step, table: FourShoreTable, player: str, action: Arrange) -> None:
    room = step.room
    need_seat_or_host(room, player)
    need_no_game(under_way(room, table))
    need_no_exercise(table)
    if action.starfish is not None and action.starfish == action.crab:
        raise not_allowed("both-sides", "One member cannot play both creatures.")
    players = room.seats.copy()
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
    seat_only(step, {its_player: seat for seat, its_player in players.items()})
    next_round(step, play.new_table(table.options, action.starts or next_to_start(table)))


def add_bot(step: Step, table: FourShoreTable, player: str, action: AddBot) -> None:
    room, bots = step.room, [member for member in step.room.joined if member.level]
    need_host(room, player)
    need_no_exercise(table)
    seats = free_seats(room, CREATURES)
    if not seats:
        if not (seats := [bot.seat for bot in bots if bot.seat]):
            raise not_allowed("no-free-seat", "Both seats are taken. Free one for the bot first.")
        need_no_game(under_way(room, table))
        if table.moves_played and table.result is None:
            # The new bot makes its own first move.
            next_round(step, play.new_table(table.options, table.first))
    # The new bot replaces any that it unseats or that stand idle, so that they do not pile up.
    for bot in bots:
        if bot.seat in (None, seats[0]):
            remove_member(step, bot.player, "removed")
    set_seats(step, {add_house_bot(step, action.level): seats[0]})


def add_house_bot(step: Step, level: BotLevel) -> str:
    add_member(step, player := f"bot-{step.room.version}", f"House bot ({level})", bot=True, level=level)
    return player


def remove_house_bots(step: Step) -> None:
    for bot in [member for member in step.room.joined if member.level]:
        remove_member(step, bot.player, "removed")


def need_no_exercise(table: FourShoreTable) -> None:
    if table.exercise:
        raise not_allowed("exercise", "In an exercise the house is the other side. Switch to a game first.")
