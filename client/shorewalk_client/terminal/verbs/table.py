"""Setting up the next game."""

from typing import Any

import msgspec

from shorewalk_protocol.errors import Illegal
from shorewalk_protocol.four_shore import BOT_LEVELS, FourShoreView
from shorewalk_protocol.four_shore.position import CREATURES
from shorewalk_protocol.four_shore.wire import GAME as FOUR_SHORE
from shorewalk_protocol.walk_the_dog import WalkTheDogView
from shorewalk_protocol.walk_the_dog.wire import GAME as WALK_THE_DOG

from ..setups import Setup, read_clock, setup_choices
from ..sheets import Choice, Sheet
from ..sitting import Player, Sitting
from ..words import counted
from ..words.people import find_member, names
from .verb import Answer, Group, never, one_of, whom

GROUP = Group("table", "The next game")
_CLOCKS = {"No clock": "off", "1 minute": "1m", "5 minutes, and 3 seconds a move": "5m+3", "15 minutes": "15m"}


def _arranger(sitting: Sitting) -> Player:
    return sitting.host if sitting.is_host else sitting.mover


def _may_arrange(sitting: Sitting) -> bool:
    view = sitting.view
    under_way = isinstance(view, FourShoreView) and view.phase == "playing" and view.moves != view.options.opening
    return (sitting.seated or sitting.is_host) and not under_way


def _between_games(sitting: Sitting) -> bool:
    return _may_arrange(sitting) or not sitting.seated


_OF_THE_BEACH: dict[str, Any] = {"view": FourShoreView, "offered": _may_arrange, "ready": _between_games}


@GROUP.verb(
    "switch [GAME] [OPTIONS]", "Play another game, or by other rules", offered=_may_arrange, ready=_between_games
)
async def switch(sitting: Sitting, rest: str) -> Answer:
    if not rest:
        return Sheet("What next?", choices=[*_unfinished_choices(sitting), *setup_choices("switch")])
    setup = Setup.parse(rest)
    await sitting.act(_arranger(sitting), "switch", game=setup.game, options=setup.options)
    return None


def _unfinished_choices(sitting: Sitting) -> list[Choice]:
    choices = []
    for number, each in enumerate(sitting.view.unfinished, 1):
        title = f"challenge {each.options.get('challenge') or 'number ' + str(each.options.get('number'))}"
        choices.append(Choice(f"Go on with {title}: {counted(each.placed, 'dog')} in the park", f"resume {number}"))
    return choices


@GROUP.verb("resume [N]", "Go back to an unfinished challenge", offered=never, ready=_between_games)
async def resume(sitting: Sitting, number: str) -> Answer:
    kept = {str(place): each for place, each in enumerate(sitting.view.unfinished, 1)}
    if not kept:
        raise Illegal("This room has no unfinished challenge put away.")
    if not number:
        return Sheet("Which challenge?", choices=_unfinished_choices(sitting))
    chosen = kept[one_of(number, kept)]
    await sitting.act(_arranger(sitting), "switch", game=chosen.game, options=chosen.options)
    return None


@GROUP.verb(
    "next",
    "Go on to the next challenge",
    view=WalkTheDogView,
    offered=lambda sitting: _may_arrange(sitting) and sitting.view.phase == "over",
    key="g",
)
async def next_challenge(sitting: Sitting, _: str) -> None:
    view = sitting.view
    assert isinstance(view, WalkTheDogView)
    options = {"number": view.next} if view.number and view.next else {"level": view.level}
    await sitting.act(_arranger(sitting), "switch", game=WALK_THE_DOG, options=options)


@GROUP.verb(
    "bot [LEVEL]",
    "Play against a house bot",
    view=FourShoreView,
    offered=lambda sitting: (
        sitting.is_host and (sitting.view.phase == "waiting" or any(member.level for member in sitting.view.members))
    ),
)
async def bot(sitting: Sitting, level: str) -> Answer:
    if not level:
        return Sheet("Which house bot?", choices=[Choice(each.title(), f"bot {each}") for each in BOT_LEVELS])
    await sitting.act(sitting.host, "add-bot", level=one_of(level, BOT_LEVELS))
    return None


@GROUP.verb("arrange", "Choose who plays which creature, and who starts", **_OF_THE_BEACH)
async def arrange(sitting: Sitting, _: str) -> Answer:
    called = names(sitting.view.members)
    seats = [
        Choice(f"{called[member.player]} plays the {creature}", f"{creature} {called[member.player]}")
        for creature in CREATURES
        for member in sitting.view.members
        if member.seat != creature
    ]
    return Sheet(
        "The next game", choices=[*(Choice(f"The {each} starts", f"starts {each}") for each in CREATURES), *seats]
    )


async def _seat(sitting: Sitting, creature: str, name: str) -> Answer:
    if not name:
        return whom(sitting, f"Who plays the {creature}?", creature, names(sitting.view.members))
    await sitting.act(_arranger(sitting), "arrange", **{creature: find_member(sitting.view, name)})
    return None


@GROUP.verb("starfish NAME", "Say who plays the starfish", **_OF_THE_BEACH | {"offered": never})
async def starfish(sitting: Sitting, name: str) -> Answer:
    return await _seat(sitting, "starfish", name)


@GROUP.verb("crab NAME", "Say who plays the crab", **_OF_THE_BEACH | {"offered": never})
async def crab(sitting: Sitting, name: str) -> Answer:
    return await _seat(sitting, "crab", name)


@GROUP.verb("starts CREATURE", "Say who starts", **_OF_THE_BEACH | {"offered": never})
async def starts(sitting: Sitting, creature: str) -> None:
    await sitting.act(_arranger(sitting), "arrange", starts=one_of(creature, CREATURES))


async def _adjust(sitting: Sitting, **changed: Any) -> None:
    """A new game under the same rules but for these."""
    view = sitting.view
    assert isinstance(view, FourShoreView)
    options = msgspec.to_builtins(view.options) | {"starts": view.first} | changed
    await sitting.act(_arranger(sitting), "switch", game=FOUR_SHORE, options=options)


@GROUP.verb("clock [TIME|off]", "Set the clocks", **_OF_THE_BEACH)
async def clock(sitting: Sitting, time: str) -> Answer:
    if not time:
        other_time = Choice("Another time…", "clock", "How long? Such as 300+2 (seconds), 10m or 3d")
        choices = [*(Choice(label, f"clock {each}") for label, each in _CLOCKS.items()), other_time]
        return Sheet("Time for each side", choices=choices)
    await _adjust(sitting, clock=None if time.lower() == "off" else read_clock(time))
    return None


async def _turn(sitting: Sitting, verb: str, option: str, typed: str) -> Answer:
    what = option.replace("_", " ").capitalize()
    if not typed:
        return Sheet(what, choices=[Choice(each.title(), f"{verb} {each}") for each in ("on", "off")])
    await _adjust(sitting, **{option: one_of(typed, ("on", "off")) == "on"})
    return f"{what} are {typed.lower()}."


@GROUP.verb("hints [on|off]", "Allow hints", **_OF_THE_BEACH)
async def hints(sitting: Sitting, typed: str) -> Answer:
    return await _turn(sitting, "hints", "hints", typed)


@GROUP.verb("free-takebacks [on|off]", "Allow taking back without asking", **_OF_THE_BEACH)
async def free_takebacks(sitting: Sitting, typed: str) -> Answer:
    return await _turn(sitting, "free-takebacks", "free_takebacks", typed)
