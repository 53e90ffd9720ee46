"""Setting up the next game."""

from shorewalk_protocol.errors import Illegal

from ..controller import Controller, Player
from ..dialog import Choice, Dialog
from ..games import GAMES
from ..setups import Setup, setup_choices
from .command import Answer, Group, never, one_of

NEXT_GAME = Group("table", "The next game")


def arranger(controller: Controller) -> Player:
    return controller.host if controller.is_host else controller.mover


def is_fixed(controller: Controller) -> bool:
    """At a club's table only a challenge allows another game."""
    at = controller.view.club
    return at is not None and (at.closed or at.kind != "challenge")


def may_arrange(controller: Controller) -> bool:
    return (controller.seated or controller.is_host) and not (controller.facts.is_under_way or is_fixed(controller))


def between_games(controller: Controller) -> bool:
    return may_arrange(controller) or not controller.seated or is_fixed(controller)


@NEXT_GAME.command(
    "switch [GAME] [OPTIONS]",
    "Play another game, or by other rules",
    offered=may_arrange,
    ready=between_games,
    details="Alone, it lists the usual games, and any unfinished challenges.",
)
async def switch(controller: Controller, rest: str) -> Answer:
    if not rest:
        return Dialog("What next?", choices=[*_unfinished_choices(controller), *setup_choices("switch")])
    setup = Setup.parse(rest)
    by = arranger(controller)
    await controller.act(by, "switch", game=setup.game, options=await setup.options_for(by.client))
    return await setup.keep_drawing(controller.me.client)


def _unfinished_choices(controller: Controller) -> list[Choice]:
    kept = enumerate(controller.view.unfinished, 1)
    return [
        Choice(f"Go on with {GAMES[each.game].unfinished(each)}", f"resume {number}")
        for number, each in kept
        if each.game in GAMES
    ]


@NEXT_GAME.command(
    "resume [N]",
    "Go back to an unfinished challenge",
    offered=never,
    ready=between_games,
    details="1 is the one that was put away last.",
)
async def resume(controller: Controller, number: str) -> Answer:
    kept = {str(place): each for place, each in enumerate(controller.view.unfinished, 1)}
    if not kept:
        raise Illegal("This room has no unfinished challenge put away.")
    if not number:
        return Dialog("Which challenge?", choices=_unfinished_choices(controller))
    chosen = kept[one_of(number, kept)]
    await controller.act(arranger(controller), "switch", game=chosen.game, options=chosen.options)
    return None
