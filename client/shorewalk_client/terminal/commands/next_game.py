"""Setting up the next game."""

from typing import Any

import msgspec

from shorewalk_protocol.errors import Illegal
from shorewalk_protocol.four_shore import BOT_LEVELS, FourShoreView
from shorewalk_protocol.four_shore.position import CREATURES
from shorewalk_protocol.four_shore.wire import GAME as FOUR_SHORE
from shorewalk_protocol.walk_the_dog import WalkTheDogView
from shorewalk_protocol.walk_the_dog.wire import GAME as WALK_THE_DOG

from ...dialog import Choice, Dialog
from ..controller import Controller, Player
from ..setups import Setup, read_clock, setup_choices
from ..words import counted
from ..words.people import find_member, names
from .command import Answer, Group, never, one_of, whom

GROUP = Group("table", "The next game")
_CLOCKS = {"No clock": "off", "1 minute": "1m", "5 minutes, and 3 seconds a move": "5m+3", "15 minutes": "15m"}


def _arranger(controller: Controller) -> Player:
    return controller.host if controller.is_host else controller.mover


def _may_arrange(controller: Controller) -> bool:
    view = controller.view
    under_way = isinstance(view, FourShoreView) and view.phase == "playing" and view.moves != view.options.opening
    return (controller.seated or controller.is_host) and not under_way


def _between_games(controller: Controller) -> bool:
    return _may_arrange(controller) or not controller.seated


_OF_THE_BEACH: dict[str, Any] = {"view": FourShoreView, "offered": _may_arrange, "ready": _between_games}


@GROUP.command(
    "switch [GAME] [OPTIONS]", "Play another game, or by other rules", offered=_may_arrange, ready=_between_games
)
async def switch(controller: Controller, rest: str) -> Answer:
    if not rest:
        return Dialog("What next?", choices=[*_unfinished_choices(controller), *setup_choices("switch")])
    setup = Setup.parse(rest)
    await controller.act(_arranger(controller), "switch", game=setup.game, options=setup.options)
    return None


def _unfinished_choices(controller: Controller) -> list[Choice]:
    choices = []
    for number, each in enumerate(controller.view.unfinished, 1):
        title = f"challenge {each.options.get('challenge') or 'number ' + str(each.options.get('number'))}"
        choices.append(Choice(f"Go on with {title}: {counted(each.placed, 'dog')} in the park", f"resume {number}"))
    return choices


@GROUP.command("resume [N]", "Go back to an unfinished challenge", offered=never, ready=_between_games)
async def resume(controller: Controller, number: str) -> Answer:
    kept = {str(place): each for place, each in enumerate(controller.view.unfinished, 1)}
    if not kept:
        raise Illegal("This room has no unfinished challenge put away.")
    if not number:
        return Dialog("Which challenge?", choices=_unfinished_choices(controller))
    chosen = kept[one_of(number, kept)]
    await controller.act(_arranger(controller), "switch", game=chosen.game, options=chosen.options)
    return None


@GROUP.command(
    "next",
    "Go on to the next challenge",
    view=WalkTheDogView,
    offered=lambda controller: _may_arrange(controller) and controller.view.phase == "over",
    key="g",
)
async def next_challenge(controller: Controller, _: str) -> None:
    view = controller.view
    assert isinstance(view, WalkTheDogView)
    options = {"number": view.next} if view.number and view.next else {"level": view.level}
    await controller.act(_arranger(controller), "switch", game=WALK_THE_DOG, options=options)


@GROUP.command(
    "bot [LEVEL]",
    "Play against a house bot",
    view=FourShoreView,
    offered=lambda controller: (
        controller.is_host
        and (controller.view.phase == "waiting" or any(member.level for member in controller.view.members))
    ),
)
async def bot(controller: Controller, level: str) -> Answer:
    if not level:
        return Dialog("Which house bot?", choices=[Choice(each.title(), f"bot {each}") for each in BOT_LEVELS])
    await controller.act(controller.host, "add-bot", level=one_of(level, BOT_LEVELS))
    return None


@GROUP.command("arrange", "Choose who plays which creature, and who starts", **_OF_THE_BEACH)
async def arrange(controller: Controller, _: str) -> Answer:
    called = names(controller.view.members)
    seats = [
        Choice(f"{called[member.player]} plays the {creature}", f"{creature} {called[member.player]}")
        for creature in CREATURES
        for member in controller.view.members
        if member.seat != creature
    ]
    return Dialog(
        "The next game", choices=[*(Choice(f"The {each} starts", f"starts {each}") for each in CREATURES), *seats]
    )


async def _seat(controller: Controller, creature: str, name: str) -> Answer:
    if not name:
        return whom(controller, f"Who plays the {creature}?", creature, names(controller.view.members))
    await controller.act(_arranger(controller), "arrange", **{creature: find_member(controller.view, name)})
    return None


@GROUP.command("starfish NAME", "Say who plays the starfish", **_OF_THE_BEACH | {"offered": never})
async def starfish(controller: Controller, name: str) -> Answer:
    return await _seat(controller, "starfish", name)


@GROUP.command("crab NAME", "Say who plays the crab", **_OF_THE_BEACH | {"offered": never})
async def crab(controller: Controller, name: str) -> Answer:
    return await _seat(controller, "crab", name)


@GROUP.command("starts CREATURE", "Say who starts", **_OF_THE_BEACH | {"offered": never})
async def starts(controller: Controller, creature: str) -> None:
    await controller.act(_arranger(controller), "arrange", starts=one_of(creature, CREATURES))


async def _adjust(controller: Controller, **changed: Any) -> None:
    """A new game under the same rules but for these."""
    view = controller.view
    assert isinstance(view, FourShoreView)
    options = msgspec.to_builtins(view.options) | {"starts": view.first} | changed
    await controller.act(_arranger(controller), "switch", game=FOUR_SHORE, options=options)


@GROUP.command("clock [TIME|off]", "Set the clocks", **_OF_THE_BEACH)
async def clock(controller: Controller, time: str) -> Answer:
    if not time:
        other_time = Choice("Another time…", "clock", "How long? Such as 300+2 (seconds), 10m or 3d")
        choices = [*(Choice(label, f"clock {each}") for label, each in _CLOCKS.items()), other_time]
        return Dialog("Time for each side", choices=choices)
    await _adjust(controller, clock=None if time.lower() == "off" else read_clock(time))
    return None


async def _turn(controller: Controller, command: str, option: str, typed: str) -> Answer:
    what = option.replace("_", " ").capitalize()
    if not typed:
        return Dialog(what, choices=[Choice(each.title(), f"{command} {each}") for each in ("on", "off")])
    await _adjust(controller, **{option: one_of(typed, ("on", "off")) == "on"})
    return f"{what} are {typed.lower()}."


@GROUP.command("hints [on|off]", "Allow hints", **_OF_THE_BEACH)
async def hints(controller: Controller, typed: str) -> Answer:
    return await _turn(controller, "hints", "hints", typed)


@GROUP.command("free-takebacks [on|off]", "Allow taking back without asking", **_OF_THE_BEACH)
async def free_takebacks(controller: Controller, typed: str) -> Answer:
    return await _turn(controller, "free-takebacks", "free_takebacks", typed)
