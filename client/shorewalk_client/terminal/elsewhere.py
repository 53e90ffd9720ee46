"""A room in words, for someone who is not in it."""

from collections.abc import Iterable

from shorewalk_protocol.replies import RoomSummary

from ..game import games
from ..words import listed, names

_NEWS = {
    "turn": "your turn",
    "offer": "an offer to answer",
    "claim": "someone asks for their place",
    "arrived": "someone has arrived",
    "over": "the game is over",
}


def headline(news: Iterable[str]) -> str:
    return listed(_NEWS.get(what, "news") for what in news).capitalize()


def title(summary: RoomSummary, me: str) -> str:
    others = [name for player, name in names(summary.members).items() if player != me]
    game = games()[summary.game].name if summary.game in games() else summary.game
    game += f" with {listed(others)}" if others else ""
    return f"{summary.label} ({game})" if summary.label else game
