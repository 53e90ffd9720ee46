"""Moves, offers and hints."""

import re

from shorewalk_protocol.cells import cell_name, cell_place
from shorewalk_protocol.errors import Illegal, Malformed
from shorewalk_protocol.four_shore import FourShoreView, other
from shorewalk_protocol.signals import PICTURES
from shorewalk_protocol.text import fold_to_ascii
from shorewalk_protocol.walk_the_dog import CELLS, PIECES, WalkTheDogView
from shorewalk_protocol.wire import Claim

from ..sheets import Choice, Sheet
from ..sitting import Player, Sitting
from ..words.news import REACTIONS
from ..words.people import name_of
from .verb import Answer, Group, is_member, never, one_of, player_here, seated_here, whose

GROUP = Group("game", "Playing")


def _in_play(sitting: Sitting) -> bool:
    return sitting.seated and sitting.view.phase == "playing"


def _is_over(sitting: Sitting) -> bool:
    return sitting.view.phase == "over"


def _has_begun(sitting: Sitting) -> bool:
    return not sitting.seated or sitting.view.phase != "waiting"


def _turn_has_come(sitting: Sitting) -> bool:
    """Or will never come, so that the move is refused and not waited with for ever."""
    view = sitting.view
    if not isinstance(view, FourShoreView) or not sitting.seated:
        return True
    # After a takeback or a rematch the move would land on another board, so my own offer is answered first.
    if view.offer and sitting.at(view.offer.by) and not sitting.at(other(view.offer.by)):
        return False
    return sitting.may_move or view.phase == "over"


@GROUP.verb(
    "place CELL",
    "Play a cell or a column. c3 or c alone will do",
    view=FourShoreView,
    offered=never,
    ready=_turn_has_come,
)
async def place(sitting: Sitting, cell: str) -> None:
    await sitting.act(sitting.mover, "place", cell="".join(cell.split()))


@GROUP.verb("put PIECE CELLS", "Put a piece, walker first: blue b5 b4, loose d1", view=WalkTheDogView, offered=never)
async def put(sitting: Sitting, rest: str) -> None:
    piece, *cells = re.findall(r"\w+", fold_to_ascii(rest).lower()) or [""]
    cells = [word for word in cells if word not in ("from", "to", "on", "walker", "dog")]
    if piece not in PIECES or len(cells) not in (1, 2):
        raise Malformed('Name the piece, its walker\'s cell and its dog\'s, as in "blue b5 b4" or "loose d1".')
    walker = cells[0] if len(cells) == 2 else None
    await sitting.act(sitting.mover, "put", piece=piece, walker=walker, dog=cells[-1])


@GROUP.verb("lift PIECE", "Take a piece out of the park", view=WalkTheDogView, offered=never)
async def lift(sitting: Sitting, piece: str) -> None:
    await sitting.act(sitting.mover, "lift", piece=one_of(piece, PIECES))


@GROUP.verb("hold [PIECE]", "Show which piece you have in hand, or let go", view=WalkTheDogView, offered=never)
async def hold(sitting: Sitting, piece: str) -> None:
    await sitting.mover.room.signal("hold", piece=one_of(piece, PIECES) if piece else None)


def _offer_answerer(sitting: Sitting) -> Player | None:
    view = sitting.view
    return sitting.at(other(view.offer.by)) if isinstance(view, FourShoreView) and view.offer else None


def _voucher(sitting: Sitting) -> tuple[Player, Claim] | None:
    for claim in sitting.view.claims:
        if sitting.is_host:
            return sitting.host, claim
        if sitting.seated and claim.player not in sitting.mine:
            return sitting.mover, claim
    return None


def is_asked(sitting: Sitting) -> bool:
    return bool(_offer_answerer(sitting) or _voucher(sitting))


async def _answer(sitting: Sitting, yes: bool) -> None:
    if answerer := _offer_answerer(sitting):
        await sitting.act(answerer, "answer", yes=yes)
    elif vouching := _voucher(sitting):
        await sitting.act(vouching[0], "vouch", player=vouching[1].player, yes=yes)
    elif not yes and any(claim.player == sitting.me.id for claim in sitting.view.claims):
        await sitting.act(sitting.me, "vouch", player=sitting.me.id, yes=False)
    else:
        raise Illegal("Nobody has asked you anything.")


def _can_answer(sitting: Sitting) -> bool:
    return is_asked(sitting) or not (sitting.seated or sitting.is_host)


