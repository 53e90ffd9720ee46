"""The parts of the messages about standing bots, which anyone who has a bot's code can invite."""

from typing import Annotated, Literal

from msgspec import Meta

from .wire import Value

DeclineReason = Literal["game", "rules", "clock", "busy", "fault"]
_Word = Annotated[str, Meta(max_length=32)]


class Accepted(Value, frozen=True):
    """A game that a bot plays: under these `rules` if given, and with a clock of at least `seconds` or with none."""

    game: _Word
    rules: _Word | None = None
    seconds: Annotated[int, Meta(ge=0, lt=2**31)] = 0


Accepts = Annotated[tuple[Accepted, ...], Meta(max_length=16)]


class StandingBot(Value, frozen=True):
    """A bot that can be invited by its `code`. `accepts` is empty if the bot has not said what it plays.

    It is `uninvited` on a private server that has invited neither it nor its author.
    """

    code: str
    player: str
    name: str
    awake: bool
    accepts: tuple[Accepted, ...] = ()
    uninvited: bool = False
