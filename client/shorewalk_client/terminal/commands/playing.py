"""Moves, offers and hints."""

import re

from shorewalk_protocol.cells import cell_name, cell_place
from shorewalk_protocol.errors import Illegal, Malformed
from shorewalk_protocol.four_shore import FourShoreView, other
from shorewalk_protocol.signals import PICTURES
from shorewalk_protocol.text import fold_to_ascii
from shorewalk_protocol.walk_the_dog import CELLS, PIECES, WalkTheDogView
from shorewalk_protocol.wire import Claim

from ...dialog import Choice, Dialog
from ..controller import Controller, Player
from ..words.news import REACTIONS
from ..words.people import name_of
from .command import Answer, Group, is_member, never, one_of, player_here, seated_here, whose

GROUP = Group("game", "Playing")


def _in_play(controller: Controller) -> bool:
    return controller.seated and controller.view.phase == "playing"


def _is_over(controller: Controller) -> bool:
    return controller.view.phase == "over"


def _has_begun(controller: Controller) -> bool:
    return not controller.seated or controller.view.phase != "waiting"


def _turn_has_come(controller: Controller) -> bool:
    """Or will never come, so that the move is refused and not waited with for ever."""
    view = controller.view
    if not isinstance(view, FourShoreView) or not controller.seated:
        return True
    # After a takeback or a rematch the move would land on another board, so my own offer is answered first.
    if view.offer and controller.at(view.offer.by) and not controller.at(other(view.offer.by)):
        return False
    return controller.may_move or view.phase == "over"


@GROUP.command(
    "place CELL",
    "Play a cell or a column. c3 or c alone will do",
    view=FourShoreView,
    offered=never,
    ready=_turn_has_come,
)
async def place(controller: Controller, cell: str) -> None:
    await controller.act(controller.mover, "place", cell="".join(cell.split()))


@GROUP.command("put PIECE CELLS", "Put a piece, walker first: blue b5 b4, loose d1", view=WalkTheDogView, offered=never)
async def put(controller: Controller, rest: str) -> None:
    piece, *cells = re.findall(r"\w+", fold_to_ascii(rest).lower()) or [""]
    cells = [word for word in cells if word not in ("from", "to", "on", "walker", "dog")]
    if piece not in PIECES or len(cells) not in (1, 2):
        raise Malformed('Name the piece, its walker\'s cell and its dog\'s, as in "blue b5 b4" or "loose d1".')
    walker = cells[0] if len(cells) == 2 else None
    await controller.act(controller.mover, "put", piece=piece, walker=walker, dog=cells[-1])


@GROUP.command("lift PIECE", "Take a piece out of the park", view=WalkTheDogView, offered=never)
async def lift(controller: Controller, piece: str) -> None:
    await controller.act(controller.mover, "lift", piece=one_of(piece, PIECES))


@GROUP.command("hold [PIECE]", "Show which piece you have in hand, or let go", view=WalkTheDogView, offered=never)
async def hold(controller: Controller, piece: str) -> None:
    await controller.mover.room.signal("hold", piece=one_of(piece, PIECES) if piece else None)


def _offer_answerer(controller: Controller) -> Player | None:
    view = controller.view
    return controller.at(other(view.offer.by)) if isinstance(view, FourShoreView) and view.offer else None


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
        await controller.act(vouching[0], "vouch", player=vouching[1].player, yes=yes)
    elif not yes and any(claim.player == controller.me.id for claim in controller.view.claims):
        await controller.act(controller.me, "vouch", player=controller.me.id, yes=False)
    else:
        raise Illegal("Nobody has asked you anything.")


def _can_answer(controller: Controller) -> bool:
    return is_asked(controller) or not (controller.seated or controller.is_host)


@GROUP.command("yes", "Agree to what is asked", offered=is_asked, ready=_can_answer, key="y")
async def agree(controller: Controller, _: str) -> None:
    await _answer(controller, True)


