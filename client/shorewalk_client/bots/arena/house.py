"""The house bots as a bot's file, so that the arena runs them like any other. The view says which level is on turn."""

from typing import cast

from shorewalk_protocol.four_shore import FourShoreView
from shorewalk_protocol.four_shore.wire import BotLevel
from shorewalk_server import engine


def choose(view: FourShoreView) -> str:
    level = next(cast(BotLevel, member.level) for member in view.members if member.seat == view.turn)
    if view.clock is None:
        return engine.choose(view.position, level)
    # As in a room, it thinks for a tenth of its clock at most.
    return engine.choose(view.position, level, seconds=min(1.5, getattr(view.clock, str(view.turn)) / 10_000))
