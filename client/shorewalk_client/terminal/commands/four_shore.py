"""What can be typed in a game of 4 Shore."""

import asyncio
from functools import partial
from typing import Any

import msgspec

from shorewalk_protocol import Illegal
from shorewalk_protocol.four_shore import BOT_LEVELS, Exercise, FourShoreView, other
from shorewalk_protocol.four_shore.position import CREATURES
from shorewalk_protocol.text import fold_to_ascii

from ..controller import INVOCATION, Controller, Player
from ..dialog import Choice, Dialog
from ..games.four_shore import FOUR_SHORE, next_exercise, read_clock
from ..state import is_agreed
from ..words import name_of, names
from .command import Answer, Incomplete, never, one_of, player_here, seated_here, whom, whose
from .hosting import bot_choices, invite_bot
from .next_game import NEXT_GAME, arranger, between_games, is_fixed, may_arrange
from .playing import PLAYING, in_play, turn_has_come

_CLOCKS = {"No clock": "off", "1 minute": "1m", "5 minutes, and 3 seconds a move": "5m+3", "15 minutes": "15m"}
# How long the answer to a wrong move in an exercise stays on the board.
_LOOKING_SECONDS = 1.5


def _exercise(controller: Controller) -> Exercise | None:
    return controller.view.exercise if isinstance(controller.view, FourShoreView) else None


def _has_failed(controller: Controller) -> bool:
    view = controller.view
    if not isinstance(view, FourShoreView) or not view.exercise or view.exercise.solved:
        return False
    return bool(view.exercise.astray or view.position.result)


_command = partial(
    PLAYING.command, game=FOUR_SHORE.id, offered=lambda controller: in_play(controller) and not _exercise(controller)
)
_setting = partial(
    NEXT_GAME.command,
    game=FOUR_SHORE.id,
    offered=lambda controller: may_arrange(controller) and not _exercise(controller),
    ready=between_games,
)


def _has_begun(controller: Controller) -> bool:
    return not controller.seated or controller.view.phase != "waiting"


@_command(
    "place CELL",
    "Play a cell or a column. c3 or c alone will do",
    before="yes",
    shorthand=r"[a-z] ?[0-9]*",
    offered=never,
    ready=turn_has_come,
)
async def place(controller: Controller, cell: str) -> Answer:
    # If the player left an exercise after a wrong move, take that move back in place of playing this one.
    if not (_has_failed(controller) and controller.seated):
        await controller.act(controller.mover, "place", cell="".join(fold_to_ascii(cell).lower().split()))
    return await _take_back_if_wrong(controller) if _exercise(controller) else None


async def _take_back_if_wrong(controller: Controller) -> str | None:
    await controller.until(lambda: not _exercise(controller) or not controller.view.may_move("crab"))
    view = controller.view
    if not (_has_failed(controller) and isinstance(view, FourShoreView) and view.exercise):
        return None
    wrong, *answers = view.moves[(view.exercise.astray or len(view.moves)) - 1 :]
    if INVOCATION.get().seen is not None:
        await asyncio.sleep(_LOOKING_SECONDS)
    if controller.scene[1] != view.round or not _has_failed(controller):
        return None
    await controller.act(controller.mover, "ask", what="takeback", version=controller.version)
    answer = f": the crab answers {answers[0]}" if answers else ""
    return f"{wrong} does not win in time{answer}. Try another move."


@_command(
    "rematch",
    "Ask for a rematch",
    before="hint",
    offered=lambda controller: controller.seated and controller.view.phase == "over" and not is_fixed(controller),
    ready=lambda controller: not controller.seated or controller.view.phase == "over",
    key="r",
)
async def rematch(controller: Controller, _: str) -> None:
    await controller.act(controller.mover, "ask", what="rematch")
    if is_agreed(controller.view, controller.mine) and (answerer := controller.at(controller.facts.answerer)):
        await controller.act(answerer, "answer", yes=True, version=controller.version)


@_command(
    "takeback [NAME]",
    "Ask to take your move back",
    before="hint",
    offered=lambda controller: in_play(controller) or (controller.seated and _has_failed(controller)),
    ready=_has_begun,
    key="t",
    details="Without a name, it is for whoever at this device moved last.",
)
async def takeback(controller: Controller, name: str) -> None:
    last_mover = next((controller.at(other(each)) for each in CREATURES if controller.view.may_move(each)), None)
    asker = player_here(controller, name) if name else last_mover or controller.mover
    await controller.act(asker, "ask", what="takeback")


@_command("draw [NAME]", "Offer a draw", before="point", ready=_has_begun)
async def draw(controller: Controller, name: str) -> None:
    player = whose(controller, name, "Who offers a draw?", seated_here(controller), controller.mover)
    await controller.act(player, "ask", what="draw")


def _asker(controller: Controller) -> Player | None:
    view = controller.view
    return controller.at(view.offer.by) if isinstance(view, FourShoreView) and view.offer else None


