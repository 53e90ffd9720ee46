"""The two sides' clocks. They run on the server's uptime."""

from msgspec.structs import replace

from shorewalk_protocol.four_shore.position import Creature
from shorewalk_protocol.four_shore.wire import Clock, ClockOptions

from ...runtime.documents.world import World
from .table import FourShoreTable, TimeLeft


def initial_time(options: ClockOptions | None) -> TimeLeft | None:
    return TimeLeft(round(options.seconds * 1000), round(options.seconds * 1000)) if options else None


def left_for(time_left: TimeLeft, creature: Creature) -> int:
    return time_left.starfish if creature == "starfish" else time_left.crab


def deadline(table: FourShoreTable) -> int | None:
    time_left = table.time_left
    if time_left is None or time_left.running is None:
        return None
    return table.since + left_for(time_left, time_left.running)


def time_for_turn(table: FourShoreTable) -> int:
    time_left = table.time_left
    return left_for(time_left, time_left.running) if time_left and time_left.running else 0


def charged(table: FourShoreTable, world: World, turn: Creature | None, increment: float = 0) -> TimeLeft | None:
    """The time left once the running side is charged, with the clock of `turn` running."""
    time_left = table.time_left
    if time_left is None:
        return None
    if running := time_left.running:
        # After a crash the uptime resumes a little earlier than it was last read.
        spent = max(0, world.uptime - table.since)
        left = max(0, left_for(time_left, running) - spent) + round(increment * 1000)
        time_left = replace(time_left, **{running: left})
    return replace(time_left, running=turn)


def shown(table: FourShoreTable, world: World) -> Clock | None:
    time_left = table.time_left
    if time_left is None:
        return None
    since = world.now - (world.uptime - table.since) if time_left.running else 0
    return Clock(time_left.starfish, time_left.crab, time_left.running, since)
