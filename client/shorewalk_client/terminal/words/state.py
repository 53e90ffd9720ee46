"""How things stand in a room."""

from collections.abc import Collection
from functools import partial

from shorewalk_protocol import View
from shorewalk_protocol.four_shore import FourShoreView, other
from shorewalk_protocol.four_shore.position import CREATURES
from shorewalk_protocol.walk_the_dog import Park
from shorewalk_protocol.walk_the_dog.words import describe_hint, describe_problem

from . import counted
from .games import outcome, time_left
from .people import name_of, namesake, played_side, side

SOLVED = "Solved! All four dogs are out for their walk."
_ASKS = {"takeback": "asks to take a move back", "draw": "offers a draw", "rematch": "asks for a rematch"}


def status(view: View, mine: Collection[str]) -> str:
    """Whose turn it is, or how it ended."""
    if not isinstance(view, FourShoreView):
        if view.phase == "over":
            return SOLVED
        left = sum(at is None for at in view.pieces.values())
        return f"{counted(left, 'dog')} still to put." if left else "All four dogs are in, but something is wrong."
    if view.result:
        return outcome(view.result, partial(played_side, view), view.position)
    if view.turn is None:
        free = [creature for creature in CREATURES if all(member.seat != creature for member in view.members)]
        return f"Waiting for someone to play the {' and the '.join(free)}."
    if any(member.seat == view.turn and member.player in mine for member in view.members):
        return f"Your turn, {side(view, view.turn)}."
    return f"{side(view, view.turn)} is on turn."


def questions(view: View, mine: Collection[str]) -> list[str]:
    """The offer and the claims that wait for an answer."""
    asked = []
    seats = {member.seat for member in view.members if member.seat and member.player in mine}
    if isinstance(view, FourShoreView) and view.offer:
        # Two who share a device agree to their own rematch without being asked.
        mine_to_answer = other(view.offer.by) in seats and not (view.offer.what == "rematch" and view.offer.by in seats)
        asked.append(f"{side(view, view.offer.by)} {_ASKS[view.offer.what]}.{' Yes or no?' * mine_to_answer}")
    for claim in view.claims:
        mine_to_answer = view.host in mine or (bool(seats) and claim.player not in mine)
        asks = f"{name_of(view, claim.player)} asks for the place of {name_of(view, claim.of)}"
        asked.append(f"{asks}, as the same person.{' Yes or no?' * mine_to_answer}")
    return asked


def lost_seat(view: View, player: str) -> str | None:
    """For someone who seems to have come back without their token."""
    earlier = namesake(view, player)
    if earlier is None or any(claim.player == player for claim in view.claims):
        return None
    return f'Were you {name_of(view, earlier)} here before? "claim" asks for that place back.'


def problems(view: View) -> list[str]:
    if isinstance(view, FourShoreView):
        return []
    park = Park.from_view(view)
    return [describe_problem(problem, park) for problem in view.problems]


def hint(view: View) -> list[str]:
    if view.hint is None:
        return []
    if isinstance(view, FourShoreView):
        return [f"{side(view, view.hint.to)} could play {view.hint.cell}."]
    return describe_hint(view.hint, Park.from_view(view))


def clocks(view: View, now: int) -> list[str]:
    if not isinstance(view, FourShoreView) or view.clock is None:
        return []
    return [f"Time left: {', '.join(f'{each} {time_left(view.clock, each, now)}' for each in CREATURES)}."]