@_command("withdraw", "Withdraw your offer", before="point", offered=lambda controller: bool(_asker(controller)))
async def withdraw(controller: Controller, _: str) -> None:
    await controller.act(_asker(controller) or controller.mover, "withdraw-offer")


def _confirm_resigning(controller: Controller, name: str) -> Dialog | None:
    if name:
        return Dialog(f"Give this game up for {name_of(controller.view, player_here(controller, name).id)}?")
    return None if len(seated_here(controller)) > 1 else Dialog("Give this game up?")


@_command("resign [NAME]", "Give up", before="point", ready=_has_begun, confirm=_confirm_resigning)
async def resign(controller: Controller, name: str) -> None:
    player = whose(controller, name, "Who gives up?", seated_here(controller), controller.mover)
    await controller.act(player, "resign")


def _may_add_bot(controller: Controller) -> bool:
    view = controller.view
    has_room = view.phase == "waiting" or any(member.level for member in view.members)
    return controller.is_host and has_room and not (_exercise(controller) or controller.facts.is_under_way)


@NEXT_GAME.command(
    "next",
    "Go on to your next exercise",
    game=FOUR_SHORE.id,
    offered=lambda controller: may_arrange(controller) and _exercise(controller) and controller.view.phase == "over",
    key="g",
)
async def go_on(controller: Controller, _: str) -> None:
    if (exercise := _exercise(controller)) is None:
        raise Illegal('This is no exercise. "rematch" plays again, and "switch --exercise" opens your next exercise.')
    by = controller.at("starfish") or arranger(controller)
    number = next_exercise((await by.client.progress()).exercises, exercise.number)
    await controller.act(by, "switch", game=FOUR_SHORE.id, options={"exercise": number})


@NEXT_GAME.command(
    "bot [LEVEL]",
    "Play against a house bot",
    game=FOUR_SHORE.id,
    offered=_may_add_bot,
    details="Alone, it lists the levels, and the standing bots that you know.",
)
async def bot(controller: Controller, level: str) -> Answer:
    if not level:
        raise Incomplete("Which bot?", {each.title(): each for each in BOT_LEVELS}, *await bot_choices(controller))
    if "#" in level:
        return await invite_bot(controller, level)
    await controller.act(controller.host, "add-bot", level=one_of(level, BOT_LEVELS))
    return None


@_setting("arrange", "Choose who plays which creature, and who starts")
async def arrange(controller: Controller, _: str) -> Answer:
    called = names(controller.view.members)
    seats = [
        Choice(f"{called[member.player]} plays the {creature}", f"{creature} {called[member.player]}")
        for creature in CREATURES
        for member in controller.view.members
        if member.seat != creature
    ]
    starts = [Choice(f"The {each} starts", f"starts {each}") for each in CREATURES]
    return Dialog("The next game", choices=starts + seats)


async def _seat(creature: str, controller: Controller, name: str) -> None:
    player = whom(controller, name, f"Who plays the {creature}?", names(controller.view.members))
    await controller.act(arranger(controller), "arrange", **{creature: player})


_setting("starfish NAME", "Say who plays the starfish", offered=never)(partial(_seat, "starfish"))
_setting("crab NAME", "Say who plays the crab", offered=never)(partial(_seat, "crab"))


@_setting("starts CREATURE", "Say who starts", offered=never)
async def starts(controller: Controller, creature: str) -> None:
    await controller.act(arranger(controller), "arrange", starts=one_of(creature, CREATURES))


async def _adjust(controller: Controller, **changed: Any) -> None:
    """Start a new game, with these options changed and the others as they are."""
    view = controller.view
    assert isinstance(view, FourShoreView)
    options = msgspec.to_builtins(view.options) | changed
    await controller.act(arranger(controller), "switch", game=FOUR_SHORE.id, options=options)


@_setting(
    "clock [TIME|off]",
    "Set the clocks",
    details='Such as "clock 5m+3". Like hints and free-takebacks, it starts a new game.',
)
async def clock(controller: Controller, time: str) -> None:
    if not time:
        other_time = Choice("Another time…", "clock", "How long? Such as 300+2 (seconds), 10m or 3d")
        raise Incomplete("Time for each side", _CLOCKS, other_time)
    await _adjust(controller, clock=None if time.lower() == "off" else read_clock(time))


async def _toggle(option: str, controller: Controller, typed: str) -> Answer:
    what = option.replace("_", " ").capitalize()
    if not typed:
        raise Incomplete(what, {"On": "on", "Off": "off"})
    await _adjust(controller, **{option: one_of(typed, ("on", "off")) == "on"})
    return f"{what} are {typed.lower()}."


_setting("hints [on|off]", "Allow hints")(partial(_toggle, "hints"))
_setting("free-takebacks [on|off]", "Allow taking back without asking")(partial(_toggle, "free_takebacks"))
