"""Answers, hints and gestures. Each game adds its moves to this group."""

import re

from shorewalk_protocol.cells import cell_name, cell_place
from shorewalk_protocol.errors import Illegal, Malformed
from shorewalk_protocol.signals import PICTURES
from shorewalk_protocol.wire import Claim

from ..controller import Controller, Player
from ..dialog import Choice, Dialog
from ..news import REACTIONS
from .command import Answer, Group, Incomplete, is_member, never, one_of, whom
from .next_game import arranger
from .seats import other_people

PLAYING = Group("game", "Playing")
_DIGITS_FIRST = re.compile(r"(?P<digits>\d(?:[\s-]?\d){3})(?:\s+|$)(?P<name>.*)")
_DIGITS_LAST = re.compile(r"(?P<name>.*\S)\s+(?P<digits>\d{4})")


def in_play(controller: Controller) -> bool:
    return controller.seated and controller.view.phase == "playing"


def turn_has_come(controller: Controller) -> bool:
    """Whether a script's move can be tried now. True also without a seat, so that it is refused and does not hang."""
    if not controller.seated:
        return True
    # Wait for the answer to my own offer, since after a takeback or a rematch the move would land on another board.
    if controller.facts.answerer and not _offer_answerer(controller):
        return False
    return controller.may_move or controller.view.phase == "over"


def _offer_answerer(controller: Controller) -> Player | None:
    return controller.at(controller.facts.answerer)


def _voucher(controller: Controller) -> tuple[Player, Claim] | None:
    for claim in controller.view.claims:
        if controller.is_host:
            return controller.host, claim
        if controller.seated and claim.player not in controller.mine:
            return controller.mover, claim
    return None


def is_asked(controller: Controller) -> bool:
    return bool(_offer_answerer(controller) or _voucher(controller))


async def _answer(controller: Controller, yes: bool) -> None:
    if answerer := _offer_answerer(controller):
        await controller.act(answerer, "answer", yes=yes)
    elif vouching := _voucher(controller):
        voucher, claim = vouching
        await controller.act(voucher, "vouch", player=claim.player, yes=yes, host=claim.of == controller.view.host)
    elif not yes and any(claim.player == controller.me.id for claim in controller.view.claims):
        await controller.act(controller.me, "vouch", player=controller.me.id, yes=False)
    else:
        raise Illegal("Nobody has asked you anything.")


def _can_answer(controller: Controller) -> bool:
    return is_asked(controller) or not (controller.seated or controller.is_host)


@PLAYING.command(
    "yes",
    "Agree to what is asked",
    offered=is_asked,
    ready=_can_answer,
    key="y",
    details="That is an offer, or a claim to a seat. A yes to a claim on the host's place makes them the host.",
)
async def agree(controller: Controller, _: str) -> None:
    await _answer(controller, True)


@PLAYING.command("no", "Say no to what is asked", offered=is_asked, ready=_can_answer, key="n")
async def decline(controller: Controller, _: str) -> None:
    await _answer(controller, False)


def _is_knocked_at(controller: Controller) -> bool:
    return bool(controller.view.knocks) and (controller.seated or controller.is_host)


def _knock_has_come(controller: Controller) -> bool:
    return bool(controller.view.knocks) or not (controller.seated or controller.is_host)


@PLAYING.command(
    "admit [DIGITS] [NAME]",
    "Let someone back in, to their old place",
    offered=_is_knocked_at,
    ready=_knock_has_come,
    details='Such as "admit 1234 Ben", with the digits on their screen.',
)
async def admit(controller: Controller, typed: str) -> Answer:
    if not controller.view.knocks:
        raise Illegal("Nobody asks to come back in.")
    if not typed:
        lines = ["Their screen shows four digits. Have them tell you, so that no stranger gets in."]
        return Dialog("Let someone back in", lines, [Choice("Enter their digits…", "admit", "Which four digits?")])
    found = _DIGITS_FIRST.fullmatch(typed) or _DIGITS_LAST.fullmatch(typed)
    if not found:
        raise Malformed('Give the four digits on their screen, and who they are, as in "admit 1234 Ben".')
    by = arranger(controller)
    player = whom(controller, found["name"], "Who is it?", other_people(controller.view, by.id))
    await controller.act(by, "admit", player=player, number=found["digits"])
    return None


@PLAYING.command("turn-away", "Dismiss those who ask to come back in", offered=_is_knocked_at, ready=_knock_has_come)
async def turn_away(controller: Controller, _: str) -> None:
    await controller.act(arranger(controller), "turn-away")


def _hints_allowed(controller: Controller) -> bool:
    at = controller.view.club
    return in_play(controller) and controller.facts.allows_hints and (at is None or at.hints)


@PLAYING.command(
    "hint",
    "Get a hint, which everyone sees",
    offered=_hints_allowed,
    ready=turn_has_come,
    key="h",
    details="In a puzzle or an exercise, each says more. In 4 Shore, hints must be on.",
)
async def hint(controller: Controller, _: str) -> Answer:
    before = controller.facts.hint
    await controller.act(controller.mover, "hint")
    return "That is all that this hint has to say." if before and before == controller.facts.hint else None


@PLAYING.command("point CELL", "Point at a cell", offered=never)
async def point(controller: Controller, typed: str) -> None:
    cell = cell_name(*cell_place(typed))
    if cell not in controller.facts.cells:
        raise Illegal(f"There is no cell {cell} here.")
    await controller.me.room.signal("point", cell=cell)


@PLAYING.command("react [PICTURE]", "Show a picture: wave, smile, clap and more", offered=is_member, key="o")
async def react(controller: Controller, picture: str) -> None:
    if not picture:
        raise Incomplete("React", {f"{REACTIONS[each][0]} {each}": each for each in PICTURES})
    await controller.me.room.signal("react", picture=one_of(picture, PICTURES))
