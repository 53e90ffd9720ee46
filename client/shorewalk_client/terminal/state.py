"""How things stand in a room, in words."""

from collections.abc import Collection

from shorewalk_protocol import View
from shorewalk_protocol.club import ClubView
from shorewalk_protocol.pushes import Presence
from shorewalk_protocol.wire import Member

from .games import facts_of, game_of
from .words import name_of, names, namesake, side

_WHY_DECLINED = {
    "game": "it does not play this game",
    "rules": "it does not play by these rules",
    "clock": "it needs more time on the clock",
    "busy": "it is playing too many games just now",
    "fault": "something went wrong in it",
}


def status(view: View, mine: Collection[str]) -> str:
    """Whose turn it is, or how it ended."""
    game = game_of(view)
    if view.club and view.club.closed and view.phase != "over":
        return "This table is closed."
    if own := game.facts(view).status:
        return own
    turn = next(filter(view.may_move, game.sides), None)
    if turn is None:
        free = [seat for seat in game.sides if all(member.seat != seat for member in view.members)]
        return f"Waiting for someone to play the {' and the '.join(free)}."
    return f"Your turn, {side(view, turn)}." if turn in seats_of(view, mine) else f"{side(view, turn)} is on turn."


def seats_of(view: View, mine: Collection[str]) -> set[str]:
    return {member.seat for member in view.members if member.seat and member.player in mine}


def is_agreed(view: View, mine: Collection[str]) -> bool:
    """Two who share a device agree to their own rematch without being asked."""
    return facts_of(view).offer_is_rematch and seats_of(view, mine).issuperset(game_of(view).sides)


def questions(view: View, mine: Collection[str]) -> list[str]:
    """The offer, the claims and the knocks that wait for an answer, and why a bot has left."""
    seats, facts = seats_of(view, mine), facts_of(view)
    mine_to_answer = facts.answerer in seats and not is_agreed(view, mine)
    asked = [f"{facts.offer}{' Yes or no?' * mine_to_answer}"] if facts.offer else []
    for claim in view.claims:
        mine_to_answer = view.host in mine or (bool(seats) and claim.player not in mine)
        asks = f"{name_of(view, claim.player)} asks for the place of {name_of(view, claim.of)}"
        role = " and the host" * (claim.of == view.host)
        asked.append(f"{asks}, as the same person{role}.{' Yes or no?' * mine_to_answer}")
    if view.knocks and (seats or view.host in mine):
        asked.append('Someone asks to come back in. "admit" takes their four digits, and "turn-away" says no.')
    return asked + why_declined(view)


def why_declined(view: View) -> list[str]:
    declined = view.declined
    return [f"{declined.name} has left: {_WHY_DECLINED.get(declined.reason, 'it declined')}."] if declined else []


def lost_seat(view: View, player: str) -> str | None:
    """Suggest `claim` to someone who seems to have come back without their token."""
    earlier = namesake(view, player)
    if earlier is None or view.club or any(claim.player == player for claim in view.claims):
        return None
    return f'Were you {name_of(view, earlier)} here before? "claim" asks for that place back.'


def clocks(view: View, now: int) -> list[str]:
    left = [f"{seat} {time}" for seat, time in game_of(view).clocks(view, now).items()]
    return [f"Time left: {', '.join(left)}."] if left else []


def traits(view: View, member: Member, mine: Collection[str], away: Collection[str], presence: Presence) -> list[str]:
    """What there is to say of a member, beside their name."""
    game = game_of(view)
    said = {
        str(member.seat): member.seat in game.sides,
        "you": member.player in mine,
        "host": member.player == view.host,
        "bot": member.bot,
        "asleep" if member.bot and isinstance(view, ClubView) else "away": member.player in away,
        "no seat": member.seat is None and not isinstance(view, ClubView),
    }
    return [words for words, true in said.items() if true] + game.traits(view, member.player, presence)


def roster(view: View, mine: Collection[str], away: Collection[str], presence: Presence) -> dict[str, str]:
    """Each member's name, and what there is to say of them."""
    called = names(view.members)
    return {called[each.player]: ", ".join(traits(view, each, mine, away, presence)) or "here" for each in view.members}
