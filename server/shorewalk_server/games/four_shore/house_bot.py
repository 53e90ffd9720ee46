"""A house bot's turn. Its clock is charged for thinking and not for waiting on the server, so it never runs out."""

from msgspec.structs import replace

from shorewalk_protocol.four_shore.wire import BotLevel

from ...rooms.document import Room, Stepped
from ...runtime.documents.world import World
from . import clock, play
from .questions import BotMove
from .table import FourShoreTable

BOT_SECONDS = 1.5
# It thinks for this share of its clock at most.
CLOCK_SHARE = 0.1
# These last milliseconds are never charged. They are the time that the server needs to get a move stored.
RESERVE = 500


def take_turn(room: Room, table: FourShoreTable, level: BotLevel, world: World) -> Stepped:
    seconds, time_left = BOT_SECONDS, table.time_left
    if time_left is not None:
        creature = table.position.turn
        assert creature is not None, "a game that is over has no turn"
        left = clock.left_for(time_left, creature)
        if time_left.running and world.uptime >= table.since + left:
            # No move may follow a clock that has run out, so the turn starts again.
            time_left = replace(time_left, **{creature: max(left, RESERVE)})
            return Stepped(replace(room, table=replace(table, time_left=time_left, since=world.uptime)))
        seconds = min(seconds, left / 1000 * CLOCK_SHARE)
        most_charged = min(round(seconds * 1000), max(0, left - RESERVE))
        table = table.at(table.position, None, time_left, max(table.since, world.uptime - most_charged))
    cell = world.ask(BotMove(table.position.rules, table.moves, level, seconds, room.id))
    return play.place(room, table, cell, world)
