"""A house bot's turn. Its clock is charged for thinking and not for waiting on the server, so it never runs out."""

from typing import cast

from msgspec.structs import replace

from shorewalk_protocol.four_shore.position import Creature
from shorewalk_protocol.four_shore.wire import BotLevel, Place

from ...rooms.events import Step
from . import clock, play
from .questions import BotMove
from .table import FourShoreTable

BOT_SECONDS = 1.5
# A house bot thinks for at most this share of the time on its clock.
CLOCK_SHARE = 0.1
# These last milliseconds are never charged. They are the time that the server needs to get a move stored.
RESERVE = 500


def take_turn(step: Step, table: FourShoreTable, creature: Creature) -> None:
    room, uptime, seconds = step.room, step.world.uptime, BOT_SECONDS
    if time_left := table.time_left:
        left = clock.left_for(time_left, creature)
        if time_left.running and uptime >= table.since + left:
            # No move may follow a clock that has run out, so the turn starts again.
            room.table = replace(table, time_left=replace(time_left, **{creature: max(left, RESERVE)}), since=uptime)
            step.note("changed")
            return
        seconds = min(seconds, left / 1000 * CLOCK_SHARE)
        most_charged = min(round(seconds * 1000), max(0, left - RESERVE))
        table = play.table_at(table, table.position, None, time_left, max(table.since, uptime - most_charged))
    level = cast(BotLevel, play.level_at(room, creature))
    cell = step.world.ask(BotMove(table.position.rules, table.moves, level, seconds, room.id))
    play.place(step, table, room.seats[creature], Place(cell))