@GROUP.command("no", "Say no to what is asked", offered=is_asked, ready=_can_answer, key="n")
async def decline(controller: Controller, _: str) -> None:
    await _answer(controller, False)


@GROUP.command(
    "rematch",
    "Ask for a rematch",
    view=FourShoreView,
    offered=lambda controller: controller.seated and _is_over(controller),
    ready=lambda controller: not controller.seated or _is_over(controller),
    key="r",
)
async def rematch(controller: Controller, _: str) -> None:
    await controller.act(controller.mover, "ask", what="rematch")
    # Two who share a device have agreed already.
    if (answerer := _offer_answerer(controller)) and controller.at("starfish") and controller.at("crab"):
        await controller.act(answerer, "answer", yes=True, version=controller.version)


@GROUP.command(
    "takeback [NAME]", "Ask to take your move back", view=FourShoreView, offered=_in_play, ready=_has_begun, key="t"
)
async def takeback(controller: Controller, name: str) -> None:
    view = controller.view
    last_mover = controller.at(other(view.turn)) if isinstance(view, FourShoreView) and view.turn else None
    asker = player_here(controller, name) if name else last_mover or controller.mover
    await controller.act(asker, "ask", what="takeback")


@GROUP.command("undo", "Take back your last step, or anyone's reset", view=WalkTheDogView, offered=_in_play, key="u")
async def undo(controller: Controller, _: str) -> None:
    await controller.act(controller.mover, "undo")


def _hints_allowed(controller: Controller) -> bool:
    return _in_play(controller) and (not isinstance(controller.view, FourShoreView) or controller.view.options.hints)


@GROUP.command("hint", "Get a hint, which everyone sees", offered=_hints_allowed, ready=_turn_has_come, key="h")
async def hint(controller: Controller, _: str) -> Answer:
    before = controller.view.hint
    await controller.act(controller.mover, "hint")
    return "That is all that this hint has to say." if before and before == controller.view.hint else None


@GROUP.command("draw [NAME]", "Offer a draw", view=FourShoreView, offered=_in_play, ready=_has_begun)
async def draw(controller: Controller, name: str) -> Answer:
    player = whose(controller, "draw", name, "Who offers a draw?", seated_here(controller), controller.mover)
    if not isinstance(player, Player):
        return player
    await controller.act(player, "ask", what="draw")
    return None


def _confirm_resigning(controller: Controller, name: str) -> Dialog | None:
    if name:
        return Dialog(f"Give this game up for {name_of(controller.view, player_here(controller, name).id)}?")
    return None if len(seated_here(controller)) > 1 else Dialog("Give this game up?")


@GROUP.command(
    "resign [NAME]", "Give up", view=FourShoreView, offered=_in_play, ready=_has_begun, confirm=_confirm_resigning
)
async def resign(controller: Controller, name: str) -> Answer:
    player = whose(controller, "resign", name, "Who gives up?", seated_here(controller), controller.mover)
    if not isinstance(player, Player):
        return player
    await controller.act(player, "resign")
    return None


@GROUP.command("reset", "Clear the park", view=WalkTheDogView, offered=lambda controller: controller.seated)
async def reset(controller: Controller, _: str) -> None:
    await controller.act(controller.mover, "reset")


@GROUP.command("point CELL", "Point at a cell", offered=never)
async def point(controller: Controller, typed: str) -> None:
    view, cell = controller.view, cell_name(*cell_place(typed))
    if cell not in (view.position.rules.cells if isinstance(view, FourShoreView) else CELLS):
        raise Illegal(f"There is no cell {cell} here.")
    await controller.me.room.signal("point", cell=cell)


@GROUP.command("react [PICTURE]", "Show a picture: wave, smile, clap and more", offered=is_member, key="o")
async def react(controller: Controller, picture: str) -> Answer:
    if not picture:
        return Dialog("React", choices=[Choice(f"{REACTIONS[each][0]} {each}", f"react {each}") for each in PICTURES])
    await controller.me.room.signal("react", picture=one_of(picture, PICTURES))
    return None