@GROUP.verb("yes", "Agree to what is asked", offered=is_asked, ready=_can_answer, key="y")
async def agree(sitting: Sitting, _: str) -> None:
    await _answer(sitting, True)


@GROUP.verb("no", "Say no to what is asked", offered=is_asked, ready=_can_answer, key="n")
async def decline(sitting: Sitting, _: str) -> None:
    await _answer(sitting, False)


@GROUP.verb(
    "rematch",
    "Ask for a rematch",
    view=FourShoreView,
    offered=lambda sitting: sitting.seated and _is_over(sitting),
    ready=lambda sitting: not sitting.seated or _is_over(sitting),
    key="r",
)
async def rematch(sitting: Sitting, _: str) -> None:
    await sitting.act(sitting.mover, "ask", what="rematch")
    # Two who share a device have agreed already.
    if (answerer := _offer_answerer(sitting)) and sitting.at("starfish") and sitting.at("crab"):
        await sitting.act(answerer, "answer", yes=True, version=sitting.version)


@GROUP.verb(
    "takeback [NAME]", "Ask to take your move back", view=FourShoreView, offered=_in_play, ready=_has_begun, key="t"
)
async def takeback(sitting: Sitting, name: str) -> None:
    view = sitting.view
    last_mover = sitting.at(other(view.turn)) if isinstance(view, FourShoreView) and view.turn else None
    asker = player_here(sitting, name) if name else last_mover or sitting.mover
    await sitting.act(asker, "ask", what="takeback")


@GROUP.verb("undo", "Take back your last step, or anyone's reset", view=WalkTheDogView, offered=_in_play, key="u")
async def undo(sitting: Sitting, _: str) -> None:
    await sitting.act(sitting.mover, "undo")


def _hints_allowed(sitting: Sitting) -> bool:
    return _in_play(sitting) and (not isinstance(sitting.view, FourShoreView) or sitting.view.options.hints)


@GROUP.verb("hint", "Get a hint, which everyone sees", offered=_hints_allowed, ready=_turn_has_come, key="h")
async def hint(sitting: Sitting, _: str) -> Answer:
    before = sitting.view.hint
    await sitting.act(sitting.mover, "hint")
    return "That is all that this hint has to say." if before and before == sitting.view.hint else None


@GROUP.verb("draw [NAME]", "Offer a draw", view=FourShoreView, offered=_in_play, ready=_has_begun)
async def draw(sitting: Sitting, name: str) -> Answer:
    player = whose(sitting, "draw", name, "Who offers a draw?", seated_here(sitting), sitting.mover)
    if not isinstance(player, Player):
        return player
    await sitting.act(player, "ask", what="draw")
    return None


def _sure_to_resign(sitting: Sitting, name: str) -> Sheet | None:
    if name:
        return Sheet(f"Give this game up for {name_of(sitting.view, player_here(sitting, name).id)}?")
    return None if len(seated_here(sitting)) > 1 else Sheet("Give this game up?")


@GROUP.verb("resign [NAME]", "Give up", view=FourShoreView, offered=_in_play, ready=_has_begun, sure=_sure_to_resign)
async def resign(sitting: Sitting, name: str) -> Answer:
    player = whose(sitting, "resign", name, "Who gives up?", seated_here(sitting), sitting.mover)
    if not isinstance(player, Player):
        return player
    await sitting.act(player, "resign")
    return None


@GROUP.verb("reset", "Clear the park", view=WalkTheDogView, offered=lambda sitting: sitting.seated)
async def reset(sitting: Sitting, _: str) -> None:
    await sitting.act(sitting.mover, "reset")


@GROUP.verb("point CELL", "Point at a cell", offered=never)
async def point(sitting: Sitting, typed: str) -> None:
    view, cell = sitting.view, cell_name(*cell_place(typed))
    if cell not in (view.position.rules.cells if isinstance(view, FourShoreView) else CELLS):
        raise Illegal(f"There is no cell {cell} here.")
    await sitting.me.room.signal("point", cell=cell)


@GROUP.verb("react [PICTURE]", "Show a picture: wave, smile, clap and more", offered=is_member, key="o")
async def react(sitting: Sitting, picture: str) -> Answer:
    if not picture:
        return Sheet("React", choices=[Choice(f"{REACTIONS[each][0]} {each}", f"react {each}") for each in PICTURES])
    await sitting.me.room.signal("react", picture=one_of(picture, PICTURES))
    return None
