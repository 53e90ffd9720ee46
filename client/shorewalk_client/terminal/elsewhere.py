"""A room in words, for someone who is not in it."""

from collections.abc import Iterable

from shorewalk_protocol.four_shore import FourShoreView
from shorewalk_protocol.replies import RoomSummary

from .games import GAMES
from .words import counted, listed, names

_NEWS = {
    "turn": "your turn",
    "offer": "an offer to answer",
    "claim": "someone asks for their place",
    "arrived": "someone has arrived",
    "invited": "your game is ready",
    "over": "the game is over",
}


def headline(news: Iterable[str]) -> str:
    return listed(_NEWS.get(what, "news") for what in news).capitalize()


def title(summary: RoomSummary, me: str) -> str:
    if summary.game == "club":
        club = f"the club {summary.name}" if summary.name else f"a club of {counted(len(summary.members), 'member')}"
        return f"{summary.label} ({club})" if summary.label else club
    if isinstance(summary.view, FourShoreView) and summary.view.exercise:
        exercise = f"4 Shore, exercise {summary.view.exercise.number}"
        return f"{summary.label} ({exercise})" if summary.label else exercise
    others = [name for player, name in names(summary.members).items() if player != me]
    game = GAMES[summary.game].name if summary.game in GAMES else summary.game
    game += f" with {listed(others)}" if others else ""
    game += f", in {summary.name or 'a club'}" if summary.club else ""
    return f"{summary.label} ({game})" if summary.label else game
